"""What every result of the Python API can do: become a data frame, and show itself briefly."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, TypeVar, overload

from genewire.documents.tables import Table, as_html
from genewire.errors import GenewireError

if TYPE_CHECKING:
    from pandas import DataFrame

Item = TypeVar("Item")
_SHOWN_NAMES = 5
_SHOWN_CHARACTERS = 60


class Result(ABC):
    """A dataclass that derives from this needs `repr=False`."""

    __slots__ = ()

    @abstractmethod
    def caption(self) -> str:
        """One short line on what it holds."""

    @abstractmethod
    def tables(self) -> Mapping[str, Table]:
        """What it holds, by name. The first is the main one."""

    def footnotes(self) -> Sequence[str]:
        """Sentences that a reader of the table should see."""
        return ()

    def to_pandas(self, table: str | None = None) -> "DataFrame":
        """The main table, or the one of this name, with one plain value in each cell."""
        tables = self.tables()
        if table is not None and table not in tables:
            raise GenewireError(f"{type(self).__name__} has no table {table!r}: choose from {', '.join(tables)}")
        return tables[table or next(iter(tables))].to_pandas()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.caption()}>"

    def _body_html(self) -> str:
        return next(iter(self.tables().values())).html()

    def _repr_html_(self) -> str:
        notes = "".join(f"<p><small>{as_html(note)}</small></p>" for note in self.footnotes())
        return f"<div><p><b>{as_html(self.caption())}</b></p>{self._body_html()}{notes}</div>"


class ResultList(Result, list[Item]):
    """A list that is a result, as its slices are."""

    def _sliced(self, part: slice) -> Self:
        sliced = copy(self)
        sliced[:] = super().__getitem__(part)
        return sliced

    @overload
    def __getitem__(self, at: SupportsIndex) -> Item: ...
    @overload
    def __getitem__(self, at: slice) -> Self: ...
    def __getitem__(self, at: Any) -> Item | Self:
        return self._sliced(at) if isinstance(at, slice) else super().__getitem__(at)


def first_of(names: Sequence[str], separator: str = ", ") -> str:
    """For a caption: " (BRCA1, TP53)", cut after a few, or nothing."""
    shown = [*map(shortened, names[:_SHOWN_NAMES]), *["…"] * (len(names) > _SHOWN_NAMES)]
    return f" ({separator.join(shown)})" if names else ""


def shortened(text: str) -> str:
    line = " ".join(text[: 2 * _SHOWN_CHARACTERS].split())
    return line if len(line) <= _SHOWN_CHARACTERS else f"{line[:_SHOWN_CHARACTERS]}…"
