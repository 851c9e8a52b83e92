"""A batch of records on its way to becoming rows. `genewire run` and the services both go through here."""

from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import msgspec

from genewire.documents.annotations import Annotations
from genewire.documents.concepts import Concept
from genewire.documents.document import Document
from genewire.documents.records import Deletion, Record, Skipped
from genewire.documents.tag_options import TagOptions
from genewire.errors import GenewireError, InputError
from genewire.formats.inputs import Chunk
from genewire.index.annotation_blobs import pack_annotations
from genewire.index.identifiers import doi_key, pmc_number_of
from genewire.index.rows import NO_PMID, Row, pack_citations, unpack_citations
from genewire.models.model import Model
from genewire.models.rules_stamp import rules_stamp

BATCH_RECORDS = 1500
BATCH_BYTES = 4 << 20
"""A batch for the services ends once it is past either. The bytes are compressed ones."""
PARTS = 8
"""How many parts failing rows are cut into."""
FULL_TEXT_BYTES = 2 << 20
"""No more of full texts than this, compressed, is tagged at once. It is about 130 articles."""
_NEEDS_PMID = "it has no PMID, which the index needs (`genewire tag` does not)"
_NEEDS_IDENTIFIER = "it has no PMID, PMCID or DOI, one of which the index needs (`genewire tag` does not)"


class SetAside(msgspec.Struct, frozen=True):
    """A record that did not reach the index. One with a `row` can be tried again."""

    place: str
    stage: str
    reason: str
    row: Row | None = None

    @classmethod
    def of(cls, row: Row, stage: str, reason: str) -> "SetAside":
        if row.pmid == NO_PMID:
            return cls(f"document {row.citation.pmid!r}", stage, reason, row)
        return cls(f"PMID {row.pmid}" + f" version {row.version}" * (row.version > 1), stage, reason, row)


class Batch(msgspec.Struct):
    options: TagOptions
    rows: list[Row] = []
    set_aside: list[SetAside] = []
    concepts: dict[int, Concept] = {}
    """By number: those that its newly tagged rows name, but for genes."""

    def untagged(self) -> list[Row]:
        return [row for row in self.rows if row.untagged]

    def attach(self, rows: Sequence[Row], annotations: Annotations, model: str) -> None:
        rules = rules_stamp()
        for row, packed in zip(rows, pack_annotations(annotations, len(rows)), strict=True):
            row.mentions, row.links, row.assignments = packed
            row.model, row.rules = model, rules
        self.concepts.update(annotations.concepts)

    def narrow(self, rows: Sequence[Row], stage: str, reason: str) -> list[Sequence[Row]]:
        """The parts to try after `rows` have failed together. A row that failed alone is set aside instead."""
        if len(rows) > 1:
            return [rows[start::PARTS] for start in range(min(PARTS, len(rows)))]
        self.set_aside.append(SetAside.of(rows[0], stage, reason))
        return []


class Piece(NamedTuple):
    """Part of a file: chunks on their way to a process, then the Batch made of them. None ends the file."""

    file: int
    position: int
    content: list[Chunk] | Batch | InputError | None
    may_repeat: bool = False
    """Whether the index may hold its citations already, or their full texts."""


class Tally(msgspec.Struct):
    """Numbers one file's rows in the order of the file, and counts them."""

    rank: int = 0
    file_id: int = 0
    records: int = 0
    deletions: int = 0
    span: tuple[int, ...] = ()
    """The lowest and the highest PMID."""

    def columns(self) -> dict[str, int | None]:
        """Those of `files`."""
        lowest, highest = self.span or (None, None)
        return {"records": self.records, "deletions": self.deletions, "lowest_pmid": lowest, "highest_pmid": highest}

    def stamp(self, rows: Sequence[Row]) -> None:
        for position, row in enumerate(rows, self.records + self.deletions):
            row.rank, row.file_id, row.position = self.rank, self.file_id, position
        deletions = sum(row.deleted for row in rows)
        self.deletions += deletions
        self.records += len(rows) - deletions
        if pmids := [*self.span, *(row.pmid for row in rows)]:
            self.span = min(pmids), max(pmids)


def check_usable(path: Path, tally: Tally, set_aside: Sequence[SetAside]) -> None:
    """One bad record is set aside, but a file with nothing else is a bad file."""
    if set_aside and not tally.records and not tally.deletions:
        raise InputError(path, f"has no record that can be indexed; {set_aside[0].place}: {set_aside[0].reason}")


def start_batch(records: Sequence[Record], options: TagOptions) -> tuple[Batch, list[Document]]:
    """Rows without annotations and tombstones, and the citations of the batch's `untagged` rows."""
    documents = [record for record in records if isinstance(record, Document) and _has_a_key(record)]
    packed = iter(pack_citations(documents))
    salt = options_salt(options)
    batch = Batch(options)
    for record in records:
        if isinstance(record, Deletion):
            batch.rows.append(Row(record.pmid, record.version, 0, 0, 0, deleted=True))
        elif isinstance(record, Skipped):
            batch.set_aside.append(SetAside(record.where, "parse", record.reason))
        elif not _has_a_key(record):
            reason = _NEEDS_IDENTIFIER if record.body else _NEEDS_PMID
            batch.set_aside.append(SetAside(f"document {str(record.pmid)[:80]!r}", "parse", reason))
        else:
            batch.rows.append(Row.of(record, next(packed), salt))
            batch.rows[-1].is_full_text = bool(record.body)
    return batch, [document for document in documents if isinstance(document.pmid, int)]


def _has_a_key(document: Document) -> bool:
    """A citation needs a PMID. A full text can find its citation by a PMCID or a DOI too."""
    return isinstance(document.pmid, int) or bool(document.body and (pmc_number_of(document) or doi_key(document.doi)))


def full_text_bytes(rows: Sequence[Row]) -> int:
    return sum(len(row.record) for row in rows if row.has_body)


def citations_of(rows: Sequence[Row]) -> list[Document]:
    return unpack_citations([row.record for row in rows])


def annotate(model: Model, batch: Batch, rows: Sequence[Row], citations: Sequence[Document]) -> None:
    """Tag and score these rows of the batch, and set aside those that make the model fail."""
    from genewire.models import stages

    if (half := len(rows) // 2) and full_text_bytes(rows) > FULL_TEXT_BYTES:
        annotate(model, batch, rows[:half], citations[:half])
        annotate(model, batch, rows[half:], citations[half:])
        return
    try:
        batch.attach(rows, stages.annotate(model, citations, batch.options), model.version)
    except (GenewireError, OSError):
        raise
    except Exception as error:
        for part in batch.narrow(rows, "tag", reason_for(error)):
            annotate(model, batch, part, citations_of(part))


def reason_for(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".strip().partition("\n")[0][:500]


def options_salt(options: TagOptions) -> int:
    """Options are inputs to the model too. The defaults add nothing, so that a new option leaves old hashes valid."""
    chosen = {name: value for name, value in vars(options).items() if value != getattr(TagOptions, name)}
    digest = blake2b(msgspec.json.encode(chosen), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True) if chosen else 0
