"""Diseases and chemicals: the two types that are linked to MeSH, and that one tagger finds."""

from collections.abc import Mapping
from typing import TypeVar

from genewire.documents.concepts import EntityType

Value = TypeVar("Value")

MESH, OMIM, MONDO = "MESH:", "OMIM:", "MONDO:"
_MESH_FORM = (MESH, r"\b[CD][0-9]{6,9}\b")

DISEASE = EntityType(
    "disease",
    code=2,
    label="Disease",
    other_labels=("DiseaseOrPhenotypicFeature", "SpecificDisease", "DiseaseClass", "Modifier", "CompositeMention"),
    id_forms=(_MESH_FORM, (OMIM, r"\b[0-9]{6}\b")),
    database="ncbi_mesh",
    accession_prefix="@DISEASE_",
)
CHEMICAL = EntityType(
    "chemical",
    code=3,
    label="Chemical",
    other_labels=("ChemicalEntity",),
    id_forms=(_MESH_FORM,),
    database="ncbi_mesh",
    accession_prefix="@CHEMICAL_",
)
MESH_TYPES = (DISEASE, CHEMICAL)
"""In the order of the tagger's own and kindred types."""
PART = "mesh"


def section(arrays: Mapping[str, Value], name: str) -> dict[str, Value]:
    """One of the sets of arrays that the part holds side by side."""
    return {key.removeprefix(f"{name}-"): array for key, array in arrays.items() if key.startswith(f"{name}-")}


def as_section(name: str, arrays: Mapping[str, Value]) -> dict[str, Value]:
    return {f"{name}-{key}": array for key, array in arrays.items()}
