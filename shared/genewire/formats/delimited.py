"""Delimited tables, recognised by their header, whether as published or as a spreadsheet saved them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from genewire.formats.cells import SEPARATORS, column_name, split_row, whole_rows, without_point
from genewire.formats.input_source import Source, open_source

_LINES_ABOVE_HEADER = 100
_LONGEST_HEADER = 20_000
_COMMENT = ("#", '"#')
_SPREADSHEET_ERROR = re.compile(rf"#(N/A|VALUE!|REF!|NAME\?|NUM!|DIV/0!)[{SEPARATORS}]")
_STARTS_WITH_ID = re.compile(rf'[ "]*[0-9]+(\.0)?[ "]*([{SEPARATORS}]|$)')


@dataclass(frozen=True, eq=False)
class Layout:
    """Columns are in lower case without punctuation, with `|` between alternatives and `?` after optional ones."""

    name: str
    columns: str
    headless: tuple[int, tuple[int, ...]] | None = None
    """The width and the columns' positions, for a table that is also read without its header (cut out with grep)."""

    def positions(self, header: Mapping[str, int]) -> list[int] | None:
        found = []
        for column in self.columns.split():
            position = next((header[name] for name in column.rstrip("?").split("|") if name in header), -1)
            if position < 0 and not column.endswith("?"):
                return None
            found.append(position)
        return found


class _Start(NamedTuple):
    layout: Layout
    positions: Sequence[int]
    separator: str
    width: int
    lines_above: int
    """How many come before the first row, the header among them."""
    has_header: bool = False


class Table:
    """Iterates over the layout's columns of each row. A missing value, or NCBI's "-", is an empty string."""

    def __init__(self, source: Source, layouts: Sequence[Layout]) -> None:
        lines = source.lines()
        top = list(islice(lines, _LINES_ABOVE_HEADER))
        texts = [text for _, text in top]
        start = _find_header(texts, layouts) or _find_first_row(texts, layouts)
        if start is None:
            raise source.error("no header found; expected " + " or ".join(layout.name for layout in layouts))
        self.layout = start.layout
        self.line = 0
        self._start = start
        self._header = texts[start.lines_above - 1] if start.lines_above else None
        body = chain(top[start.lines_above :], lines)
        self._lines = body if start.separator == "\t" else whole_rows(body)

    @property
    def unread_columns(self) -> list[str]:
        """The headings that the layout does not take."""
        headings = split_row(self._header, self._start.separator) if self._header and self._start.has_header else []
        return [
            heading.strip()
            for at, heading in enumerate(headings)
            if heading.strip() and at not in self._start.positions
        ]

    def __iter__(self) -> Iterator[list[str]]:
        _, positions, separator, width, *_ = self._start
        for number, line in self._lines:
            self.line = number
            if (line.startswith(_COMMENT) and not _SPREADSHEET_ERROR.match(line)) or line == self._header:
                continue
            cells = split_row(line, separator)
            count = len(cells)
            if count > width and "".join(cells[width:]).strip():
                raise ValueError(f"the row has more cells than the table's {width}; is there a {separator!r} in one?")
            row = [cells[position].strip() if 0 <= position < count else "" for position in positions]
            if any(row):
                yield ["" if cell == "-" else cell for cell in row]


@contextmanager
def open_table(path: Path, *layouts: Layout) -> Iterator[Table]:
    """A ValueError raised while the table is open is reported with the file's name and line."""
    with open_source(path) as source:
        table = None
        try:
            table = Table(source, layouts)
            yield table
        except UnicodeDecodeError:
            raise
        except ValueError as error:
            raise source.error(f"line {table.line}: {error}" if table else str(error)) from error


def numeric_id(cell: str) -> int:
    """A gene, taxon or PubMed ID."""
    digits = cell if cell.isdecimal() else without_point(cell)
    if not digits.isdecimal() or len(digits) > 20 or (number := int(digits)) >= 1 << 31:
        raise ValueError(f"expected a numeric ID, found {cell[:40]!r}")
    return number


def _splits(line: str) -> Iterator[tuple[str, list[str]]]:
    """The line's cells by each separator, the commonest first."""
    for separator in sorted(SEPARATORS, key=line.count, reverse=True):
        yield separator, split_row(line, separator)


def _find_header(top: Sequence[str], layouts: Sequence[Layout]) -> _Start | None:
    for number, line in enumerate(top, 1):
        for separator, cells in _splits(line) if len(line) <= _LONGEST_HEADER else ():
            header = {column_name(cell): position for position, cell in enumerate(cells)}
            for layout in layouts:
                if positions := layout.positions(header):
                    return _Start(layout, positions, separator, len(cells), number, has_header=True)
    return None


def _find_first_row(top: Sequence[str], layouts: Sequence[Layout]) -> _Start | None:
    """None if a line above it is as wide, for that is a header of other columns rather than a title."""
    first = next((number for number, line in enumerate(top) if _STARTS_WITH_ID.match(line)), None)
    if first is None:
        return None
    titles = [line for line in top[:first] if not line.startswith(_COMMENT)]
    for separator, cells in _splits(top[first]):
        widest_title = max((sum(map(bool, split_row(line, separator))) for line in titles), default=0)
        for layout in layouts:
            if layout.headless and without_point(cells[0].strip()).isdecimal():
                width, positions = layout.headless
                if len(cells) >= width and not any(cells[width:]) and widest_title < max(width, 2):
                    return _Start(layout, positions, separator, width, first)
    return None
