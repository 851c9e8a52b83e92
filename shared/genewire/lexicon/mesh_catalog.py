"""Diseases or chemicals by ID, by name and by prefix, and those below one."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from string import digits
from typing import NamedTuple

import numpy as np

from genewire.documents.concepts import Concept, EntityType
from genewire.documents.type_catalog import Named
from genewire.lexicon.mesh_concepts import ESTABLISHED, Array, MeshConcepts, Senses, Standing, is_reworded
from genewire.lexicon.mesh_entries import Entry, Source
from genewire.lexicon.mesh_keys import meaning_key, spelling_key, stems
from genewire.lexicon.mesh_subtypes import NO_CONCEPT, Subtypes
from genewire.lexicon.mesh_types import DISEASE, MESH, MONDO, OMIM, section
from genewire.numeric.arrays import Arrays, Strings

_ID_FORMS = {
    MESH: re.compile(r"(?:MESH[:_ ] ?)?([CD][0-9]{6}(?:[0-9]{3})?)"),
    MONDO: re.compile(r"MONDO[:_ ] ?([0-9]{7})"),
    OMIM: re.compile(r"(?:O?MIM[:_ ]? ?)?#?([0-9]{6})"),
}
_WORTH_IN_ARTICLES = {Source.SYNONYM: 0.5, Source.MONDO_NAME: 1.2, Source.ENTRY_TERM: 1.5, Source.HEADING: 2.5}
"""How many annotated articles a vocabulary's word counts for."""
_CLEAR_LEAD = 2
_LONGEST_ACRONYM = 5
_LEFT_UNSAID = ("disease", "syndrome")
_WORD = re.compile(r"[^\W\d]{3}")  # "N" is not the N syndrome
_LONGEST_COMPLETED = 20
"""Of the names of supplementary chemicals. The longer ones are systematic, and nobody types them."""
USED_FOR = {"MESH:D003638": "MESH:D034381"}
"""Authors write "deafness" for any hearing loss, though MeSH keeps it for the profound kind."""
_UNREAD_VOCABULARIES = {
    "HP": "the HPO",
    "ORPHA": "Orphanet",
    "ORPHANET": "Orphanet",
    "DOID": "the Disease Ontology",
    "EFO": "the EFO",
    "UMLS": "the UMLS",
    "CHEBI": "ChEBI",
}
_UNREAD_ID = re.compile(rf"({'|'.join(_UNREAD_VOCABULARIES)})[:_] ?C?[0-9]+")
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
        self._subtypes = Subtypes(self._concepts, self._senses)
        self._parents = self._concepts.arrays["parents"]

    def get(self, concept_id: str) -> Concept | None:
        at = self._concepts.position(self._kind, concept_id)
        return None if at is None else self._concepts[at]

    def ground(self, name: str) -> Named:
        name = name.strip()
        for prefix, form in _ID_FORMS.items():
            if written := form.fullmatch(name.upper()):
                return self._by_id(prefix + written[1])
        if other := _UNREAD_ID.fullmatch(name.upper()):
            return Named(
                "unresolved", f"IDs of {_UNREAD_VOCABULARIES[other[1]]} are not read; give a name or a MeSH ID"
            )
        name = name.removeprefix(self._kind.accession_prefix)
        whole = self.by_whole_name(name)
        is_spelt = whole.concept and (self._spelt(name) or len(stems(name)) > 1)
        return whole if is_spelt else self._with_word_left_out(name) or self._with_number_left_out(name) or whole

    def by_whole_name(self, name: str) -> Named:
        reworded = self._ranked(name, meaning_key(self._kind.code, own)) if (own := stems(name)) else []
        if senses := self._spelt(name):
            overruling = self._overruling(name, senses, reworded)
            return self._chosen(overruling or senses, as_spelt=not overruling or overruling[0] in senses)
        if reworded:
            return self._chosen(self._overruling(name, [], reworded) or reworded, as_spelt=False)
        return Named("unresolved", f"no {self._kind.name} has this name")

    def _spelt(self, name: str) -> list[_Sense]:
        spellings = dict.fromkeys((name, name.upper(), name.capitalize()))
        return next(filter(None, (self._ranked(name, spelling_key(self._kind.code, one)) for one in spellings)), [])

    @cached_property
    def _fame(self) -> Array:
        """How often articles are indexed under each concept, or name it."""
        named = np.bincount(self._senses.concept, self._senses.annotated, len(self._concepts.ids))
        return np.asarray(self._concepts.articles + named)

    def _with_word_left_out(self, name: str) -> Named | None:
        """As in "Parkinson's" and "Marfan". "Becker" begins the names of several diseases."""
        if self._kind != DISEASE or not _WORD.search(name):
            return None
        senses = [sense for word in _LEFT_UNSAID for sense in self._spelt(f"{name} {word}")]
        meant = list(dict.fromkeys(sense.concept for sense in sorted(senses, reverse=True)))
        if not meant:
            return None
        begun = [at for start in (f"{name} ", f"{name}'s ") for at in self._completed(start)]
        if len(self._completed(f"{name} of ")) > _CLEAR_LEAD:  # a common noun, as in "deficiency of factor X"
            begun = []
        fame = self._fame
        best, *others = sorted(dict.fromkeys([*meant, *begun]), key=lambda at: -fame[at])
        close = [at for at in others if _CLEAR_LEAD * fame[at] >= fame[best]]
        if close or best not in meant:
            rivals = tuple(self._concepts[at] for at in others if at in close or at in meant)
            return Named("ambiguous", "it begins the names of several", self._concepts[best], rivals)
        return Named("inferred", "one of its names without the last word", self._concepts[best])

    def _with_number_left_out(self, name: str) -> Named | None:
        """As in "COVID", if only one concept is so named."""
        if self._kind != DISEASE or not _WORD.search(name):
            return None
        numbered = {at for digit in digits for at in self._completed(f"{name}-{digit}")[:1]}
        if len(numbered) != 1:
            return None
        return Named("inferred", "one of its names without the number", self._concepts[numbered.pop()])

    def _overruling(self, name: str, spelt: list[_Sense], reworded: list[_Sense]) -> list[_Sense]:
        """MeSH goes before Mondo alone, and its own terms go before what a corpus made of them in some context."""
        standing, best = self._concepts.standing, (spelt or reworded)[0]
        senses = sorted(spelt + reworded, reverse=True)
        terms = [one for one in spelt if one.source >= Source.ENTRY_TERM]
        if name.isupper() and len(name) <= _LONGEST_ACRONYM:
            return []
        if standing[best.concept] == Standing.MONDO:
            listed = [one for one in senses if standing[one.concept] != Standing.MONDO and one.source != Source.CORPUS]
        elif terms and best.source == Source.CORPUS:
            listed = terms
        elif terms:
            listed = [one for one in spelt if one.source != Source.CORPUS or one.weight >= ESTABLISHED]
        elif self._kind != DISEASE and best.source == Source.CORPUS:
            listed = [one for one in senses if one.source == Source.ENTRY_TERM]
        elif not spelt and best.source == Source.CORPUS and best.weight < _CLEAR_LEAD:
            listed = [one for one in senses if one.source != Source.CORPUS]
        else:
            return []
        return [one for at, one in enumerate(listed) if all(one.concept != other.concept for other in listed[:at])]

    def _by_id(self, concept_id: str) -> Named:
        if concept := self.get(concept_id):
            return Named(
                "exact", "its ID" if concept.id == concept_id else f"Mondo equates it with {concept_id}", concept
            )
        return Named("unresolved", f"no {self._kind.name} has the ID {concept_id}")

    def _ranked(self, name: str, key: int) -> list[_Sense]:
        senses, own = self._senses, self._senses.rows(key)
        rows = zip(*(one[own].tolist() for one in (senses.concept, senses.source, senses.annotated)), strict=True)
        ranked: dict[int, _Sense] = {}
        for listed, source, annotated in rows:
            concept = self._subtypes.meant(name, listed) if source == Source.CORPUS else listed
            if concept != NO_CONCEPT:
                weight = annotated + _WORTH_IN_ARTICLES.get(source, 0)
                sense = _Sense(weight, self._concepts.articles[concept], concept, source)
                ranked[concept] = max(sense, ranked.get(concept, sense))
        return sorted(ranked.values(), reverse=True)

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

    def _completed(self, prefix: str) -> list[int]:
        """A whole name comes first, and then the concepts with the most articles."""
        names, typed = Strings.from_arrays(self._own, "completions"), _typed(prefix) + " " * prefix.endswith(" ")
        first, longer, last = (bisect_left(names, typed + ending) for ending in ("", "\0", _LAST_CHARACTER))
        found = self._own["completed"][first:last]
        articles = self._concepts.articles[found] + self._usage[found]
        order = np.lexsort((-self._concepts.standing[found].astype(int), -articles, np.arange(first, last) >= longer))
        return list(dict.fromkeys(found[order].tolist()))

    def complete(self, prefix: str, limit: int) -> list[Concept]:
        return [self._concepts[at] for at in self._completed(prefix.strip())[:limit]] if prefix.strip() else []

    @cached_property
    def _children(self) -> Array:
        """Of each of the links to parents."""
        sizes = self._concepts.arrays["parents_sizes"]
        return np.arange(len(sizes)).repeat(sizes)

    def _spread(self, reached: Array, followed: Array) -> None:
        """Downward, along some of the links to parents."""
        parents, children = self._parents[followed], self._children[followed]
        while len(fresh := children[reached[parents] & ~reached[children]]):
            reached[fresh] = True

    def below(self, concept: Concept) -> list[Concept]:
        top = self._concepts.position(self._kind, concept.id)
        if top is None:
            return []
        reached = np.zeros(len(self._concepts.ids), bool)
        reached[top] = True
        if (alike := self._concepts.position(self._kind, USED_FOR.get(concept.id, concept.id))) is not None:
            reached[alike] = True
        is_descriptor = self._concepts.standing == Standing.DESCRIPTOR
        from_descriptor, to_descriptor = is_descriptor[self._parents], is_descriptor[self._children]
        # Mondo's classes hold descriptors, but do not lead from one descriptor to another.
        self._spread(reached, ~from_descriptor)
        self._spread(reached, from_descriptor | ~to_descriptor)
        return [self._concepts[at] for at in reached.nonzero()[0].tolist() if at != top]
