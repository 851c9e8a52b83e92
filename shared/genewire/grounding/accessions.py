"""PubTator3's names for concepts, by which its clients search: @DISEASE_COVID_19, @VARIANT_p.V600E_BRAF_human."""

import re

from genewire.documents.concepts import GENE, GENE_PREFIX, Concept
from genewire.grounding.official_names import accession
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.species import species_name

_VARIANT_ID = re.compile(rf"{GENE_PREFIX}(?P<gene_id>\d+):(?P<form>.+)")
_VARIANT_ACCESSION = re.compile(r"(?P<form>[pcgmrn]\..+?)_(?P<gene>[^_]+)_(?P<species>[A-Za-z][A-Za-z._]*)")
_WORD = re.compile(r"[^\W_]+")


def concept_accession(catalog: Catalog, concept: Concept) -> str:
    """Empty for a type that has none."""
    prefix = concept.type.accession_prefix
    if concept.type is GENE:
        return accession(catalog, concept.number)
    if not prefix:
        return ""
    if (variant := _VARIANT_ID.fullmatch(concept.id)) and (gene := catalog.get(int(variant["gene_id"]))):
        symbol = accession(catalog, gene.gene_id).removeprefix(GENE.accession_prefix)
        return prefix + "_".join((variant["form"], symbol, *_WORD.findall(species_name(gene.tax_id))))
    return prefix + "_".join(_WORD.findall(concept.name))


def variant_parts(written: str) -> tuple[str, str, str] | None:
    """The form, the gene and the species in what follows @VARIANT_, if it has them."""
    found = _VARIANT_ACCESSION.fullmatch(written)
    return (found["form"], found["gene"], found["species"]) if found else None
