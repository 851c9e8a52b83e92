"""Python 3.12's `itertools.batched`, with lists."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """The last may be shorter, but none is empty."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
