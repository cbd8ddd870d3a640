"""Argument types and flags that several commands share."""

import argparse
from typing import TYPE_CHECKING

from chatcompare.errors import InputError

if TYPE_CHECKING:
    Commands = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Commands = argparse._SubParsersAction


def whole_number(text: str, least: int = 0) -> int:
    if not text.isdecimal() or int(text) < least:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of {least} or more")
    return int(text)


def positive_integer(text: str) -> int:
    return whole_number(text, least=1)


def assignments(flag: str, given: list[str] | None) -> dict[str, str]:
    table: dict[str, str] = {}
    for assignment in given or ():
        key, sign, value = assignment.partition("=")
        if not sign or key in table:
            problem = f"repeats {key!r}" if sign else "has no '='"
            raise InputError(f"{flag} {assignment!r} {problem}")
        table[key] = value
    return table
