"""Lets the several questions behind one page, or the statements behind one question, share what they all need."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

Value = TypeVar("Value")

_known: ContextVar[dict[Hashable, Any] | None] = ContextVar("known", default=None)


@contextmanager
def remembering() -> Iterator[None]:
    """Around reading from one index, for so short a time that its changes need not be seen. It is also a decorator."""
    known = _known.get()
    token = _known.set({} if known is None else known)
    try:
        yield
    finally:
        _known.reset(token)


def remembered(key: Hashable, find: Callable[[], Value]) -> Value:
    """Outside `remembering`, it is found each time."""
    if (known := _known.get()) is None:
        return find()
    if key not in known:
        known[key] = find()
    value: Value = known[key]
    return value
