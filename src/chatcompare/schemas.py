"""The columns of a table, declared without importing Arrow."""

from collections.abc import Mapping


class Label(str):
    """The type of a text column with few distinct values. pandas reads it as a category."""


# Each column's name and its type: `str`, `Label`, `int`, `float` or `bool`. Any cell may be null.
Schema = Mapping[str, type]
Cell = str | int | float | bool | None
