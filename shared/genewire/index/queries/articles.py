"""Stored citations as articles, and the sentence of each that best shows a gene."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, select

from genewire.article import Article, assemble
from genewire.index.bulk import among
from genewire.index.queries.query import Condition
from genewire.index.rows import unpack_annotations, unpack_citations
from genewire.index.schema import citations
from genewire.lexicon.catalog import Catalog
from genewire.medline.records import MAX_PMID

_LIVE = select(*citations.c["record", "model", "mentions", "links", "assignments"]).where(citations.c.live)
_SENTENCE_START = re.compile(r"(?<=[.?!] )(?<!\b[A-Z]\. )(?<!\bal\. )(?<!\bvs\. )(?<!\.[eg]\. )(?=[(\[]?\w*[A-Z0-9])")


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
    annotations = unpack_annotations(rows).above(min_confidence)
    records = unpack_citations([row.record for row in rows])
    return assemble(records, annotations, catalog, [row.model for row in rows], mentions=mentions)


def best_sentence(article: Article, gene_ids: Collection[int]) -> tuple[int, int]:
    """The offsets of the abstract's sentence with the most of the genes, the later on a tie; else the title's."""
    text, offset = article.text, len(article.title) + 1
    starts = [0, offset, *(offset + found.start() for found in _SENTENCE_START.finditer(article.abstract))]
    pairs = {
        (bisect_right(starts, mention.start) - 1, gene_id)
        for mention in article.mentions
        for gene_id in mention.gene_ids
        if gene_id in gene_ids
    }
    genes = Counter(sentence for sentence, _ in pairs)
    best = max(genes, key=lambda sentence: (sentence > 0, genes[sentence], sentence), default=0)
    return starts[best], [*starts, len(text) + 1][best + 1] - 1
