"""A selection as a file, in pieces and in flat memory."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection, func, select, union_all

from genewire.documents.article import Article
from genewire.documents.concepts import DEFAULT_TYPES, GENE, EntityType
from genewire.errors import GenewireError
from genewire.formats import row_outputs
from genewire.formats.output_names import EXPORT_FORMATS, ROW_FORMATS
from genewire.formats.outputs import outputs_for, refuse_empty
from genewire.index.bulk import among
from genewire.index.corrections import log
from genewire.index.schema import assignments, citations
from genewire.lexicon.catalog import Catalog
from genewire.search import article_counts
from genewire.search.network import edge_list
from genewire.search.query import Query
from genewire.search.selection import Selection
from genewire.search.stored_articles import ArticleReader


def export(
    connection: Connection,
    catalog: Catalog,
    selection: Selection,
    output: str,
    types: Sequence[EntityType],
    *,
    non_commercial: bool,
) -> Iterator[bytes]:
    if output not in EXPORT_FORMATS:
        raise GenewireError(f"unknown format {output!r}: choose from {', '.join(EXPORT_FORMATS)}")
    refuse_empty(output, types)
    if output == "network":
        return edge_list(article_counts.network(connection, catalog, selection), catalog)
    mentions = output not in ROW_FORMATS or output == "gene2pubtator3"
    reader = ArticleReader(connection, catalog, selection.min_confidence, types, mentions, non_commercial)
    batches = _batches(reader, selection, rows=output in ROW_FORMATS)
    curated = log.has_any(connection)
    if output == "parquet":
        return row_outputs.parquet(batches, types, curated)
    return outputs_for(types, curated)[output].write(batches)


def _batches(reader: ArticleReader, selection: Selection, *, rows: bool) -> Iterator[list[Article]]:
    """Of a type that the query names, a table has rows only for what matches. A text format has all of an article."""
    narrowed = replace(selection.query, min_confidence=None, order="relevance") != Query()
    conditions = [func.length(citations.c.assignments) > 0] if rows else []
    if narrowed:
        selections = [selection]
        if selection.query.genes is None and not selection.query.species and not selection.concept_groups:
            others = [kind.code for kind in reader.types if set(reader.types) != set(DEFAULT_TYPES) and kind != GENE]
            selections += [replace(selection, by_concept=True, type_codes=others)] if others else []
        matching = [select(part.rows.c.pmid).where(*part.conditions(reader.connection)) for part in selections]
        conditions = [citations.c.pmid.in_(union_all(*matching))]
    named = {concept.type.name for concept in selection.concepts.values()}
    for batch in reader.stream(conditions):
        for article in batch if rows and narrowed else ():
            unnamed = [found for found in article.concepts if found.type not in named and selection.is_placed(found)]
            article.concepts = unnamed + selection.matching_concepts(article)
            article.genes = (
                article.genes if selection.by_concept and not selection.groups else selection.matching(article)
            )
        if rows and selection.since is not None and not selection.by_concept:
            _keep_new_genes(reader, batch, selection.since)
        yield batch


def _keep_new_genes(reader: ArticleReader, batch: list[Article], since: float) -> None:
    row = assignments.c
    these = among(reader.connection, row.pmid, [int(article.pmid) for article in batch])
    found = reader.connection.execute(select(row.pmid, row.gene_id).where(these, row.first_indexed + 0 >= since))
    new = {(pmid, reader.catalog.successor(gene_id) or gene_id) for pmid, gene_id in found}
    for article in batch:
        article.genes = [gene for gene in article.genes if (article.pmid, gene.gene_id) in new]
