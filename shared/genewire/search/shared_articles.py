"""The articles that have a concept of each of several groups, from the indexes of the assignments alone.

The index of terms can tell too, but a broad disease is a thousand terms to it, each to be sought in every segment.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, FromClause, Select, select

from genewire.index.bulk import among
from genewire.search.number_columns import sorted_numbers

Group = tuple[FromClause, Sequence[int]]
"""Genes or concepts, after the table that holds their assignments."""
ROWS_PER_LOOKUP = 50
"""How far along an index one gets in the time that it takes to look up one article."""
_FIRST_BOUND, _GROWTH = 4000, 4


def number_in(table: FromClause) -> ColumnElement[int]:
    return table.c.gene_id if "gene_id" in table.c else table.c.concept


def shared_articles(connection: Connection, groups: Sequence[Group], min_confidence: float) -> NDArray[np.int64]:
    """Their PMIDs in ascending order, at a cost that depends on the group with the fewest rows."""

    def pmids(group: Group, *, indexed: bool = True) -> Select[int]:
        table, numbers = group
        number = number_in(table) if indexed else number_in(table) + 0
        return select(table.c.pmid).where(among(connection, number, numbers), table.c.confidence >= min_confidence)

    others = list(groups)
    smallest = others.pop(_about_smallest(connection, [pmids(group) for group in groups]))
    found = sorted_numbers(connection, pmids(smallest))
    for group in others:
        worth_listing = ROWS_PER_LOOKUP * len(found)
        own = sorted_numbers(connection, pmids(group).limit(worth_listing))
        if len(own) < worth_listing:
            found = found[own.searchsorted(found) < own.searchsorted(found, "right")]
        else:
            rows = pmids(group, indexed=False)
            found = sorted_numbers(
                connection, rows.where(among(connection, rows.selected_columns.pmid, found.tolist()))
            )
    return found[np.diff(found, prepend=-1) > 0]


def _about_smallest(connection: Connection, statements: Sequence[Select[int]]) -> int:
    """The position of one that has few rows, without counting all those of the others."""
    bound = _FIRST_BOUND
    while True:
        for position, statement in enumerate(statements):
            if connection.execute(statement.offset(bound).limit(1)).first() is None:
                return position
        bound *= _GROWTH
