"""Citations and their annotations as rows of the `citations` table, and back.

A record is a stored format: one byte for its version, then zstd over the MessagePack of a `Document`, with a
dictionary of common words. A field added at the end, with a default, needs no new version, but another dictionary
does. For the annotations, see `annotation_blobs`.
"""

from collections.abc import Sequence
from datetime import date
from functools import cache
from pathlib import Path

import msgspec
import zstandard

from genewire.documents.document import Document
from genewire.documents.sections import Outline, outline_of
from genewire.errors import GenewireError
from genewire.index.annotation_blobs import concept_numbers
from genewire.index.identifiers import doi_key, pmc_number_of
from genewire.index.terms import article_terms

REVIEW_TYPES = frozenset({"Review", "Systematic Review", "Scoping Review"})
NO_PMID = 0
"""That of a full text which has only a PMCID or a DOI."""
_RECORD_VERSION = b"\x02"
RECORD_DICTIONARY = Path(__file__).with_name("record_dictionary.bin")
RECORD_LEVEL = 1
_PLAIN_RECORD = b"\x01"
"""The version without a dictionary."""

Stamp = tuple[str, str]
"""What tagged a row: the model's version, and the stamp of the rules."""
NO_RULES = ""
"""In place of the latter, it makes a row stale for every release."""

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Document).decode


class Row(msgspec.Struct, array_like=True, gc=False):
    """The columns of `citations` in order, then what only the writer needs.

    The spool and `set_aside` keep rows by the order of these fields, so an earlier release's must stay readable.
    """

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
    rules: str = ""
    corrected: bytes | None = None
    pmcid: int | None = None
    doi: str | None = None
    full_text_file: int | None = None
    terms: str = ""
    """For `topics`."""
    rescored: bool = False
    """It is a stored citation with new annotations, and not a record from a file."""
    outline: Outline = ()
    """For its assignments' sections."""
    is_full_text: bool = False
    """It is a record with a body, which goes to `full_texts`."""
    alone: bytes = b""
    """The record as it came, if `record` is what it is expected to become with its full text or its citation."""

    @classmethod
    def of(cls, citation: Document, record: bytes, salt: int) -> "Row":
        """Untagged, and from no file yet. `record` is the packed citation, and `salt` the hash of the options."""
        return cls(
            citation.pmid if isinstance(citation.pmid, int) else NO_PMID,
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
            pmcid=pmc_number_of(citation),
            doi=doi_key(citation.doi),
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
        """A full text without a PMID is tagged only when it has found its citation."""
        return not (self.deleted or self.model or (self.is_full_text and self.pmid == NO_PMID))

    @property
    def has_body(self) -> bool:
        return bool(self.is_full_text or self.alone or self.full_text_file)

    @property
    def options_file(self) -> int:
        """The load under whose options it is tagged."""
        return self.full_text_file or self.file_id

    @property
    def stamp(self) -> Stamp:
        return self.model, self.rules

    @property
    def citation(self) -> Document:
        return unpack_citations([self.record])[0]

    @property
    def salt(self) -> int:
        """What its file's options add to `input_hash`."""
        return self.input_hash ^ self.citation.input_hash()

    def add_terms(self, citation: Document | None = None) -> None:
        """Only an article with an assignment is found by topic. `citation` saves unpacking it."""
        if self.assignments:
            citation = citation or self.citation
            self.terms, self.outline = article_terms(citation, concept_numbers(self.assignments)), outline_of(citation)

    def become(self, joined: "Row") -> None:
        """Stand for `joined` while being tagged."""
        self.alone = self.record
        self.pmid, self.record, self.input_hash = joined.pmid, joined.record, joined.input_hash

    def as_it_came(self) -> "Row":
        """Undoes `become`."""
        if not self.alone:
            return self
        row = Row.of(unpack_citations([self.alone])[0], self.alone, self.salt)
        row.rank, row.file_id, row.position = self.origin
        row.is_full_text = self.is_full_text
        return row

    def for_rescoring(self) -> "Row":
        untagged = {"model": "", "mentions": b"", "links": b"", "assignments": b"", "corrected": None}
        return msgspec.structs.replace(self, **untagged, rescored=True)


def fill_identifiers(rows: Sequence[Row]) -> None:
    """Release 0.2.0 may have left rows in the spool or set aside. They have no PMCID or DOI, nor a record's version."""
    for row in rows:
        if row.record.startswith(zstandard.FRAME_HEADER):
            citation = row.citation
            row.pmcid, row.doi = pmc_number_of(citation), doi_key(citation.doi)


def pack_citations(citations: Sequence[Document]) -> list[bytes]:
    compress = zstandard.ZstdCompressor(RECORD_LEVEL, _dictionary(), write_dict_id=False).compress
    return [_RECORD_VERSION + compress(_encode(citation)) for citation in citations]


def unpack_citations(records: Sequence[bytes]) -> list[Document]:
    decompress = zstandard.ZstdDecompressor(_dictionary()).decompress
    return [
        _decode(decompress(record[1:]) if record[:1] == _RECORD_VERSION else _earlier(record)) for record in records
    ]


def _earlier(record: bytes) -> bytes:
    frame = record.removeprefix(_PLAIN_RECORD)  # index revision 0001 wrote no version
    if not frame.startswith(zstandard.FRAME_HEADER):
        raise GenewireError("the index holds a record that a newer genewire wrote; upgrade this one")
    return zstandard.decompress(frame)


@cache
def _dictionary() -> zstandard.ZstdCompressionDict:
    dictionary = zstandard.ZstdCompressionDict(RECORD_DICTIONARY.read_bytes())
    dictionary.precompute_compress(RECORD_LEVEL)
    return dictionary
