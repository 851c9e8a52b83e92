"""Stored citations as articles, and the sentence of each that best shows what was asked for."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from sqlalchemy import Connection, select

from genewire.documents.article import Article
from genewire.documents.concepts import GENE, NUMBERS_PER_TYPE, EntityType, concept_number, type_codes
from genewire.documents.document import Passage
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
from genewire.search.excerpts import as_licensed, body_sentences
from genewire.search.selection import Condition
from genewire.text.sentences import sentence_starts

_LIVE = select(*citations.c["record", "model", "mentions", "links", "assignments", "corrected"]).where(citations.c.live)
_SECTION_MERITS = {"abstract": 3, "title": 2, "results": 1, "methods": -1}


@dataclass(frozen=True)
class ArticleReader:
    """Gives articles their confident assignments of these types, and as much text as their licences allow."""

    connection: Connection
    catalog: Catalog
    min_confidence: float
    types: Collection[EntityType]
    mentions: bool = True
    non_commercial: bool = False

    def fetch(self, pmids: Sequence[int]) -> list[Article]:
        """In the order asked for, without those that the index lacks."""
        return list(map(self.licensed, self.fetch_whole(pmids)))

    def licensed(self, article: Article, showing: Sequence[tuple[int, int]] = ()) -> Article:
        return as_licensed(article, non_commercial=self.non_commercial, showing=showing)

    def fetch_whole(self, pmids: Sequence[int]) -> list[Article]:
        """As `fetch`, whatever the licence: for choosing a sentence, and never to be given out."""
        possible = among(self.connection, citations.c.pmid, [pmid for pmid in pmids if 0 < pmid <= MAX_PMID])
        rows = self.connection.execute(_LIVE.where(possible)).all()
        found = {article.pmid: article for article in self._articles(rows)}
        return [found[pmid] for pmid in pmids if pmid in found]

    def stream(self, conditions: list[Condition]) -> Iterator[list[Article]]:
        """Batches in the order of PMID, all from one moment of the index."""
        statement = _LIVE.where(*conditions).order_by(citations.c.pmid).execution_options(yield_per=500)
        batches = self.connection.execute(statement).partitions()
        return (list(map(self.licensed, self._articles(rows))) for rows in batches)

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


def opening_sentence_starts(title: str, abstract: str) -> list[int]:
    """The title is one sentence."""
    return [0, *sentence_starts(f"{title} {abstract}", len(title) + 1)]


def best_sentence(
    article: Article,
    concept_ids: Set[str],
    topic: Expression | None = None,
    about: str | None = None,
    sections: Collection[str] = (),
) -> tuple[int, int]:
    """The offsets of the sentence that best shows these concepts and the topic, in `sections` if any are given.

    One with a variant among the concepts comes first. Then comes one with both a concept and the topic, then one with
    the topic, then one with a concept. Among those, the abstract comes first, then the title, then a body's results,
    and its methods last. Then comes that with more of the topic, that with more of the concepts, and the later.
    With `about`, which is one more concept's ID, a sentence must name that one.
    """
    leading = {about} if about else concept_ids
    in_body = body_sentences(article, (one for one in article.mentions if not leading.isdisjoint(one.concept_ids)))
    sentences = [*_opening_sentences(article), *dict.fromkeys(in_body)]
    starts = [mention.start for mention in article.mentions]
    variants = {concept.id for concept in article.concepts if concept.type == VARIANT.name} & concept_ids
    wanted = set(phrases(topic)) if topic else set()

    def merit(sentence: Passage) -> tuple[int, ...]:
        mentions = article.mentions[bisect_left(starts, sentence.start) : bisect_right(starts, sentence.end)]
        named = {concept_id for mention in mentions for concept_id in mention.concept_ids}
        own_words = words(sentence.text) if wanted and sentence.start <= article.abstract_end else []
        of_topic, of_concepts = sum(phrase.is_in(own_words) for phrase in wanted), len(named & concept_ids)
        is_candidate = about in named if about else of_topic or of_concepts
        if not is_candidate or (sections and sentence.section not in sections):
            return ()
        has_variant, place = not variants.isdisjoint(named), _SECTION_MERITS.get(sentence.section, 0)
        return has_variant, of_topic > 0, of_concepts > 0, place, of_topic, of_concepts, sentence.start

    best = max(sentences, key=merit)
    return best.start, best.end


def _opening_sentences(article: Article) -> list[Passage]:
    text = f"{article.title} {article.abstract}"
    bounds = pairwise([*opening_sentence_starts(article.title, article.abstract), len(text) + 1])
    return [
        Passage("abstract" if start else "title", start, text[start : following - 1]) for start, following in bounds
    ]
