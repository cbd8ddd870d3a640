"""Cuts a stream into lists of about one size."""

from collections.abc import Callable, Iterable, Iterator


def chunks[Item](
    items: Iterable[Item], size_of: Callable[[Item], int], limit: int
) -> Iterator[list[Item]]:
    """Each ends with the item that takes it past the limit."""
    some: list[Item] = []
    size = 0
    for item in items:
        some.append(item)
        if (size := size + size_of(item)) > limit:
            yield some
            some, size = [], 0
    if some:
        yield some
