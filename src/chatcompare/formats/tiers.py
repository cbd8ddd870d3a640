"""The user's choice among a TextGrid's or an ELAN file's tiers."""

from collections.abc import Collection

from chatcompare.formats.recording import SourceFile


def chosen_tiers(source: SourceFile, names: Collection[str]) -> list[str]:
    """A file need not have them all, since a corpus's files may have different speakers."""
    chosen = [name for name in names if name in source.tiers]
    if not chosen:
        wanted, found = (", ".join(map(repr, each)) for each in (source.tiers, names))
        raise source.error(None, f"it has none of the tiers {wanted}; its tiers are {found}")
    return chosen
