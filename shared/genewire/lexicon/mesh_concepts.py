"""The diseases and chemicals of a model, and the senses of their names. Nothing here needs the compiler."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum, IntFlag
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genewire.documents.concepts import Concept, EntityType
from genewire.lexicon.mesh_entries import Entry, Source, is_written_out
from genewire.lexicon.mesh_keys import SALT, meaning_key, spelling_key, stems
from genewire.lexicon.mesh_types import CHEMICAL, DISEASE, MESH, OMIM
from genewire.numeric.arrays import Arrays, Strings

Array = NDArray[Any]

ESTABLISHED = 3
"""How many annotated articles it takes to give one of MeSH's terms another meaning."""
_LEFT_UNSAID = re.compile(rf"(?<=[a-z]{{5}}) (?:{SALT})$| compound$", re.IGNORECASE)
_LONGEST_HEADING = 45
"""Of a systematic name that an article may spell as MeSH does."""
_LENGTH_OF_LATE_IDS = len("MESH:D000000000")


class Standing(IntEnum):
    """Models store these numbers."""

    MONDO = 0
    OMIM = 1
    SUPPLEMENTARY = 2
    DESCRIPTOR = 3

    @classmethod
    def of(cls, entry: Entry) -> "Standing":
        if entry.id.startswith(MESH):
            return cls.DESCRIPTOR if entry.trees else cls.SUPPLEMENTARY
        return cls.OMIM if entry.id.startswith(OMIM) else cls.MONDO


class Branch(IntFlag):
    """The kinds of chemicals that corpora disagree on. Models store these numbers."""

    DRUG_CLASS = 1
    PROTEIN = 2
    RESIDUE = 4
    INORGANIC = 8
    LIPID_OR_SUGAR = 16

    @classmethod
    def of(cls, entry: Entry) -> int:
        return sum(branch for branch, trees in _TREES.items() if any(one.startswith(trees) for one in entry.trees))


_TREES = {
    Branch.DRUG_CLASS: ("D27",),
    Branch.PROTEIN: ("D06.472", "D08", "D12.644", "D12.776", "D23"),
    Branch.RESIDUE: ("D12.125", "D13"),
    Branch.INORGANIC: ("D01",),
    Branch.LIPID_OR_SUGAR: ("D09", "D10"),
}


class Use(NamedTuple):
    """A name as an annotated article has it."""

    type: EntityType
    name: str
    concepts: tuple[int, ...]


def _ragged(name: str, rows: Sequence[Collection[int]]) -> dict[str, Array]:
    sizes = np.array([len(row) for row in rows], np.uint8)
    return {f"{name}_sizes": sizes, name: np.fromiter(chain.from_iterable(map(sorted, rows)), np.int32)}


def _nearest_in_mesh(concept: int, parents: Sequence[set[int]], standing: Sequence[Standing]) -> set[int]:
    above, passed = parents[concept], {concept}
    while above and all(standing[one] < Standing.SUPPLEMENTARY for one in above):
        passed |= above
        above = {parent for one in above for parent in parents[one]} - passed
    return {one for one in above if standing[one] >= Standing.SUPPLEMENTARY}


class MeshConcepts:
    """A concept is known here by its position, in order of type and ID."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.ids, self.names = Strings.from_arrays(arrays, "ids"), Strings.from_arrays(arrays, "names")
        self.standing, self.depth = arrays["standing"], arrays["depth"]
        self.articles = arrays["articles"]
        """How many of the training articles NLM has indexed under each."""
        self._other_ids = Strings.from_arrays(arrays, "other_ids")
        self._diseases = diseases = int(arrays["diseases"].item())
        self.of_type = {DISEASE: range(diseases), CHEMICAL: range(diseases, len(self.ids))}

    @staticmethod
    def build(entries: Sequence[Entry], articles: Array) -> dict[str, Array]:
        position = {(entry.type, entry.id): at for at, entry in enumerate(entries)}
        parents = [{position[entry.type, one] for one in entry.parents} for entry in entries]
        standing = list(map(Standing.of, entries))
        filed = [
            own | {position[entry.type, one] for one in entry.indexed_as}
            for entry, own in zip(entries, parents, strict=True)
        ]
        broader = [
            set() if entry.trees or entry.type != DISEASE else _nearest_in_mesh(at, filed, standing)
            for at, entry in enumerate(entries)
        ]
        others = sorted((one, -standing[at], at) for at, entry in enumerate(entries) for one in entry.other_ids)
        depths = [min((tree.count(".") + 1 for tree in entry.trees), default=0) for entry in entries]
        return {
            **Strings.of(entry.id for entry in entries).to_arrays("ids"),
            **Strings.of(entry.name for entry in entries).to_arrays("names"),
            **Strings.of(one for one, _, _ in others).to_arrays("other_ids"),
            **_ragged("parents", parents),
            **_ragged("broader", broader),
            "of_other_id": np.array([at for _, _, at in others], np.int32),
            "diseases": np.array([sum(entry.type == DISEASE for entry in entries)]),
            "standing": np.array(standing, np.uint8),
            "depth": np.array(depths, np.uint8),
            "articles": articles,
            "branches": np.array(list(map(Branch.of, entries)), np.uint8),
        }

    def __getitem__(self, position: int) -> Concept:
        return Concept(DISEASE if position < self._diseases else CHEMICAL, self.ids[position], self.names[position])

    @cached_property
    def late_headings(self) -> dict[int, int]:
        """By the key of their meaning: the descriptors with the longer IDs that MeSH has given since 2016."""
        descriptors = (self.standing == Standing.DESCRIPTOR).nonzero()[0].tolist()
        late = (at for at in descriptors if len(self.ids[at]) == _LENGTH_OF_LATE_IDS)
        return {meaning_key(self[at].type.code, stems(self.names[at])): at for at in late}

    def position(self, kind: EntityType, concept_id: str) -> int | None:
        """By its own ID, or by one that Mondo gives the same disease."""
        within = self.of_type[kind]
        at = bisect_left(self.ids, concept_id, within.start, within.stop)
        if at in within and self.ids[at] == concept_id:
            return at
        at = bisect_left(self._other_ids, concept_id)
        if kind == DISEASE and at < len(self._other_ids) and self._other_ids[at] == concept_id:
            return int(self.arrays["of_other_id"][at])
        return None


def keys_of(kind: EntityType, name: str) -> tuple[int, int]:
    """By spelling, and by meaning."""
    return spelling_key(kind.code, name), meaning_key(kind.code, stems(name))


def senses_in(uses: Iterable[Use]) -> tuple[set[int], set[tuple[int, int]]]:
    """An article's keys, and each with the concepts that it has there."""
    keyed = [(key, use.concepts) for use in uses for key in keys_of(use.type, use.name)]
    return {key for key, _ in keyed}, {(key, concept) for key, concepts in keyed for concept in concepts}


def is_reworded(entry: Entry) -> bool:
    """A supplementary chemical has a systematic or a trade name, in which the order of the words counts."""
    return entry.type == DISEASE or bool(entry.trees)


def _listed(entries: Sequence[Entry]) -> Iterator[tuple[int, int, int]]:
    for at, entry in enumerate(entries):
        for name, source in entry.names.items():
            if is_reworded(entry):
                yield from ((key, at, source) for key in keys_of(entry.type, name))
            elif is_written_out(name) or (name == entry.name and len(name) <= _LONGEST_HEADING):
                yield spelling_key(entry.type.code, name), at, source


def _shortened(entries: Sequence[Entry]) -> Iterator[tuple[int, int]]:
    """MeSH has Rosuvastatin Calcium, and authors write "rosuvastatin"."""
    for at, entry in enumerate(entries):
        if entry.type == CHEMICAL and (unsaid := _LEFT_UNSAID.search(entry.name)):
            yield spelling_key(CHEMICAL.code, entry.name[: unsaid.start()]), at


class Senses:
    """One row for each key and each concept that it can mean, in order of key."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.key, self.concept, self.source = arrays["key"], arrays["concept"], arrays["source"]
        self.seen = arrays["seen"]
        """The annotated articles with the key."""
        self.annotated = arrays["annotated"]
        """Those in which it means the concept."""

    @staticmethod
    def build(entries: Sequence[Entry], articles: Iterable[Iterable[Use]]) -> dict[str, Array]:
        seen, annotated = Counter[int](), Counter[tuple[int, int]]()
        for keys, senses in map(senses_in, articles):
            seen.update(keys)
            annotated.update(senses)
        sources = dict.fromkeys(annotated, 0)
        for key, concept, source in _listed(entries):
            sources[key, concept] = max(source, sources.get((key, concept), 0))
        taken = {key for (key, _), source in sources.items() if source}
        sources |= {(key, concept): Source.SYNONYM for key, concept in _shortened(entries) if key not in taken}
        rows = sorted(sources)
        return {
            "key": np.array([key for key, _ in rows], np.int64),
            "concept": np.array([concept for _, concept in rows], np.int32),
            "source": np.array([sources[row] for row in rows], np.uint8),
            "seen": np.array([seen[key] for key, _ in rows], np.int32),
            "annotated": np.array([annotated[row] for row in rows], np.int32),
        }

    def rows(self, key: int) -> slice:
        return slice(self.key.searchsorted(key), self.key.searchsorted(key, "right"))
