"""Stored citations as articles, and the sentence of each that best shows a gene."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Any

from sqlalchemy import Connection, select

from genewire.documents.article import Article
from genewire.documents.records import MAX_PMID
from genewire.index.annotation_blobs import unpack_annotations
from genewire.index.bulk import among
from genewire.index.expressions import Expression, phrases
from genewire.index.retired import under_current_ids
from genewire.index.rows import unpack_citations
from genewire.index.schema import citations
from genewire.index.terms import words
from genewire.lexicon.catalog import Catalog
from genewire.models.assembly import assemble
from genewire.search.query import Condition
from genewire.text.sentences import sentence_starts

_LIVE = select(*citations.c["record", "model", "mentions", "links", "assignments"]).where(citations.c.live)


def fetch(
    connection: Connection, catalog: Catalog, pmids: Sequence[int], min_confidence: float, *, mentions: bool = True
) -> list[Article]:
    """In the order asked for, without those that the index lacks."""
    possible = [pmid for pmid in pmids if 0 < pmid <= MAX_PMID]
    rows = connection.execute(_LIVE.where(among(connection, citations.c.pmid, possible))).all()
    found = {article.pmid: article for article in _articles(rows, catalog, min_confidence, mentions)}
    return [found[pmid] for pmid in pmids if pmid in found]


def stream(
    connection: Connection, catalog: Catalog, conditions: list[Condition], min_confidence: float, *, mentions: bool
) -> Iterator[list[Article]]:
    """Batches in the order of PMID, all from one moment of the index."""
    statement = _LIVE.where(*conditions).order_by(citations.c.pmid).execution_options(yield_per=500)
    for rows in connection.execute(statement).partitions():
        yield _articles(rows, catalog, min_confidence, mentions)


def _articles(rows: Sequence[Any], catalog: Catalog, min_confidence: float, mentions: bool) -> list[Article]:
    annotations = under_current_ids(unpack_annotations(rows), catalog).above(min_confidence)
    records = unpack_citations([row.record for row in rows])
    return assemble(records, annotations, catalog, [row.model for row in rows], mentions=mentions)


def best_sentence(article: Article, gene_ids: Collection[int], topic: Expression | None = None) -> tuple[int, int]:
    """The offsets of the sentence that best shows these genes and the topic.

    One with both comes first, then one with the topic, then one with a gene. Among those, the abstract's comes before
    the title, then that with more of the topic, that with more of the genes, and the later.
    """
    text, offset = article.text, len(article.title) + 1
    starts = [0, *sentence_starts(text, offset)]
    spans = [(start, following - 1) for start, following in pairwise([*starts, len(text) + 1])]
    genes: list[set[int]] = [set() for _ in spans]
    for mention in article.mentions:
        genes[bisect_right(starts, mention.start) - 1].update(gene for gene in mention.gene_ids if gene in gene_ids)
    wanted = set(phrases(topic)) if topic else set()

    def merit(number: int) -> tuple[int, ...]:
        start, end = spans[number]
        sentence = words(text[start:end]) if wanted else []
        of_topic, of_genes = sum(phrase.is_in(sentence) for phrase in wanted), len(genes[number])
        if not of_topic and not of_genes:
            return ()
        return of_topic > 0, of_genes > 0, number > 0, of_topic, of_genes, number

    return spans[max(range(len(spans)), key=merit)]
