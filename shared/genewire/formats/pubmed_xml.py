"""PubMed XML in each of NLM's layouts: journal and book articles, the older MedlineCitationSet, and deletions."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from lxml.etree import Element as new_element
from lxml.etree import _Element as Element
from lxml.etree import tostring

from genewire.documents.document import Document
from genewire.documents.records import (
    MAX_VERSION,
    Deletion,
    Record,
    Skipped,
    best_title,
    calendar_date,
    first_year,
    single_spaced,
    whole_number,
    within_limit,
)
from genewire.errors import InputError
from genewire.formats import markup, xml_chunks

RECORD_TAGS = {
    "PubmedArticleSet": ("PubmedArticle", "PubmedBookArticle"),
    "PubmedBookArticleSet": ("PubmedBookArticle",),
    "MedlineCitationSet": ("MedlineCitation",),
    "BookDocumentSet": ("BookDocument",),
    "PubmedArticle": (),
    "PubmedBookArticle": (),
    "MedlineCitation": (),
}
"""The records that each root element lists; none where the root is itself the record."""

_WORTH_PRUNING = 500_000  # bytes; a small file should not wait for a kernel to load
_UTF8_DECLARATION = re.compile(rb"""<\?xml version=["']1\.0["'](?: encoding=["'](?i:utf-8)["'])? ?\?>|(?!<\?)""")
_ABSENT = new_element("absent")


class _Children(dict[object, Element]):
    """An element's children by tag; one that is missing reads as empty. Several times faster than `find`."""

    __slots__ = ()

    def __missing__(self, tag: object) -> Element:
        return _ABSENT


def _children(parent: Element) -> _Children:
    children = _Children()
    for child in parent[:]:  # a slice is cheaper than lxml's iterator
        children[child.tag] = child
    return children


def parse(chunk: xml_chunks.XmlChunk) -> list[Record]:
    if len(chunk.document) >= _WORTH_PRUNING and (found := parse_pruned(chunk)) is not None:
        return found
    return list(records(xml_chunks.parse(chunk), chunk.lines_before))


def parse_pruned(chunk: xml_chunks.XmlChunk) -> list[Record] | None:
    """The fast way. None if the chunk is not UTF-8 or has a fault to report, which takes its true line numbers."""
    from genewire.formats.xml_pruning import prune

    declaration = _UTF8_DECLARATION.match(chunk.document)
    if not declaration:
        return None
    try:
        found = list(records(xml_chunks.parse(replace(chunk, document=prune(chunk.document, declaration.end())))))
    except InputError:
        return None
    return None if any(type(record) is Skipped for record in found) else found


def starts_usably(chunk: xml_chunks.XmlChunk) -> bool:
    """Whether a citation or a deletion is among the first records, which spares parsing the rest to find one."""
    root = xml_chunks.parse_beginning(chunk)
    return root is not None and any(not isinstance(record, Skipped) for record in records(root))


def records(root: Element, lines_before: int = 0) -> Iterator[Record]:
    for element in root if RECORD_TAGS[str(root.tag)] else [root]:
        if element.tag in ("DeleteCitation", "DeleteDocument"):
            for pmid in element:
                identity = _identity(pmid)
                yield _skipped(pmid, lines_before, identity) if isinstance(identity, str) else Deletion(*identity)
        else:
            citation = _citation(element)
            yield _skipped(element, lines_before, citation) if isinstance(citation, str) else within_limit(citation)


def _skipped(element: Element, lines_before: int, reason: str) -> Skipped:
    return Skipped(f"line {lines_before + (element.sourceline or 1)}", reason)


def _identity(element: Element) -> tuple[int, int] | str:
    """PMID and version, or what is wrong with them."""
    if element is _ABSENT:
        return "the record has no PMID"
    written, version = element.text or "", element.get("Version") or "1"
    if not (pmid := whole_number(written)):
        return f"{written[:40]!r} is not a PMID"
    if not (number := whole_number(version, MAX_VERSION)):
        return f"PMID {pmid} has the version {version[:40]!r}"
    return pmid, number


def _citation(record: Element) -> Document | str:
    """The record's citation, or why it has none."""
    parts = _children(record)
    body = parts.get("MedlineCitation", parts.get("BookDocument", record))
    fields = _children(body)
    identity = _identity(fields["PMID"])
    if isinstance(identity, str):
        return identity
    if "Article" in fields:
        article = _children(fields["Article"])
        venue = _children(article["Journal"])
        journal, published = venue["Title"], _children(venue["JournalIssue"])["PubDate"]
        types = article["PublicationTypeList"]
    elif "Book" in fields:
        article = fields
        venue = _children(fields["Book"])
        journal, published = venue["BookTitle"], fields.get("ContributionDate", venue["PubDate"])
        types = body
    else:
        return f"PMID {identity[0]} has no Article"
    data = _children(parts.get("PubmedData", parts["PubmedBookData"]))
    ids = {element.get("IdType"): element for element in data["ArticleIdList"][:]}
    return Document(
        pmid=identity[0],
        version=identity[1],
        title=best_title(_text(article["ArticleTitle"]), _text(article["VernacularTitle"]))
        or _text(venue["BookTitle"]),
        abstract=_abstract(article["Abstract"]) or ("OtherAbstract" in fields and _other_abstract(body)) or "",
        year=first_year(published[0].text or "") if len(published) else None,
        entry_date=_entry_date(data["History"], fields["DateCreated"]),
        journal=_text(journal),
        first_author=_first_author(article["AuthorList"]),
        doi=_text(ids["doi"]) if "doi" in ids else _located_doi(fields["Article"]),
        pmcid=_text(ids["pmc"]) if "pmc" in ids else "",
        publication_types=tuple([_text(kind) for kind in types[:] if kind.tag == "PublicationType"]),
        mesh=_descriptors(fields["MeshHeadingList"]),
        accessions=_accessions(article["DataBankList"]),
        substances=_substances(fields["ChemicalList"]),
        keywords=_keywords(body) if "KeywordList" in fields else (),
    )


def _text(element: Element) -> str:
    """All of an element's text, that inside inline markup included."""
    if len(element):
        return single_spaced(markup.xml_text(tostring(element, encoding=str, with_tail=False)))
    text = element.text
    return single_spaced(text) if text else ""


def _descriptors(headings: Element) -> tuple[str, ...]:
    return tuple([_text(name) for heading in headings[:] for name in heading[:] if name.tag == "DescriptorName"])


def _substances(chemicals: Element) -> tuple[str, ...]:
    return () if chemicals is _ABSENT else tuple(map(_text, chemicals.iter("NameOfSubstance")))


def _keywords(body: Element) -> tuple[str, ...]:
    """A record has one list for each owner."""
    return tuple([text for owned in body.iterchildren("KeywordList") for word in owned[:] if (text := _text(word))])


def _accessions(banks: Element) -> tuple[str, ...]:
    return () if banks is _ABSENT else tuple(map(_text, banks.iter("AccessionNumber")))


def _abstract(abstract: Element) -> str:
    sections = []
    for section in abstract[:]:
        if section.tag == "AbstractText" and (text := _text(section)):
            label = single_spaced(section.get("Label", "")).rstrip(": ")
            sections.append(f"{label}: {text}" if label and label != "UNLABELLED" else text)
    return " ".join(sections)


def _other_abstract(body: Element) -> str:
    """A publisher's or another indexer's abstract, in English if there is one."""
    return _abstract(min(body.iterchildren("OtherAbstract"), key=lambda other: other.get("Language", "eng") != "eng"))


def _entry_date(history: Element, created: Element) -> date | None:
    events = {event.get("PubStatus"): event for event in history[:]}
    parts = _children(events.get("entrez", events.get("pubmed", created)))
    return calendar_date(parts["Year"].text or "", parts["Month"].text or "", parts["Day"].text or "")


def _first_author(authors: Element) -> str:
    name = _children(authors[0] if len(authors) else _ABSENT)
    return f"{_text(name['LastName'])} {_text(name['Initials'])}".strip() or _text(name["CollectiveName"])


def _located_doi(article: Element) -> str:
    for location in article.iterchildren("ELocationID"):
        if location.get("EIdType") == "doi" and location.get("ValidYN") != "N":
            return _text(location)
    return ""
