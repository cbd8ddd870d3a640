"""Manifests: what a run is, and the hash of each of its files."""

import os
from collections.abc import Iterable
from typing import Any

from chatcompare.errors import InputError, MachineError
from chatcompare.files import create_file, printable, read_bytes
from chatcompare.runs.identity import pretty_json
from chatcompare.runs.listing import Root, Source, check_root, is_inside, list_root
from chatcompare.runs.provenance import Provenance

Manifest = dict[str, Any]

_NAMES_SHOWN = 10


def build_manifest(provenance: Provenance, hashes: Iterable[tuple[str, str]]) -> Manifest:
    return {
        "schema_version": 1,
        "run_id": provenance.run_id,
        "identity": provenance.identity,
        "source_id": provenance.source_id,
        "arguments": dict(sorted(provenance.arguments.items())),
        "artifacts": [{"relative_path": name, "blake3": digest} for name, digest in sorted(hashes)],
    }


def hashes_of(root: str, sources: list[Source]) -> dict[str, str]:
    if not sources:
        raise InputError(f"{printable(root)} holds no file; give the folder of a run")
    return {source.name: source.blake3 for source in sources if not source.error}


def require_readable(sources: list[Source]) -> None:
    for source in sources:
        if source.error:
            raise MachineError(f"{printable(source.path)}: {source.error}")


def author_manifest(root: str, output: str, provenance: Provenance) -> None:
    """Write the manifest of `root`, unless `output` already holds it."""
    check_root(root, "artifacts")
    if is_inside(output, root):
        raise InputError(
            f"output: {printable(output)} is inside the run {printable(root)}; put it elsewhere"
        )
    sources = list_root(Root(root))
    require_readable(sources)
    data = pretty_json(build_manifest(provenance, hashes_of(root, sources).items()))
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


def verify(pinned: dict[str, str], found: dict[str, str], manifest: str, root: str) -> None:
    differences = {
        "added": found.keys() - pinned.keys(),
        "removed": pinned.keys() - found.keys(),
        "changed": {name for name in pinned.keys() & found.keys() if pinned[name] != found[name]},
    }
    lines = [f"  {what}: {_some(names)}" for what, names in differences.items() if names]
    if lines:
        raise InputError(
            "\n".join(
                [
                    f"{printable(root)} does not match the manifest {printable(manifest)}",
                    *lines,
                    "Restore the files, author a new manifest, "
                    "or take the key 'manifest' out of the plan.",
                ]
            )
        )


def _some(names: set[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(sorted(names)[:_NAMES_SHOWN]) + more
