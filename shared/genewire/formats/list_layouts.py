"""Lists of genes, as people type them and as R, Python and spreadsheets write them: their lines and cells."""

import re
from collections import Counter

from genewire import limits
from genewire.errors import GenewireError
from genewire.formats.cells import SEPARATORS, is_missing, split_row, whole_rows
from genewire.formats.input_source import StrPath, open_source

SPACES = " "

_LINES_COMPARED = 1000
_LINES_ABOVE_NAMES = 100
_WRAPPING = re.compile(r'```\w*|"?sep=."?')
"""Markdown's fence, and the line that tells a spreadsheet the separator."""
_MARKER = re.compile(r" *(?:\[\d+\]|\d+[.)](?= +[^\W\d])|[-*•](?= +\w)) +")
_PRINTED_FOOTER = re.compile(r"(?:Name: .*|Length: \d+, )?dtype: \w+|(?:\d+ )?Levels: .*|[-|: ]*-{3}[-|: ]*\|")
_TIBBLE_TYPES = re.compile(r"(?:\s*+<(?:chr|dbl|int|lgl|fct|ord|date|dttm|list|char|num|fctr|lgcl)>)++\s*+")
_OPENING = re.compile(r"\s*(?:[\w.]+ ?(?:=|<-) ?)?(?:c\(|(?:array|Index)\(\[|[\[{(])\s*(?=[\"'\d])")
_CLOSING = re.compile(r"[\]})](?:,\s*dtype=[^()]+\))?\s*$")
_ITEM = re.compile(r""""([^"]*)"|'([^']*)'|([^\s,"']+)""")
_R_INDEX = re.compile(r" *\[\d+\] ")


def read_text(path: StrPath) -> str:
    with open_source(path) as source:
        lines, size = [], 0
        for _, line in source.lines():
            lines.append(line)
            if (size := size + len(line)) > limits.GENE_LIST_CHARACTERS:
                raise source.error(f"is over the limit of {limits.GENE_LIST_CHARACTERS:,} characters for a list")
            if len(lines) > limits.LIST_LINES:
                raise source.error(f"is over the limit of {limits.LIST_LINES:,} lines for a list")
        return "\n".join(lines)


def printed_items(text: str) -> list[str] | None:
    """The items of a vector or list as R or Python prints it; None for any other text."""
    if _R_INDEX.match(text):
        inside = " ".join(list_lines(text))
    elif (opening := _OPENING.match(text)) and (closing := _CLOSING.search(text, max(len(text) - 100, 0))):
        inside = text[opening.end() : closing.start()]
    else:
        return None
    return ["".join(groups) for groups in _ITEM.findall(inside)]


def list_lines(text: str) -> list[str]:
    """Without empty rows and comments, and without the bullets and numbers that lead the items of a list."""
    rows = whole_rows(enumerate(text.splitlines()))
    lines = [line for _, line in rows if line.strip(f"{SEPARATORS} ") and not _is_comment(line)]
    if len(lines) > limits.GROUND_NAMES + _LINES_ABOVE_NAMES:
        raise GenewireError(f"the list is over the limit of {limits.GROUND_NAMES:,} names")
    markers = list(map(_MARKER.match, lines))
    if 2 * sum(map(bool, markers)) <= len(lines):  # a lone "2. Sept." is a date
        return lines
    return [line[marker.end() :] if marker else line for line, marker in zip(lines, markers, strict=True)]


def _is_comment(line: str) -> bool:
    if line.startswith("#"):
        return not is_missing(re.split(f"[{SEPARATORS}]", line, maxsplit=1)[0].strip())  # a spreadsheet's #N/A
    if _WRAPPING.fullmatch(line.strip()):
        return True
    return bool(_TIBBLE_TYPES.fullmatch(line) or (len(line) < 200 and _PRINTED_FOOTER.fullmatch(line)))


def separator_of(lines: list[str]) -> str | None:
    """What would part the columns, if the lines are a table: a character that most of them have."""
    if len(lines) < 2:
        return None
    sample = lines[:_LINES_COMPARED]
    parted = {separator: _parted(sample, separator) for separator in (*SEPARATORS, SPACES)}
    likeliest = max(SEPARATORS, key=parted.__getitem__)
    return next((separator for separator in ("\t", likeliest, SPACES) if 2 * parted[separator] > len(sample)), None)


def _parted(lines: list[str], separator: str) -> int:
    """How many lines have several cells. None count if their number varies much, as with the items within a cell."""
    widths = Counter(len(cells(line, separator)) for line in lines)
    parted = len(lines) - widths.pop(1, 0)
    return parted if separator == "\t" or 2 * max(widths.values(), default=0) >= parted else 0


def cells(line: str, separator: str) -> list[str]:
    if separator == SPACES:
        return split_row(" ".join(line.split()), SPACES)
    return [cell.strip() for cell in split_row(line, separator)]
