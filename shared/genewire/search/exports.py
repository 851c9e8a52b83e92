"""A selection as a file, in pieces and in flat memory."""

from collections.abc import Iterator
from dataclasses import replace

from sqlalchemy import Connection, func, select

from genewire.documents.article import Article
from genewire.errors import GenewireError
from genewire.formats import row_outputs
from genewire.formats.output_names import EXPORT_FORMATS, ROW_FORMATS
from genewire.formats.outputs import OUTPUTS
from genewire.index.schema import assignments, citations
from genewire.lexicon.catalog import Catalog
from genewire.search import article_counts, stored_articles
from genewire.search.network import edge_list
from genewire.search.query import Query, Selection


def export(connection: Connection, catalog: Catalog, selection: Selection, output: str) -> Iterator[bytes]:
    if output not in EXPORT_FORMATS:
        raise GenewireError(f"unknown format {output!r}: choose from {', '.join(EXPORT_FORMATS)}")
    if output == "network":
        return edge_list(article_counts.network(connection, catalog, selection), catalog)
    batches = _batches(connection, catalog, selection, output)
    return row_outputs.parquet(batches) if output == "parquet" else OUTPUTS[output].write(batches)


def _batches(connection: Connection, catalog: Catalog, selection: Selection, output: str) -> Iterator[list[Article]]:
    """A table has rows only for the genes that match. A text format has every gene of the articles that match."""
    rows = output in ROW_FORMATS
    narrowed = replace(selection.query, min_confidence=None, order="relevance") != Query()
    conditions = [func.length(citations.c.assignments) > 0] if rows else []
    if narrowed:
        conditions = [citations.c.pmid.in_(select(assignments.c.pmid).where(*selection.conditions(connection)))]
    mentions = not rows or output == "gene2pubtator3"
    for batch in stored_articles.stream(connection, catalog, conditions, selection.min_confidence, mentions=mentions):
        if rows and narrowed:
            for article in batch:
                article.genes = selection.matching(article)
        yield batch
