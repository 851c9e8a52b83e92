"""Text without markup: one document in a file, or a table with a document in each row."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from genewire import limits
from genewire.citation import Citation
from genewire.formats.cells import split_row, without_point
from genewire.formats.source import Source
from genewire.medline.records import Skipped, first_year, identifier, single_spaced, whole_number

TABLE_SIGNATURE = re.compile(
    r'^(?=(?:.{0,200}[\t,;])? *"?pmid"? *(?:[\t,;]|\r?$))(?:.{0,200}[\t,;])? *"?(?:title|abstract)"? *(?:[\t,;]|\r?$)',
    re.IGNORECASE | re.MULTILINE,
)
"""A header with a PMID column and a title or abstract column."""
BARE_ROW = re.compile(r"[0-9]+\t[^\t\n]*\t")


def read_text(source: Source) -> Iterator[Citation]:
    """The first line is the title, the rest the abstract, and the file's name the identifier."""
    lines, size = [], 0
    for _, line in source.lines():
        lines.append(line.strip())
        if (size := size + len(line) + 1) > limits.TEXT_CHARACTERS:
            raise source.error(f"is over the limit of {limits.TEXT_CHARACTERS:,} characters for one plain text")
    name = Path(source.name.removesuffix(".gz")).stem
    yield Citation(identifier(name), "".join(lines[:1]), " ".join(lines[1:]))


def read_table(source: Source) -> Iterator[Citation | Skipped]:
    """Columns are found by the header; without one they are PMID, title and abstract."""
    lines = source.lines()
    for number, header in lines:
        if BARE_ROW.match(header.lstrip()):
            lines, header = chain([(number, header)], lines), "pmid\ttitle\tabstract"
        if TABLE_SIGNATURE.match(header.lstrip()):
            break
    else:
        raise source.error("is not a table: it has no header")
    separator = max("\t,;", key=header.count)
    columns = [column.strip().lower() for column in split_row(header, separator)]
    for number, row in _rows(source, lines, separator):
        cells = dict(zip(columns, map(single_spaced, row), strict=False))
        if not any(cells.values()):
            continue
        written = without_point(cells.get("pmid", ""))
        if not (pmid := whole_number(written)) or any(cell.strip() for cell in row[len(columns) :]):
            yield Skipped(f"line {number}", "it has too many cells" if pmid else f"{written[:40]!r} is not a PMID")
            continue
        yield Citation(
            pmid=pmid,
            title=cells.get("title", ""),
            abstract=cells.get("abstract", ""),
            year=first_year(cells.get("year") or cells.get("publication year", "")),
            journal=cells.get("journal", ""),
        )


def _rows(source: Source, lines: Iterator[tuple[int, str]], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with its first line's number. Unless tabs separate them, a quoted cell may run over several lines."""
    for number, line in lines:
        if separator == "\t":
            yield number, split_row(line, separator)
            continue
        texts = (f"{text}\n" for _, text in chain([(number, line)], lines))
        try:
            yield number, next(csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error as error:
            raise source.error(
                f"the row at line {number} has a stray quotation mark or is too long: {error}"
            ) from error
