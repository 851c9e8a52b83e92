"""Reads citations from any input, whatever its format."""

from collections.abc import Iterator
from dataclasses import dataclass

from genewire import limits
from genewire.documents.document import Document
from genewire.documents.labels import Labelled
from genewire.documents.records import Record, Skipped, within_limit
from genewire.errors import InputError
from genewire.formats import (
    abstract_text,
    archives,
    article_table,
    bibtex,
    corpora,
    jats,
    nbib,
    plain_text,
    pubmed_xml,
    reference_xml,
    tagged_text,
    xml_chunks,
)
from genewire.formats.format_detection import DIALECTS, Format, detect, expand
from genewire.formats.input_source import Source, StrPath, open_member, open_source

__all__ = ["Chunk", "expand", "read", "read_citations", "split", "warm_up"]

_TYPICAL_RECORD_BYTES = 8192


@dataclass(frozen=True)
class Chunk:
    """A run of one file's records. It pickles, so that any process can parse it."""

    content: xml_chunks.XmlChunk | list[Record]
    position: int
    """How many bytes of the file, as stored, had been read when it was cut."""
    annotated: int = 0
    """How many of its records came with annotations, which are ignored: only their text is read."""

    def records(self) -> list[Record]:
        """Raises InputError if this part of the file is malformed."""
        return self.content if isinstance(self.content, list) else pubmed_xml.parse(self.content)


def split(path: StrPath, size: int = 4 * limits.MB) -> Iterator[Chunk]:
    """Cut a file into chunks: `size` bytes of unparsed PubMed XML, or a like number of records of another format.

    The file is sound only if this ends, and every chunk parses, without an InputError. A chunk may hold no record.
    """
    with open_source(path, archives=True) as source:
        found = detect(source)
        chunks = _xml_chunks(source, size) if found is Format.PUBMED_XML else _batches(source, found, size)
        usable, skipped = False, None
        for chunk in chunks:
            if not usable and isinstance(chunk.content, xml_chunks.XmlChunk):
                usable = pubmed_xml.starts_usably(chunk.content)
            if not usable:
                records = chunk.records()
                usable = not all(isinstance(record, Skipped) for record in records)
                skipped = skipped or next((record for record in records if isinstance(record, Skipped)), None)
            yield chunk
        if not usable:
            raise source.error("has no usable record" + (f"; {skipped.where}: {skipped.reason}" if skipped else ""))


def _xml_chunks(source: Source, size: int) -> Iterator[Chunk]:
    prolog = xml_chunks.read_prolog(source)
    for chunk in xml_chunks.split(source, prolog, pubmed_xml.RECORD_TAGS[prolog.root], size):
        yield Chunk(chunk, source.stored_position)


def _batches(source: Source, found: Format, size: int) -> Iterator[Chunk]:
    batch: list[Record] = []
    filled = annotated = 0
    for item in _records(source, found):
        if isinstance(item, Labelled):
            annotated += bool(item.labels) or item.has_unread_labels
        record = _usable(item.citation if isinstance(item, Labelled) else item)
        batch.append(record)
        filled += max(len(record.text) if isinstance(record, Document) else 0, _TYPICAL_RECORD_BYTES)
        if filled >= size:
            yield Chunk(batch, source.stored_position, annotated)
            batch, filled, annotated = [], 0, 0
    if batch:
        yield Chunk(batch, source.stored_position, annotated)


def read(path: StrPath) -> Iterator[Record]:
    """A file's citations, deletions and skipped records, in order. "-" is standard input."""
    for chunk in split(path, limits.MB):
        yield from chunk.records()


def read_citations(path: StrPath) -> Iterator[Document]:
    return (record for record in read(path) if isinstance(record, Document))


def warm_up() -> None:
    """Load the XML reader's kernel. Call it before forking."""
    from genewire.formats.xml_pruning import prune

    prune(b"<PubmedArticleSet/>")


def _records(source: Source, found: Format) -> Iterator[Record | Labelled]:
    match found:
        case Format.MEDLINE:
            return nbib.read(source)
        case Format.ABSTRACT_TEXT:
            return abstract_text.read(source)
        case Format.BIBTEX:
            return bibtex.read(source)
        case Format.REFERENCE_XML:
            return reference_xml.read(source)
        case Format.JATS:
            return jats.read(source)
        case Format.ARCHIVE:
            return _archived_records(source)
        case Format.TABLE:
            return article_table.read(source)
        case Format.TEXT:
            return plain_text.read(source)
        case _ if found in DIALECTS:
            return tagged_text.read(source, DIALECTS[found])
        case _:
            return corpora.documents(source, found, labelled=False)


def _archived_records(source: Source) -> Iterator[Record | Labelled]:
    """A bad file in a sound archive is skipped whole, like a bad record in a sound file."""
    for member in archives.members(source):
        if isinstance(member, Skipped):
            yield member
            continue
        name, content = member
        try:
            with open_member(name, content) as file:
                records = _member_records(file)
        except InputError as error:
            yield Skipped(name, f"it {error.cause}")
            continue
        for record in records:
            yield Skipped(f"{name}, {record.where}", record.reason) if isinstance(record, Skipped) else record


def _member_records(file: Source) -> list[Record | Labelled]:
    found = detect(file)
    if found is Format.PUBMED_XML:
        return [record for chunk in _xml_chunks(file, limits.MB) for record in chunk.records()]
    return list(_records(file, found))


def _usable(record: Record) -> Record:
    if not isinstance(record, Document):
        return record
    if record.pmid == "":
        return Skipped(f"the document {record.text[:40]!r}", "it has no identifier")
    return within_limit(record)
