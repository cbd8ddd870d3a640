"""Manifests: what a run is, and the hash of each of its files."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

from chatcompare.errors import InputError, MachineError
from chatcompare.files import create_file, printable, read_bytes
from chatcompare.runs.identity import pretty_json
from chatcompare.runs.listing import (
    Listing,
    Root,
    Source,
    check_root,
    composed,
    is_inside,
    is_litter,
    list_root,
)
from chatcompare.runs.provenance import Provenance

Manifest = dict[str, Any]

_NAMES_SHOWN = 10


class Pinned(NamedTuple):
    """A manifest that a plan names."""

    path: str
    hashes: dict[str, str]
    is_whole: bool  # It lists every file of its run, and not only the transcripts.

    def files_to_hash(self, transcripts: Root) -> Root:
        return transcripts._replace(suffixes=()) if self.is_whole else transcripts

    def verify(self, root: str, sources: list[Source]) -> None:
        found = _by_composed_name(_readable_hashes(sources))
        # Older manifests list litter, which comes and goes.
        pinned = {
            name: hashes
            for name, hashes in _by_composed_name(self.hashes).items()
            if name in found or not is_litter(name)
        }
        differences = {
            "added": found.keys() - pinned.keys(),
            "removed": pinned.keys() - found.keys(),
            "changed": {name for name in pinned.keys() & found if pinned[name] != found[name]},
        }
        if lines := [f"  {what}: {_some(names)}\n" for what, names in differences.items() if names]:
            raise InputError(
                f"{printable(root)} does not match the manifest {printable(self.path)}\n"
                f"{''.join(lines)}Restore the files, author a new manifest, "
                "or take the key 'manifest' out of the plan."
            )


def build_manifest(
    provenance: Provenance, hashes: dict[str, str], other_files: int = 0
) -> Manifest:
    return {
        "schema_version": 1,
        "run_id": provenance.run_id,
        "identity": provenance.identity,
        "source_id": provenance.source_id,
        "arguments": dict(sorted(provenance.arguments.items())),
        "artifacts": [{"relative_path": name, "blake3": hashes[name]} for name in sorted(hashes)],
        **({"other_files": other_files} if other_files else {}),
    }


def transcripts_manifest(provenance: Provenance, transcripts: Root, listing: Listing) -> Manifest:
    """For a report, which is passed around: other files are counted, and not named."""
    named = set(map(composed, transcripts.named))
    kept = [
        source
        for source in listing.sources
        if transcripts.has_suffix(source.name) or composed(source.name) in named
    ]
    other_files = listing.other_files + len(listing.sources) - len(kept)
    hashes = {source.name: source.blake3 for source in kept if not source.error}
    return build_manifest(provenance, hashes, other_files)


def require_files(root: str, listing: Listing) -> None:
    if not (listing.sources or listing.other_files):
        raise InputError(f"{printable(root)} holds no file; give the folder of a run")


def _readable_hashes(sources: list[Source]) -> dict[str, str]:
    for source in sources:
        if source.error:
            raise MachineError(f"{printable(source.path)}: {source.error}")
    return {source.name: source.blake3 for source in sources}


def author_manifest(root: str, output: str, provenance: Provenance) -> None:
    """Write the manifest of `root`, unless `output` already holds it."""
    store_manifest(output, manifest_bytes(root, output, provenance))


def manifest_bytes(
    root: str, output: str, provenance: Provenance, hash_root: Callable[[Root], Listing] = list_root
) -> bytes:
    check_root(root, "artifacts", or_file=True)
    if is_inside(output, root):
        raise InputError(
            f"output: {printable(output)} is inside the run {printable(root)}; put it elsewhere"
        )
    listing = hash_root(Root(root))
    require_files(root, listing)
    return pretty_json(build_manifest(provenance, _readable_hashes(listing.sources)))


def store_manifest(output: str, data: bytes) -> None:
    if not os.path.lexists(output):
        os.makedirs(os.path.dirname(output) or ".", exist_ok=True)
        try:
            return create_file(output, data)
        except FileExistsError:
            pass
    if not os.path.isfile(output) or read_bytes(output) != data:
        raise InputError(
            f"{printable(output)} already holds something else, and a manifest is never "
            "overwritten; give the new manifest another name"
        )
    return None


def _by_composed_name(hashes: dict[str, str]) -> dict[str, set[str]]:
    """On Linux, both forms of a name can lie side by side."""
    grouped: dict[str, set[str]] = {}
    for name, digest in hashes.items():
        grouped.setdefault(composed(name), set()).add(digest)
    return grouped


def _some(names: set[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(sorted(names)[:_NAMES_SHOWN]) + more
