"""Treats every path on the command line alike. No shell expands the `~` of `--output=~/x`."""

import argparse

from chatcompare.files import given_path

_NAMES_OF_PATHS = ("DIR", "FILE", "OUTPUT", "ROOT", "RUN", "SOURCE")


def typed_path(text: str) -> str:
    try:
        return given_path(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def expand_paths(parser: argparse.ArgumentParser) -> None:
    """Give a type to each argument of each command that has none and is shown as a path."""
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                expand_paths(command)
        elif action.type is None and str(action.metavar).startswith(_NAMES_OF_PATHS):
            action.type = typed_path
