"""One side of a comparison: its files, and the transcripts that they give."""

import os
from dataclasses import dataclass

from chatcompare.pipeline.conversion.cache import Reading
from chatcompare.pipeline.conversion.sides import SideTranscripts, converted_side
from chatcompare.runs.listing import Listing, Root
from chatcompare.runs.manifest import Manifest, Pinned, require_files, transcripts_manifest
from chatcompare.runs.pairing import Transcripts
from chatcompare.runs.provenance import Provenance


@dataclass(frozen=True)
class PlannedSide:
    root: Root  # Its transcripts.
    reading: Reading | None  # None for CHAT.
    provenance: Provenance
    pinned: Pinned | None = None

    def files_to_hash(self) -> Root:
        return self.pinned.files_to_hash(self.root) if self.pinned else self.root

    def manifest(self, listing: Listing) -> Manifest:
        require_files(self.root.path, listing)
        if self.pinned:
            self.pinned.verify(self.root.path, listing.sources)
        return transcripts_manifest(self.provenance, self.root, listing)

    def transcripts(self, listing: Listing, output: str) -> SideTranscripts:
        if self.reading:
            return converted_side(self.root, self.reading, listing, output)
        sources = {source.name: source for source in listing.sources}
        return SideTranscripts(Transcripts(sources, is_one_file=os.path.isfile(self.root.path)))
