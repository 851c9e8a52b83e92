"""The rows of a full text's tables. Each is a passage, in which the cells that are not empty have a border between."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from genewire.documents.document import Passage

CELL_BORDER = " | "
_GENE_COLUMN = re.compile(r"(?:^|\| )(?:genes?(?: name| symbol)?|symbol)(?: \||$)", re.IGNORECASE)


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
        own = self.rows[position].text.count(CELL_BORDER)
        above = (self.rows[at] for at in range(position - 1, -1, -1))
        return next((row for row in above if row.text.count(CELL_BORDER) > own), None)


def _is_row(passage: Passage) -> bool:
    return passage.section == "table" and CELL_BORDER in passage.text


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
                has_genes = unfinished.has_gene_column if unfinished else bool(_GENE_COLUMN.search(run[0].text))
                unfinished = TextTable((caption or run[0]).start, has_genes, run)
                found[-1].append(unfinished)
            else:
                unfinished, caption = None, run[-1] if run[-1].section == "table" else None
    return found


def cells(row: Passage) -> Iterator[tuple[int, int]]:
    """The start and end of each, counted as the row's own are."""
    start = row.start
    for cell in row.text.split(CELL_BORDER):
        yield start, start + len(cell)
        start += len(cell) + len(CELL_BORDER)
