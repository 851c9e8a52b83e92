"""Full texts in JATS and NLM's earlier DTDs: one article, PMC's set of articles, or an answer of OAI-PMH."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from html.entities import html5

from lxml import etree
from lxml.etree import _Element as Element

from genewire import limits
from genewire.documents.document import Document
from genewire.documents.licences import licence_code
from genewire.documents.records import Skipped, first_year, pmcid, whole_number
from genewire.formats import jats_passages, xml_chunks
from genewire.formats.input_source import Source
from genewire.formats.jats_passages import text_of

RECORD_TAGS = {"article": (), "pmc-articleset": ("article",), "articles": ("article",), "OAI-PMH": ()}
"""The records that each root element lists; none where the file is parsed whole."""

_PMCID_TYPES = ("pmcid", "pmc", "pmc-uid", "pmcaid", "accession")
_PUBLICATION_TYPES = {
    "review-article": "Review",
    "systematic-review": "Systematic Review",
    "retraction": "Retraction Notice",
}
_OF_THE_MANUSCRIPT = frozenset({"am", "AM", "aam", "AAM"})
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_NEVER_READ = (b"sub-article", b"ref-list")
_NAMED_CHARACTER = re.compile(rb"&(?!#|amp;|lt;|gt;|quot;|apos;)(\w{1,32};)")


def read(source: Source) -> Iterator[Document | Skipped]:
    """An article without a PMID goes by its PMCID, else by its DOI, else by its file and line."""
    prolog = xml_chunks.read_prolog(source)
    chunks = xml_chunks.split(source, prolog, RECORD_TAGS[prolog.root], limits.MB)
    if not RECORD_TAGS[prolog.root]:
        chunks = (document for chunk in chunks for document in xml_chunks.documents(chunk))
    for chunk in chunks:
        root = xml_chunks.parse(replace(chunk, document=_NAMED_CHARACTER.sub(_by_number, _shortened(chunk.document))))
        for record in _records(root):
            line = chunk.lines_before + (record.sourceline or 1)
            found = _document(record, f"{source.name}:{line}")
            yield Skipped(f"line {line}", found) if isinstance(found, str) else found


def _shortened(document: bytes) -> bytes:
    """Without the references and the reviews, which are half of the parser's work. Their line breaks stay."""
    if b"<![CDATA[" in document:
        return document
    for name in _NEVER_READ:
        opening, closing = b"<" + name, b"</" + name + b">"
        kept, at = [], 0
        while (start := document.find(opening, at)) >= 0 and (end := document.find(closing, start)) >= 0:
            end += len(closing)
            is_plain = document.find(opening, start + 1, end) < 0 and document.find(b"-->", start, end) < 0
            kept += [document[at:start], b"\n" * document.count(b"\n", start, end) if is_plain else document[start:end]]
            at = end
        document = b"".join([*kept, document[at:]])
    return document


def _by_number(entity: re.Match[bytes]) -> bytes:
    """JATS's DTD, which is never read, names the same characters as HTML does."""
    characters = html5.get(entity[1].decode(), "")
    return "".join(f"&#{ord(character)};" for character in characters).encode() or entity[0]


def _records(root: Element) -> list[Element]:
    """The articles, and whatever stands in an article's place."""
    name = etree.QName(root).localname
    if name == "article":
        return [root]
    if name != "OAI-PMH":
        return list(root)
    records = [next(record.iterfind("{*}metadata/*"), record) for record in root.iterfind("*/{*}record")]
    return [*records, *root.iterchildren("{*}error")]


def _document(article: Element, place: str) -> Document | str:
    """The article, or why there is none."""
    name = etree.QName(article)
    if name.localname != "article":
        return f"it is no article in JATS, but <{name.localname}> {text_of(article)[:200]}".rstrip()
    if name.namespace:
        for element in article.iter(f"{{{name.namespace}}}*"):
            element.tag = etree.QName(element).localname
    meta = article.find("front/article-meta")
    if meta is None:
        return "the article has no <article-meta>"
    licence, first_author = _licence(meta), _first_author(meta)
    etree.strip_elements(article, "sub-article", "response")
    jats_passages.prepare(article)
    ids = {one.get("pub-id-type"): text_of(one) for one in reversed(meta.findall("article-id"))}
    in_pmc = next(filter(None, (pmcid(ids.get(kind, "")) for kind in _PMCID_TYPES)), "")
    doi = ids.get("doi", "")
    abstracts = sorted(
        meta.iterchildren("abstract"), key=lambda one: one.get("abstract-type", "abstract") != "abstract"
    )
    kind = _PUBLICATION_TYPES.get(article.get("article-type", ""))
    document = Document(
        pmid=whole_number(ids.get("pmid", "")) or in_pmc or doi or place,
        title=": ".join(map(text_of, meta.xpath("title-group/article-title | title-group/subtitle"))),
        abstract=jats_passages.abstract_text(abstracts[0]) if abstracts else "",
        year=min(filter(None, (first_year(text_of(year)) for year in meta.iterfind("pub-date/year"))), default=None),
        journal=text_of(article.find("front/journal-meta//journal-title")),
        first_author=first_author,
        doi=doi,
        pmcid=in_pmc,
        publication_types=(kind,) if kind else (),
        body=tuple(jats_passages.body_passages(article, abstracts[1:])),
        keywords=tuple(filter(None, map(text_of, meta.iterfind("kwd-group/kwd")))),
        licence=licence,
    )
    return document if document.title or document.abstract or document.body else "the article has no text"


def _first_author(meta: Element) -> str:
    for author in meta.iterfind("contrib-group/contrib"):
        if author.get("contrib-type", "author") == "author":
            initials = "".join(name[0] for name in re.findall(r"\w+", text_of(author.find(".//given-names"))))
            return text_of(author.find("collab")) or f"{text_of(author.find('.//surname'))} {initials}".strip()
    return ""


def _licence(meta: Element) -> str:
    """The article's own. A figure may have another, and PLoS once gave it in the copyright statement."""
    statements = list(meta.iterchildren("permissions", "license", "copyright-statement"))
    if not all(_is_in_force(terms) for statement in statements for terms in statement.iter()):
        return ""
    parts = [part for statement in statements for part in statement.xpath(".//text() | .//@*")]
    return licence_code(" ".join(parts))


def _is_in_force(terms: Element) -> bool:
    """Not during an embargo, for a limited time, or for the author's manuscript alone."""
    start = terms.get("start_date", "").strip()
    has_begun = not start or bool(_ISO_DATE.match(start) and start[:10] <= datetime.now(UTC).date().isoformat())
    return has_begun and not terms.get("end_date") and _OF_THE_MANUSCRIPT.isdisjoint(terms.attrib.values())
