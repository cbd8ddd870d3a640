"""Checks what users write against a model, and says what to mend."""

import json
import os
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Annotated, Any, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainValidator,
    ValidationError,
)
from pydantic_core import ErrorDetails

from chatcompare.errors import InputError
from chatcompare.files import AnyPath, decode_text, given_path, printable

_MISSPELT = 0.7  # A key this like a valid one is taken for a slip, and not for a misplaced key.
_PROBLEMS_SHOWN = 10
_PROBLEMS_LISTED = 200_000  # Listing more would take too much memory.
_CHARACTERS_SHOWN = 20  # Of the text at a fault, in which an invisible character then shows.


def _path(given: object) -> str:
    """Checked by hand, as pydantic would refuse a name that is not UTF-8."""
    if not isinstance(given, str | os.PathLike):
        raise ValueError(f"should be a path, not {_shown(given)}; put it in quotes")
    return given_path(os.fspath(given))


def _identifier(text: str) -> str:
    if not text or text != text.strip():
        raise ValueError(f"{text!r} must not be empty, or start or end with white space")
    if not text.isprintable() and any(unicodedata.category(each) in ("Cc", "Cs") for each in text):
        raise ValueError(f"{text!r} must not hold a control character")
    return text


def _one_word(text: str) -> str:
    if len(text.split()) != 1:
        raise ValueError(f"{text!r} must be one word")
    return text.strip()


Identifier = Annotated[str, AfterValidator(_identifier)]
Word = Annotated[str, AfterValidator(_one_word)]
Words = Annotated[
    list[Word], BeforeValidator(lambda each: each.split() if isinstance(each, str) else each)
]
GivenPath = Annotated[str, PlainValidator(_path, json_schema_input_type=str)]


class Settings(BaseModel):
    """A table in which an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


def parse_json(text: str, place: str, first_line: int = 1) -> Any:
    """Parse JSON in which no object repeats a key. `place` names the file."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        table = dict(pairs)
        if len(table) < len(pairs):
            seen: set[str] = set()
            for key, _ in pairs:
                if key in seen:
                    raise ValueError(f"the key {key!r} is repeated")
                seen.add(key)
        return table

    try:
        value = json.loads(text, object_pairs_hook=unique)
        if "\\ud" in text or "\\uD" in text:
            json.dumps(value, ensure_ascii=False).encode()  # Half a surrogate pair is no text.
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        rest = text[error.pos : error.pos + _CHARACTERS_SHOWN].partition("\n")[0]
        found = f" (found {rest!r})" if rest else " (found the end of the line)"
        raise InputError(f"{place}:{line}: not valid JSON: {error.msg}{found}") from None
    except (ValueError, RecursionError) as error:
        cause = "it nests too deeply" if isinstance(error, RecursionError) else error
        line_note = "" if "\n" in text.strip() else f":{first_line}"
        raise InputError(f"{place}{line_note}: not valid JSON: {cause}") from None
    return value


def parse_toml(text: str, place: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cause = "it nests too deeply" if isinstance(error, RecursionError) else str(error)
        if at := re.search(r"\(at line (\d+), column (\d+)\)$", cause):
            rest = text.split("\n")[int(at[1]) - 1][int(at[2]) - 1 :]
            cause += f": {rest[:_CHARACTERS_SHOWN]!r}" if rest.strip() else ""
        if "Unescaped" in cause or "hex value" in cause:
            cause += "; write a Windows path with / or in 'single quotes'"
        raise InputError(f"{place}: not valid TOML: {cause}") from None


def validate_json[Model: BaseModel](model: type[Model], data: bytes, file: AnyPath) -> Model:
    place = printable(file)
    return validate(model, parse_json(decode_text(data, file), place), place)


def validate[Model: BaseModel](model: type[Model], value: object, place: str) -> Model:
    """Raises `InputError` with a line for each problem: the place, the key and the mend."""
    try:
        return model.model_validate(value)
    except ValidationError as error:
        if (count := error.error_count()) > _PROBLEMS_LISTED:
            raise InputError(f"{place}: it has {count:,} problems; is it the right file?") from None
        # An unknown key comes first: it is usually the misspelling of one that is "missing".
        problems = sorted(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        lines = [f"{place}: {_describe(model, problem)}" for problem in problems[:_PROBLEMS_SHOWN]]
        if len(problems) > _PROBLEMS_SHOWN:
            lines.append(f"{place}: and {len(problems) - _PROBLEMS_SHOWN} more problems")
        raise InputError("\n".join(lines)) from None


def unknown_key(path: str, key: str, valid: Mapping[str, list[type[BaseModel]]]) -> str:
    """`valid` has each key that may stand there, with the models of its table if it is one."""
    tables = [name for name, models in valid.items() if key in keys_of(models)]
    if tables and not get_close_matches(key, valid, cutoff=_MISSPELT):
        return f"unknown key {path!r}; it belongs in the table {' or '.join(tables)}"
    nearest = get_close_matches(key.lower(), valid, n=1, cutoff=0)
    hint = f"; the nearest valid one is {nearest[0]!r}" if nearest else ""
    return f"unknown key {path!r}{hint} (valid keys: {', '.join(valid)})"


def _describe(model: type[BaseModel], problem: ErrorDetails) -> str:
    location = [part for part in problem["loc"] if part != "[key]"]
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location)
    key = key.removeprefix(".")
    given = problem["input"]
    match problem["type"]:
        case "extra_forbidden":
            return unknown_key(key, str(location[-1]), _keys_at(model, location[:-1]))
        case "missing":
            return f"the key {key!r} is missing; add it"
        case "value_error":
            message = str(problem["ctx"]["error"])
        case "model_type" | "model_attributes_type" | "dict_type":
            message = f"should be a table of keys and values, not {_shown(given)}"
        case _:
            message = problem["msg"].removeprefix("Input ")
            if not isinstance(given, Mapping | list):
                message += f", not {_shown(given)}"
    return f"{key}: {message}" if key else message


def _shown(value: object) -> str:
    return "a list" if isinstance(value, list) else repr(value)[:60]


def keys_of(models: Iterable[type[BaseModel]]) -> dict[str, list[type[BaseModel]]]:
    """Each key of these models, with the models of its table if it is one."""
    keys: dict[str, list[type[BaseModel]]] = {}
    for model in models:
        for name, field in model.model_fields.items():
            keys.setdefault(field.alias or name, []).extend(_models_in(field.annotation))
    return keys


def _keys_at(model: type[BaseModel], location: list[str | int]) -> dict[str, list[type[BaseModel]]]:
    keys = keys_of([model])
    for part in location:
        if isinstance(part, str) and part in keys:
            keys = keys_of(keys[part])
    return keys


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
