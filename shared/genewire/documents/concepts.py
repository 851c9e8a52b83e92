"""The kinds of thing that a text can name, and the things themselves."""

from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

from numpy.typing import NDArray

_HASH_BYTES = 7
NUMBERS_PER_TYPE: int = 256**_HASH_BYTES
GENE_PREFIX = "NCBIGene:"
HUMAN = 9606


@dataclass(frozen=True)
class EntityType:
    name: str
    """As `--types` takes it."""
    code: int
    """From 0 to 127. Indexes store it, so it never changes."""
    label: str
    """As PubTator and BioC write it."""
    bare_prefix: str = ""
    """The start of its concepts' IDs that PubTator leaves out."""


GENE = EntityType("gene", code=0, label="Gene", bare_prefix=GENE_PREFIX)
FAMILY = EntityType("family", code=1, label="FamilyName")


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
