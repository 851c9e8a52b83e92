"""Articles in JSON: one value to a line or one in all, each an article, a BioC document or a list of them."""

import re
from collections.abc import Iterator
from datetime import date

import msgspec
from msgspec.structs import replace

from genewire import limits
from genewire.documents.article import Article
from genewire.documents.document import Document, Passage
from genewire.documents.labels import Labelled
from genewire.documents.licences import licence_code
from genewire.documents.records import Skipped
from genewire.formats import bioc, markup
from genewire.formats.cells import column_name
from genewire.formats.input_source import Source
from genewire.formats.references import COLUMNS, TEXTUAL, Reference, Role, UnreadColumns, role_of

Fields = dict[str, msgspec.Raw]

_BIOC_LISTS = ("documents", "PubTator3")
_EUROPE_PMC_LIST = "resultList"
_OF_PMC_METADATA = {"pmcid", "license_code", "is_pmc_openaccess"}
_OF_OWN_OUTPUT = {"model", "mentions", "genes"}
_LISTS = ("publication_types", "mesh", "substances", "keywords")
_BY_ROW_NUMBER = re.compile(rb'\{\s*"[0-9]+"\s*:')
_MALFORMED = (msgspec.DecodeError, RecursionError)


class _Results(msgspec.Struct):
    result: list[msgspec.Raw]


def is_jsonl(source: Source) -> bool:
    """Whether the first line is a whole article, or a whole object with another after it."""
    first, _, rest = source.opening.replace(b"\r", b"\n").partition(b"\n")
    if not first.startswith(b"{") or any(f'"{key}"'.encode() in first for key in (*_BIOC_LISTS, _EUROPE_PMC_LIST)):
        return False
    is_whole = first.rstrip().endswith(b"}")
    return (is_whole and rest.lstrip().startswith(b"{")) or (b'"pmid"' in first.lower() and (is_whole or not rest))


def is_pmc_metadata(content: bytes) -> bool:
    try:
        return msgspec.json.decode(content, type=Fields).keys() >= _OF_PMC_METADATA
    except (*_MALFORMED, UnicodeDecodeError):
        return False


def read(source: Source, *, labelled: bool) -> Iterator[Labelled | Skipped]:
    """If `labelled`, only BioC will do."""
    reader = _Reader(source, labelled)
    for number, text in source.lines():
        try:
            yield from reader.documents(msgspec.Raw(text.encode()), number)
        except _MALFORMED as error:
            raise source.error(f"line {number} is not an article in JSON: {error}") from error


def read_whole(source: Source, *, labelled: bool) -> Iterator[Labelled | Skipped]:
    """A list, a BioC collection, or an answer of PubTator3 or Europe PMC; or several of these in a row."""
    content = source.whole(limits.JSON_BYTES, "JSON; use JSON Lines or BioC XML")
    if content.count(b",") > limits.JSON_VALUES:
        raise source.error(f"is over the limit of {limits.JSON_VALUES:,} values for JSON; use JSON Lines or BioC XML")
    reader = _Reader(source, labelled)
    try:
        for value in msgspec.json.Decoder(msgspec.Raw).decode_lines(content):
            is_list = memoryview(value)[0] == ord("[")
            for item in msgspec.json.decode(value, type=list[msgspec.Raw]) if is_list else [value]:
                yield from reader.documents(item)
    except _MALFORMED as error:
        raise source.error(f"is not BioC JSON or a list of articles: {error}") from error


class _Reader:
    def __init__(self, source: Source, labelled: bool) -> None:
        self._source, self._labelled = source, labelled
        self._unread = UnreadColumns()
        self._count = 0

    def documents(self, value: msgspec.Raw, line: int | None = None) -> Iterator[Labelled | Skipped]:
        fields = msgspec.json.decode(value, type=Fields)
        if listed := next((fields[key] for key in _BIOC_LISTS if key in fields), None):
            for document in msgspec.json.decode(listed, type=list[msgspec.Raw]):
                yield bioc.from_json(self._source, document)
        elif fields.keys() >= _OF_PMC_METADATA:
            yield Skipped("PMC's metadata", "the article is in the XML file that it names")
        elif _is_bioc(fields) or self._labelled:
            yield bioc.from_json(self._source, value)
        elif _EUROPE_PMC_LIST in fields:
            for result in msgspec.json.decode(fields[_EUROPE_PMC_LIST], type=_Results).result:
                yield from self._article(msgspec.json.decode(result, type=Fields), line)
        else:
            yield from self._article(fields, line)

    def _article(self, written: Fields, line: int | None) -> Iterator[Labelled | Skipped]:
        self._count += 1
        reference = Reference(self._source.name, line or self._count, COLUMNS, "line" if line else "record")
        fields = {column_name(key): value for key, value in written.items()}
        has_text = False
        for name, raw in fields.items():
            if role_of(name) in TEXTUAL:
                if _BY_ROW_NUMBER.match(memoryview(raw)):
                    raise self._source.error('holds columns, not articles; in pandas, use to_json(orient="records")')
                text = msgspec.json.decode(raw, type=str | None)
                has_text |= text is not None
                reference.add(name, text or "")
            elif role_of(name) is Role.YEAR:  # CSL JSON nests it
                reference.add(name, bytes(raw).decode())
            elif not _is_nested(raw):
                reference.add(name, str(msgspec.json.decode(raw)))
        yield from self._unread.among(reference)
        if not has_text:
            yield reference.skipped("it has neither a title nor an abstract")
            return
        title, abstract = reference.whole(Role.TITLE), reference.whole(Role.ABSTRACT)
        if abstract or not reference.whole(Role.TEXT):  # JSON can hold any white space, so that stays as written
            citation = reference.with_text(markup.without_markup(title), markup.without_markup(abstract))
        else:
            citation = reference.with_text(*reference.title_and_abstract())
        if "entrydate" in fields:
            citation = replace(citation, entry_date=msgspec.json.decode(fields["entrydate"], type=date | None))
        if "passages" in fields:
            citation = _with_body(citation, fields)
        if "passages" in fields or fields.keys() >= _OF_OWN_OUTPUT:
            citation = _with_indexing(citation, written)
        annotated = any(
            _is_nested(fields[key]) and len(fields[key]) > 2 for key in fields.keys() & {"mentions", "genes"}
        )
        yield Labelled(citation, has_unread_labels=annotated)


def _with_body(citation: Document, fields: Fields) -> Document:
    passages = msgspec.json.decode(fields["passages"], type=list[Passage])
    body = tuple((part.section, part.text) for part in passages if part.section not in ("title", "abstract"))
    pmcid, licence = (msgspec.json.decode(fields.get(key, b"null"), type=str | None) for key in ("pmcid", "licence"))
    return replace(citation, body=body, pmcid=pmcid or "", licence=licence_code(licence or ""))


def _with_indexing(citation: Document, fields: Fields) -> Document:
    """The model reads some of these lists, so that without them an article would be tagged otherwise than before."""
    lists = {name: _strings(fields[name]) for name in _LISTS if name in fields}
    return replace(citation, **lists)


def _strings(value: msgspec.Raw) -> tuple[str, ...]:
    """Another program may have written something else under the same name."""
    try:
        return msgspec.json.decode(value, type=tuple[str, ...])
    except msgspec.ValidationError:
        return ()


def _is_bioc(fields: Fields) -> bool:
    """An article with a body has passages too, but also a title, and no `id`."""
    return "passages" in fields and ("id" in fields or "title" not in fields)


def _is_nested(value: msgspec.Raw) -> bool:
    return memoryview(value)[0] in b"[{"


def write(article: Article) -> str:
    fields = {name: getattr(article, name) for name in Article.__dataclass_fields__}
    if not article.passages:
        del fields["passages"], fields["licence"], fields["excerpted"]
    return msgspec.json.encode(fields).decode() + "\n"
