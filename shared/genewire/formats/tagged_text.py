"""Exports with a tag before each field: RIS, EndNote's and RefWorks's tagged text, and Web of Science's plain text.

rispy is not used for RIS: without a word, it drops a last record that was cut short, and every repeated `AB` line.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from genewire.documents.document import Document
from genewire.documents.records import Skipped
from genewire.formats.input_source import RecordSize, Source
from genewire.formats.references import Names, Reference, Role


@dataclass(frozen=True)
class Dialect:
    signature: re.Pattern[str]
    field: re.Pattern[str]
    """Gives the tag and the value. Any other line continues the field above it."""
    names: Names
    first_tag: str
    last_tag: str = ""
    file_tags: tuple[str, ...] = ()


RIS = Dialect(
    re.compile(r"TY\s{1,3}[-–—](?:\s+\w|\s*$)", re.IGNORECASE),
    # A wrapped line may look like a field, so lower case or an indent needs the standard's two spaces.
    re.compile(r"(?:\s*+(?=\w\w  -)|(?=[A-Z][A-Z0-9]\s|PMID))(PMID|[A-Za-z]\w)\s{0,3}[-–—](?:\s(.*)|$)"),
    {
        Role.PMID: "PMID PM",
        Role.TITLE: "TI T1 CT TT BT",
        Role.ABSTRACT: "AB N2",
        Role.YEAR: "PY Y1 DA",
        Role.JOURNAL: "JF T2 JO JA J2",
        Role.DOI: "DO DI",
        Role.KEY: "ID",
        Role.ACCESSION: "AN",
        Role.CUSTOM: "C2 C5",
        Role.DATABASE: "DB DP",
        Role.URL: "UR L2",
        Role.NOTE: "N1 M2 U1 U2 C3",
    },
    first_tag="TY",
    last_tag="ER",
)
ENDNOTE = Dialect(
    re.compile(r"%0\s+\w"),
    re.compile(r"%(\S)(?:\s(.*)|$)"),
    {
        Role.TITLE: "T Q",
        Role.ABSTRACT: "X",
        Role.YEAR: "D 8",
        Role.JOURNAL: "J B",
        Role.DOI: "R",
        Role.KEY: "F",
        Role.ACCESSION: "M",
        Role.CUSTOM: "2",
        Role.DATABASE: "~ W",
        Role.URL: "U",
        Role.NOTE: "Z 1",
    },
    first_tag="0",
)
_TAG_AND_SPACE = re.compile(r"([A-Z][A-Z0-9]|PMID)(?:\s(.*)|$)")
WEB_OF_SCIENCE = Dialect(
    re.compile(r"FN (?:Clarivate|Thomson|ISI)|PT [A-Z]\s*$"),
    _TAG_AND_SPACE,
    {
        Role.PMID: "PM",
        Role.TITLE: "TI",
        Role.ABSTRACT: "AB",
        Role.YEAR: "PY",
        Role.JOURNAL: "SO",
        Role.DOI: "DI",
        Role.KEY: "UT",
    },
    first_tag="PT",
    last_tag="ER",
    file_tags=("FN", "VR", "EF"),
)
REFWORKS = Dialect(
    re.compile(r"RT (?:Journal Article|Book, \w+|Generic|Conference Proceedings)\s*$"),
    _TAG_AND_SPACE,
    {**RIS.names, Role.YEAR: "YR FD", Role.URL: "UL LK", Role.NOTE: "NO"},
    first_tag="RT",
)


def read(source: Source, dialect: Dialect) -> Iterator[Document | Skipped]:
    """What stands between records, such as Ovid's numbers and links, is passed over."""
    reference: Reference | None = None
    size, tag = RecordSize(source, 0), ""
    for number, line in source.lines():
        field = dialect.field.match(line if reference else line.lstrip())
        if field:
            tag = field[1].upper()
            if reference and tag in (dialect.first_tag, dialect.last_tag):
                yield reference.citation()
                reference = None
            if not reference and tag not in (dialect.last_tag, *dialect.file_tags):
                reference, size = Reference(source.name, number, dialect.names), RecordSize(source, number)
        if reference:
            size.add(line)
            reference.add(tag, (field[2] or "") if field else line)
    if reference and dialect.last_tag:
        raise source.error(f"is truncated: the record at line {reference.number} does not end in {dialect.last_tag}")
    if reference:
        yield reference.citation()
