"""The diseases and chemicals of MeSH, joined with Mondo's names and hierarchy."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from genewire.documents.concepts import EntityType
from genewire.formats.obo import Stanza, identifiers, synonyms
from genewire.lexicon.mesh_keys import spelling, stems
from genewire.lexicon.mesh_tables import MeshRecord
from genewire.lexicon.mesh_types import CHEMICAL, DISEASE, MESH, OMIM
from genewire.lexicon.mondo_hierarchy import MondoHierarchy
from genewire.lexicon.stray_names import StrayNames, is_numbered

_BRANCHES = {DISEASE: ("C", "F03"), CHEMICAL: ("D",)}
_PROTEIN_BRANCHES = ("D08.811", "D12.776", "D12.644.276", "D12.644.360", "D23")
_GENE_PRODUCT = re.compile(r" protein\b|, (?:human|mouse|rat)$|\bmicroRNA\b")
_LONGEST_NAME = 70
"""Nobody writes out a longer synonym."""
_LOCANT_OR_BRACKET = re.compile(r"\d[a-zA-Z']?[,-]|[()\[\]]")
_LONGEST_SUBSTANCE = 50
_LONGEST_SYSTEMATIC = 32
_NEOPLASMS = "C04"
_VAGUE = set(
    stems(
        "disease syndrome neoplasm abnormality deficiency hereditary congenital genetic primary idiopathic autosomal"
        " dominant recessive linked syndromic associated onset"
    )
)
_SHORTEST_TELLING = 3
_MOST_FORMS = 2
"""A heading with no more headings than this below it is one disease, not a class."""
_FILED_WIDELY = 3
"""A heading with so many parents is filed under its causes and signs too."""


class Source(IntEnum):
    """Where a concept's name comes from. Models store these numbers."""

    CORPUS = 0
    SYNONYM = 1
    """Mondo's, or a drug's name without its salt."""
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
    """What it is a kind of."""
    other_ids: set[str] = field(default_factory=set)
    trees: Sequence[str] = ()
    indexed_as: frozenset[str] = frozenset()
    """The descriptors that NLM gives an article on a supplementary concept."""

    @property
    def name(self) -> str:
        return next(iter(self.names))

    @property
    def is_protein(self) -> bool:
        return any(tree.startswith(_PROTEIN_BRANCHES) for tree in self.trees)

    @property
    def is_neoplasm(self) -> bool:
        return any(tree.startswith(_NEOPLASMS) for tree in self.trees)

    @property
    def telling_stems(self) -> set[str]:
        every = {stem for name in self.names for stem in stems(name)}
        return {stem for stem in every - _VAGUE if len(stem) >= _SHORTEST_TELLING}

    def is_named_like(self, other: "Entry") -> bool:
        return not self.telling_stems.isdisjoint(other.telling_stems)


def is_systematic(name: str) -> bool:
    return len(_LOCANT_OR_BRACKET.findall(name)) > 1


def is_written_out(substance: str) -> bool:
    """Authors use no inverted name, and never spell a long systematic one just as MeSH does."""
    longest = _LONGEST_SYSTEMATIC if is_systematic(substance) else _LONGEST_SUBSTANCE
    return ", " not in substance and len(substance) <= longest


def _entry(kind: EntityType, record: MeshRecord, parents: Collection[str]) -> Entry:
    heading, *terms = record.names
    names = {heading: Source.HEADING}
    names |= {term: Source.ENTRY_TERM for term in terms if term != heading and len(term) <= _LONGEST_NAME}
    above = frozenset(MESH + ui for ui in parents)
    indexed_as = frozenset() if record.trees else above
    return Entry(kind, MESH + record.ui, names, set(above), trees=record.trees, indexed_as=indexed_as)


def _mesh_entries(records: Sequence[MeshRecord], annotated: Mapping[EntityType, Collection[str]]) -> list[Entry]:
    """A supplementary concept has its descriptors' type, unless it is a gene product."""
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


def _add_mondo(diseases: dict[str, Entry], terms: Sequence[Stanza], annotated: Collection[str]) -> dict[str, Entry]:
    """A term is the MeSH concept that it is named as or refers to. Any other has the ID that the corpora know."""
    by_name = {spelling(name): entry.id for entry in diseases.values() for name in entry.names}
    descriptors = [entry for entry in diseases.values() if entry.trees]
    by_heading = {spelling(entry.name): entry.id for entry in descriptors}
    by_meaning = {frozenset(stems(name)): entry.id for entry in descriptors for name in entry.names}
    of_term = {}
    for term in terms:
        own_id, name, references = term["id"][0], term["name"][0], identifiers(term, "xref")
        in_mesh = [one for one in references if one.startswith(MESH) and one in diseases]
        in_omim = [one for one in references if one.startswith(OMIM)]
        heading = by_heading.get(spelling(name))
        as_annotated = (one for one in in_omim if one in annotated)
        alike = by_name.get(spelling(name)), None if is_numbered(name) else by_meaning.get(frozenset(stems(name)))
        choices = (heading, *in_mesh, *alike, *as_annotated, own_id)
        concept_id = next(filter(None, choices))
        entry = of_term[own_id] = diseases.setdefault(concept_id, Entry(DISEASE, concept_id, {}))
        entry.other_ids |= {own_id, *in_omim} - {concept_id}
        entry.names.setdefault(name, Source.MONDO_NAME)
        for synonym, scope in synonyms(term):
            if scope == "EXACT" and len(synonym) <= _LONGEST_NAME:
                entry.names.setdefault(synonym, Source.SYNONYM)
    return of_term


def _drop_stray_names(diseases: Mapping[str, Entry]) -> None:
    """Of the rare diseases. An acronym stays, since articles define theirs."""
    stray = StrayNames({concept_id: entry.name for concept_id, entry in diseases.items()})
    for entry in (entry for entry in diseases.values() if not entry.trees):
        for name, source in list(entry.names.items())[1:]:
            is_doubted = source != Source.MONDO_NAME and not name.isupper()
            if is_doubted and (stray.is_general(entry.id, name) or stray.only_shares_initials(entry.id, name)):
                del entry.names[name]


def _equivalents(terms: Sequence[Stanza], of_term: Mapping[str, Entry], hierarchy: MondoHierarchy) -> dict[str, str]:
    """By concept, the term that means the same: of several, the one named as it is, or else the broadest."""

    def closeness(term: Stanza) -> tuple[bool, int]:
        term_id = term["id"][0]
        is_named_so = set(stems(term["name"][0])) == set(stems(of_term[term_id].name))
        return is_named_so, -len(hierarchy.at_or_above(term_id))

    merged = defaultdict[str, list[Stanza]](list)
    for term in terms:
        merged[of_term[term["id"][0]].id].append(term)
    return {concept_id: max(some, key=closeness)["id"][0] for concept_id, some in merged.items()}


def _single_diseases(diseases: Mapping[str, Entry]) -> set[str]:
    descriptors = [entry for entry in diseases.values() if entry.trees]
    forms = Counter(parent for entry in descriptors for parent in entry.parents)
    return {entry.id for entry in descriptors if forms[entry.id] <= _MOST_FORMS}


def _drop_doubtful_parents(
    diseases: Mapping[str, Entry], single: set[str], equivalents: Mapping[str, str], hierarchy: MondoHierarchy
) -> None:
    """MeSH files hydrops fetalis under a thalassemia, and syndromes under what they resemble. Mondo can tell."""
    for concept_id, term_id in equivalents.items():
        entry = diseases[concept_id]
        if entry.indexed_as or len(entry.parents) >= _FILED_WIDELY:
            above = hierarchy.at_or_above(term_id)
            unconfirmed = (one for one in entry.parents & single if equivalents.get(one, term_id) not in above)
            entry.parents -= {one for one in unconfirmed if not entry.is_named_like(diseases[one])}


def _add_mondo_parents(of_term: Mapping[str, Entry], equivalents: Mapping[str, str], hierarchy: MondoHierarchy) -> None:
    """Only a concept's equivalent term gives it parents, and among MeSH's descriptors its own trees decide."""

    def concepts_above(term_id: str) -> Iterator[Entry]:
        """A term broader than its concept is passed over: not every hemophilia is Hemophilia A."""
        for parent in hierarchy.parents[term_id]:
            if equivalents[of_term[parent].id] in hierarchy.at_or_above(parent):
                yield of_term[parent]
            else:
                yield from concepts_above(parent)

    for term_id in equivalents.values():
        entry = of_term[term_id]
        parents = (parent for parent in concepts_above(term_id) if parent is not entry)
        entry.parents |= {parent.id for parent in parents if not (entry.trees and parent.trees)}


def _drop_signs(diseases: Mapping[str, Entry], single: set[str]) -> None:
    """Mondo files myotonic dystrophy under hypertrophic cardiomyopathy too. Neither its name nor MeSH says so."""

    def descriptors(concept_id: str) -> set[str]:
        """The nearest at or above it."""
        passed, fresh = set[str](), {concept_id}
        while fresh:
            passed |= fresh
            fresh = {above for one in fresh if not diseases[one].trees for above in diseases[one].parents} - passed
        return {one for one in passed if diseases[one].trees}

    def places(entry: Entry, parent: str) -> set[str]:
        """The parent, or if it is only a sign, the classes of diseases that it lies in."""
        heads = descriptors(parent)
        signs = (heads & single) - entry.indexed_as
        if not signs or any(entry.is_named_like(diseases[one]) for one in {parent, *signs}):
            return {parent}
        return heads - signs

    with_several = [entry for entry in diseases.values() if not entry.trees and len(entry.parents) > 1]
    kept = [{place for parent in entry.parents for place in places(entry, parent)} for entry in with_several]
    for entry, parents in zip(with_several, kept, strict=True):
        entry.parents = parents or entry.parents


def mesh_entries(
    records: Sequence[MeshRecord], mondo: Sequence[Stanza], annotated: Mapping[EntityType, Mapping[str, str]]
) -> list[Entry]:
    """In order of type and ID. `annotated` has the IDs that corpora use, each with a name that they give it."""
    entries = _mesh_entries(records, annotated)
    diseases = {entry.id: entry for entry in entries if entry.type == DISEASE}
    of_term, hierarchy = _add_mondo(diseases, mondo, annotated[DISEASE]), MondoHierarchy(mondo)
    _drop_stray_names(diseases)
    equivalents = _equivalents(mondo, of_term, hierarchy)
    single = _single_diseases(diseases)
    _drop_doubtful_parents(diseases, single, equivalents, hierarchy)
    _add_mondo_parents(of_term, equivalents, hierarchy)
    _drop_signs(diseases, {one for one in single if not diseases[one].is_neoplasm})
    known = {one for entry in diseases.values() for one in (entry.id, *entry.other_ids)}
    for concept_id, name in annotated[DISEASE].items():
        if concept_id.startswith(OMIM) and concept_id not in known:
            diseases[concept_id] = Entry(DISEASE, concept_id, {name: Source.CORPUS})
    chemicals = (entry for entry in entries if entry.type == CHEMICAL)
    return sorted((*diseases.values(), *chemicals), key=lambda entry: (entry.type.code, entry.id))
