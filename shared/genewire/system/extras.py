"""The libraries that are installed only on request."""

from collections.abc import Iterator
from contextlib import contextmanager

from genewire.errors import GenewireError


class MissingExtraError(GenewireError, ImportError):
    """An optional library that is not installed."""


@contextmanager
def needing(extra: str, feature: str) -> Iterator[None]:
    """Goes around the import of an extra's library, which has the extra's name."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] != extra:
            raise
        raise MissingExtraError(
            f"{feature} needs {extra}, which is optional: pip install 'genewire[{extra}]'"
        ) from None
