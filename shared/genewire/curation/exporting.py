"""Curators' decisions as a table that can be imported again, or as a corpus that `train` and `evaluate` read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Engine, func, select

from genewire.curation.article_case import ArticleCase
from genewire.curation.curation_results import CORRECTION_COLUMNS, correction_row
from genewire.curation.decisions import curated_articles
from genewire.curation.pair_files import WORD_SEPARATOR
from genewire.documents.article import Article, Mention
from genewire.documents.concepts import EntityType
from genewire.formats.outputs import outputs_for
from genewire.formats.row_outputs import tsv_cell
from genewire.index.corrections import log
from genewire.index.corrections.draft import CERTAIN
from genewire.index.corrections.kept import curated_concepts
from genewire.index.corrections.log import STANDS, Correction
from genewire.index.schema import corrections
from genewire.search.index_reader import Index
from genewire.system.batching import batched

_PAGE = 5000
_ARTICLES = 500


def table(engine: Engine, *, history: bool) -> Iterator[bytes]:
    row = corrections.c
    with engine.connect() as connection:
        last = connection.execute(select(func.max(row.id))).scalar_one() or 0
        yield table_header().encode()
        for start in range(0, last, _PAGE):
            page = log.read(connection, row.id.between(start + 1, start + _PAGE), *([] if history else [STANDS]))
            yield "".join(map(table_row, page)).encode()


def table_header() -> str:
    return "\t".join(CORRECTION_COLUMNS) + "\n"


def table_row(correction: Correction) -> str:
    return "\t".join(map(_cell, correction_row(correction))) + "\n"


def corpus(index: Index, output: str, types: Sequence[EntityType], *, seen_only: bool) -> Iterator[bytes]:
    return outputs_for(types)[output].write(_corpus_batches(index, types, seen_only))


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    return tsv_cell(WORD_SEPARATOR.join(value) if isinstance(value, list) else value)


def _corpus_batches(index: Index, types: Sequence[EntityType], seen_only: bool) -> Iterator[list[Article]]:
    cases = (case for case in curated_articles(index.engine, index.model) if case.is_seen or not seen_only)
    for some in batched(cases, _ARTICLES):
        batch = {case.row.pmid: case for case in some}
        articles: list[Article] = index.articles(list(batch), types=[kind.name for kind in types])
        if seen_only:
            articles = [_as_seen(article, batch[int(article.pmid)]) for article in articles]
        yield [_as_labelled(article, batch[int(article.pmid)], types) for article in articles]


def _as_seen(article: Article, case: ArticleCase) -> Article:
    """Without the mentions that a later model has linked only to concepts which no curator saw."""
    unvouched = case.unvouched()
    later = {(span.start, span.end) for span in case.shown.spans if span.concepts and unvouched >= set(span.concepts)}
    mentions = [one for one in article.mentions if not one.concept_ids or (one.start, one.end) not in later]
    return replace(article, mentions=mentions)


def _as_labelled(article: Article, case: ArticleCase, types: Sequence[EntityType]) -> Article:
    """A mention whose concept was rejected is left out. A concept without a mention gets an empty one, at offset 0."""
    decided = set(curated_concepts(case.row.corrected))
    corrected = {name for number in decided for name in case.said.names_of(number)}
    mentions = [one for one in article.mentions if one.concept_ids or one.text not in corrected]
    labels = {kind.name: kind.label for kind in types}
    placeless = [
        Mention(0, 0, "", labels[one.type], [], CERTAIN, [one.id]) for one in article.concepts if not one.mentions
    ]
    return replace(article, mentions=[*placeless, *mentions])
