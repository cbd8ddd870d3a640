"""A word whose times differ, as evidence has it."""

from msgspec import Struct


class WordTiming(Struct, gc=False, omit_defaults=True):
    state: str
    start_ms: int | None = None
    end_ms: int | None = None
    wor_slots: int | None = None
    main_words: int | None = None
    mismatches: int | None = None


class TimeChange(Struct, gc=False):
    differences: tuple[str, ...]
    left_at: int | None
    right_at: int | None
    left_text: str | None
    right_text: str | None
    left_timing: WordTiming
    right_timing: WordTiming
