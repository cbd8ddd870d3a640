"""The replays as tasks: what each is called, what it takes and what its summary row holds."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

import msgspec

from chatcompare.errors import InputError
from chatcompare.evaluate.artifacts import Artifact
from chatcompare.pipeline.model import Item, Loaded, Unread
from chatcompare.pipeline.replay.discovery import Naming
from chatcompare.runs.store import Record
from chatcompare.schemas import Cell, Label, Schema

if TYPE_CHECKING:
    from chatcompare.chat.lexicon import Lexicon
    from chatcompare.evaluate.utseg import Replay

UTR = Naming("utr", ("_utr_input.cha", "_utr_tokens.json"), "_utr_tokens.json", stand_in=".cha")
POST_CHAT = Naming(
    "post_chat",
    ("_pre_utseg.cha", "_post_chat_utseg_evidence.json", "_post_utseg.cha"),
    "_post_chat_utseg_evidence.json",
)
PRE_ASR = Naming(
    "pre_asr",
    ("_asr_response.json", "_pre_chat_utseg_evidence.json", "_post_asr.cha"),
    "_pre_chat_utseg_evidence.json",
    optional=".turns.json",
)


_UTR_COUNTS = (
    *("utterances", "matched", "unmatched", "no_alignable_words"),
    *("excluded_marked_overlap", "chat_words", "asr_words", "matched_words"),
    *("positive_proposals", "non_positive_proposals"),
)
_UTR_COLUMNS: Schema = {"strategy": Label, **dict.fromkeys(_UTR_COUNTS, int)}
_UTSEG_COUNTS = (
    "bound_items",
    "utterances",
    "recomputed_lines",
    "retained_lines",
    "first_difference",
)
_UTSEG_COLUMNS: Schema = {"language": Label, **dict.fromkeys(_UTSEG_COUNTS, int)}


def summary_columns(own: Schema) -> Schema:
    return {"recording": str, "pass": Label, "outcome": Label, **own, "report": str, "detail": str}


SUMMARY_COLUMNS = summary_columns({**_UTR_COLUMNS, **_UTSEG_COLUMNS})  # Of either replay.


class Replayed(msgspec.Struct):
    outcome: str
    detail: str = ""
    figures: dict[str, Cell] = {}
    report: bytes | None = None


class ReplayTask:
    naming: ClassVar[Naming]
    columns: ClassVar[Schema]
    seconds_per_megabyte = 0.5

    def compute(self, group: list[Loaded], lexicon: Lexicon) -> Iterator[Record]:
        return (msgspec.msgpack.encode(self._replayed(*each)) for each in group)

    def _replayed(self, item: Item, contents: list[bytes | Unread]) -> Replayed:
        """A refusal is a result too, so that the other recordings carry on."""
        try:
            artifacts = list(
                map(_artifact, (source.name for source in item.sources), contents, strict=True)
            )
            return self.replay(artifacts)
        except InputError as error:
            return Replayed("refused", str(error))

    def replay(self, artifacts: list[Artifact]) -> Replayed:
        raise NotImplementedError


def _artifact(name: str, data: bytes | Unread) -> Artifact:
    if isinstance(data, Unread):
        raise InputError(f"{name}: {data.cause}")
    return Artifact(name, data)


@dataclass(frozen=True)
class UtrTask(ReplayTask):
    fuzzy_threshold: float | None
    participation: Literal["all-utterances", "exclude-marked-overlap"]

    naming = UTR
    columns = _UTR_COLUMNS

    def replay(self, artifacts: list[Artifact]) -> Replayed:
        from chatcompare.evaluate.utr import replay_alignment

        chat, tokens = artifacts
        replay = replay_alignment(
            chat, tokens, fuzzy_threshold=self.fuzzy_threshold, participation=self.participation
        )
        warnings = "; ".join(warning.describe(chat.path) for warning in replay.warnings)
        return Replayed("replayed", warnings, asdict(replay.counts), replay.report)


class _UtsegTask(ReplayTask):
    columns = _UTSEG_COLUMNS

    def conclude(self, replay: Replay) -> Replayed:
        detail = "; ".join(filter(None, (replay.difference.partition("\n")[0], *replay.warnings)))
        figures = {column: getattr(replay, column) for column in self.columns}
        return Replayed(
            "reproduced" if replay.reproduced else "different", detail, figures, replay.report
        )


@dataclass(frozen=True)
class PostChatTask(_UtsegTask):
    naming = POST_CHAT

    def replay(self, artifacts: list[Artifact]) -> Replayed:
        from chatcompare.evaluate.utseg import replay_post_chat

        return self.conclude(replay_post_chat(*artifacts))


@dataclass(frozen=True)
class PreAsrTask(_UtsegTask):
    compounds: Artifact | None
    cantonese_corrections: Artifact | None
    has_opencc: bool  # Not read, but part of the replay's id, as it changes the result.

    naming = PRE_ASR

    def replay(self, artifacts: list[Artifact]) -> Replayed:
        from chatcompare.evaluate.utseg import replay_pre_asr, retained_options

        response, evidence, retained, *turns = artifacts
        options = retained_options(retained)
        return self.conclude(
            replay_pre_asr(
                response,
                evidence,
                retained,
                media_name=options.media_name,
                wor=options.wor,
                speaker_turns=turns[0] if turns else None,
                compounds=self.compounds,
                cantonese_corrections=self.cantonese_corrections,
            )
        )
