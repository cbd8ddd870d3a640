"""The kinds of text. Each one's figures were fitted to the corpus that its comment names."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Mark:
    """Notation on one word, as templates.

    `{w}` is the word, `{a}` and `{b}` its halves, `{m}` its %mor item and `{o}` another word.
    """

    per_100_words: float
    main: str
    left: str = ""  # where the left side writes it differently
    mor: str = "{m}"
    untimed: str = ""  # what %wor has before the word
    may_open: bool = True  # whether it can stand on an utterance's first word


@dataclass(frozen=True)
class Kind:
    languages: tuple[str, ...]  # files take turns
    words_per_file: int
    words_per_utterance: float
    # Word ranks follow a Lomax law, so that the vocabulary never stops growing.
    rank_scale: float
    rank_tail: float
    marks: tuple[Mark, ...]
    speaker_shares: tuple[float, ...] = (0.57, 0.43)
    backchannels: float = 0.1  # share of utterances that are one very common word
    echoes: float = 0.0  # share of utterances that repeat a recent one
    han: bool = False
    tags: Literal["ud", "legacy", "readings", None] = None
    second_senses: float = 0.08  # share of words with their rarer analysis
    tiers: tuple[str, ...] = ()
    left_only_tiers: tuple[str, ...] = ()
    bullets: tuple[str, str] = ("\x15{}_{}\x15", "\x15{}_{}\x15")
    linkers: tuple[tuple[str, float], ...] = ()
    postcodes: float = 0.0
    conversation_analysis: bool = False
    # How the right side differs.
    word_differences: float = 0.0
    tag_differences: float = 0.0
    split_utterances: float = 0.0
    other_speaker_codes: bool = False


def _retraces(per_100_words: float) -> tuple[Mark, ...]:
    return (
        Mark(per_100_words * 0.35, "{w} [/] {w}", untimed="{w} "),
        Mark(per_100_words * 0.2, "{o} [//] {w}", untimed="{o} "),
        Mark(per_100_words * 0.45, "<{w} {o}> [//] {w}", untimed="{w} {o} "),
    )


# ENNI: children's narratives, tagged with Universal Dependencies and aligned. As there, the two
# sides have the same words, so that no mode is spared a pair by finding it unpairable.
_UD = Kind(
    languages=("eng",),
    words_per_file=700,
    words_per_utterance=7.0,
    rank_scale=75,
    rank_tail=1.35,
    marks=(
        *_retraces(3.6),
        Mark(1.4, "&-um {w}", untimed="um "),
        Mark(1.1, "&+{a} {w}"),
        Mark(0.4, "(.) {w}"),
        Mark(0.3, "{w} [*]"),
        Mark(0.4, "{w} [: {o}]"),
        Mark(0.2, "{a}({b})"),
        Mark(0.4, "oh , {w}", mor="intj|oh cm|cm {m}", untimed="oh , "),
    ),
    speaker_shares=(0.92, 0.08),
    backchannels=0.08,
    tags="ud",
    tiers=("mor", "gra", "wor"),
    linkers=(("+<", 0.07),),
    postcodes=0.07,
    tag_differences=0.02,
)

# ENNI's two taggings. Only one has %wor, which is over half of the official parser's work.
_TAGGED = replace(_UD, tiers=("mor", "gra"), left_only_tiers=("wor",))

# Brown's Eve: short utterances, legacy MOR, and a second copy of both tiers.
_LEGACY = Kind(
    languages=("eng",),
    words_per_file=4000,
    words_per_utterance=3.0,
    rank_scale=80,
    rank_tail=1.3,
    marks=(
        *_retraces(1.1),
        Mark(4.4, "(.) {w}"),
        Mark(1.8, "xxx {w}"),
        Mark(1.0, "{w}@c"),
        Mark(0.6, "{a}({b})"),
        Mark(0.7, "{w} [?]"),
        Mark(0.5, "{w} [: {o}]"),
        Mark(3.0, "oh , {w}", mor="co|oh cm|cm {m}"),
    ),
    speaker_shares=(0.55, 0.36, 0.06, 0.03),
    backchannels=0.12,
    echoes=0.08,
    tags="legacy",
    second_senses=0.01,
    tiers=("mor", "gra", "xtrn", "xgrt"),
    bullets=("", ""),
    linkers=(("+<", 0.02),),
    postcodes=0.14,
    word_differences=0.006,
    tag_differences=0.25,
)

# Bangor Siarad: long conversations in two languages, in an older and a newer notation.
_BILINGUAL = Kind(
    languages=("cym, eng",),
    words_per_file=6000,
    words_per_utterance=5.7,
    rank_scale=48,
    rank_tail=0.72,
    marks=(
        *_retraces(2.0),
        Mark(13.5, "{w}@s:cym&eng"),
        Mark(2.5, "{w}@s:eng"),
        Mark(0.3, "{w}@s:eng+cym"),
        Mark(5.0, "(.) {w}", left="# {w}"),
        Mark(1.8, "xxx {w}", left="xx {w}"),
        Mark(2.3, "&{a} {w}"),
        Mark(10.5, "({a}){b}"),
        Mark(1.0, "{a}({b})", left="{w}"),
        Mark(2.0, "{w} [?]"),
        Mark(0.8, "<{o} {w}> [=! laughs]"),
    ),
    backchannels=0.2,
    tiers=("gls", "eng"),
    bullets=('\x15%snd:"recording"_{}_{}\x15', "\x15{}_{}\x15"),
    linkers=(("+<", 0.29), ("[- eng]", 0.015)),
    word_differences=0.02,
)

# What a tagger makes of such conversations.
_L2 = replace(
    _UD,
    languages=("spa, eng", "deu, eng", "fra, nld", "cat, spa", "dan, eng"),
    words_per_file=3000,
    words_per_utterance=5.7,
    rank_scale=48,
    rank_tail=0.72,
    marks=(
        *_UD.marks,
        Mark(6.0, "{w}@s", may_open=False),
        Mark(0.1, "{w}@s", mor="L2|xxx", may_open=False),
    ),
    speaker_shares=(0.57, 0.43),
    backchannels=0.15,
    tiers=("mor", "gra"),
)

# HKCanCor: Cantonese in characters, with a reading for each word.
_CJK = Kind(
    languages=("yue, eng",),
    words_per_file=2300,
    words_per_utterance=7.3,
    rank_scale=48,
    rank_tail=0.72,
    marks=(Mark(7.3, "{o} , {w}", mor="e|aa3 cm|cm {m}"),),
    backchannels=0.15,
    han=True,
    tags="readings",
    tiers=("mor",),
    bullets=("", ""),
    word_differences=0.05,
    tag_differences=0.03,
)

# CABNC: a plain transcript against a conversation analyst's.
_CA = Kind(
    languages=("eng",),
    words_per_file=1300,
    words_per_utterance=9.8,
    rank_scale=85,
    rank_tail=0.95,
    marks=(
        Mark(12, "{a}::{b}", left="{w}"),
        Mark(12, "{a}\u0332{b}\u0332", left="{w}"),
        Mark(5, "{a}\u0332:\u0332:{b}", left="{w}"),
        Mark(4, "↑{w}", left="{w}"),
        Mark(3, "{a}↓{b}", left="{w}"),
        Mark(4, "°{w}°", left="{w}"),
        Mark(3, "{a}⌈{b}", left="{w}"),
        Mark(3, "⌊{w}", left="{w}"),
        Mark(2, "{w}≈", left="{w}"),
        Mark(2, "∙hh {w}", left="{w}"),
        Mark(1.5, ">{o} {w}<", left="{o} {w}"),
        Mark(5, "(.) {w}", left="{w}"),
        Mark(3, "(0.7)\n\t{w}", left="{w}"),
        Mark(2, "(1.2) {w}", left="(.) {w}"),
        Mark(3.5, "{w}", left="{w},"),
        Mark(5, "{o}. {w}", left="{o}.{w}"),
        Mark(3, "({w})", left="(        )"),
    ),
    backchannels=0.05,
    bullets=("", "\x15{}_{}\x15"),
    conversation_analysis=True,
    word_differences=0.38,
    split_utterances=0.03,
)

# Twelve speakers whose codes say nothing about who is who.
_MEETING = replace(
    _BILINGUAL,
    speaker_shares=(0.2, 0.15, 0.12, 0.1, 0.09, 0.08, 0.07, 0.06, 0.04, 0.04, 0.03, 0.02),
    word_differences=0.15,
    other_speaker_codes=True,
)

# A conversation, and what a speech recogniser hears.
_ASR = replace(_L2, languages=("eng",), marks=_UD.marks, tiers=(), word_differences=0.2)

# Two transcripts of that conversation, made apart.
_INDEPENDENT = replace(_ASR, words_per_file=4000, split_utterances=0.05, other_speaker_codes=True)
# The hardest shapes for memory.
_MONOLOGUE = replace(_INDEPENDENT, speaker_shares=(1.0,), marks=(Mark(10, "&-um {w}"),))
_CROWD = replace(_INDEPENDENT, speaker_shares=(1 / 500,) * 500)

KINDS = {
    "ud": _UD,
    "tagged": _TAGGED,
    "legacy": _LEGACY,
    "bilingual": _BILINGUAL,
    "l2": _L2,
    "cjk": _CJK,
    "ca": _CA,
    "meeting": _MEETING,
    "asr": _ASR,
    "independent": _INDEPENDENT,
    "monologue": _MONOLOGUE,
    "crowd": _CROWD,
}
