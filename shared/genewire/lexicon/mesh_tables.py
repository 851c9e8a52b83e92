"""MeSH's descriptors and supplementary concepts, from tab-separated tables without a header."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from genewire.errors import InputError
from genewire.formats.cells import split_row
from genewire.formats.input_source import open_source


class MeshRecord(NamedTuple):
    ui: str
    names: list[str]
    """The heading, then its entry terms."""
    trees: list[str]
    """Only a descriptor has tree numbers."""
    mapped: list[str]
    """The UIs of the descriptors that a supplementary concept is filed under."""
    tax_ids: list[int]


def _record(ui: str, heading: str, terms: str = "", places: str = "", taxa: str = "", *_: str) -> MeshRecord:
    names = [heading, *filter(None, terms.split("|"))]
    if ui.startswith("C"):
        return MeshRecord(ui, names, [], [one.lstrip("*") for one in places.split(",") if one], [])
    tax_ids = [int(taxon) for taxon in taxa.split("|") if taxon.strip().isdecimal()]
    return MeshRecord(ui, names, places.split("|"), [], tax_ids)


def read_mesh(path: Path) -> Iterator[MeshRecord]:
    with open_source(path) as source:
        lines = list(source.lines())
    if not lines:
        raise InputError(path, "is empty")
    for number, line in lines:
        cells = split_row(line, "\t")
        if len(cells) < 2 or not cells[1]:
            raise InputError(
                path, f"line {number}: expected a MeSH ID, heading, entry terms and tree numbers, tab-separated"
            )
        yield _record(*cells)
