"""Cells of text, and what spreadsheets, R and pandas do to them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

SEPARATORS = "\t;,|"

_MONTH = "(jan|feb|m[aä]r|apr|may|jun|jul|aug|sept?|o[ck]t|nov|de[cz])(r?uary|ch|z|s|il|ember|ober)?"
_DATE = re.compile(
    rf"""\d\d? [-/.\s]+ {_MONTH} \.? ([-/.\s]+ \d+)?
    | {_MONTH} [-/.\s]+ (0\d | \d{{4}} | \d\d? [-/.,\s]+ \d+)
    | (m[aä]r|sept?) [-/.\s]+ \d\d
    | (\d{{4}} [-/.] \d\d? [-/.] \d\d? | \d\d? [-/.] \d\d? [-/.] (\d\d){{1,2}}) ([\sT] [\d:]+)?
    | \d [.,] \d+ e\+ \d+""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER = re.compile(r"[-+−(<>]?[0-9.,][0-9.,\s]*+(e[-+−]?[0-9]+)?[-)%]?|-?inf|true|false", re.IGNORECASE)
_MISSING = re.compile(r"|NA|#?N/A|n/a|<NA>|NaN|nan|None|NULL|null|#[A-Z/0]+[!?]|-+|[.?]|\"\"")
_LINES_IN_A_CELL = 100
_IN_QUOTES = r'(?:[^"]|"")*+'
_OPENS_A_CELL = re.compile(rf'(?:^|[,;])"{_IN_QUOTES}$')
_CLOSES_A_CELL = re.compile(rf'{_IN_QUOTES}"(?:[,;]|$)')


def whole_rows(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Numbered lines of CSV, where a space replaces each line break inside a quoted cell."""
    rest = iter(lines)
    ahead: deque[tuple[int, str]] = deque()
    while first := ahead.popleft() if ahead else next(rest, None):
        number, row = first
        if _is_unfinished(row):
            ahead.extend(islice(rest, _LINES_IN_A_CELL - len(ahead)))
            for _ in range(_lines_to_finish(line for _, line in ahead)):
                row += " " + ahead.popleft()[1]
        yield number, row


def _is_unfinished(line: str) -> bool:
    return line.count('"') % 2 == 1 and bool(_OPENS_A_CELL.search(line))


def _lines_to_finish(following: Iterable[str]) -> int:
    """How many of them belong to a row with an open cell. None do if its quotation mark was a stray one."""
    for count, line in enumerate(following, 1):
        closing = _CLOSES_A_CELL.match(line)
        if closing and not _is_unfinished(line[closing.end() :]):
            return count
        if not closing and line.count('"') % 2:
            break
    return 0


def split_row(line: str, separator: str) -> list[str]:
    if '"' not in line or len(line) > csv.field_size_limit():
        return line.split(separator)
    if separator != "\t":
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    # NCBI does not quote, and some of its names open a quotation mark that a CSV reader would take for one.
    return [unquoted(cell.strip()) for cell in line.split("\t")]


def unquoted(cell: str) -> str:
    """Only if it is quoted as a whole, with the marks inside doubled or, as R writes them, after a backslash."""
    inner = cell[1:-1]
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        for escaped in ('""', '\\"'):
            if '"' not in inner.replace(escaped, ""):
                return inner.replace(escaped, '"')
    return cell


def column_name(cell: str) -> str:
    """In lower case, without spaces or punctuation."""
    return re.sub(r"[\W_]", "", cell.lower())


def without_point(cell: str) -> str:
    """pandas writes 672.0 for 672 in a column with gaps."""
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdecimal() else cell


def is_missing(cell: str) -> bool:
    """Whether this is empty, or what a program writes for a missing value."""
    return bool(_MISSING.fullmatch(cell))


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_date(cell: str) -> bool:
    """Whether this is what a spreadsheet makes of a symbol: 2-Sep of SEPT2, or 2.31E+19 of 2310009E13."""
    return bool(_DATE.fullmatch(cell))
