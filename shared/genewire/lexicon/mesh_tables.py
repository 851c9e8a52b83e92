"""MeSH's descriptors and supplementary concepts, from tab-separated tables without a header."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from genewire.errors import InputError
from genewire.formats.cells import split_row
from genewire.formats.input_source import open_source

_UI = re.compile(r"[CD][0-9]+")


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
    number = 0
    with open_source(path) as source:
        for number, line in source.lines():
            cells = [cell.strip() for cell in split_row(line, "\t")]
            if not "".join(cells):
                continue
            if len(cells) < 2 or not cells[1] or not _UI.fullmatch(cells[0]):
                expected = "a MeSH ID, heading, entry terms and tree numbers, tab-separated and with no header"
                raise source.error(f"line {number}: expected {expected}")
            yield _record(*cells)
    if not number:
        raise InputError(path, "is empty")
