"""Reads an L2 evaluation's settings, eval set and word lists into a job."""

import io
from importlib.resources import files

from pydantic import BaseModel, ConfigDict, Field, RootModel

from chatcompare.chat.words import fold, three_letter_code
from chatcompare.errors import InputError
from chatcompare.files import printable, read_text
from chatcompare.pipeline.l2.planner import L2Planner
from chatcompare.pipeline.l2.selection import EvalEntry, EvalSet
from chatcompare.pipeline.model import Job
from chatcompare.runs.listing import Root, check_root
from chatcompare.runs.output import check_output
from chatcompare.validation import GivenPath, Settings, Words, parse_json, parse_toml, validate


class L2Settings(Settings):
    input: GivenPath = Field(description="The folder of tagged transcripts")
    output: GivenPath = Field(description="Where results go")
    eval_set: GivenPath | None = Field(
        None, description="JSON lines that give each file its pair key"
    )
    function_words: GivenPath | None = Field(
        None, description="A TOML file of further function words"
    )
    strict: bool = Field(False, description="Exit 1 if a gate fails")


class _EvalLine(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)

    path: str
    pair_key: str


def l2_job(settings: L2Settings, place: str) -> Job:
    check_root(settings.input, place)
    check_output(settings.output, (), "output")
    planner = L2Planner(
        settings.input,
        _read_eval_set(settings.eval_set) if settings.eval_set else None,
        _function_words(settings.function_words),
        settings.function_words,
        settings.strict,
    )
    read = [path for path in (settings.eval_set, settings.function_words) if path]
    return Job([Root(settings.input, (".cha",))], settings.output, planner, read)


def _read_eval_set(path: str) -> EvalSet:
    name = printable(path)
    text = read_text(path)
    if text.lstrip()[:1] != "{":
        raise InputError(
            f"{name}: an eval set has one JSON object on each line, with nothing around them, "
            'such as {"path": "a.cha", "pair_key": "eng,spa"}'
        )
    entries = []
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            entry = validate(_EvalLine, parse_json(line.strip(), name, number), f"{name}:{number}")
            entries.append(EvalEntry(number, entry.path, entry.pair_key))
    return EvalSet(name, entries)


def _function_words(path: str | None) -> dict[str, list[str]]:
    own = files("chatcompare.evaluate.l2").joinpath("function_words.toml").read_text("utf-8")
    lists = {language: text.split() for language, text in parse_toml(own, "").items()}
    if path:
        name = printable(path)
        added = validate(RootModel[dict[str, Words]], parse_toml(read_text(path), name), name)
        for language, words in added.root.items():
            lists.setdefault(three_letter_code(language.lower()), []).extend(words)
    return {language: sorted(set(map(fold, words))) for language, words in lists.items()}
