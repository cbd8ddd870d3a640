"""Seeded damage to text. `FUZZ_ROUNDS=100 pytest tests/faults -k fuzz` tries 100 times as much."""

import os
import random
import re
import signal
from contextlib import contextmanager

_ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))
_TOKEN = re.compile(rb'"[^"\n]*"|\w+|\s|.', re.S)
_BYTES = [b"\xff", b"\xc3", b"\0", b"\r", b"\r\n", b"\xef\xbb\xbf", b"\x0b", b"\x1c", b"\xc2\x85"]


def mutants(samples, pieces, count):
    """Each mutant comes with the sample that it was made from."""
    chance = random.Random(0)
    pieces = [piece.encode() for piece in pieces]
    for _ in range(count * _ROUNDS):
        sample = data = chance.choice(samples)
        for _ in range(chance.choice([1, 1, 1, 2, 3, 8])):
            data = _mutated(data, pieces, chance)
        yield sample, data


def _mutated(data, pieces, chance):
    by_line = chance.random() < 0.2
    parts = (data.splitlines(keepends=True) if by_line else _TOKEN.findall(data)) or [b""]
    here, there = chance.randrange(len(parts)), chance.randrange(len(parts))
    match chance.randrange(20):
        case 0:
            del parts[here:]
        case 1:
            parts.insert(here, chance.choice(_BYTES))
        case 2 | 3 | 4:
            del parts[here]
        case 5 | 6:
            parts.insert(here, parts[there])
        case 7:
            parts[here], parts[there] = parts[there], parts[here]
        case 8:
            parts[here] *= chance.choice([2, 3, 150])
        case 9 | 10 | 11 | 12 | 13:
            parts[here] = chance.choice(pieces)
        case _:
            parts.insert(here, b"".join(chance.choices(pieces, k=chance.randint(1, 3))))
    return b"".join(parts)


@contextmanager
def trying(data):
    """Show the input beside any failure, and make a hang one."""

    def give_up(*_):
        raise AssertionError("it hangs")

    before = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, 20)
    try:
        yield
    except Exception as error:
        error.add_note(f"The input: {data!r}")
        raise
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
