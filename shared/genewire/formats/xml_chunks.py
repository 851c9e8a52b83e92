"""Cuts a long XML list of records into small documents that parse independently.

Every byte after the root's start tag lands in exactly one chunk, so the chunks are all well-formed only if the file is.
The document type is left out of them: no DTD is read and no entity can be defined.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from lxml import etree

from genewire import limits
from genewire.errors import InputError
from genewire.formats.input_source import Source

_PROLOG = re.compile(
    rb"""(?P<declaration><\?xml\s.*?\?>)?+
    (?: \s++ | (?><!--.*?-->) | (?><\?.*?\?>) | <!DOCTYPE (?: [^>\["']++ | "[^"]*+" | '[^']*+' | (?>\[.*?\]) )*+ > )*+
    (?P<start_tag> <(?P<root>[\w:.-]++) (?: [^>"']++ | "[^"]*+" | '[^']*+' )*+ > )""",
    re.DOTALL | re.VERBOSE,
)
_BETWEEN_DOCUMENTS = re.compile(rb"\s*(?:\xef\xbb\xbf)?")
_BEGINNING_BYTES = 1 << 16
_NOT_MARKUP = re.compile(rb"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<\?.*?(?:\?>|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Prolog:
    root: str
    opening: bytes
    """The XML declaration and the root's start tag."""
    length: int


@dataclass(frozen=True)
class XmlChunk:
    source: str
    document: bytes
    lines_before: int
    """What to add to a line number in `document` to get the file's."""


def read_prolog(source: Source) -> Prolog:
    found = _PROLOG.match(source.head, len(source.head) - len(source.opening))
    if not found:
        raise source.error("is malformed or truncated XML: it has no root element")
    if b"<!ENTITY" in found[0]:
        raise source.error("declares XML entities, which are never resolved")
    declaration = b"" if source.recoded else found["declaration"] or b""
    return Prolog(found["root"].decode(), declaration + found["start_tag"], found.end())


def split(source: Source, prolog: Prolog, record_tags: tuple[str, ...], size: int) -> Iterator[XmlChunk]:
    """Chunks of about `size` bytes, each cut after the end tag of a record."""
    end_tags = [f"</{tag}>".encode() for tag in record_tags]
    closing = f"</{prolog.root}>".encode()
    lines = source.read(prolog.length).count(b"\n") - prolog.opening.count(b"\n")
    pending = b""
    while block := source.read(min(max(size, len(pending)), limits.RECORD_BYTES + 1 - len(pending))):
        pending += block
        if len(pending) > 2 * size and pending.count(b"<") + pending.count(b"=") > limits.RECORD_TAGS:
            most = f"{limits.RECORD_TAGS:,} tags and attributes"
            raise source.error(f"the record after line {lines + 1} is over the limit of {most}")
        if cut := _last_record_end(pending, end_tags):
            body = memoryview(pending)[:cut]
            yield XmlChunk(source.name, b"".join((prolog.opening, body, closing)), lines)
            lines += int(np.count_nonzero(np.frombuffer(body, np.uint8) == ord("\n")))
            pending = pending[cut:]
        if len(pending) > limits.RECORD_BYTES:
            megabytes = limits.RECORD_BYTES // limits.MB
            raise source.error(f"the record after line {lines + 1} is over the limit of {megabytes} MB")
    yield XmlChunk(source.name, prolog.opening + pending, lines)


def _last_record_end(data: bytes, end_tags: list[bytes]) -> int:
    """The offset after the last end tag that is outside comments, CDATA and processing instructions, or 0."""
    starts, ends = [0], []
    for at in sorted([*_openings(data, b"!"), *_openings(data, b"?")]):
        if at >= starts[-1] and (hidden := _NOT_MARKUP.match(data, at)):
            ends.append(at)
            starts.append(hidden.end())
    for start, end in zip(reversed(starts), reversed([*ends, len(data)]), strict=True):
        for tag in end_tags:
            if (at := data.rfind(tag, start, end)) >= 0:
                return at + len(tag)
    return 0


def _openings(data: bytes, mark: bytes) -> Iterator[int]:
    """Each place of "<" + mark. Leaping to the rare byte alone is ten times as fast as searching for the pair."""
    at = 1
    while (at := data.find(mark, at)) >= 0:
        found = data.find(b"<" + mark, at - 1, at + 256)
        if found >= 0:
            yield found
        at = found + 2 if found >= 0 else at + 256


def parse_beginning(chunk: XmlChunk) -> etree._Element | None:
    """As much of the root as its first bytes hold, unchecked."""
    try:
        return etree.fromstring(chunk.document[:_BEGINNING_BYTES], _parser(recover=True))
    except etree.XMLSyntaxError:
        return None


def _parser(*, recover: bool = False) -> etree.XMLParser:
    return etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, recover=recover
    )


def _seams(data: bytes) -> Iterator[tuple[int, re.Match[bytes]]]:
    """Where documents with the same root were saved to one file: each root's end tag, and the prolog after it."""
    first = _PROLOG.match(data)
    if not first:
        return
    closing, start = b"</" + first["root"] + b">", 0
    while (end := data.find(closing, start)) >= 0:
        gap = _BETWEEN_DOCUMENTS.match(data, end + len(closing))
        following = gap and _PROLOG.match(data, gap.end())
        if not following or following["root"] != first["root"]:
            return
        yield end, following
        start = following.end()


def _as_one_document(data: bytes) -> bytes:
    """Several lists of records, with only line breaks left of what stood between their records."""
    pieces, start = [], 0
    for end, following in _seams(data):
        pieces += [data[start:end], b"\n" * data.count(b"\n", end, following.end())]
        start = following.end()
    return b"".join([*pieces, data[start:]])


def documents(chunk: XmlChunk) -> Iterator[XmlChunk]:
    """The files that were joined in it. Where the root is itself a record, `parse` would make one record of them."""
    data, lines = chunk.document, chunk.lines_before
    opening, start = b"", 0
    for _, following in _seams(data):
        yield XmlChunk(chunk.source, opening + data[start : following.start()], lines - opening.count(b"\n"))
        lines += data.count(b"\n", start, following.end())
        opening, start = (following["declaration"] or b"") + following["start_tag"], following.end()
    yield XmlChunk(chunk.source, opening + data[start:], lines - opening.count(b"\n"))


def parse(chunk: XmlChunk) -> etree._Element:
    """The chunk's root. libxml2's own limits apply: 256 levels of nesting and 10 MB in one run of text."""
    try:
        return etree.fromstring(chunk.document, _parser())
    except etree.XMLSyntaxError:
        joined = _as_one_document(chunk.document)
    try:
        return etree.fromstring(joined, _parser())
    except etree.XMLSyntaxError as error:
        # libxml2's own line numbers count from the chunk's start, and its advice is for programmers.
        cause = re.sub(r",? line \d+(, column \d+)?|,? (use|try) XML_PARSE_HUGE( option)?|\n", "", error.msg)
        line = chunk.lines_before + (error.lineno or 1)
        if error.code == etree.ErrorTypes.ERR_INVALID_ENCODING:
            advice = "is not in the encoding that it declares, or in UTF-8 if it declares none; save it as UTF-8"
            raise InputError(chunk.source, f"{advice} (line {line})") from error
        raise InputError(chunk.source, f"is malformed or truncated XML at line {line}: {cause}") from error
