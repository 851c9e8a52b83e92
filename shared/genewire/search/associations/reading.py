"""From the stored citations to the parts of a digest."""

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
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, distinct
from genewire.search.associations.layers import Part
from genewire.search.stored_articles import opening_sentence_starts

_BATCH = 5000
_SENTENCE_BITS = 32
_COLUMNS = ("pmid", "year", "review", "retracted", "record", "mentions", "links", "assignments")
_STORED = select(*citations.c[_COLUMNS]).where(citations.c.live, func.length(citations.c.assignments) > 0)


class Batch(NamedTuple):
    """Articles with their assignments at or above the cutoff."""

    counted: Part
    """Those that count towards an association: they have a gene, and are no retraction or retracted."""
    rest: Part


def read_all(connection: Connection, model: Model) -> Iterator[Batch]:
    for rows in connection.execute(_STORED.execution_options(yield_per=_BATCH)).partitions():
        yield _batch(rows, model)


def read_some(connection: Connection, model: Model, pmids: Array) -> Iterator[Batch]:
    for start in range(0, len(pmids), _BATCH):
        these = among(connection, citations.c.pmid, pmids[start : start + _BATCH].tolist())
        if rows := connection.execute(_STORED.where(these)).all():
            yield _batch(rows, model)


def _batch(rows: Sequence[Any], model: Model) -> Batch:
    annotations = under_current_ids(unpack_annotations(rows), model.catalog).above(model.cutoff)
    found = annotations.assignments
    with_gene = distinct(found["article"][type_codes(found["concept"]) == GENE.code]).tolist()
    standing = [article for article in with_gene if not rows[article].retracted]
    documents = zip(standing, unpack_citations([rows[article].record for article in standing]), strict=True)
    counted = {article: document for article, document in documents if not document.retraction_notice}
    pmids, years, reviews, *_ = zip(*rows, strict=True)
    numbers, concept = np.unique(found["concept"], return_inverse=True)
    whole = Part(
        *(np.array(pmids, np.int64), np.array(years, np.int16), np.array(reviews, bool)),
        np.bincount(found["article"], minlength=len(rows)),
        *(concept, found["confidence"], found["subject"], _sentence_bits(annotations, counted)),
        *(_body_only(annotations, counted, len(rows)), numbers),
    )
    is_counted = np.isin(np.arange(len(rows)), list(counted))
    return Batch(whole.taken(is_counted.nonzero()[0]), whole.taken((~is_counted & (whole.sizes > 0)).nonzero()[0]))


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
