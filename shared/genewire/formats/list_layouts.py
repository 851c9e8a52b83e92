"""Lists of genes, as people type them and as R, Python and spreadsheets write them: their lines and cells."""

import re
from collections import Counter

from genewire import limits
from genewire.formats.cells import SEPARATORS, is_missing, split_row
from genewire.formats.source import StrPath, open_source

SPACES = " "

_MARKER = re.compile(r" *(?:\[\d+\]|\d+[.)](?= +[^\W\d])|[-*•](?= +\w)) +")
_PRINTED_FOOTER = re.compile(r"(?:Name: .*|Length: \d+, )?dtype: \w+|(?:\d+ )?Levels: .*|[-|: ]*-{3}[-|: ]*\|")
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
                raise source.error(f"is over the limit of {limits.GENE_LIST_CHARACTERS:,} characters for a gene list")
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
    lines = (line for line in text.splitlines() if line.strip(f"{SEPARATORS} ") and not _is_comment(line))
    return [line[marker.end() :] if (marker := _MARKER.match(line)) else line for line in lines]


def _is_comment(line: str) -> bool:
    if line.startswith("#"):
        return not is_missing(re.split(f"[{SEPARATORS}]", line, maxsplit=1)[0].strip())  # a spreadsheet's #N/A
    return len(line) < 200 and bool(_PRINTED_FOOTER.fullmatch(line))


def separator_of(lines: list[str]) -> str | None:
    """What would part the columns, if the lines are a table: a character that most of them have."""
    if len(lines) < 2:
        return None
    for separator in (*SEPARATORS, SPACES):
        widths = Counter(len(cells(line, separator)) for line in lines)
        parted = len(lines) - widths.pop(1, 0)
        # Semicolons and bars also part the items within a cell, and then their number differs from row to row.
        regular = separator == "\t" or 2 * max(widths.values(), default=0) >= parted
        if regular and 2 * parted > len(lines):
            return separator
    return None


def cells(line: str, separator: str) -> list[str]:
    if separator == SPACES:
        return split_row(" ".join(line.split()), SPACES)
    return [cell.strip() for cell in split_row(line, separator)]
