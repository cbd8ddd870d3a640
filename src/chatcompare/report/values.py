"""Figures and lists as a reader sees them."""

from collections.abc import Sequence


def format_value(value: float | None, unit: str, sign: str = "") -> str:
    if value is None:
        return "undefined"
    if unit == "ms":
        return f"{value:{sign}.1f} ms"
    if unit == "number":
        return f"{value:{sign}.3f}"
    # Rounding must not pass a few differences off as none.
    if not sign and (0 < value < 0.00005 or 0.99995 <= value < 1):
        return "<0.01%" if value < 0.5 else ">99.99%"
    return f"{value:{sign}.2%}"


def format_interval(interval: Sequence[float] | None, unit: str, sign: str = "") -> str:
    return " to ".join(format_value(end, unit, sign) for end in interval or ())


def first_few(names: Sequence[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + f", and {len(names) - most} more" * (len(names) > most)
