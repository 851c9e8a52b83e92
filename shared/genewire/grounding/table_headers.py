"""Tells a list's titles and header from its rows."""

import re
from collections.abc import Callable, Sequence
from itertools import chain

from genewire.formats.cells import column_name, is_missing, is_number
from genewire.grounding.groundings import Grounding

Ground = Callable[[Sequence[str]], list[Grounding]]
Row = list[str]

_ROWS_ABOVE_BODY = 6
_ROWS_COMPARED = 50
_PLAIN_HEADING = re.compile(
    r"(ncbi|entrez|ensembl|hgnc|hugo|mgi|uniprot|refseq|approved|official|external|human|mouse|rat)?"
    r"(genes?(stable)?(symbol|name|id|list)?s?|symbols?|names?|ids?|identifiers?|accessions?)"
    r"|entrez|ensembl|uniprot|refseq|x|v1|0|values?|features?|markers?|targets?|proteins?"
)
_GROUP_HEADING = re.compile(
    r"""(?: \w+[-_\ ] ){0,4} (?: genes | gene[-_\ ]?(?:list|set) | (?-i:DEGs?) | hits | markers | targets | candidates )
    | up | down | (?:up|down)[-_\ ]?regulated | (?:top|cluster|module|group) [-_\ ] \d+
    | gen | g[eè]nes? | gen[ie]n? | genname | gensymbol""",
    re.IGNORECASE | re.VERBOSE,
)
"""What people write above a list, in English and other languages. Much of it is some gene's name too."""
_IDURONATE_SULFATASE = ("IDS", "Ids", "ids")  # a symbol, though it reads as a heading
_GENE_HEADING = re.compile("gene(?!r)|symbol|entrez|ncbi|hugo", re.IGNORECASE)


def is_heading(cell: str) -> bool:
    return cell not in _IDURONATE_SULFATASE and bool(_PLAIN_HEADING.fullmatch(column_name(cell)))


def speaks_of_genes(heading: str) -> bool:
    return bool(_GENE_HEADING.search(heading))


def lines_above_names(lines: Sequence[str], ground: Ground) -> int:
    """Of a list with no columns: how many lines there are down to its heading, if it has one."""
    top = lines[:-1][:_ROWS_ABOVE_BODY]
    usual = next((at + 1 for at, line in enumerate(top) if is_heading(line)), 0)
    if usual or not top or not _names_a_group(top[0]):
        return usual
    first, *below = ground(lines[:_ROWS_COMPARED])
    is_symbol_like_the_rest = first.status == "exact" and any(answer.tax_id == first.tax_id for answer in below)
    return 0 if is_symbol_like_the_rest else 1


def _names_a_group(cell: str) -> bool:
    return bool(_GROUP_HEADING.fullmatch(cell.strip('",;:\t ')))


def split_table(rows: list[Row], ground: Ground) -> tuple[list[Row], Row, list[Row]]:
    """The titles, the header (empty if there is none) and the body."""
    top = rows[:-1][:_ROWS_ABOVE_BODY]
    headers = [at for at, row in enumerate(top) if _is_header(row, rows[at + 1 : at + 1 + _ROWS_COMPARED], ground)]
    if headers:
        # A title, such as "Genes, 2024", has fewer words than the header below it.
        at = max(headers, key=lambda at: sum(map(_is_word, rows[at])))
        if not any(_holds_gene(row, ground) for row in rows[:at]):
            return rows[:at], _aligned(rows[at], rows[at + 1 :]), rows[at + 1 :]
    at = next((at for at, row in enumerate(top) if any(row[1:]) or _holds_gene(row, ground)), 0)
    words = [cell for cell in rows[at] if cell]
    if any(map(_names_a_group, rows[at])) and not any(map(_names_a_group, chain(*rows[at + 1 : _ROWS_COMPARED]))):
        words = [cell for cell in words if not _names_a_group(cell)]
    prose = all(_is_word(cell) and not cell.isupper() for cell in words)
    if prose and at < len(top) and not any(answer.gene or answer.parts for answer in ground(words)):
        return rows[:at], _aligned(rows[at], rows[at + 1 :]), rows[at + 1 :]
    return rows[:at], [], rows[at:]


def _is_word(cell: str) -> bool:
    return not (is_missing(cell) or is_number(cell))


def _holds_gene(row: Row, ground: Ground) -> bool:
    words = [cell for cell in row if _is_word(cell) and not _names_a_group(cell)]
    return any(answer.status == "exact" for answer in ground(words))


def _is_header(row: Row, below: Sequence[Row], ground: Ground) -> bool:
    """Whether it has a usual heading, or a word above a column of numbers."""
    if len(row) == 1 and len(below[-1]) > 2:
        return False
    if row == ["", "0"] or any(is_heading(cell) and _is_word(cell) for cell in row):
        return len(row) > 1 or all(other[0].isdecimal() and not is_number(other[-1]) for other in below)
    if len(row) == 1 or any(map(is_number, row)):
        return False
    for at, cell in enumerate(_aligned(row, below)):
        column = [other[at] for other in below if at < len(other) and not is_missing(other[at])]
        if _is_word(cell) and column and all(map(is_number, column)):
            return not _holds_gene(_aligned(row, below)[:1], ground)
    return False


def _aligned(header: Row, body: Sequence[Row]) -> Row:
    """R gives the column of row names no heading."""
    shifted = all(len(row) == len(header) + 1 for row in body) and any(row[-1] for row in body)
    return ["", *header] if shifted else header
