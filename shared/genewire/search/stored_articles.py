"""Stored citations as articles, and the sentence of each that best shows what was asked for."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from sqlalchemy import Connection, select

from genewire.documents.article import Article
from genewire.documents.concepts import GENE, NUMBERS_PER_TYPE, EntityType, concept_number, type_codes
from genewire.documents.document import Document, Passage
from genewire.documents.records import MAX_PMID
from genewire.index import stored_concepts
from genewire.index.annotation_blobs import unpack_annotations
from genewire.index.bulk import among
from genewire.index.corrections.kept import curated_concepts
from genewire.index.expressions import Expression, phrases
from genewire.index.retired import under_current_ids
from genewire.index.rows import unpack_citations
from genewire.index.schema import citations
from genewire.index.terms import words
from genewire.lexicon.catalog import Catalog
from genewire.models.assembly import assemble
from genewire.models.entity_types.sequence_variants import VARIANT
from genewire.models.type_taggers import type_named
from genewire.search.query import Condition
from genewire.text.sentences import sentence_starts

_LIVE = select(*citations.c["record", "model", "mentions", "links", "assignments", "corrected"]).where(citations.c.live)


@dataclass(frozen=True)
class ArticleReader:
    """Gives articles the assignments of these types that are confident enough."""

    connection: Connection
    catalog: Catalog
    min_confidence: float
    types: Collection[EntityType]
    mentions: bool = True

    def fetch(self, pmids: Sequence[int]) -> list[Article]:
        """In the order asked for, without those that the index lacks."""
        possible = among(self.connection, citations.c.pmid, [pmid for pmid in pmids if 0 < pmid <= MAX_PMID])
        rows = self.connection.execute(_LIVE.where(possible)).all()
        found = {article.pmid: article for article in self._articles(rows)}
        return [found[pmid] for pmid in pmids if pmid in found]

    def stream(self, conditions: list[Condition]) -> Iterator[list[Article]]:
        """Batches in the order of PMID, all from one moment of the index."""
        statement = _LIVE.where(*conditions).order_by(citations.c.pmid).execution_options(yield_per=500)
        return map(self._articles, self.connection.execute(statement).partitions())

    def _articles(self, rows: Sequence[Any]) -> list[Article]:
        annotations = unpack_annotations(rows).of_types([kind.code for kind in self.types])
        numbers = annotations.assignments["concept"]
        others = set(numbers[type_codes(numbers) != GENE.code].tolist())
        annotations = replace(annotations, concepts=stored_concepts.by_number(self.connection, others))
        annotations = under_current_ids(annotations, self.catalog).above(self.min_confidence)
        records = unpack_citations([row.record for row in rows])
        articles = assemble(records, annotations, self.catalog, [row.model for row in rows], mentions=self.mentions)
        for article, row in zip(articles, rows, strict=True):
            if row.corrected:
                _mark(article, set(curated_concepts(row.corrected)), self.catalog)
        return articles


def _mark(article: Article, curated: set[int], catalog: Catalog) -> None:
    successors = {catalog.successor(number) for number in curated if number < NUMBERS_PER_TYPE}
    numbers = curated | successors
    for gene in article.genes:
        gene.curated = gene.gene_id in numbers
    for found in article.concepts:
        found.curated = concept_number(type_named(found.type).code, found.id) in numbers


def article_sentence_starts(text: str, passages: Sequence[Passage]) -> list[int]:
    """The title, which is the first passage, is one sentence."""
    return [0, *(start for passage in passages[1:] for start in sentence_starts(text, passage.start, passage.end))]


def best_sentence(
    article: Article, concept_ids: Set[str], topic: Expression | None = None, about: str | None = None
) -> tuple[int, int]:
    """The offsets of the sentence that best shows these concepts and the topic.

    One with a variant among the concepts comes first. Then comes one with both a concept and the topic, then one with
    the topic, then one with a concept. Among those, any other comes before the title, then that with more of the
    topic, that with more of the concepts, and the later.
    With `about`, which is one more concept's ID, a sentence must name that one.
    """
    text = article.text
    passages = article.passages or Document(article.pmid, article.title, article.abstract).passages
    starts = article_sentence_starts(text, passages)
    spans = [(start, following - 1) for start, following in pairwise([*starts, len(text) + 1])]
    named: list[set[str]] = [set() for _ in spans]
    for mention in article.mentions:
        named[bisect_right(starts, mention.start) - 1].update(mention.concept_ids)
    variants = {concept.id for concept in article.concepts if concept.type == VARIANT.name} & concept_ids
    wanted = set(phrases(topic)) if topic else set()

    def merit(number: int) -> tuple[int, ...]:
        start, end = spans[number]
        sentence = words(text[start:end]) if wanted else []
        of_topic, of_concepts = sum(phrase.is_in(sentence) for phrase in wanted), len(named[number] & concept_ids)
        is_candidate = about in named[number] if about else of_topic or of_concepts
        if not is_candidate:
            return ()
        has_variant = not variants.isdisjoint(named[number])
        return has_variant, of_topic > 0, of_concepts > 0, number > 0, of_topic, of_concepts, number

    return spans[max(range(len(spans)), key=merit)]
