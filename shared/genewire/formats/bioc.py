"""BioC, in XML and in JSON. Both are read and written through the JSON layout's structures."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from html import escape
from typing import Any

import msgspec
from lxml.etree import _Element as Element
from msgspec.structs import replace

from genewire import limits
from genewire.documents.article import Article, ConceptAssignment
from genewire.documents.concepts import FAMILY, GENE, EntityType
from genewire.documents.document import Document
from genewire.documents.labels import Label, Labelled
from genewire.documents.licences import licence_code
from genewire.documents.records import first_year, identifier, pmcid
from genewire.documents.table_rows import bioc_rows
from genewire.errors import InputError
from genewire.formats import xml_chunks
from genewire.formats.bioc_sections import sections
from genewire.formats.input_source import Source
from genewire.formats.sections import LEFT_OUT

XML_ROOT = "collection"
XML_RECORD_TAGS = ("document",)
XML_HEADER = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n'
    "<collection><source>genewire</source><date></date><key>BioC.key</key>\n"
)
XML_FOOTER = "</collection>\n"
JSON_HEADER = '{"source": "genewire", "date": "", "key": "BioC.key", "infons": {}, "documents": [\n'
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")  # and CR, which parsers turn into LF
_ID_INFONS = ("identifier", "ncbi gene identifier", "ncbi gene", "mesh")
_OF_A_CITATION = ("title", "abstract")
_WIDEST_GAP = 100  # between two sentences
_FAMILY_CODES = ("222", "333")  # by which the NLM-Gene corpus marks a family


class Location(msgspec.Struct):
    offset: int
    length: int


class Annotation(msgspec.Struct, kw_only=True):
    id: str | int = ""
    infons: dict[str, Any] = {}
    text: str = ""
    locations: list[Location] = []


class Passage(msgspec.Struct, kw_only=True):
    infons: dict[str, Any] = {}
    offset: int = 0
    text: str | None = None
    sentences: list["Passage"] = []
    annotations: list[Annotation] = []
    relations: list[Any] = []


class BiocDocument(msgspec.Struct, kw_only=True):
    id: str | int
    pmid: int | str | None = None
    infons: dict[str, Any] = {}
    passages: list[Passage]
    annotations: list[Any] = []
    relations: list[Any] = []


def from_json(source: Source, document: msgspec.Raw) -> Labelled:
    if len(document) > limits.RECORD_ROWS and bytes(document).count(b",") > limits.RECORD_ROWS:
        raise source.error(f"a document is over the limit of {limits.RECORD_ROWS:,} values")
    return _document(msgspec.json.decode(document, type=BiocDocument, strict=False))


def parse_xml(chunk: xml_chunks.XmlChunk) -> Iterator[Labelled]:
    for element in xml_chunks.parse(chunk).iterchildren("document"):
        try:
            passages = [_xml_passage(passage) for passage in element.iterchildren("passage")]
        except ValueError as error:
            line = chunk.lines_before + (element.sourceline or 1)
            raise InputError(chunk.source, f"the document at line {line} has an offset that is no number") from error
        yield _document(BiocDocument(id=element.findtext("id", ""), infons=_xml_infons(element), passages=passages))


def _xml_infons(element: Element) -> dict[str, Any]:
    return {infon.get("key", ""): infon.text or "" for infon in element.iterchildren("infon")}


def _xml_passage(element: Element) -> Passage:
    annotations = [
        Annotation(
            infons=_xml_infons(annotation),
            text=annotation.findtext("text", ""),
            locations=[
                Location(int(location.get("offset", "")), int(location.get("length", "")))
                for location in annotation.iterchildren("location")
            ],
        )
        for annotation in element.iterchildren("annotation")
    ]
    return Passage(
        infons=_xml_infons(element),
        offset=int(element.findtext("offset", "0")),
        text="".join(piece for text in element.iterchildren("text") for piece in text.itertext()),
        sentences=[_xml_passage(sentence) for sentence in element.iterchildren("sentence")],
        annotations=annotations,
    )


def _document(document: BiocDocument) -> Labelled:
    """A full text keeps its offsets, by spaces after a passage. Elsewhere they move with their text."""
    told = sections((passage.infons, passage.text or "") for passage in document.passages)
    kept = [(section, one) for section, one in zip(told, document.passages, strict=True) if section != LEFT_OUT]
    is_full_text = any(section not in _OF_A_CITATION for section, _ in kept)
    if is_full_text and kept[1][0] != "abstract":
        kept.insert(1, ("abstract", Passage()))
    texts: list[str] = []
    labels: list[Label] = []
    position = 0
    most_spaces = sum(len(passage.text or "") for passage in document.passages)
    for _, passage in kept:
        offset, text = _placed_text(passage)
        if is_full_text and texts and 0 < offset - position <= most_spaces:
            most_spaces -= offset - position
            texts[-1] += " " * (offset - position)
            position = offset
        for holder in (passage, *passage.sentences):
            labels += [_label(one, position - offset) for one in holder.annotations if one.locations]
        texts.append(text)
        position += len(text) + 1
    parts = [(section, text) for (section, _), text in zip(kept, texts, strict=True)]
    infons = {**(document.passages[0].infons if document.passages else {}), **document.infons}
    citation = Document(
        pmid=_identifier(document, infons),
        title="".join(texts[:1]),
        abstract=" ".join(text for section, text in parts if section == "abstract"),
        year=first_year(str(infons.get("year"))),
        journal=str(infons.get("journal") or ""),
        doi=str(infons.get("article-id_doi") or ""),
    )
    if is_full_text:
        body = tuple(_body(parts))
        licence = licence_code(str(infons.get("license") or ""))
        citation = replace(citation, body=body, pmcid=_pmcid(document, infons), licence=licence)
    return Labelled(citation, tuple(labels))


def _body(parts: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    for section, text in parts:
        if section == "table":
            yield from ((section, row) for row in bioc_rows(text))
        elif section not in _OF_A_CITATION:
            yield section, text


def _placed_text(passage: Passage) -> tuple[int, str]:
    """Its offset and its text, which may be given as sentences."""
    pieces = [passage] if passage.text or not passage.sentences else passage.sentences
    text = ""
    for piece in pieces:
        gap = min(max(piece.offset - pieces[0].offset - len(text), 0), _WIDEST_GAP)
        text += " " * gap + (piece.text or "")
    return pieces[0].offset, text


def _pmcid(document: BiocDocument, infons: dict[str, Any]) -> str:
    own = str(document.id)
    is_pmcs = own.startswith("PMC") or (infons.get("type") == "front" and own != str(_identifier(document, infons)))
    return pmcid(str(infons.get("article-id_pmc") or own * is_pmcs))


def _identifier(document: BiocDocument, infons: dict[str, Any]) -> int | str:
    """The `id` of a document of PMC's is its number there, which is another article's PMID."""
    if pmid := infons.get("article-id_pmid") or document.pmid:
        return identifier(str(pmid))
    own = identifier(str(document.id))
    in_pmc = pmcid(str(infons.get("article-id_pmc") or ""))
    from_pmc = in_pmc == f"PMC{own}" if in_pmc else "article-id_pmc" in infons or infons.get("type") == "front"
    return f"PMC{own}" if from_pmc and isinstance(own, int) else own


def _label(annotation: Annotation, shift: int) -> Label:
    infons = {key.lower(): str(value) for key, value in annotation.infons.items()}
    kind = infons.get("type", "").strip()
    if GENE.is_called(kind) and infons.get("code") in _FAMILY_CODES:
        kind = FAMILY.label
    return Label(
        start=min(location.offset for location in annotation.locations) + shift,
        end=max(location.offset + location.length for location in annotation.locations) + shift,
        text=annotation.text,
        type=kind,
        ids=next((infons[key] for key in _ID_INFONS if key in infons), ""),
    )


def write_json(types: Sequence[EntityType], article: Article) -> str:
    return msgspec.json.encode(from_article(article, types, str)).decode()


def write_xml(types: Sequence[EntityType], article: Article) -> str:
    document = from_article(article, types, xml_safe)
    parts = [f"<document><id>{_escaped(str(document.id))}</id>{_infons_as_xml(document.infons)}"]
    for passage in document.passages:
        parts.append(f"\n<passage>{_infons_as_xml(passage.infons)}<offset>{passage.offset}</offset>")
        parts.append(f"<text>{_escaped(passage.text or '')}</text>")
        parts += [
            f'\n<annotation id="{annotation.id}">{_infons_as_xml(annotation.infons)}'
            f'<location offset="{annotation.locations[0].offset}" length="{annotation.locations[0].length}"/>'
            f"<text>{_escaped(annotation.text)}</text></annotation>"
            for annotation in passage.annotations
        ]
        parts.append("</passage>")
    return "".join(parts) + "\n</document>\n"


def xml_safe(text: str) -> str:
    """A space for each character that XML cannot hold, so that offsets hold."""
    return text if text.isprintable() else _NOT_XML.sub(" ", text)


def _escaped(text: str) -> str:
    return escape(text, quote=False)


def _infons_as_xml(infons: dict[str, Any]) -> str:
    return "".join(map(_infon_as_xml, infons.items()))


@lru_cache(maxsize=1 << 12)
def _infon_as_xml(infon: tuple[str, str]) -> str:
    key, value = infon
    return f'<infon key="{key}">{_escaped(value)}</infon>'


def _link_infons(kind: EntityType, linked: Sequence[ConceptAssignment]) -> dict[str, str]:
    infons = {
        "identifier": kind.written_ids(concept.id for concept in linked),
        "database": kind.database,
        "name": ";".join(concept.name for concept in linked),
        "accession": linked[0].accession,
        "confidence": ";".join(str(concept.confidence) for concept in linked),
    }
    return {key: value for key, value in infons.items() if value}


def from_article(article: Article, types: Sequence[EntityType], clean: Callable[[str], str]) -> BiocDocument:
    """With the infons that PubTator3 gives, and genewire's scores."""
    parts = article.passages or Document(article.pmid, article.title, article.abstract).passages
    passages = [Passage(infons={"type": clean(p.section)}, offset=p.start, text=clean(p.text)) for p in parts]
    if article.passages:
        for passage in passages:
            passage.text = (passage.text or "").rstrip(" ")
    starts = [part.start for part in parts]
    concepts = {(concept.type, concept.id): concept for concept in article.concepts}
    infons_by_meaning: dict[tuple[str, ...], dict[str, str]] = {}
    for number, (mention, kind) in enumerate(article.mentions_of(types)):
        meaning = mention.type, *mention.concept_ids
        if (infons := infons_by_meaning.get(meaning)) is None:
            infons = infons_by_meaning[meaning] = {"type": mention.type}
            if linked := [concepts[kind.name, concept_id] for concept_id in mention.concept_ids]:
                infons |= {key: clean(value) for key, value in _link_infons(kind, linked).items()}
        location = Location(mention.start, mention.end - mention.start)
        annotation = Annotation(id=str(number), infons=infons.copy(), text=clean(mention.text), locations=[location])
        passages[bisect_right(starts, mention.start) - 1].annotations.append(annotation)
    pmid = article.pmid if isinstance(article.pmid, int) else None
    about = {"year": str(article.year or ""), "journal": article.journal, "retracted": "true" * article.retracted}
    if article.passages:
        about |= {"article-id_pmid": str(pmid or ""), "article-id_pmc": article.pmcid, "article-id_doi": article.doi}
        about |= {"license": article.licence, "excerpted": "true" * article.excerpted}
    return BiocDocument(
        id=clean(str(article.pmid)),
        pmid=pmid,
        infons={key: clean(value) for key, value in about.items() if value},
        passages=passages,
    )
