"""Which word of the left is which word of the right, in each pair of files."""

import numpy as np

from chatcompare.arrays import Bools, gaps, where
from chatcompare.chat.timing import WordTimes
from chatcompare.compare.align.identical import identical_blocks, if_same_words
from chatcompare.compare.align.options import AlignOptions
from chatcompare.compare.columns import NO_TOKEN, Block, Columns
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import Matches, Speakers, match_speakers


class WordPairs(Columns):
    """Columns of equal words and, under `matching`, of words that have no equal.

    For each column: `is_paired`; `right_last`, the right token in which the left word ends; and
    `shares`, whether the right begins, and ends, a word where the left does.
    For each pair of files: `speakers`, `words` (how they were paired), and the
    `swapped_edits` that inferring the speakers would remove.
    """

    def __init__(self, times: tuple[WordTimes, WordTimes], options: AlignOptions) -> None:
        left, right = (Side(each.transcript, each.positions) for each in times)
        self.words = [
            options.words
            or ("matching" if any(each.headers.is_converted for each in files) else "identical")
            for files in zip(left.files, right.files, strict=True)
        ]
        by_matching = [each == "matching" for each in self.words]
        self.speakers: Matches = [] if all(by_matching) else match_speakers(left, right, options)
        matching = None
        if any(by_matching):
            # The aligner of readings is slow to import, and the usual run does not need it.
            from chatcompare.compare.align.matching import Matching

            matching = Matching(left, right, times, options)
            self.speakers = self.speakers or list(matching.speakers)
        is_blind = [False] * len(self.words)
        self.swapped_edits = [0] * len(self.words)
        blocks: list[list[Block]] = []
        for file, is_matching in enumerate(by_matching):
            if matching and is_matching:
                self.speakers[file] = matching.speakers[file]
                is_blind[file] = matching.is_blind[file]
                self.swapped_edits[file] = matching.swapped_edits[file]
                blocks += matching.blocks(self.speakers[file])
            else:
                speakers = if_same_words(left, right, file, self.speakers[file], options)
                self.speakers[file] = speakers
                blocks += identical_blocks(speakers) if isinstance(speakers, Speakers) else []
        pairs = [each.scored if isinstance(each, Speakers) else [] for each in self.speakers]
        super().__init__((left, right), pairs, blocks, is_blind)

        self.is_paired: Bools = np.minimum(self.left, self.right) != NO_TOKEN
        self.right_last = self.right.copy()
        self.shares: Bools = np.stack((self.is_paired, self.is_paired))
        if matching:
            columns = where(np.repeat(by_matching, gaps(self.file_bounds)) & self.is_paired)
            self.right_last[columns] = matching.lasts.take(self.left.take(columns))
            self.shares[:, columns] = matching.shares.take(self.left.take(columns), axis=1)
