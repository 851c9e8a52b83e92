"""Cuts the files that vocabularies' publishers offer down to what a model takes from them, a record at a time."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from lxml import etree

from genewire import limits
from genewire.formats import archives, xml_chunks
from genewire.formats.input_source import open_source
from genewire.lexicon.taxonomy import PLACEHOLDER

_MONDO_LINE = re.compile(r"(?:id|name|synonym|is_a|is_obsolete):|xref: *(?:MESH|OMIM):\S+(?:$| !| .*:equivalentTo\b)")
"""Mondo also refers to concepts that are only related."""
_CELLOSAURUS_LINE = re.compile(r"(?:id|name|synonym|alt_id|is_obsolete):|relationship: *derived_from|xref: *EFO:")


def _texts(element: etree._Element, path: str) -> list[str]:
    return [" ".join(one.text.split()) for one in element.iterfind(path) if one.text]


def mesh_rows(kind: str, path: Path) -> Iterator[str]:
    """As `read_mesh` reads them, from NLM's XML. `kind` is Descriptor or Supplemental."""
    tag = f"{kind}Record"
    own = kind if kind == "Descriptor" else tag
    with open_source(path) as source:
        prolog = xml_chunks.read_prolog(source)
        if prolog.root != f"{tag}Set":
            raise source.error(f"is not MeSH's XML: its root is {prolog.root}, not {tag}Set")
        for chunk in xml_chunks.split(source, prolog, (tag,), limits.MB):
            for record in xml_chunks.parse(chunk).iterfind(tag):
                ui, heading = _texts(record, f"{own}UI"), _texts(record, f"{own}Name/String")
                if not (ui and heading):
                    raise source.error(f"has a {tag} without an ID or a name")
                terms = _texts(record, "ConceptList/Concept/TermList/Term/String")
                trees = _texts(record, "TreeNumberList/TreeNumber")
                mapped = _texts(record, "HeadingMappedToList/HeadingMappedTo/DescriptorReferredTo/DescriptorUI")
                yield "\t".join((ui[0], heading[0], "|".join(terms), "|".join(trees) or ",".join(mapped)))


def _terms(path: Path, id_prefix: str, is_kept: Callable[[str], object]) -> Iterator[str]:
    own_id = re.compile(f"id: *{id_prefix}")
    with open_source(path) as source:
        lines = (line.strip() for _, line in source.lines())
        for is_header, group in groupby(lines, lambda line: line.startswith("[")):
            stanza = [] if is_header else list(filter(is_kept, group))
            if any(map(own_id.match, stanza)):
                yield from ("[Term]", *stanza)


def mondo_terms(path: Path) -> Iterator[str]:
    """Without the foods, cells and other terms that Mondo imports."""
    return _terms(path, "MONDO:", _MONDO_LINE.match)


def cellosaurus_terms(path: Path) -> Iterator[str]:
    return _terms(path, "CVCL[_:]", _CELLOSAURUS_LINE.match)


def _dump_rows(path: Path, member: str, width: int) -> Iterator[list[str]]:
    with open_source(path, archives=True) as source:
        if not source.is_archive:
            raise source.error("is not NCBI Taxonomy's dump, which is a tar archive")
        for number, line in archives.lines_of_member(source, member):
            cells = line.split("\t|", width)[:width]
            if len(cells) < width or not cells[0].isdecimal():
                raise source.error(f"line {number} of {member} is not a row of NCBI Taxonomy")
            yield [cell.strip() for cell in cells]


def _dump_line(cells: list[str]) -> str:
    return "\t|\t".join(cells) + "\t|"


def _named_taxa(path: Path) -> set[int]:
    """Most taxa are placeholders, such as "Bacillus sp. X1"."""
    rows = _dump_rows(path, "names.dmp", 4)
    return {int(taxon) for taxon, name, _, kind in rows if kind == "scientific name" and not PLACEHOLDER.search(name)}


def taxon_names(path: Path) -> Iterator[str]:
    named = _named_taxa(path)
    return (_dump_line(cells) for cells in _dump_rows(path, "names.dmp", 4) if int(cells[0]) in named)


def taxon_nodes(path: Path) -> Iterator[str]:
    """Of the named taxa, and of all that have others below them."""
    needed = _named_taxa(path) | {int(parent) for _, parent in _dump_rows(path, "nodes.dmp", 2)}
    return (_dump_line(cells) for cells in _dump_rows(path, "nodes.dmp", 3) if int(cells[0]) in needed)
