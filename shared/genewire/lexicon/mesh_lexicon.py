"""The names of diseases and chemicals, as the CRF and the second pass see them."""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum

import numpy as np

from genewire.lexicon.fuzzy import FuzzyIndex
from genewire.lexicon.mesh_entries import Entry, Source, is_systematic
from genewire.lexicon.mesh_types import DISEASE
from genewire.lexicon.name_index import Lexicon, case_mark
from genewire.lexicon.name_tables import NameTable, name_keys
from genewire.numeric.ragged import Array, take

_LONGEST_NAME = 50
_LONGEST_SUBSTANCE = 24
_SHORTEST_INFLECTED = 5


class Listing(IntEnum):
    """What a name is listed as. Of several, the highest counts."""

    SUBSTANCE = 1
    DISEASE_ACRONYM = 2
    PROTEIN = 3
    CHEMICAL = 4
    MONDO_DISEASE = 5
    MESH_DISEASE = 6


def _listing(entry: Entry, name: str) -> Listing:
    if entry.type != DISEASE:
        return Listing.PROTEIN if entry.is_protein else Listing.CHEMICAL if entry.trees else Listing.SUBSTANCE
    if name.isupper() and entry.names[name] != Source.HEADING:
        return Listing.DISEASE_ACRONYM
    return Listing.MESH_DISEASE if entry.names[name] >= Source.ENTRY_TERM else Listing.MONDO_DISEASE


def _spellings(name: str, listing: Listing) -> Iterator[str]:
    """As running text has them: never inverted, and in either number."""
    if ", " in name or len(name) > (_LONGEST_SUBSTANCE if listing == Listing.SUBSTANCE else _LONGEST_NAME):
        return
    if listing == Listing.SUBSTANCE and is_systematic(name):  # the CRF knows one by its shape
        return
    yield name
    if listing in (Listing.CHEMICAL, Listing.MESH_DISEASE) and len(name) >= _SHORTEST_INFLECTED:
        yield name[:-1] if name.endswith("s") else f"{name}s"


class MeshLexicon(Lexicon):
    """It has no corpus's names, which the CRF would learn to trust too far. Nor has it a gene lexicon's entries."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.names = NameTable(arrays, "names")
        self.fuzzy = FuzzyIndex(arrays)

    @staticmethod
    def arrays(entries: Sequence[Entry], articles: Array) -> dict[str, Array]:
        """`articles` counts those that NLM has indexed under each entry."""
        listed = [
            (spelling, listing, count)
            for entry, count in zip(entries, articles.tolist(), strict=True)
            for name, source in entry.names.items()
            if source != Source.CORPUS
            for listing in [_listing(entry, name)]
            for spelling in _spellings(name, listing)
        ]
        keys = name_keys([spelling for spelling, _, _ in listed])
        kind, count = np.array([row[1:] for row in listed]).T
        case = case_mark(keys.cased) * np.array([spelling.isupper() for spelling, _, _ in listed])
        diseases = [spelling for spelling, listing, _ in listed if listing >= Listing.MONDO_DISEASE]
        words = FuzzyIndex.build(diseases, np.zeros(0))
        fame = np.log2(1 + count).astype(np.uint8)
        return {
            **NameTable.build("names", keys, kind=kind.astype(np.uint8), fame=fame, case=case),
            **{name: words[name] for name in ("fuzzy.hashes", "fuzzy.directory", "fuzzy.weight")},
        }

    def same_case(self, rows: Array, cased: Array) -> Array:
        """Letter case counts only in acronyms."""
        case = take(self.names["case"], rows)
        return np.asarray((rows >= 0) & ((case == 0) | (case == case_mark(cased))))
