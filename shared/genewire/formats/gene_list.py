"""Lists of genes, as people type them and as spreadsheets save them."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta

from genewire import limits
from genewire.errors import GenewireError
from genewire.formats.cells import SEPARATORS, column_name, is_date, split_row, without_point
from genewire.formats.source import StrPath, open_source
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.gene import Gene
from genewire.lexicon.species import HUMAN

_HEADER = re.compile(
    r"(ncbi|entrez|ensembl|hgnc|mgi|approved|official|external)?"
    r"(genes?(stable)?(symbol|name|id|list)?s?|symbols?|names?|ids?|identifiers?)"
)
_IDURONATE_SULFATASE = ("IDS", "Ids", "ids")  # a symbol, though it reads as a header
_NUMBER = re.compile(r"[-+−(<>]?[0-9.,][0-9.,\s]*+(e[-+−]?[0-9]+)?[-)%]?|#?n/?a|nan|-?inf|true|false", re.IGNORECASE)
_DAY_AND_MONTH = re.compile(r"\d\d?/\d\d?")
_TO_COMMAS = str.maketrans(dict.fromkeys(SEPARATORS, ","))
_ROWS_ABOVE_HEADER = 5


@dataclass(slots=True)
class Match:
    name: str
    gene: Gene
    others: list[Gene]
    """The other genes that the name could mean, likeliest first."""


@dataclass(slots=True)
class GeneList:
    matches: list[Match] = field(default_factory=list)
    """One for each distinct gene, in the order given."""
    unresolved: list[str] = field(default_factory=list)
    dates: list[str] = field(default_factory=list)
    """Entries that a spreadsheet has made from a symbol, such as 2-Sep from SEPT2. They are not guessed at."""

    @property
    def gene_ids(self) -> list[int]:
        return [match.gene.gene_id for match in self.matches]

    def problems(self) -> list[str]:
        """A sentence for each kind of entry that was left out."""
        kinds = (
            (self.unresolved, "No gene is called {}."),
            (self.dates, "A spreadsheet seems to have turned symbols into dates or numbers: {}. Type them again."),
        )
        return [text.format(", ".join(repr(name[:60]) for name in names)) for names, text in kinds if names]


def read_names(path: StrPath) -> list[str]:
    with open_source(path) as source:
        lines, size = [], 0
        for _, line in source.lines():
            lines.append(line)
            if (size := size + len(line)) > limits.LINE_CHARACTERS:
                raise source.error(f"is over the limit of {limits.LINE_CHARACTERS:,} characters for a gene list")
        if not (names := split_names("\n".join(lines))):
            raise source.error("holds no gene names")
        return names


def split_names(text: str) -> list[str]:
    """The entries of a list. Of a table, the column headed "symbol" or the like, or else all but numbers."""
    lines = text.removeprefix("\ufeff").splitlines()
    lines = [line for line in lines if line.strip(f"{SEPARATORS} ") and not line.startswith("#")]
    if header := _header(lines):
        number, separator, column = header
        width, lines = len(_cells(lines[number], separator)), lines[number + 1 :]
        if column is not None:
            rows = [_cells(line, separator) for line in lines]
            if all(len(row) == width + 1 for row in rows) and any(row[-1] for row in rows):
                column += 1  # R gives the column of row names no header
            return [row[column] for row in rows if column < len(row) and row[column]]
    for separator in SEPARATORS:
        in_most_lines = 2 * sum(separator in line for line in lines) > len(lines)
        if in_most_lines and (names := _without_numbers([_cells(line, separator) for line in lines])):
            return names
    return [cell for line in lines for cell in _cells(line.translate(_TO_COMMAS), ",") if cell]


def _cells(line: str, separator: str) -> list[str]:
    cells = map(str.strip, split_row(line, separator))
    return [cell[1:-1] if cell.startswith("'") and cell.endswith("'") else cell for cell in cells]


def _header(lines: list[str]) -> tuple[int, str, int | None] | None:
    """Its line, its separator and the genes' column, which is None if the line is a heading and no more."""
    found = []
    for number, line in enumerate(lines[:-1][:_ROWS_ABOVE_HEADER]):
        separator = next((separator for separator in SEPARATORS if separator in line), ",")
        row = _cells(line, separator)
        if columns := [at for at, cell in enumerate(row) if cell and _names_genes(cell)]:
            column = next((at for at in columns if re.search("gene|symbol", row[at], re.IGNORECASE)), columns[0])
            # A title, such as "Genes, 2024", has fewer words than the header below it.
            words = sum(bool(cell) and not _NUMBER.fullmatch(cell) for cell in row)
            found.append((-words, number, separator, column if any(row[1:]) else None))
    return min(found)[1:] if found else None


def _names_genes(heading: str) -> bool:
    return heading not in _IDURONATE_SULFATASE and bool(_HEADER.fullmatch(column_name(heading)))


def _without_numbers(rows: list[list[str]]) -> list[str]:
    """Of a table with columns of numbers: the other columns, or else the first, which holds IDs. Else nothing."""
    if len(rows) < 3:
        return []
    if len(rows[0]) > 1 and {len(row) for row in rows[1:]} == {len(rows[0]) + 1}:
        rows[0].insert(0, "")  # R's header
    cells = [(at, cell) for row in rows for at, cell in enumerate(row) if cell]
    filled, numbers = Counter(at for at, _ in cells), Counter(at for at, cell in cells if _NUMBER.fullmatch(cell))
    numeric = {at for at in numbers if numbers[at] > max(filled[at] / 2, 1)}
    if not numeric or len(filled) == 1:
        return []
    ragged = len({len(row) for row in rows[1:]}) > 1
    if all(cell.isdecimal() for _, cell in cells) and (len(filled) > 3 or ragged):
        return []  # IDs, several to a line
    kept = filled.keys() - numeric or {0}
    return [cell for at, cell in cells if at in kept]


def resolve(catalog: Catalog, names: Iterable[str | int], tax_ids: Collection[int] = ()) -> GeneList:
    """Each name's likeliest gene, among these species if any are given."""

    def genes(name: str) -> list[Gene]:
        found = [gene for gene in catalog.resolve(name) if not tax_ids or gene.tax_id in tax_ids]
        if found and found[0].tax_id != HUMAN:  # p53 and HER1 are official symbols only in fly and zebrafish
            found.sort(key=lambda gene: not (gene.tax_id == HUMAN and name in gene.synonyms))
        return found

    entries = list(dict.fromkeys(without_point(str(name).strip()) for name in names))
    if sum(len(entry.split()) for entry in entries) > limits.GENE_LIST_NAMES:
        raise GenewireError(f"the gene list is over the limit of {limits.GENE_LIST_NAMES:,} names")
    symbols = 2 * sum(entry.isdecimal() for entry in entries) < len(entries)
    result, seen = GeneList(), set()
    for entry in entries:
        if _is_date(entry) or (symbols and _is_day_number(entry)):
            result.dates.append(entry)
            continue
        found = {entry: genes(entry)}
        if not found[entry] and len(entry.split()) > 1:
            found = _set_apart_by_spaces(entry, genes, alone=len(entries) == 1) or found
        for name, candidates in found.items():
            if not candidates:
                (result.dates if _is_date(name) else result.unresolved).append(name)
            elif candidates[0].gene_id not in seen:
                seen.add(candidates[0].gene_id)
                result.matches.append(Match(name, candidates[0], candidates[1:]))
    return result


def _set_apart_by_spaces(entry: str, genes: Callable[[str], list[Gene]], *, alone: bool) -> dict[str, list[Gene]]:
    """Each word's genes; nothing if the entry reads like a title above the list. A number among words is no ID."""
    numbers_count = alone or "".join(entry.split()).isdecimal()
    words = {
        word: [] if _is_date(word) or (word.isdecimal() and not numbers_count) else genes(word)
        for word in entry.split()
    }
    prose = any(not found and word.isalpha() and not word.isupper() for word, found in words.items())
    return {} if prose and not alone else words


def _is_date(entry: str) -> bool:
    return is_date(entry) or bool(_DAY_AND_MONTH.fullmatch(entry))


def _is_day_number(entry: str) -> bool:
    """Whether this is how a spreadsheet counts the date that it reads into MARCH1 to MARCH11 or SEPT1 to SEPT15."""
    if not (entry.isascii() and entry.isdecimal() and len(entry) == 5 and 36526 <= int(entry) < 55000):
        return False
    day = date(1899, 12, 30) + timedelta(int(entry))
    return day.day <= {3: 11, 9: 15}.get(day.month, 0)
