"""Flags for a mode's options, made from its model."""

import argparse
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeAliasType, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from chatcompare.cli.arguments import assignments
from chatcompare.compare.mode import SIDES
from chatcompare.compare.options import Flag
from chatcompare.pipeline.comparison.option_keys import OptionKey


def flag_of(option: OptionKey) -> str:
    return _marker(option.field).name or f"--{option.name.replace('_', '-')}"


def add_flag(group: argparse._ArgumentGroup, option: OptionKey) -> None:
    kind, settings = _bare(option.field.annotation), dict[str, Any]()
    purpose = (option.field.description or "").replace("%", "%%")
    if kind is bool:
        settings["action"] = "store_true"
    else:
        settings["metavar"] = _marker(option.field).metavar
        if (origin := get_origin(kind)) in (list, dict):
            settings["action"], purpose = "append", f"{purpose} (repeatable)"
            kind = _bare(get_args(kind)[0]) if origin is list else str
        if get_origin(kind) is Literal:
            settings["choices"] = get_args(kind)
        elif kind in (int, float):
            settings["type"] = kind
    group.add_argument(flag_of(option), dest=option.name, default=None, help=purpose, **settings)


def given_keys(arguments: argparse.Namespace, options: list[OptionKey]) -> dict[str, Any]:
    """As `job_from_folders` takes them."""
    keys: dict[str, Any] = {}
    for option in options:
        if (value := getattr(arguments, option.name)) is None:
            continue
        if get_origin(_bare(option.field.annotation)) is dict:
            value = assignments(flag_of(option), value)
        if option.table in SIDES:
            keys[f"{option.table}_{option.key}"] = value
        else:
            (keys.setdefault(option.table, {}) if option.table else keys)[option.key] = value
    return keys


def _marker(field: FieldInfo) -> Flag:
    return next((each for each in field.metadata if isinstance(each, Flag)), Flag())


def _bare(annotation: Any) -> Any:
    """Without an alias, `Annotated` and `| None`."""
    if isinstance(alias := get_origin(annotation), TypeAliasType):
        return _bare(alias.__value__[get_args(annotation)])
    if get_origin(annotation) in (Annotated, Union, UnionType):
        return _bare(next(each for each in get_args(annotation) if each is not NoneType))
    return annotation
