"""The synonyms that a vocabulary gives to one rare disease, though authors use them for many, or for another."""

from collections import defaultdict
from collections.abc import Mapping

from genewire.lexicon.mesh_keys import stems

_SEVERAL = 2


def is_numbered(name: str) -> bool:
    return any(map(str.isdigit, name))


def _initials(name: str) -> list[str]:
    return sorted(stem[0] for stem in stems(name))


class StrayNames:
    def __init__(self, preferred: Mapping[str, str]) -> None:
        """Each disease's name, by its ID."""
        self._preferred = preferred
        self._with_stem = defaultdict[str, set[str]](set)
        for concept_id, name in preferred.items():
            for stem in stems(name):
                self._with_stem[stem].add(concept_id)

    def _others_with(self, concept_id: str, name: str) -> int:
        """How many other diseases have all its words in their preferred names."""
        holders = sorted((self._with_stem[stem] for stem in stems(name)), key=len)
        return len(set.intersection(*holders) - {concept_id}) if holders else 0

    def is_general(self, concept_id: str, name: str) -> bool:
        """As "autosomal dominant spastic paraplegia" is, which MeSH lists as a name of type 10."""
        if not is_numbered(self._preferred[concept_id]) or any(map(is_numbered, stems(name))):
            return False
        return self._others_with(concept_id, name) >= _SEVERAL

    def only_shares_initials(self, concept_id: str, name: str) -> bool:
        """Mondo gives "adrenal hypoplasia congenita" to alternating hemiplegia of childhood, since both are AHC."""
        preferred = self._preferred[concept_id]
        if len(stems(name)) <= _SEVERAL or not set(stems(name)).isdisjoint(stems(preferred)):
            return False
        return _initials(name) == _initials(preferred) and self._others_with(concept_id, name) > 0
