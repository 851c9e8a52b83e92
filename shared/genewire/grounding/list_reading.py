"""Reads a list or a table of genes. A table's column is chosen by how well its cells ground."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median_high

from genewire.errors import GenewireError
from genewire.formats import list_layouts
from genewire.formats.cells import column_name, is_missing, is_number, without_point
from genewire.grounding import spelling
from genewire.grounding.groundings import GeneList, Grounding
from genewire.grounding.table_headers import Ground, Row, is_heading, lines_above_names, speaks_of_genes, split_table
from genewire.lexicon.species import species_name, tax_id
from genewire.text.wording import counted

_SAMPLED_ROWS = 200
_MOST_COLUMNS = 200
"""Of those that could hold genes; columns of measurements do not count."""
_SHOWN_CHARACTERS = 60

# How much a cell that grounds says for its column. Most small numbers are some gene's ID, and UP and NS are synonyms.
_EXACT, _INFERRED, _NUMBER, _SHORT_WORD = 1.0, 0.8, 0.6, 0.2
_LONGEST_SHORT_WORD = 4
_LABEL = re.compile(r"[A-Z][0-9]{0,2}")  # an allele, a sample or a well
_INHERITANCE = re.compile(r"(?:(?:AR|AD|XL[RD]?|X[RD]|YL|MT|mt)\b[ ,;/]*)+")
_GENE_HEADING, _OTHER_USUAL_HEADING = 1.3, 1.1
SPECIES_HEADINGS = ("species", "organism", "taxon", "taxid", "taxonid", "taxonomyid", "ncbitaxid", "ncbitaxonid")
_FROM_COLUMN = "Took each row's species from column"
_GOOD = 0.45
"""A column with this score holds genes."""


@dataclass
class _Column:
    at: int
    heading: str
    sample: list[Grounding]
    score: float

    @property
    def label(self) -> str:
        return repr(self.heading[:_SHOWN_CHARACTERS]) if self.heading else str(self.at + 1)

    @property
    def holds_inheritance(self) -> bool:
        """As in a clinical panel, where AR is not the androgen receptor."""
        return 2 * sum(bool(_INHERITANCE.fullmatch(answer.name)) for answer in self.sample) > len(self.sample)

    def agrees_with(self, other: "_Column") -> bool:
        """Whether both give the same genes, as a column of IDs and one of symbols do."""
        pairs = [(a.gene, b.gene) for a, b in zip(self.sample, other.sample, strict=True) if a.gene and b.gene]
        return 2 * sum(a.symbol.casefold() == b.symbol.casefold() for a, b in pairs) >= len(pairs)


def read_list(text: str, ground: Ground) -> GeneList:
    text = text.removeprefix("\ufeff")
    lines = list_layouts.list_lines(text)
    if (items := list_layouts.printed_items(text.strip())) is not None:
        found = _counted(ground(items))
    elif separator := list_layouts.separator_of(lines):
        found = _read_table(lines, separator, ground) or _read_lines(lines, ground)
    else:
        found = _read_lines(lines, ground)
    species = Counter(row.tax_id for row in found.rows if row.tax_id)
    if len(species) > 1 and len(lines) > 1 and not any(_FROM_COLUMN in remark for remark in found.remarks):
        shares = ", ".join(f"{count:,} {species_name(taxon)}" for taxon, count in species.most_common())
        found.remarks.append(f"The genes are of several species ({shares}); give a species to keep to one.")
    return found


def _counted(rows: list[Grounding]) -> GeneList:
    return GeneList(rows, remarks=[f"Read {counted(len(rows), 'name')}."] if len(rows) > 1 else [])


def _read_lines(lines: list[str], ground: Ground) -> GeneList:
    """A name to a line, or else several to most lines."""
    above = lines_above_names(lines, ground)
    if any(answer.gene for answer in ground(lines[: max(above - 1, 0)])):
        above = 0
    rows = ground([line.strip() for line in lines[above:]])
    if 2 * sum(bool(row.parts) for row in rows) >= len(rows):
        rows = [entry for row in rows for entry in _as_listed(row, ground)]
    if not above:
        return _counted(rows)
    column = _Column(0, lines[above - 1].strip('",;\t '), [], 0)
    return _table(rows, column, lines[: above - 1])


def _as_listed(line: Grounding, ground: Ground) -> Sequence[Grounding]:
    """A row for each name that is written out: two for "BRCA1, BRCA2", and two for "TP53, BRCA1/2"."""
    if len(line.parts) > _SAMPLED_ROWS or all(part.name in line.name for part in line.parts):
        return line.parts or (line,)
    written = ground(spelling.written_pieces(spelling.tidied(line.name)))
    same = [part.gene for row in written for part in row.parts or (row,)] == [part.gene for part in line.parts]
    return written if same else (line,)


def _read_table(lines: list[str], separator: str, ground: Ground) -> GeneList | None:
    """None if the lines are better read as a list."""
    titles, header, body = split_table([list_layouts.cells(line, separator) for line in lines], ground)
    step = -(-len(body) // _SAMPLED_ROWS)
    sample = body[::step]
    best, *others = sorted(_without_counts(_columns(header, sample, ground)), key=lambda column: -column.score)
    holding_genes = [other for other in others if other.score >= _GOOD and not other.holds_inheritance]
    differing = [other for other in holding_genes if not other.agrees_with(best)]
    if not header and _is_grid(sample, best, ground):
        return None
    if separator == list_layouts.SPACES and best.score < _GOOD:
        return None
    if _are_phrases(lines[-len(body) :: step], separator, best, ground):
        return None

    species_at = next((at for at, heading in enumerate(header) if column_name(heading) in SPECIES_HEADINGS), None)
    rows = _answers(body, best.at, species_at, ground)
    found = _table(rows, best, lines[: len(titles)])
    if species_at is not None:
        found.remarks.append(f"{_FROM_COLUMN} {header[species_at]!r}.")
    for spare in (other for other in others if other.score > _SHORT_WORD and other.agrees_with(best)):
        if filled := _fill_gaps(rows, body, spare.at, species_at, ground):
            found.remarks.append(f"Took {counted(filled, 'row')} without a known gene there from column {spare.label}.")
    found.remarks += [f"Column {other.label} holds other genes, and was not read." for other in differing]
    return found


def _answers(body: Sequence[Row], at: int, species_at: int | None, ground: Ground) -> list[Grounding]:
    """For one column, each in its row's species if the table gives one."""
    names = [_cell(row, at) for row in body]
    if species_at is None:
        return ground(names)
    answers = ground([_in_species(name, _cell(row, species_at)) for name, row in zip(names, body, strict=True)])
    return [replace(answer, name=name) for answer, name in zip(answers, names, strict=True)]


def _in_species(name: str, species: str) -> str:
    if is_missing(name) or is_missing(species):
        return name
    try:
        taxon = tax_id(without_point(species).partition(" (")[0])  # UniProt writes "Homo sapiens (Human)"
    except GenewireError:
        taxon = spelling.OTHER_SPECIES
    return f"{spelling.tidied(name)} (taxon {taxon})"


def _table(rows: list[Grounding], column: _Column, titles: Sequence[str]) -> GeneList:
    remarks = [f"Read {counted(len(rows), 'row')} from column {column.label}."]
    remarks += [f"Passed over the title {title[:_SHOWN_CHARACTERS]!r}." for title in titles]
    return GeneList(rows, column.heading or str(column.at + 1), remarks)


def _cell(row: Row, at: int) -> str:
    return row[at] if at < len(row) else ""


def _columns(header: Row, sample: list[Row], ground: Ground) -> list[_Column]:
    """Those that could hold genes; if none could, the first."""
    columns: list[_Column] = []
    leading = True
    for at in range(median_high(map(len, sample))):
        if len(columns) == _MOST_COLUMNS:
            break
        heading, cells = _cell(header, at), [_cell(row, at) for row in sample]
        filled = [without_point(cell) for cell in cells if not is_missing(cell)]
        if not filled:
            continue
        if 2 * sum(map(is_number, filled)) > len(filled):
            if _are_row_numbers(filled) and not speaks_of_genes(heading):
                continue
            # Numbers are IDs only if they are whole, and come first or under a heading that says so.
            whole = 2 * sum(map(str.isdecimal, filled)) > len(filled)
            if not (whole and (leading or is_heading(heading) or _names_ids(heading))):
                continue
        leading = False
        answers = ground(cells)
        columns.append(_Column(at, heading, answers, _score(heading, answers)))
    return columns or [_Column(0, _cell(header, 0), ground([""] * len(sample)), 0)]


def _without_counts(columns: list[_Column]) -> list[_Column]:
    """Numbers with no heading are counts if the names beside them are other genes, as in the output of `uniq -c`."""
    numeric = {column.at for column in columns if not column.heading and _are_numbers(a.name for a in column.sample)}
    named = [column for column in columns if column.at not in numeric and column.score >= _GOOD]
    return [
        column for column in columns if column.at not in numeric or not named or any(map(column.agrees_with, named))
    ]


def _are_numbers(cells: Iterable[str]) -> bool:
    return all(is_number(cell) or is_missing(cell) for cell in cells)


def _names_ids(heading: str) -> bool:
    return "entrez" in heading.lower() or (speaks_of_genes(heading) and "id" in heading.lower())


def _are_row_numbers(cells: Sequence[str]) -> bool:
    """They start at 0 or 1 and rise by the same step, which in a sample need not be 1."""
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells) or int(cells[0]) > 1:
        return False
    steps = {int(after) - int(before) for before, after in pairwise(cells)}
    return len(steps) <= 1


def _weight(answer: Grounding) -> float:
    if answer.parts:
        return _INFERRED * sum(map(_weight, answer.parts)) / len(answer.parts)
    if not answer.gene:
        return 0
    if is_number(answer.name):
        return _NUMBER
    if _LABEL.fullmatch(answer.name):
        return _SHORT_WORD
    if answer.status == "exact":
        return _EXACT
    is_symbol = answer.name.casefold() == answer.gene.symbol.casefold()
    short = answer.name.isalpha() and len(answer.name) <= _LONGEST_SHORT_WORD and not is_symbol
    return _SHORT_WORD if short else _INFERRED


def _score(heading: str, answers: Sequence[Grounding]) -> float:
    """The share of cells that ground, marked down by up to half for a column that repeats a few values."""
    share = sum(map(_weight, answers)) / len(answers)
    variety = len({answer.name for answer in answers}) / len(answers)
    favour = _GENE_HEADING if speaks_of_genes(heading) else _OTHER_USUAL_HEADING if is_heading(heading) else 1
    return share * (1 + variety) / 2 * favour


def _is_grid(sample: list[Row], best: _Column, ground: Ground) -> bool:
    """Whether these are just names, several to a line."""
    beside = [
        (cell, taken.gene)
        for row, taken in zip(sample, best.sample, strict=True)
        for at, cell in enumerate(row[:_MOST_COLUMNS])
        if cell and at != best.at
    ]
    if not beside or any(is_number(cell) and not cell.isdecimal() for cell, _ in beside):
        return False
    answers = ground([cell for cell, _ in beside])
    numbers = all(cell.isdecimal() for row in sample for cell in row if cell)
    if numbers:
        widths = set(map(len, sample))
        is_id_and_counts = len(sample) > 2 and len(widths) == 1 and max(widths) <= 3
        return not is_id_and_counts and sum(bool(answer.gene) for answer in answers) >= 0.9 * len(answers)
    columns = (cells for cells in zip(*sample, strict=False) if any(cells))
    if any(map(_are_numbers, columns)) or any(len(cell) < 3 and cell.isdecimal() for cell, _ in beside):
        return False
    other_genes = sum(
        _is_short_name(answer) and answer.gene != taken for answer, (_, taken) in zip(answers, beside, strict=True)
    )
    return 2 * other_genes >= len(beside)


def _is_short_name(answer: Grounding) -> bool:
    """A description beside a symbol may well ground, to whatever gene."""
    is_phrase = " " in answer.name and answer.name.islower()
    return not is_phrase and (answer.status == "exact" or _weight(answer) >= _INFERRED)


def _are_phrases(lines: Sequence[str], separator: str, best: _Column, ground: Ground) -> bool:
    """Whether the lines are whole names that hold the separator, as "connexin 26" and "actin, beta" do."""
    if separator not in (",", list_layouts.SPACES) or all(answer.status == "exact" for answer in best.sample):
        return separator == list_layouts.SPACES and all(answer.gene for answer in ground(lines))
    spaced = [line for line in lines if " " in line]
    return 2 * sum(bool(answer.gene) for answer in ground(spaced)) >= len(lines)


def _fill_gaps(rows: list[Grounding], body: Sequence[Row], spare: int, species_at: int | None, ground: Ground) -> int:
    """Answers the rows that have no gene from another column, and says how many."""
    gaps = [at for at, row in enumerate(rows) if not (row.gene or row.parts)]
    filled = 0
    for at, answer in zip(gaps, _answers([body[at] for at in gaps], spare, species_at, ground), strict=True):
        if answer.gene or (rows[at].status == "blank" and answer.status != "blank"):
            rows[at] = answer
            filled += 1
    return filled
