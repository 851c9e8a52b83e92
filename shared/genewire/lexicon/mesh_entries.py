"""The diseases and chemicals of MeSH, joined with Mondo's names and hierarchy."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from genewire.documents.concepts import EntityType
from genewire.formats.obo import Stanza, identifiers, synonyms
from genewire.lexicon.mesh_keys import spelling
from genewire.lexicon.mesh_tables import MeshRecord
from genewire.lexicon.mesh_types import CHEMICAL, DISEASE, MESH, OMIM

_BRANCHES = {DISEASE: ("C", "F03"), CHEMICAL: ("D",)}
_PROTEIN_BRANCHES = ("D08.811", "D12.776", "D12.644.276", "D12.644.360", "D23")
_GENE_PRODUCT = re.compile(r" protein\b|, (?:human|mouse|rat)$|\bmicroRNA\b")
_LONGEST_NAME = 70
"""Nobody writes out a longer synonym."""


class Source(IntEnum):
    """Where a concept's name comes from. Models store these numbers."""

    CORPUS = 0
    MONDO_SYNONYM = 1
    MONDO_NAME = 2
    ENTRY_TERM = 3
    HEADING = 4


@dataclass
class Entry:
    type: EntityType
    id: str
    names: dict[str, Source]
    """The preferred name is the first."""
    parents: set[str] = field(default_factory=set)
    other_ids: set[str] = field(default_factory=set)
    trees: Sequence[str] = ()

    @property
    def name(self) -> str:
        return next(iter(self.names))

    @property
    def is_protein(self) -> bool:
        return any(tree.startswith(_PROTEIN_BRANCHES) for tree in self.trees)

    def lies_under(self, other: "Entry") -> bool:
        return any(tree.startswith(f"{branch}.") for tree in self.trees for branch in other.trees)


def _entry(kind: EntityType, record: MeshRecord, parents: Collection[str]) -> Entry:
    heading, *terms = record.names
    names = {heading: Source.HEADING}
    names |= {term: Source.ENTRY_TERM for term in terms if term != heading and len(term) <= _LONGEST_NAME}
    return Entry(kind, MESH + record.ui, names, {MESH + ui for ui in parents}, trees=record.trees)


def _mesh_entries(records: Sequence[MeshRecord], annotated: Mapping[EntityType, Collection[str]]) -> list[Entry]:
    """A supplementary concept has its descriptors' type, unless it is one species' gene product."""
    at_tree = {tree: record.ui for record in records for tree in record.trees}
    filed = {
        kind: {ui for tree, ui in at_tree.items() if tree.startswith(branches)} for kind, branches in _BRANCHES.items()
    }
    entries = []
    for record in records:
        above = {at_tree.get(tree.rpartition(".")[0], "") for tree in record.trees} | set(record.mapped)
        own = next((kind for kind in filed if not filed[kind].isdisjoint(record.mapped)), None)
        if own == CHEMICAL and _GENE_PRODUCT.search(record.names[0]):
            own = None
        kinds = [
            kind for kind in filed if kind == own or record.ui in filed[kind] or MESH + record.ui in annotated[kind]
        ]
        entries += [_entry(kind, record, above & filed[kind]) for kind in kinds]
    return entries


def _add_mondo(diseases: dict[str, Entry], terms: Sequence[Stanza], annotated: Collection[str]) -> None:
    """A term is the MeSH concept that it refers to or is named as. Any other has the ID that the corpora know."""
    by_name = {spelling(name): entry.id for entry in diseases.values() for name in entry.names}
    of_term = {}
    for term in terms:
        own_id, name, references = term["id"][0], term["name"][0], identifiers(term, "xref")
        in_mesh = [one for one in references if one.startswith(MESH) and one in diseases]
        in_omim = [one for one in references if one.startswith(OMIM)]
        choices = (*in_mesh, by_name.get(spelling(name)), *(one for one in in_omim if one in annotated), own_id)
        concept_id = next(filter(None, choices))
        entry = of_term[own_id] = diseases.setdefault(concept_id, Entry(DISEASE, concept_id, {}))
        entry.other_ids |= {own_id, *in_omim} - {concept_id}
        entry.names.setdefault(name, Source.MONDO_NAME)
        for synonym, scope in synonyms(term):
            if scope == "EXACT" and len(synonym) <= _LONGEST_NAME:
                entry.names.setdefault(synonym, Source.MONDO_SYNONYM)
    for term in terms:
        entry = of_term[term["id"][0]]
        parents = (of_term[one] for one in identifiers(term, "is_a") if one in of_term)
        entry.parents |= {parent.id for parent in parents if parent is not entry and not parent.lies_under(entry)}


def mesh_entries(
    records: Sequence[MeshRecord], mondo: Sequence[Stanza], annotated: Mapping[EntityType, Mapping[str, str]]
) -> list[Entry]:
    """In order of type and ID. `annotated` has the IDs that corpora use, each with a name that they give it."""
    entries = _mesh_entries(records, annotated)
    diseases = {entry.id: entry for entry in entries if entry.type == DISEASE}
    _add_mondo(diseases, mondo, annotated[DISEASE])
    known = {one for entry in diseases.values() for one in (entry.id, *entry.other_ids)}
    for concept_id, name in annotated[DISEASE].items():
        if concept_id.startswith(OMIM) and concept_id not in known:
            diseases[concept_id] = Entry(DISEASE, concept_id, {name: Source.CORPUS})
    chemicals = (entry for entry in entries if entry.type == CHEMICAL)
    return sorted((*diseases.values(), *chemicals), key=lambda entry: (entry.type.code, entry.id))
