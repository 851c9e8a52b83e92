"""The articles that wait for a curator."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, get_args

from sqlalchemy import ColumnElement, Connection, func, select

from genewire.curation.article_case import tax_id_of
from genewire.curation.curation_results import Queue
from genewire.documents.concepts import GENE
from genewire.errors import GenewireError
from genewire.index.bulk import among
from genewire.index.corrections import log
from genewire.index.corrections.log import Correction
from genewire.index.corrections.sightings import ANY_SPECIES, was_seen
from genewire.index.schema import corrections, lost_words
from genewire.ingest.batch_commit import annotator_of
from genewire.lexicon.catalog import Catalog
from genewire.search.index_reader import Index
from genewire.search.query import Query
from genewire.search.query_resolving import selection_of
from genewire.search.selection import Selection

QueueOrder = Literal["best", "uncertain"]
DEFAULT_DAYS = 30


def queue(index: Index, query: Query, order: QueueOrder, limit: int, offset: int) -> Queue:
    if order not in get_args(QueueOrder):
        raise GenewireError(f"unknown order {order!r}: choose from {', '.join(get_args(QueueOrder))}")
    if limit < 0 or offset < 0:
        raise GenewireError("the limit and the offset cannot be negative")
    notes = [] if query.since else [f"The queue goes back {DEFAULT_DAYS} days unless it is given a date."]
    query, model = replace(query, since=query.since or f"{DEFAULT_DAYS}d", order="indexed"), index.model
    with index.engine.connect() as connection:
        selection = selection_of(connection, model, query)
        pmid = selection.rows.c.pmid
        tax_id = _only_species(selection, model.catalog)
        seen = was_seen(selection.rows, annotator_of(model).least_visible, tax_id)
        unseen = select(pmid).where(*selection.conditions(connection), ~seen).group_by(pmid)
        total = connection.execute(select(func.count()).select_from(unseen.subquery())).scalar_one()
        page = unseen.order_by(*_sort_keys(selection, order, model.cutoff), pmid.desc()).limit(limit).offset(offset)
        hits = index.hits_of(connection, selection, list(connection.scalars(page)))
        again = _second_looks(connection, selection, model.catalog)
        return Queue(hits, total, again, [*selection.notes, *notes], tax_id or None)


def _only_species(selection: Selection, catalog: Catalog) -> int:
    genes = filter(None, map(catalog.get, selection.gene_ids))
    tax_ids = {gene.tax_id for gene in genes} or set(selection.tax_ids)
    return tax_ids.pop() if len(tax_ids) == 1 else ANY_SPECIES


def _sort_keys(selection: Selection, order: QueueOrder, cutoff: float) -> Sequence[ColumnElement[Any]]:
    row = selection.rows.c
    if order == "best":
        return func.max(row.subject).desc(), func.max(row.confidence).desc()
    return [func.min(func.abs(row.confidence - cutoff))]


def _second_looks(connection: Connection, selection: Selection, catalog: Catalog) -> list[Correction]:
    """Those of the selection's genes, species or concepts, however old, and those on articles that have any of them."""
    found = log.read(connection, corrections.c.id.in_(select(lost_words.c.correction)))
    if not found or replace(selection.query, since=None, min_confidence=None, order="relevance") == Query():
        return found
    pmid, these = selection.rows.c.pmid, {correction.pmid for correction in found}
    keyed = among(connection, pmid, these), selection.keyed(connection, indexed=False), selection.confident()
    matching = set(connection.scalars(select(pmid).where(*keyed)))
    return [one for one in found if one.pmid in matching or _is_about(one, selection, catalog)]


def _is_about(correction: Correction, selection: Selection, catalog: Catalog) -> bool:
    """A rejected concept has no row by which its article could match."""
    column, wanted = selection.key
    for concept, *_ in correction.verdicts:
        successor = catalog.successor(concept.number) if concept.type == GENE else None
        value = tax_id_of(catalog, concept) if column == "tax_id" else successor or concept.number
        if value in wanted:
            return True
    return False
