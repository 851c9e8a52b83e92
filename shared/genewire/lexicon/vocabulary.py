"""The words that are not genes: English, MeSH's terms, and the names of organisms."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.name_tables import NameTable, name_keys
from genewire.lexicon.species import SPECIES, reference_taxon
from genewire.numeric.hashing import HashTable
from genewire.numeric.ragged import Array
from genewire.text.tokens import tokenise

# A term's category is the position of the first of these MeSH branches that holds it. Models store the positions.
_CATEGORIES = ["D08", "D12.776.543.750", "D12.776.260", "D12.644", "D12", "D06", "D23", "D13", "D27", "D", "C", "A11"]
_CATEGORIES += ["A", "B", "G05", "G", "E", "Z", ""]
CHEMICALS, DISEASES = (1 + _CATEGORIES.index(branch) for branch in "DC")
"""As stored. These chemicals are not proteins, hormones, nucleic acids or classes of drugs."""
NUCLEIC_ACIDS = 1 + _CATEGORIES.index("D13")
"""With nucleotides and nucleosides."""
_MICROBES = ("B02", "B03", "B04")
_ANIMALS = "B01.050"
_KINDS_OF_ANIMAL = ("fish", "fishes", "teleost", "teleosts", "birds", "insects", "crustaceans", "coral", "corals")
_KINDS_OF_MICROBE = ("virus", "viruses", "bacterium", "phage", "bacteriophage")
_GENUS_DEPTH = {"B01.050.150.900.649": 8, "B01.050.150": 6, "B01.050": 5, "B01.650": 4, "B01.875": 6, "B01": 4, "B": 2}
OTHER_ORGANISM, MICROBE = 1, 2
"""In place of a taxon that MeSH does not give. In NCBI's taxonomy these numbers are the root and Bacteria."""


class Descriptor(NamedTuple):
    names: list[str]
    """The heading, then its entry terms."""
    trees: list[str]
    tax_ids: list[int]


def _taxon(descriptor: Descriptor, branches: Mapping[str, int]) -> int:
    """The taxon of a strain of a listed species, or of a descriptor that is about as narrow as a genus; else 0."""
    for tree in descriptor.trees:
        for branch, number in branches.items():
            if tree.startswith(branch):
                return number
    for tree in descriptor.trees:
        if tree.count(".") >= next((depth for branch, depth in _GENUS_DEPTH.items() if tree.startswith(branch)), 99):
            if tree.startswith(_MICROBES):
                return MICROBE
            return reference_taxon(descriptor.tax_ids[0]) if descriptor.tax_ids else OTHER_ORGANISM
    return 0


def _organisms(descriptors: Sequence[Descriptor], english: set[str]) -> dict[str, Array]:
    named = {name: number for number, kind in SPECIES.items() for name in (kind.name, *kind.other_names.split("|"))}
    del named["cat"]  # catalase, and chloramphenicol acetyltransferase
    signs = {name: number for number, kind in SPECIES.items() for name in kind.signs.split("|") if name}
    listed = {name.lower(): number for name, number in (named | signs).items()}
    organisms = [descriptor for descriptor in descriptors if any(tree.startswith("B") for tree in descriptor.trees)]
    branches = {
        tree: listed[heading]
        for names, trees, _ in organisms
        if (heading := names[0].lower()) in listed
        for tree in trees
    }
    taxa = {
        name: taxon for descriptor in organisms if (taxon := _taxon(descriptor, branches)) for name in descriptor.names
    }
    # Short English names, such as "Bears" and "Seals", are organisms less often than not.
    taxa = (
        {
            name: taxon
            for name, taxon in taxa.items()
            if "," not in name and name.lower() not in listed and len(name) > 4 + (name.lower() in english)
        }
        | dict.fromkeys(_KINDS_OF_ANIMAL, OTHER_ORGANISM)
        | dict.fromkeys(_KINDS_OF_MICROBE, MICROBE)
        | named
        | signs
    )
    tax_id, sign = np.array(list(taxa.values()), np.int32), np.array([name in signs for name in taxa])
    animals = {name for names, trees, _ in organisms if any(t.startswith(_ANIMALS) for t in trees) for name in names}
    animal = np.array([name in animals or name in _KINDS_OF_ANIMAL for name in taxa])
    return NameTable.build("organisms", name_keys(list(taxa)), tax_id=tax_id, sign=sign, animal=animal)


class Vocabulary:
    def __init__(self, arrays: Mapping[str, Array], genes: Lexicon | None = None) -> None:
        self.genes = genes
        """With these, a reading cuts a gene's symbol from what is joined to it."""
        self.english = HashTable(arrays, "english")
        self.terms = NameTable(arrays, "terms")
        self.organisms = NameTable(arrays, "organisms")

    def is_protein(self, rows: Array) -> Array:
        """Whether MeSH files each of these terms under enzymes, peptides or proteins."""
        return np.asarray(self.terms["category"][rows] <= 1 + _CATEGORIES.index("D12"))

    @staticmethod
    def build(words: Iterable[str], descriptors: Sequence[Descriptor]) -> dict[str, Array]:
        english = {word.lower() for word in words if word.isalpha() and word[1:].islower()}
        categories = {
            name: 1
            + next(at for at, branch in enumerate(_CATEGORIES) if any(t.startswith(branch) for t in descriptor.trees))
            for descriptor in descriptors
            for name in descriptor.names
            if "," not in name and name.count(" ") < 5 and len(name) < 50
        }
        return {
            **HashTable.arrays("english", np.unique(tokenise(sorted(english)).keys.lowered)),
            **NameTable.build(
                "terms", name_keys(list(categories)), category=np.array(list(categories.values()), np.uint8)
            ),
            **_organisms(descriptors, english),
        }
