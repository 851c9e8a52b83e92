"""Flat tables, and what they become: a data frame, or HTML for a notebook."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from html import escape
from itertools import islice
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Self

from genewire.system.extras import needing

if TYPE_CHECKING:
    from pandas import DataFrame

SHOWN_ROWS = 20
_SHOWN_ITEMS = 5
_SEPARATOR = "|"


@dataclass(frozen=True, slots=True)
class Highlight:
    text: str
    colour: str
    about: str


@dataclass(frozen=True, slots=True)
class Marked:
    """A text that a notebook shows with highlights, and that a data frame holds plain."""

    pieces: Sequence[str | Highlight]

    def __str__(self) -> str:
        return "".join(piece if isinstance(piece, str) else piece.text for piece in self.pieces)

    def html(self) -> str:
        return "".join(as_html(piece) if isinstance(piece, str) else _mark(piece) for piece in self.pieces)


@dataclass(frozen=True, slots=True)
class Table:
    """A cell is a plain value, a `Marked` text or a list of plain values. `rows` is read once."""

    columns: Sequence[str]
    rows: Iterable[Sequence[object]]

    @classmethod
    def of(cls, items: Iterable[object], *paths: str) -> Self:
        """A row for each item, and a column for each attribute. `concept.name` gives the column `name`."""
        getters = list(map(attrgetter, paths))
        return cls([path.rpartition(".")[2] for path in paths], ([get(item) for get in getters] for item in items))

    @classmethod
    def of_fields(cls, items: Iterable[object], dataclass_type: Any) -> Self:
        return cls.of(items, *(field.name for field in fields(dataclass_type)))

    def to_pandas(self) -> "DataFrame":
        with needing("pandas", "to_pandas"):
            import pandas as pd

        rows = [list(map(_flat, row)) for row in self.rows]
        columns = {name: [row[position] for row in rows] for position, name in enumerate(self.columns)}
        return pd.DataFrame({name: pd.Series(values, dtype=_dtype(values)) for name, values in columns.items()})

    def html(self) -> str:
        """The first rows, without the columns that are empty in all of them."""
        rows = [list(map(_cell, row)) for row in islice(self.rows, SHOWN_ROWS + 1)]
        shown = rows[:SHOWN_ROWS]
        filled = [position for position in range(len(self.columns)) if any(row[position] for row in shown)]
        head = _line("th", (as_html(self.columns[position]) for position in filled))
        body = "".join(_line("td", (row[position] for position in filled)) for row in shown)
        rest = f"<p>These are the first {SHOWN_ROWS} rows. to_pandas() gives all.</p>" if len(rows) > len(shown) else ""
        return f"<table><thead>{head}</thead><tbody>{body}</tbody></table>{rest}" if rows else ""


def as_html(text: str) -> str:
    """Two dollar signs in one element would start a formula in a notebook."""
    return escape(text).replace("$", "<span>$</span>")


def _mark(piece: Highlight) -> str:
    style = f"background:{piece.colour};color:#111;border-radius:3px;padding:0 .1em"
    return f'<mark style="{style}" title="{escape(piece.about)}">{as_html(piece.text)}</mark>'


def _line(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f'<{tag} style="text-align:left">{cell}</{tag}>' for cell in cells) + "</tr>"


def _cell(value: object) -> str:
    if isinstance(value, Marked):
        return value.html()
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 100 else f"{value:.0f}"
    if isinstance(value, list | tuple):
        rest = f" and {len(value) - _SHOWN_ITEMS:,} more" if len(value) > _SHOWN_ITEMS else ""
        return as_html(", ".join(map(str, value[:_SHOWN_ITEMS])) + rest)
    return "" if value is None else as_html(str(value))


def _flat(value: object) -> object:
    if isinstance(value, list | tuple):
        return _SEPARATOR.join(map(str, value))
    return str(value) if isinstance(value, Marked) else value


def _dtype(values: Sequence[object]) -> str | None:
    """Left to itself, pandas would make 672.0 of an ID in a column with gaps, and objects of a column of gaps."""
    kinds = set(map(type, values))
    if kinds == {type(None)}:
        return "Float64"
    return "Int64" if kinds == {int, type(None)} else None
