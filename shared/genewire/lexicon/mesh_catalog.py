"""Diseases or chemicals by ID, by name and by prefix, and those below one."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from genewire.documents.concepts import Concept, EntityType
from genewire.documents.type_catalog import Named
from genewire.lexicon.mesh_concepts import Array, MeshConcepts, Senses, Standing, is_reworded
from genewire.lexicon.mesh_entries import Entry, Source
from genewire.lexicon.mesh_keys import meaning_key, spelling_key, stems
from genewire.lexicon.mesh_types import CHEMICAL, MESH, MONDO, OMIM, section
from genewire.numeric.arrays import Arrays, Strings

_ID_FORMS = {
    MESH: re.compile(r"(?:MESH[:_ ] ?)?([CD][0-9]{6}(?:[0-9]{3})?)"),
    MONDO: re.compile(r"MONDO[:_ ] ?([0-9]{7})"),
    OMIM: re.compile(r"(?:O?MIM[:_ ]? ?)?#?([0-9]{6})"),
}
_WORTH_IN_ARTICLES = {Source.MONDO_SYNONYM: 0.5, Source.MONDO_NAME: 1.2, Source.ENTRY_TERM: 1.5, Source.HEADING: 2.5}
"""How many annotated articles a vocabulary's word counts for."""
_CLEAR_LEAD = 2
_LONGEST_COMPLETED = 20
"""Of the names of supplementary chemicals. The longer ones are systematic, and nobody types them."""
_LAST_CHARACTER = chr(0x10FFFF)


class _Sense(NamedTuple):
    weight: float
    articles: int
    concept: int
    source: int


def _typed(name: str) -> str:
    return " ".join(name.casefold().replace("’", "'").split())


def completion_arrays(entries: Sequence[Entry], kind: EntityType) -> dict[str, Array]:
    names = {
        (_typed(name), at)
        for at, entry in enumerate(entries)
        if entry.type == kind
        for name in entry.names
        if name == entry.name or (", " not in name and is_reworded(entry))
        if is_reworded(entry) or len(name) <= _LONGEST_COMPLETED
    }
    ordered = sorted(names)
    completed = np.array([at for _, at in ordered], np.int32)
    return Strings.of(name for name, _ in ordered).to_arrays("completions") | {"completed": completed}


class MeshCatalog:
    def __init__(self, arrays: Arrays, kind: EntityType) -> None:
        self._kind, self._own, self._usage = kind, section(arrays, kind.name), arrays["usage"]
        self._concepts, self._senses = MeshConcepts(section(arrays, "concepts")), Senses(section(arrays, "senses"))

    def get(self, concept_id: str) -> Concept | None:
        at = self._concepts.position(self._kind, concept_id)
        return None if at is None else self._concepts[at]

    def ground(self, name: str) -> Named:
        name = name.strip()
        for prefix, form in _ID_FORMS.items():
            if written := form.fullmatch(name.upper()):
                return self._by_id(prefix + written[1])
        name = name.removeprefix(self._kind.accession_prefix)
        reworded = self._ranked(meaning_key(self._kind.code, own)) if (own := stems(name)) else []
        for spelling in dict.fromkeys((name, name.upper(), name.capitalize())):
            if senses := self._ranked(spelling_key(self._kind.code, spelling)):
                overruling = self._overruling(senses[0], senses + reworded)
                return self._chosen(overruling or senses, as_spelt=not overruling)
        if reworded:
            return self._chosen(self._overruling(reworded[0], reworded) or reworded, as_spelt=False)
        return Named("unresolved", f"no {self._kind.name} has this name")

    def _overruling(self, best: _Sense, senses: list[_Sense]) -> list[_Sense]:
        """As in the linker, MeSH goes before Mondo alone, and a chemical's entry term before a corpus."""
        standing, senses = self._concepts.standing, sorted(senses, reverse=True)
        if standing[best.concept] == Standing.MONDO:
            listed = [one for one in senses if standing[one.concept] != Standing.MONDO and one.source != Source.CORPUS]
        elif self._kind == CHEMICAL and best.source == Source.CORPUS:
            listed = [one for one in senses if one.source == Source.ENTRY_TERM]
        else:
            return []
        return [one for at, one in enumerate(listed) if all(one.concept != other.concept for other in listed[:at])]

    def _by_id(self, concept_id: str) -> Named:
        if concept := self.get(concept_id):
            return Named(
                "exact", "its ID" if concept.id == concept_id else f"Mondo equates it with {concept_id}", concept
            )
        return Named("unresolved", f"no {self._kind.name} has the ID {concept_id}")

    def _ranked(self, key: int) -> list[_Sense]:
        senses, (first, last) = self._senses, self._senses.bounds(np.array(key))
        rows = zip(
            *(one[first:last].tolist() for one in (senses.concept, senses.source, senses.annotated)), strict=True
        )
        ranked = [
            _Sense(annotated + _WORTH_IN_ARTICLES.get(source, 0), self._concepts.articles[concept], concept, source)
            for concept, source, annotated in rows
        ]
        return sorted(ranked, reverse=True)

    def _chosen(self, senses: list[_Sense], *, as_spelt: bool) -> Named:
        best, *others = senses
        concept, rivals = self._concepts[best.concept], tuple(self._concepts[other.concept] for other in others)
        if others and best.weight < _CLEAR_LEAD * others[0].weight:
            return Named("ambiguous", "the likeliest of several with this name", concept, rivals)
        if not as_spelt:
            return Named("inferred", "one of its names in other words", concept, rivals)
        if best.source == Source.CORPUS or any(other.source > best.source for other in others):
            return Named("inferred", "what annotated articles mean by this name", concept, rivals)
        return Named("exact", "one of its names", concept, rivals)

    def complete(self, prefix: str, limit: int) -> list[Concept]:
        """A whole name comes first, and then the concepts with the most articles."""
        names, typed = Strings.from_arrays(self._own, "completions"), _typed(prefix)
        if not typed:
            return []
        first, longer, last = (bisect_left(names, typed + ending) for ending in ("", "\0", _LAST_CHARACTER))
        found = self._own["completed"][first:last]
        articles = self._concepts.articles[found] + self._usage[found]
        order = np.lexsort((-self._concepts.standing[found].astype(int), -articles, np.arange(first, last) >= longer))
        return [self._concepts[at] for at in list(dict.fromkeys(found[order].tolist()))[:limit]]

    @cached_property
    def _children(self) -> Array:
        """Of each of the links to parents."""
        sizes = self._concepts.arrays["parents_sizes"]
        return np.arange(len(sizes)).repeat(sizes)

    def below(self, concept: Concept) -> list[Concept]:
        top = self._concepts.position(self._kind, concept.id)
        if top is None:
            return []
        reached, parents = np.zeros(len(self._concepts.ids), bool), self._concepts.arrays["parents"]
        fresh = np.array([top])
        while len(fresh):
            reached[fresh] = True
            fresh = self._children[reached[parents] & ~reached[self._children]]
        return [self._concepts[at] for at in reached.nonzero()[0].tolist() if at != top]
