"""A word whose analyses differ, as evidence has it."""

from msgspec import Struct


class Analysis(Struct, gc=False, omit_defaults=True):
    state: str
    mor: str | None
    relation: str | None
    heads: list[str] | None  # Each chunk's head word; "" at the root.
    pos: str | None = None  # Only where the sides differ in it.

    def written(self) -> str:
        if self.heads is None:
            return self.mor or self.state
        return f"{self.mor} {self.relation} → {'~'.join([head or '(root)' for head in self.heads])}"


class TagChange(Struct, gc=False):
    differences: tuple[str, ...]
    left_at: int | None
    right_at: int | None
    left_text: str | None
    right_text: str | None
    left_analysis: Analysis
    right_analysis: Analysis
