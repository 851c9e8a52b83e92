"""A table with an article in each row: a user's own, or an export of PubMed, Scopus, Web of Science or Zotero."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice

from genewire import limits
from genewire.documents.document import Document
from genewire.documents.records import Skipped
from genewire.formats.cells import column_name, is_missing, split_row
from genewire.formats.input_source import RecordSize, Source
from genewire.formats.references import COLUMNS, IDENTIFYING, TEXTUAL, Reference, Role, UnreadColumns, role_of

BARE_ROW = re.compile(r"[0-9]+\t[^\t\n]*\t")
"""A row of a table without a header: PMID, title and abstract."""
_OPEN_CELL = re.compile(r'(?:^|\t)"(?:[^"\t]++|"")*+$')
_ROWS_COMPARED = 20

Lines = Iterator[tuple[int, str]]


def header_roles(line: str) -> set[Role]:
    """What the columns hold, if this is the header of a table of articles."""
    roles = {role for column in split_row(line.strip(), _separator(line)) if (role := role_of(column))}
    named = roles & TEXTUAL and roles & IDENTIFYING
    return roles if named or len(roles & TEXTUAL) > 1 else set()


def read(source: Source) -> Iterator[Document | Skipped]:
    lines = source.lines()
    for number, header in lines:
        if BARE_ROW.match(header.lstrip()):
            lines, header = chain([(number, header)], lines), "pmid\ttitle\tabstract"
        if header_roles(header):
            break
    else:
        raise source.error("is not a table: it has no header")
    separator = _separator(header)
    headings = split_row(header, separator)
    columns = list(map(column_name, headings))
    unread = UnreadColumns()
    rows = _tabbed_rows(lines, len(columns)) if separator == "\t" else _quoted_rows(source, lines, separator)
    top = list(islice(rows, _ROWS_COMPARED))
    if (separator == "\t" or header.startswith('"')) and _have_row_names([row for _, row in top], columns):
        columns.insert(0, "")
    for number, row in chain(top, rows):
        if row == headings or not "".join(row).strip():  # exports that were joined repeat their header
            continue
        if "".join(row[len(columns) :]).strip():
            yield Skipped(f"line {number}", "it has too many cells")
            continue
        reference = Reference(source.name, number, COLUMNS)
        for column, cell in zip(columns, row, strict=False):
            reference.add(column, cell)
        yield from unread.among(reference)
        yield reference.citation()


def _have_row_names(rows: list[list[str]], columns: list[str]) -> bool:
    """R's `write.table` starts each row with its name, and gives that column no heading."""
    if not all(len(row) == len(columns) + 1 for row in rows) or not any(row[-1].strip() for row in rows):
        return False
    pmids = [row[at] for at, column in enumerate(columns, 1) if role_of(column) is Role.PMID for row in rows]
    if pmids:
        return all(pmid.isdecimal() or is_missing(pmid) for pmid in pmids) and any(map(str.isdecimal, pmids))
    return len(rows) > 1 and all(row[0].isdecimal() for row in rows)


def _separator(header: str) -> str:
    return max("\t,;", key=header.count)


def _tabbed_rows(lines: Lines, width: int) -> Iterator[tuple[int, list[str]]]:
    """Most such tables quote nothing, so a quoted cell runs on only over lines that are too short to be rows."""
    start, size, is_open = 0, 0, False
    parts: list[str] = []
    for number, line in lines:
        if is_open and line.count("\t") < width - 1 and size < limits.LINE_CHARACTERS:
            is_open = bool(_OPEN_CELL.search(f'"{line}'))
        else:
            if parts:
                yield start, split_row("\n".join(parts), "\t")
            start, size, parts = number, 0, []
            is_open = '"' in line and bool(_OPEN_CELL.search(line))
        parts.append(line)
        size += len(line)
    if parts:
        yield start, split_row("\n".join(parts), "\t")


def _quoted_rows(source: Source, lines: Lines, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with its first line's number. A quoted cell may run over several lines."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))  # Scopus puts all references in one
    for number, line in lines:
        texts = _within_limit(chain([(number, line)], lines), RecordSize(source, number))
        try:
            yield number, next(csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error as error:
            raise source.error(
                f"the row at line {number} has a stray quotation mark or is too long: {error}"
            ) from error


def _within_limit(lines: Lines, size: RecordSize) -> Iterator[str]:
    """The lines as a CSV reader wants them, for as long as it asks for more of one row."""
    for _, line in lines:
        size.add(line)
        yield f"{line}\n"
