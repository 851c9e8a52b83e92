"""The kinds of thing that a text can name, and the things themselves."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

from numpy.typing import NDArray

_HASH_BYTES = 7
NUMBERS_PER_TYPE: int = 256**_HASH_BYTES
GENE_PREFIX = "NCBIGene:"
HUMAN = 9606
GENE_OR_FAMILY = "GeneOrGeneProduct"
"""BioRED's label, which covers both."""
_NOTE = re.compile(r"\([^()]*\)")  # as in 672(Tax:9606)


@dataclass(frozen=True)
class EntityType:
    name: str
    """As `--types` takes it."""
    code: int
    """From 0 to 127. Indexes store it, so it never changes."""
    label: str
    """As PubTator and BioC write it."""
    bare_prefix: str = ""
    """A pattern for the start of its concepts' IDs that PubTator leaves out."""
    other_labels: tuple[str, ...] = ()
    """What annotated corpora also call it."""
    id_forms: tuple[tuple[str, str], ...] = ()
    """How corpora write its IDs: each a prefix, and a pattern that finds the rest, as ("OMIM:", r"\\b[0-9]{6}\\b").

    A type without any is evaluated by its spans alone.
    """
    database: str = ""
    """PubTator3's name for the source of its IDs."""
    accession_prefix: str = ""
    """What PubTator3 puts before a concept's name to search by it, as in @DISEASE_Asthma."""

    @property
    def noun(self) -> str:
        return self.name.replace("-", " ")

    def is_called(self, label: str) -> bool:
        return label.lower() in map(str.lower, (self.name, self.label, *self.other_labels))

    def concept_ids(self, written: str) -> list[str]:
        """The IDs in a corpus's cell, however it separates them: `1;2`, `D001943|OMIM:114480`, or none in `-`."""
        plain = _NOTE.sub("", written)
        return [prefix + rest for prefix, pattern in self.id_forms for rest in re.findall(pattern, plain)]

    def written_ids(self, concept_ids: Iterable[str]) -> str:
        """As PubTator writes them."""
        return ";".join(filter(None, (re.sub(f"^(?:{self.bare_prefix})", "", one) for one in concept_ids)))


GENE = EntityType(
    "gene",
    code=0,
    label="Gene",
    bare_prefix=GENE_PREFIX,
    other_labels=(GENE_OR_FAMILY, "GENERIF", "STARGENE", "GENE-Y", "Protein", "DNA", "RNA"),
    id_forms=((GENE_PREFIX, "[1-9][0-9]{0,17}"),),
    database="ncbi_gene",
    accession_prefix="@GENE_",
)
FAMILY = EntityType("family", code=1, label="FamilyName", bare_prefix=".*", other_labels=("GENE-N",))
DEFAULT_TYPES = (GENE, FAMILY)
"""What is shown and written unless others are asked for."""


class Concept(NamedTuple):
    type: EntityType
    id: str
    """Such as NCBIGene:672 or MESH:D000544."""
    name: str

    @property
    def number(self) -> int:
        return concept_number(self.type.code, self.id)


@lru_cache(maxsize=1 << 16)
def concept_number(type_code: int, concept_id: str) -> int:
    """What stands for a concept in arrays and in the index: NCBI's ID of a gene, or else a hash under the type's code.

    Indexes store these numbers, so they never change.
    """
    if type_code == GENE.code:
        return int(concept_id.removeprefix(GENE_PREFIX))
    digest = blake2b(concept_id.encode(), digest_size=_HASH_BYTES).digest()
    return type_code * NUMBERS_PER_TYPE + int.from_bytes(digest, "little")


def type_codes(numbers: NDArray[Any]) -> NDArray[Any]:
    codes: NDArray[Any] = numbers // NUMBERS_PER_TYPE
    return codes
