"""Taxa and their names, from NCBI Taxonomy's dump, MeSH's organisms and the common species."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from genewire.errors import InputError
from genewire.formats.input_source import open_source
from genewire.lexicon.listed_concepts import Listing
from genewire.lexicon.listed_types import TAXON
from genewire.lexicon.mesh_tables import MeshRecord
from genewire.lexicon.species import SPECIES, filed_under


class Claim(IntEnum):
    """Where a taxon has a name from, the weakest first."""

    DERIVED = 1
    SYNONYM = 2
    COMMON = 3
    MESH = 4
    SCIENTIFIC = 5
    ANNOTATED = 6
    BUILT_IN = 7


_CLASSES = {
    "scientific name": Claim.SCIENTIFIC,
    **dict.fromkeys(("common name", "genbank common name", "acronym", "genbank acronym"), Claim.COMMON),
    **dict.fromkeys(("synonym", "genbank synonym", "equivalent name", "anamorph", "teleomorph"), Claim.SYNONYM),
}
PLACEHOLDER = re.compile(r"\b(?:sp|cf|aff)\.|^(?:uncultured|unclassified|unidentified|environmental)\b")
_WITH_AUTHORS = re.compile(r'[",]|\b(?:1[7-9]|20)\d\d\)?$')
BINOMIAL = re.compile(r"[A-Z][a-z]{2,} [a-z]{3,}")
_VIRUSES = "B04"


@dataclass
class Taxon(Listing):
    is_species: bool = False
    """Or narrower, as a strain is."""


def _rows(path: Path, columns: str) -> Iterator[list[str]]:
    """The first cells of each line. Both files begin a line with the taxon's number."""
    width, count = len(columns.split(", ")), 0
    with open_source(path) as source:
        for number, line in source.lines():
            cells = [cell.strip() for cell in line.split("\t|", width)[:width]]
            if len(cells) < width or not cells[0].isdecimal():
                raise InputError(path, f"line {number}: expected {columns}, separated by a tab, | and a tab")
            count += 1
            yield cells
    if not count:
        raise InputError(path, "is empty")


def read_taxonomy(names: Path, nodes: Path) -> dict[str, Taxon]:
    """By ID. Placeholders such as "Bacillus sp. X1", which are most of the full dump, are left out."""
    taxa: dict[str, Taxon] = {}
    for number, name, _, name_class in _rows(names, "a taxon, name, unique name, name class"):
        claim = _CLASSES.get(name_class)
        if claim is Claim.SCIENTIFIC or (claim and not _WITH_AUTHORS.search(name)):
            taxon = taxa.setdefault(TAXON + number, Taxon(TAXON + number, ""))
            taxon.claim(name, claim)
            taxon.name = name if claim is Claim.SCIENTIFIC else taxon.name
    taxa = {one: taxon for one, taxon in taxa.items() if taxon.name and not PLACEHOLDER.search(taxon.name)}
    if not taxa:
        raise InputError(names, "has no scientific name, so it is not NCBI Taxonomy's names.dmp")
    parent_of, species = {}, set()
    for number, parent, rank in _rows(nodes, "a taxon, its parent, its rank"):
        if parent != number:
            parent_of[TAXON + number] = TAXON + parent
        if rank == "species":
            species.add(TAXON + number)
    if not species:
        raise InputError(nodes, "has no taxon of the rank species, so it is not NCBI Taxonomy's nodes.dmp")
    for taxon in taxa.values():
        lineage = _lineage(taxon.id, parent_of)
        taxon.is_species = not species.isdisjoint(lineage)
        taxon.parents = [one for one in lineage[1:] if one in taxa][:1]
    return taxa


def _lineage(start: str, parent_of: dict[str, str]) -> list[str]:
    lineage = {start: None}
    while (start := parent_of.get(start, start)) not in lineage:
        lineage[start] = None
    return list(lineage)


def add_mesh(taxa: dict[str, Taxon], records: Iterable[MeshRecord]) -> None:
    """MeSH has the taxa that articles are about, with their plurals, and some that an old dump lacks."""
    organisms = [record for record in records if record.tax_ids and record.trees]
    at_tree = {tree: f"{TAXON}{record.tax_ids[0]}" for record in organisms for tree in record.trees}
    branching = {tree.rpartition(".")[0] for tree in at_tree}
    by_name = {taxon.name: taxon.id for taxon in taxa.values()}
    for record in organisms:
        heading, tree = record.names[0], record.trees[0]
        taxon_id = by_name.get(heading, f"{TAXON}{record.tax_ids[0]}")
        if taxon_id not in taxa:
            is_virus = tree.startswith(_VIRUSES) and tree not in branching and not heading.isalpha()
            is_species = is_virus or bool(BINOMIAL.fullmatch(heading))
            taxa[taxon_id] = Taxon(taxon_id, heading, _mesh_parent(tree, at_tree), is_species=is_species)
        taxon = taxa[taxon_id]
        taxon.usage += 1
        # The entry terms of a genus are often its species.
        for name in record.names if taxon.is_species and len(record.tax_ids) == 1 else [heading]:
            if "," not in name:
                taxon.claim(name, Claim.MESH)


def _mesh_parent(tree: str, at_tree: dict[str, str]) -> list[str]:
    while tree := tree.rpartition(".")[0]:
        if tree in at_tree:
            return [at_tree[tree]]
    return []


def add_common_species(taxa: dict[str, Taxon]) -> None:
    for number, species in SPECIES.items():
        taxon_id, others = f"{TAXON}{min(filed_under(number))}", species.other_names.split("|")
        taxon = taxa.setdefault(taxon_id, Taxon(taxon_id, others[0], is_species=True))
        for name in (species.name, *others):
            taxon.claim(name, Claim.BUILT_IN)


def add_short_names(taxa: Iterable[Taxon]) -> None:
    """For well-known species: forms such as "S. aureus", and the plurals of common names."""
    for taxon in taxa:
        for name, claim in list(taxon.claims.items()) if taxon.is_species and taxon.usage else ():
            if BINOMIAL.fullmatch(name) and claim >= Claim.MESH and not name.endswith(("virus", "viruses")):
                taxon.claim(f"{name[0]}. {name.split()[1]}", Claim.DERIVED)
            if claim == Claim.COMMON and name.islower() and not name.endswith(("s", "y", "sh")):
                taxon.claim(f"{name}s", Claim.DERIVED)
