"""Where a variant stands in a table, which says more of its gene than the nearest name does."""

from collections.abc import Sequence
from typing import NamedTuple

from genewire.documents.table_rows import TextTable

Stretch = tuple[int, int]
"""A range of characters."""


class InTable(NamedTuple):
    row: Stretch
    fuller_row: Stretch | None
    table: Stretch
    has_gene_column: bool


def place_in_table(tables: Sequence[TextTable], offset: int) -> InTable | None:
    for table in tables:
        for position, row in enumerate(table.rows):
            if row.start <= offset < row.end:
                fuller = table.fuller_row_above(position)
                above = (fuller.start, fuller.end) if fuller else None
                return InTable((row.start, row.end), above, (table.start, table.end), table.has_gene_column)
    return None
