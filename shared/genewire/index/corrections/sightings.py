"""Which assignments a curator has seen."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, FromClause, Text, cast, exists, func, or_, select

from genewire.index.bulk import among
from genewire.index.corrections.log import STANDS
from genewire.index.schema import assignments, corrections

ANY_SPECIES = 0
"""The `tax_id` of a `seen` that is for all species."""


def was_seen(rows: FromClause, cutoff: float, tax_id: int = ANY_SPECIES) -> ColumnElement[bool]:
    """Whether a row's article is marked as seen for its species or for `tax_id`, and the row is no news since."""
    row, mark = rows.c, corrections.c
    in_species: list[ColumnElement[bool]] = [mark.tax_id.in_((ANY_SPECIES, tax_id))]
    in_species += [mark.tax_id == row.tax_id] if "tax_id" in row else []
    number = row.gene_id if "gene_id" in row else row.concept
    no_news = [row.first_indexed < mark.made_at, row.confidence < cutoff, _lists(mark.shown, number)]
    no_news += [row.curated] if "curated" in row else []
    return exists().where(mark.pmid == row.pmid, mark.action == "seen", STANDS, or_(*in_species), or_(*no_news))


def with_unseen_genes(connection: Connection, pmids: Collection[int], cutoff: float) -> set[int]:
    """Those of the articles that show a gene which no curator has seen or decided."""
    if not pmids:
        return set()
    row = assignments.c
    by_the_model = among(connection, row.pmid, pmids), row.confidence >= cutoff, ~row.curated
    return set(connection.scalars(select(row.pmid).where(*by_the_model, ~was_seen(assignments, cutoff))))


def _lists(json_numbers: ColumnElement[Any], number: ColumnElement[Any]) -> ColumnElement[bool]:
    """On both databases: "[1, 2]" becomes " 1, 2,", in which each number stands between a space and a comma."""
    delimited = func.replace(func.replace(json_numbers, "[", " "), "]", ",", type_=Text)
    return delimited.contains(" " + cast(number, Text) + ",")
