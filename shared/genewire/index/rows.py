"""Citations and their annotations as rows of the `citations` table, and back.

The binary columns are a stored format: a citation is zstd over MessagePack, and annotations are the little-endian
arrays of `genewire.documents.annotations`, numbered as if the citation were alone in its batch.
"""

import struct
from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple

import msgspec
import numpy as np
import zstandard
from numpy.typing import NDArray

from genewire.documents.annotations import ASSIGNMENT, LINK, MENTION, Annotations, Table
from genewire.documents.document import Document

REVIEW_TYPES = frozenset({"Review", "Systematic Review", "Scoping Review"})

unpack_assignments = struct.Struct("<4xiiidff").iter_unpack
"""One citation's assignments as plain tuples, from `gene_id` to `subject`."""
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Document).decode


class Packed(NamedTuple):
    """One citation's annotations."""

    mentions: bytes = b""
    links: bytes = b""
    assignments: bytes = b""


class Row(msgspec.Struct, array_like=True, gc=False):
    """The columns of `citations` in order, then what only the writer needs."""

    pmid: int
    version: int
    rank: int
    file_id: int
    position: int
    deleted: bool = False
    live: bool = False
    input_hash: int = 0
    model: str = ""
    year: int = 0
    entry_date: date | None = None
    review: bool = False
    retracted: bool = False
    record: bytes = b""
    mentions: bytes = b""
    links: bytes = b""
    assignments: bytes = b""
    terms: str = ""
    """For `topics`."""
    rescored: bool = False
    """It is a stored citation with new annotations, and not a record from a file."""

    @classmethod
    def of(cls, citation: Document, record: bytes, salt: int) -> "Row":
        """Untagged, and from no file yet. `record` is the packed citation, and `salt` the hash of the options."""
        return cls(
            int(citation.pmid),
            citation.version,
            rank=0,
            file_id=0,
            position=0,
            input_hash=citation.input_hash() ^ salt,
            year=citation.year or 0,
            entry_date=citation.entry_date,
            review=not REVIEW_TYPES.isdisjoint(citation.publication_types),
            retracted=citation.retracted,
            record=record,
        )

    @property
    def origin(self) -> tuple[int, int, int]:
        """Of two records, the one with the higher origin is the later."""
        return self.rank, self.file_id, self.position

    @property
    def own(self) -> bool:
        """Whether it is from one of the user's own files."""
        return self.rank % 2 == 1

    @property
    def untagged(self) -> bool:
        return not (self.deleted or self.model)

    @property
    def citation(self) -> Document:
        return unpack_citations([self.record])[0]

    @property
    def salt(self) -> int:
        """What its file's options add to `input_hash`."""
        return self.input_hash ^ self.citation.input_hash()

    def for_rescoring(self) -> "Row":
        return msgspec.structs.replace(self, model="", mentions=b"", links=b"", assignments=b"", rescored=True)


def pack_citations(citations: Sequence[Document]) -> list[bytes]:
    compress = zstandard.ZstdCompressor(level=1).compress
    return [compress(_encode(citation)) for citation in citations]


def unpack_citations(records: Sequence[bytes]) -> list[Document]:
    decompress = zstandard.ZstdDecompressor().decompress
    return [_decode(decompress(record)) for record in records]


def pack_annotations(annotations: Annotations, count: int) -> list[Packed]:
    """Cut the annotations of a batch of `count` citations into each one's own."""
    mentions, links, assignments = annotations.mentions.copy(), annotations.links.copy(), annotations.assignments.copy()
    owners = (mentions["article"], mentions["article"][links["mention"]], assignments["article"])
    bounds = [np.searchsorted(owner, np.arange(count + 1)) for owner in owners]
    links["mention"] -= bounds[0][owners[1]]
    mentions["article"] = assignments["article"] = 0
    return list(map(Packed, *map(_cut, (mentions, links, assignments), bounds)))


def unpack_annotations(rows: Sequence[Any]) -> Annotations:
    """The annotations of a batch, from anything that has the columns `mentions`, `links` and `assignments`."""
    mentions, mentions["article"] = _join([row.mentions for row in rows], MENTION)
    assignments, assignments["article"] = _join([row.assignments for row in rows], ASSIGNMENT)
    links, owner = _join([row.links for row in rows], LINK)
    links["mention"] += np.searchsorted(mentions["article"], owner)
    return Annotations(mentions, links, assignments)


def gene_ids(assignments: bytes) -> list[int]:
    return [values[0] for values in unpack_assignments(assignments)]


def _cut(array: Table, bounds: NDArray[np.intp]) -> list[bytes]:
    raw = array.tobytes()
    return [raw[start:end] for start, end in pairwise((bounds * array.itemsize).tolist())]


def _join(parts: list[bytes], dtype: np.dtype[np.void]) -> tuple[Table, NDArray[np.intp]]:
    owner = np.repeat(np.arange(len(parts)), np.array([len(part) // dtype.itemsize for part in parts], np.intp))
    return np.frombuffer(bytearray().join(parts), dtype), owner
