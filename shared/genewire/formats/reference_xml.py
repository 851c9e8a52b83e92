"""The XML that Europe PMC and EndNote export. Its records lie two levels down, so a file is parsed whole."""

from collections.abc import Iterator
from dataclasses import dataclass

from genewire import limits
from genewire.documents.document import Document
from genewire.documents.records import Skipped
from genewire.formats import xml_chunks
from genewire.formats.input_source import Source
from genewire.formats.references import Names, Reference, Role


@dataclass(frozen=True)
class _Layout:
    records: str
    paths: Names


_EUROPE_PMC = _Layout(
    ".//result",
    {
        Role.PMID: "pmid",
        Role.TITLE: "title",
        Role.ABSTRACT: "abstractText",
        Role.YEAR: "pubYear",
        Role.JOURNAL: "journalTitle journalInfo/journal/title",
        Role.DOI: "doi",
        Role.ID: "id",
        Role.DATABASE: "source",
    },
)
_ENDNOTE = _Layout(
    "records/record",
    {
        Role.TITLE: "titles/title",
        Role.ABSTRACT: "abstract",
        Role.YEAR: "dates/year",
        Role.JOURNAL: "titles/secondary-title periodical/full-title",
        Role.DOI: "electronic-resource-num",
        Role.ACCESSION: "accession-num",
        Role.CUSTOM: "custom2 custom5",
        Role.DATABASE: "remote-database-name remote-database-provider",
        Role.URL: "urls/*/url",
        Role.NOTE: "notes",
    },
)
LAYOUTS = {"responseWrapper": _EUROPE_PMC, "resultList": _EUROPE_PMC, "xml": _ENDNOTE}
"""By the root element."""


def read(source: Source) -> Iterator[Document | Skipped]:
    prolog = xml_chunks.read_prolog(source)
    layout = LAYOUTS[prolog.root]
    paths = " ".join(layout.paths.values()).split()
    for chunk in xml_chunks.split(source, prolog, (), limits.MB):
        for number, record in enumerate(xml_chunks.parse(chunk).iterfind(layout.records), 1):
            reference = Reference(source.name, number, layout.paths, unit="record")
            for path in paths:
                for element in record.iterfind(path):
                    reference.add(path, "".join(element.itertext()))
            yield reference.citation()
