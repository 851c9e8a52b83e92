"""MEDLINE text, which PubMed saves as .nbib or .txt: `TAG - value` lines, continued by indented ones."""

import re
from collections import defaultdict
from collections.abc import Iterator

from genewire.documents.document import Document
from genewire.documents.records import Skipped, best_title, calendar_date, first_year, single_spaced, whole_number
from genewire.formats.input_source import RecordSize, Source

SIGNATURE = re.compile(r"^PMID\s*-\s", re.IGNORECASE | re.MULTILINE)
_FIELD = re.compile(r"([A-Z]{2,4})\s*-(?:\s(.*)|$)", re.IGNORECASE)
_SUBSTANCE = re.compile(r"[^(]*\((.+)\)")
"""A registry number, then the name in brackets: EC 2.7.10.1 (EGFR protein, human)."""

Fields = dict[str, list[list[str]]]
"""By tag, the lines of each value."""


def read(source: Source) -> Iterator[Document | Skipped]:
    fields: Fields = defaultdict(list)
    value: list[str] = []
    start = 0
    size = RecordSize(source, start)
    for number, line in source.lines():
        field = _FIELD.match(line if start else line.lstrip())
        tag = field[1].upper() if field else ""
        if tag == "PMID" or (tag in ("OWN", "TI") and tag in fields):  # or a record that has lost its PMID
            if start:
                yield _citation(fields, start)
            fields, start, size = defaultdict(list), number, RecordSize(source, number)
        if field:
            value = [field[2] or ""]
            fields[tag].append(value)
        elif line[0].isspace():
            value.append(line)
        elif start:
            raise source.error(f"line {number} is neither a MEDLINE field nor indented: {line[:40]!r}")
        size.add(line)
    if start:
        yield _citation(fields, start)


def _citation(fields: Fields, line: int) -> Document | Skipped:
    def every(*tags: str) -> list[str]:
        return [single_spaced(" ".join(lines)) for tag in tags for lines in fields[tag]]

    def first(*tags: str) -> str:
        return next(filter(None, every(*tags)), "")

    if not (pmid := whole_number(written := first("PMID"))):
        return Skipped(f"line {line}", f"{written[:40]!r} is not a PMID" if written else "the record has no PMID")
    entered = re.match(r"(\d{4})/?(\d\d)/?(\d\d)", first("CRDT", "EDAT", "DA"))
    return Document(
        pmid=pmid,
        title=best_title(first("TI"), first("TT")) or first("BTI"),
        abstract=first("AB", "OAB"),
        year=first_year(first("DP")),
        entry_date=calendar_date(*entered.groups()) if entered else None,
        journal=first("JT", "TA", "BTI"),
        first_author=first("AU", "CN"),
        doi=next((value.removesuffix(" [doi]") for value in every("AID", "LID") if value.endswith(" [doi]")), ""),
        pmcid=first("PMC"),
        publication_types=tuple(every("PT")),
        mesh=tuple(heading.partition("/")[0].lstrip("*") for heading in every("MH")),
        accessions=tuple(entry.partition("/")[2] for entry in every("SI") if "/" in entry),
        substances=tuple(found[1] for entry in every("RN") if (found := _SUBSTANCE.fullmatch(entry))),
        keywords=tuple(keyword.lstrip("*") for keyword in every("OT") if keyword),
    )
