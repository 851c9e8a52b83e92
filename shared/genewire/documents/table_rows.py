"""The rows of a full text's tables. Each is a passage, with a border between its cells, or in BioC a tab."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from genewire.documents.document import Passage

CELL_BORDER = " | "
_BIOC_BORDER = "\t"
_BIOC_ROW_END = "\t \t"
_GENE_HEADING = re.compile(r"genes?(?: name| symbol)?|symbol", re.IGNORECASE)


class TextTable(NamedTuple):
    """A table, or as much of it as one stretch of text holds."""

    start: int
    """That of its caption, if it has one."""
    has_gene_column: bool
    rows: list[Passage]

    @property
    def end(self) -> int:
        return self.rows[-1].end

    def fuller_row_above(self, position: int) -> Passage | None:
        """The nearest with more cells. A cell that spans rows, or is left blank for "the same", stands only there."""
        own = len(cells(self.rows[position]))
        above = (self.rows[at] for at in range(position - 1, -1, -1))
        return next((row for row in above if len(cells(row)) > own), None)


def _is_row(passage: Passage) -> bool:
    return passage.section == "table" and _border(passage) in passage.text


def _border(row: Passage) -> str:
    return _BIOC_BORDER if _BIOC_BORDER in row.text else CELL_BORDER


def _heads_genes(row: Passage) -> bool:
    return any(_GENE_HEADING.fullmatch(cell.strip()) for cell in row.text.split(_border(row)))


def tables_in(stretches: Sequence[Sequence[Passage]]) -> list[list[TextTable]]:
    """For each of a text's stretches. A table that goes on into the next stretch keeps what its first row said."""
    found: list[list[TextTable]] = []
    unfinished = None
    for passages in stretches:
        found.append([])
        caption = None
        for are_rows, group in groupby(passages, _is_row):
            run = list(group)
            if are_rows:
                has_genes = unfinished.has_gene_column if unfinished else _heads_genes(run[0])
                unfinished = TextTable((caption or run[0]).start, has_genes, run)
                found[-1].append(unfinished)
            else:
                unfinished, caption = None, run[-1] if run[-1].section == "table" else None
    return found


def cells(row: Passage) -> list[tuple[int, int]]:
    """The start and end of each that is not blank, counted as the row's own are."""
    found, start, border = [], row.start, _border(row)
    for cell in row.text.split(border):
        if cell.strip():
            found.append((start, start + len(cell.rstrip())))
        start += len(cell) + len(border)
    return found


def bioc_rows(table: str) -> list[str]:
    """PMC's BioC has a whole table in one passage. Joined by spaces, the rows have every cell at its old offset."""
    if _BIOC_BORDER not in table:
        return [table]
    line_end = "\n".rjust(len(_BIOC_ROW_END))
    *rows, last = table.rstrip().replace(_BIOC_ROW_END, line_end).split("\n")
    return [*rows, last + " " * (len(table) - len(table.rstrip()))]
