"""The dependency trees over a passage's words, in a short form that the view draws.

Words are parted by spaces, and a word's chunks by `~`. A chunk is `OFFSET|RELATION`, where the
offset is that of its head's word from its own, and is empty at a root.
"""

import numpy as np

from chatcompare.arrays import Ints, bounds_of, look_up, pick, places_in_runs, ranges, slices
from chatcompare.compare.columns import NO_TOKEN
from chatcompare.compare.morphotag.analyses import Analyses


def written_trees(side: Analyses, starts: Ints, sizes: Ints) -> list[str]:
    """For each run of tokens. All must be in utterances that are parsed."""
    morphology, relations = side.morphology, side.tagset.relations.values
    words = side.token_words.take(ranges(starts, sizes))
    chunk_counts = look_up(side.tagset.chunk_counts, morphology.items.take(words))
    chunks = ranges(morphology.first_chunks.take(words), chunk_counts)
    heads = side.head_words(chunks)
    offsets = np.where(heads == NO_TOKEN, 0, heads - words.repeat(chunk_counts))
    is_clitic = places_in_runs(np.arange(len(words)).repeat(chunk_counts)) > 0
    codes = (offsets * len(relations) + morphology.relations.take(chunks)) * 4
    distinct, numbers = np.unique(codes + 2 * (heads == NO_TOKEN) + is_clitic, return_inverse=True)

    def written(code: int) -> str:
        offset, relation = divmod(code >> 2, len(relations))
        return f"{' ~'[code & 1]}{'' if code & 2 else offset}|{relations[relation]}"

    texts = pick(list(map(written, distinct.tolist())), numbers)
    bounds = bounds_of(chunk_counts).take(bounds_of(sizes))
    return ["".join(each)[1:] for each in slices(texts, bounds)]
