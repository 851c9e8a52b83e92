"""FamPlex's families and complexes as a model holds them, and what can be asked of them without any text to tag."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

import msgspec

from genewire.documents.concepts import FAMILY, Concept
from genewire.documents.type_catalog import Named

PART = "families"
PREFIX = "FPLX:"
TRUSTED = 0.5
"""A name that is less likely than this to mean its family does so only where an article defines it."""

_FILE = "families.json"
_GREEK = re.compile("alpha|beta|gamma|delta|epsilon|kappa")
_GREEK_LETTERS = str.maketrans("αβγδεκ", "abgdek")
_MARKS = re.compile(r"[\W_]+")
_COLLECTIVE = re.compile(r"(?<=.)(?:family|complex)$")


class FamilyName(msgspec.Struct, frozen=True):
    text: str
    trust: float
    """The probability that it means the family or a member, and not some other gene."""
    owner: str = ""
    """The symbol of the gene whose own name it is in practice, if there is one."""


class Family(msgspec.Struct, frozen=True):
    id: str
    name: str
    names: tuple[FamilyName, ...] = ()
    members: tuple[int, ...] = ()
    """The IDs of its human genes at any depth, the most cited first."""
    below: tuple[str, ...] = ()
    """The IDs of its narrower families and of its parts, at any depth."""
    stand_in: str = ""
    """The symbol of the gene that stands for it where families are not concepts."""
    words: frozenset[str] = frozenset()
    """Those of its names and its members' names."""

    @property
    def concept(self) -> Concept:
        return Concept(FAMILY, self.id, self.name)


def save_families(folder: Path, families: Sequence[Family]) -> None:
    (folder / _FILE).write_bytes(msgspec.json.encode(families, order="deterministic"))


def load_families(folder: Path) -> list[Family]:
    return msgspec.json.decode((folder / _FILE).read_bytes(), type=list[Family])


def name_words(name: str) -> set[str]:
    """The words that say what a long name means, each in the singular."""
    return {word.removesuffix("s") for word in re.findall("[a-z]{4,}", name.lower())} - {"protein", "family", "gene"}


def _folded(name: str) -> str:
    """NF-κB, NFkappaB and nfkb are the same."""
    lowered = unicodedata.normalize("NFKC", name).casefold().translate(_GREEK_LETTERS)
    return _MARKS.sub("", _GREEK.sub(lambda letter: letter[0][0], lowered))


class FamilyCatalog:
    def __init__(self, families: Sequence[Family], orthologs: Callable[[int], Iterable[int]]) -> None:
        """`orthologs` gives those of a gene ID in the other species."""
        self.records = families
        self._families = {family.id: family for family in families}
        self._orthologs = orthologs

    @cached_property
    def _by_name(self) -> dict[str, tuple[Family, FamilyName]]:
        return {_folded(name.text): (family, name) for family in self._families.values() for name in family.names}

    def get(self, concept_id: str) -> Concept | None:
        family = self._families.get(concept_id)
        return family.concept if family else None

    def ground(self, name: str) -> Named:
        """Any name of a family, even one that is also a gene's own: TNF is the TNF family here."""
        name = name.strip()
        if name.upper().startswith(PREFIX):
            ids = {concept_id.casefold(): concept_id for concept_id in self._families}
            concept = self.get(ids.get(name.casefold(), ""))
            return Named("exact", "FamPlex ID", concept) if concept else Named("unresolved", "no family has this ID")
        folded = _folded(name)
        for spelling in (folded, _COLLECTIVE.sub("", folded)):
            if found := self._by_name.get(spelling):
                return Named("exact" if spelling == folded else "inferred", "a family's name", found[0].concept)
        return Named("unresolved", "no family has this name")

    def meant_by(self, name: str) -> Concept | None:
        """The family that the tagger takes a name for: ERK has one, but TNF and Akt are genes' own names."""
        family, listed = self._by_name.get(_folded(name), (None, None))
        if family and listed:
            return family.concept if listed.trust >= TRUSTED and not listed.owner else None
        return self.ground(name).concept

    def complete(self, prefix: str, limit: int) -> Sequence[Concept]:
        start = _folded(prefix)
        found = [(spelling, family) for spelling, (family, _) in self._by_name.items() if spelling.startswith(start)]
        found.sort(key=lambda pair: (pair[0] != _folded(pair[1].name), len(pair[0]), pair[0]))
        return list(dict.fromkeys(family.concept for _, family in found))[:limit] if start else []

    def below(self, concept: Concept) -> Sequence[Concept]:
        family = self._families.get(concept.id)
        return [self._families[narrower].concept for narrower in family.below] if family else []

    def members(self, concept: Concept, *, orthologs: bool = False) -> list[int]:
        """Gene IDs: the human members at any depth, the most cited first, and then their orthologs if asked for."""
        human = self._families[concept.id].members if concept.id in self._families else ()
        others = [other for member in human for other in self._orthologs(member)] if orthologs else []
        return list(dict.fromkeys((*human, *others)))

    def families_of(self, gene_id: int) -> list[Concept]:
        """Those that hold a gene or its human ortholog, the narrowest first."""
        alike = {gene_id, *self._orthologs(gene_id)}
        found = [family for family in self._families.values() if not alike.isdisjoint(family.members)]
        return [family.concept for family in sorted(found, key=lambda family: (len(family.members), family.id))]
