"""Edit distances and alignments of integer sequences, in linear memory."""

from array import array

from rapidfuzz.distance import LCSseq, Levenshtein

from chatcompare.arrays import Ints

# "equal", "replace", "delete" or "insert", then where it starts and ends on each side.
Opcode = tuple[str, int, int, int, int]
Symbols = str | array  # type: ignore[type-arg]


def symbols(left: Ints, right: Ints) -> tuple[Symbols, Symbols]:
    """The sequences in the form that rapidfuzz reads fastest: as text, if the numbers allow."""
    packed = [each.astype("<u4").tobytes() for each in (left, right)]
    try:
        return packed[0].decode("utf-32-le", "surrogatepass"), packed[1].decode(
            "utf-32-le", "surrogatepass"
        )
    except UnicodeDecodeError:
        return array("I", packed[0]), array("I", packed[1])


def opcodes(left: Symbols, right: Symbols, at_least: int = 0) -> list[Opcode]:
    """One minimal edit alignment. A lower bound on its cost narrows the search."""
    if left == right:
        return [("equal", 0, len(left), 0, len(right))]
    found: list[Opcode] = Levenshtein.opcodes(left, right, score_hint=at_least + 1).as_list()
    return found


def distance(left: Symbols, right: Symbols, about: int) -> int:
    return Levenshtein.distance(left, right, score_hint=about + 1)


def common_subsequence_length(left: Symbols, right: Symbols, at_least: int) -> int:
    return LCSseq.similarity(left, right, score_cutoff=at_least)
