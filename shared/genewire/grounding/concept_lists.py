"""Reads a list or a table of concepts other than genes. Their names hold spaces and commas, so a line is one name."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from genewire.documents.concepts import EntityType
from genewire.errors import InputError
from genewire.formats import list_layouts
from genewire.formats.cells import SEPARATORS, column_name, unquoted
from genewire.formats.input_source import StrPath
from genewire.grounding.concept_groundings import ConceptGrounding

Ground = Callable[[Sequence[str]], list[ConceptGrounding]]

_SAMPLED_ROWS = 200
_MOST_COLUMNS = 200
_MOST_TITLES = 20
_SHOWN_CHARACTERS = 60
_HEADINGS = ("name", "id", "term")


def read_concepts(path: StrPath, kind: EntityType, ground: Ground) -> tuple[list[ConceptGrounding], list[str]]:
    """An answer for each row, from the column with the most known names, and sentences on how the file was read."""
    text = list_layouts.read_text(path)
    lines = list_layouts.printed_items(text.strip()) or list_layouts.list_lines(text)
    if not lines:
        raise InputError(path, "holds no names")

    def known(column: list[str]) -> int:
        return len({answer.id for answer in ground(column[:_SAMPLED_ROWS]) if answer.id})

    names, *columns = [[unquoted(line.strip()) for line in lines], *_columns(lines)]
    remarks = []
    # The whole lines win a tie, or "Diabetes Mellitus, Type 2" would lose its end.
    if columns and known(best := max(columns, key=known)) > known(names):
        names = best
        remarks.append(f"Read column {columns.index(best) + 1}.")
    rows = ground(names)
    above = _rows_above_names(rows, kind, in_table=bool(remarks))
    remarks += [f"Passed over the title {title[:_SHOWN_CHARACTERS]!r}." for title in lines[: max(above - 1, 0)]]
    if above:
        remarks.append(f"Took {rows[above - 1].name!r} as a heading.")
    return rows[above:], remarks


def _rows_above_names(rows: Sequence[ConceptGrounding], kind: EntityType, *, in_table: bool) -> int:
    """The heading, and any titles above it."""
    top = rows[:-1][:_MOST_TITLES]
    for count, row in enumerate(top, 1):
        if _is_heading(row.name, kind):
            return count
        if row.concept:
            break
    if not in_table:
        return 0
    blank = sum(1 for _ in takewhile(lambda row: row.status == "blank", top))
    return blank + 1 if blank < len(top) and not top[blank].concept else 0


def _columns(lines: list[str]) -> list[list[str]]:
    separator = list_layouts.separator_of(lines)
    if separator is None or separator not in SEPARATORS:
        return []
    rows = [list_layouts.cells(line, separator)[:_MOST_COLUMNS] for line in lines]
    width = max(map(len, rows))
    return [[row[at] if at < len(row) else "" for row in rows] for at in range(width)]


def _is_heading(cell: str, kind: EntityType) -> bool:
    """Not by whether it is known, since MeSH has a disease called Disease."""
    own = column_name(kind.name)
    return column_name(cell).removesuffix("s") in (own.removesuffix("s"), *_HEADINGS, *(own + end for end in _HEADINGS))
