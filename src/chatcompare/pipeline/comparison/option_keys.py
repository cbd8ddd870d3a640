"""Where each mode's options stand in a plan. No list of them is kept anywhere else."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel, Field, create_model
from pydantic.fields import FieldInfo

from chatcompare.compare.mode import SIDES, Mode
from chatcompare.compare.modes import MODES
from chatcompare.compare.options import Key, Options
from chatcompare.validation import Settings


class OptionKey(NamedTuple):
    name: str  # In the mode's options.
    table: str  # In a plan; "" at its top level.
    key: str
    field: FieldInfo


def option_keys(mode: Mode) -> Iterator[OptionKey]:
    """The options that users can give."""
    for name, field in mode.options.model_fields.items():
        usual = name if name in Options.model_fields else f"{mode.table}.{name}"
        path = next((each.path for each in field.metadata if isinstance(each, Key)), usual)
        if path is not None:
            table, _, key = path.rpartition(".")
            yield OptionKey(name, table, key, field)


def with_options[Model: BaseModel](base: type[Model], side: type[BaseModel]) -> type[Model]:
    """`base`, with every mode's options. Those of a side are added to `side`."""
    tables: dict[str, dict[str, Any]] = defaultdict(dict)
    for mode in MODES.values():
        for each in option_keys(mode):
            tables[each.table][each.key] = each.field.annotation, each.field
    fields = tables.pop("")
    for name in SIDES:
        model = create_model(name.title(), __base__=side, **tables.pop(name, {}))
        fields[name] = model, Field(description=f"The {name} side")
    for name, keys in tables.items():
        model = create_model(name.title(), __base__=Settings, **keys)
        fields[name] = model | None, Field(None, description=f"The table [{name}] of a plan")
    return create_model(base.__name__, __base__=base, **fields)


def options_of(plan: BaseModel, mode: Mode) -> Options:
    """`plan` is of a model that `with_options` made."""
    given = {
        each.name: getattr(table, each.key)
        for each in option_keys(mode)
        if (table := getattr(plan, each.table) if each.table else plan)
    }
    given["skip_absent_speakers"] = bool(given["speaker_map"])
    return mode.options.model_validate(given)


def as_plan_keys(keys: Mapping[str, object], **sides: Mapping[str, object]) -> dict[str, object]:
    """Outside a plan, a side's key is `left_KEY` or `right_KEY`, and None stands for no key."""
    tables = {side: dict(sides.get(side, {})) for side in SIDES}
    table: dict[str, object] = dict(tables)
    for name, value in keys.items():
        side, _, key = name.partition("_")
        if value is not None:
            if side in SIDES:
                tables[side][key] = value
            else:
                table[name] = value
    return table
