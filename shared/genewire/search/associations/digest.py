"""Which articles name which concepts, as arrays. SQL takes seconds to count what these give in milliseconds."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, func, select

from genewire.documents.annotations import Annotations
from genewire.documents.concepts import GENE, type_codes
from genewire.documents.document import Document
from genewire.documents.sections import assignment_sections, is_body_only, outline_of
from genewire.index.annotation_blobs import unpack_annotations
from genewire.index.bulk import among
from genewire.index.retired import under_current_ids
from genewire.index.rows import unpack_citations
from genewire.index.schema import citations
from genewire.models.model import Model
from genewire.numeric.kernels import kernel
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, distinct, members, offsets_from
from genewire.search.stored_articles import opening_sentence_starts

_BATCH = 5000
_SENTENCE_BITS = 32
_STORED = select(*citations.c["pmid", "year", "review", "record", "mentions", "links", "assignments"]).where(
    citations.c.live, ~citations.c.retracted, func.length(citations.c.assignments) > 0
)


class Part(NamedTuple):
    """Some articles, and one after another their assignments."""

    pmids: Array = np.zeros(0, np.int64)
    years: Array = np.zeros(0, np.int16)
    reviews: Array = np.zeros(0, bool)
    sizes: Array = np.zeros(0, np.int64)
    concept: Array = np.zeros(0, np.int32)
    """A position in `numbers`."""
    confidence: Array = np.zeros(0, np.float32)
    subject: Array = np.zeros(0, np.float32)
    sentences: Array = np.zeros(0, np.uint32)
    body_only: Array = np.zeros(0, bool)
    numbers: Array = np.zeros(0, np.int64)

    def taken(self, articles: Array) -> "Part":
        """These articles, and only their concepts."""
        _, rows = members(offsets_from(self.sizes), articles)
        concept, is_used = self.concept[rows], np.zeros(len(self.numbers), bool)
        is_used[concept] = True
        return Part(
            *(self.pmids[articles], self.years[articles], self.reviews[articles], self.sizes[articles]),
            (is_used.cumsum(dtype=np.int32) - 1)[concept],
            *(self.confidence[rows], self.subject[rows], self.sentences[rows], self.body_only[rows]),
            self.numbers[is_used],
        )


class Digest(NamedTuple):
    """The assignments at or above the cutoff, of the articles that have a gene and are no retraction or retracted.

    An article is a position in `pmids`, and a concept, which may be a gene, a position in `numbers`. Both ascend.
    """

    pmids: Array
    years: Array
    """0 if unknown."""
    reviews: Array
    starts: Array
    """The offsets of each article's assignments in the next five."""
    concept: Array
    confidence: Array
    subject: Array
    sentences: Array
    """A bit for each of the first sentences of the title and the abstract that names the concept."""
    body_only: Array
    """Whether only the body of a full text names it."""
    numbers: Array
    holder_starts: Array
    """The offsets of each concept's articles in `holders`."""
    holders: Array

    @classmethod
    def of(cls, parts: Sequence[Part]) -> "Digest":
        numbers = np.unique(np.concatenate([part.numbers for part in (Part(), *parts)]))
        renumbered = [
            part._replace(concept=numbers.searchsorted(part.numbers).astype(np.int32)[part.concept]) for part in parts
        ]
        whole = Part(*map(np.concatenate, zip(Part(), *renumbered, strict=True)))._replace(numbers=numbers)
        if (np.diff(whole.pmids) < 0).any():
            whole = whole.taken(whole.pmids.argsort(kind="stable"))
        starts, holders = offsets_from(whole.sizes), np.empty(len(whole.concept), np.int32)
        holder_starts = offsets_from(np.bincount(whole.concept, minlength=len(numbers)))
        _list_holders(starts, whole.concept, holder_starts.copy(), holders)
        digest = cls(
            *(whole.pmids, whole.years, whole.reviews, starts),
            *(whole.concept, whole.confidence, whole.subject, whole.sentences, whole.body_only),
            *(numbers, holder_starts, holders),
        )
        for array in digest:  # as one from disk is, so that the kernels are compiled once
            array.flags.writeable = False
        return digest

    def without(self, pmids: Array) -> Part:
        assignments = self.concept, self.confidence, self.subject, self.sentences, self.body_only
        whole = Part(self.pmids, self.years, self.reviews, np.diff(self.starts), *assignments, self.numbers)
        return whole.taken(np.isin(self.pmids, pmids, invert=True).nonzero()[0])

    def articles_of(self, concept: int) -> Array:
        return self.holders[self.holder_starts[concept] : self.holder_starts[concept + 1]]


@kernel
def _list_holders(starts: Array, concept: Array, next_place: Array, holders: Array) -> None:
    """Fills `holders`. `next_place` starts as each concept's offset in it, and is used up."""
    for article in range(len(starts) - 1):
        for row in range(starts[article], starts[article + 1]):
            holders[next_place[concept[row]]] = article
            next_place[concept[row]] += 1


def read_all(connection: Connection, model: Model) -> Iterator[Part]:
    for rows in connection.execute(_STORED.execution_options(yield_per=_BATCH)).partitions():
        yield _part(rows, model)


def read_some(connection: Connection, model: Model, pmids: Array) -> Iterator[Part]:
    for start in range(0, len(pmids), _BATCH):
        these = among(connection, citations.c.pmid, pmids[start : start + _BATCH].tolist())
        if rows := connection.execute(_STORED.where(these)).all():
            yield _part(rows, model)


def _part(rows: Sequence[Any], model: Model) -> Part:
    annotations = under_current_ids(unpack_annotations(rows), model.catalog).above(model.cutoff)
    found = annotations.assignments
    with_gene = distinct(found["article"][type_codes(found["concept"]) == GENE.code]).tolist()
    documents = zip(with_gene, unpack_citations([rows[article].record for article in with_gene]), strict=True)
    counted = {article: document for article, document in documents if not document.retraction_notice}
    pmids, years, reviews, *_ = zip(*rows, strict=True)
    numbers, concept = np.unique(found["concept"], return_inverse=True)
    whole = Part(
        *(np.array(pmids, np.int64), np.array(years, np.int16), np.array(reviews, bool)),
        np.bincount(found["article"], minlength=len(rows)),
        *(concept, found["confidence"], found["subject"], _sentence_bits(annotations, counted)),
        *(_body_only(annotations, counted, len(rows)), numbers),
    )
    return whole.taken(np.array(list(counted), np.int64))


def _body_only(annotations: Annotations, documents: dict[int, Document], count: int) -> Array:
    """For each assignment of `count` articles. Those of other articles than `documents` mean nothing."""
    if not any(document.body for document in documents.values()):
        return np.zeros(len(annotations.assignments), bool)
    outlines = [outline_of(documents.get(article) or Document(0, "")) for article in range(count)]
    flags: Array = is_body_only(assignment_sections(annotations, outlines))
    return flags


def _sentence_bits(annotations: Annotations, documents: dict[int, Document]) -> Array:
    """For each assignment. Those of other articles than `documents` mean nothing."""
    starts = [opening_sentence_starts(document.title, document.abstract) for document in documents.values()]
    owners = np.array(list(documents), np.int64).repeat(list(map(len, starts)))
    sentences = pair_keys(owners, np.array([start for own in starts for start in own], np.int64))
    mentions = annotations.mentions[annotations.links["mention"]]
    following = sentences.searchsorted(pair_keys(mentions["article"], mentions["start"]), "right")
    place = following - 1 - owners.searchsorted(mentions["article"])
    abstract_ends = np.zeros(mentions["article"].max(initial=max(documents, default=0)) + 1, np.int64)
    abstract_ends[list(documents)] = [len(one.title) + 1 + len(one.abstract) for one in documents.values()]
    early = (place >= 0) & (place < _SENTENCE_BITS) & (mentions["start"] < abstract_ends[mentions["article"]])
    bits = np.zeros(len(annotations.assignments), np.uint32)
    np.bitwise_or.at(bits, annotations.assignment_of_links()[early], (1 << place[early]).astype(np.uint32))
    return bits
