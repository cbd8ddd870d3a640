"""Turns the settings of a replay over a debug folder into a job."""

import os
from typing import Literal

from pydantic import Field

from chatcompare.evaluate.artifacts import Artifact
from chatcompare.files import printable, read_input
from chatcompare.pipeline.model import Job
from chatcompare.pipeline.replay.planner import ReplayPlanner
from chatcompare.pipeline.replay.tasks import PostChatTask, PreAsrTask, ReplayTask, UtrTask
from chatcompare.runs.listing import Root, check_root
from chatcompare.runs.output import check_output
from chatcompare.validation import GivenPath, Settings
from chatcompare.version import has_opencc


class _ReplaySettings(Settings):
    input: GivenPath = Field(description="The debug folder")
    output: GivenPath = Field(description="Where results go")


class UtrSettings(_ReplaySettings):
    fuzzy_threshold: float | None = Field(
        None, ge=0, le=1, description="Also match words this alike"
    )
    participation: Literal["all-utterances", "exclude-marked-overlap"] = Field(
        "all-utterances", description="Which utterances take part"
    )


class UtsegSettings(_ReplaySettings):
    compounds: GivenPath | None = Field(None, description="A JSON list of the word pairs to join")
    cantonese_corrections: GivenPath | None = Field(None, description="A JSON list of corrections")


def utr_job(settings: UtrSettings, place: str) -> Job:
    return _job(
        "utr_alignment",
        settings,
        [UtrTask(settings.fuzzy_threshold, settings.participation)],
        [],
        place,
    )


def utseg_job(settings: UtsegSettings, place: str) -> Job:
    paths = settings.compounds, settings.cantonese_corrections
    compounds, corrections = (
        Artifact(printable(os.path.basename(path)), read_input(path)) if path else None
        for path in paths
    )
    tasks = [PreAsrTask(compounds, corrections, has_opencc()), PostChatTask()]
    return _job("utseg_replay", settings, list(tasks), list(filter(None, paths)), place)


def _job(
    kind: str, settings: _ReplaySettings, tasks: list[ReplayTask], read: list[str], place: str
) -> Job:
    check_root(settings.input, f"{place}: input")
    check_output(settings.output, (), f"{place}: output")
    endings = (ending for task in tasks for ending in task.naming.all_endings)
    root = Root(settings.input, tuple(endings))
    return Job([root], settings.output, ReplayPlanner(kind, settings.input, tasks), read)
