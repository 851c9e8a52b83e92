"""Species and cell lines as types, and how people type their IDs."""

import re

from genewire.documents.concepts import EntityType

TAXON, CELLOSAURUS = "NCBITaxon:", "CVCL:"
SPECIES_PART, CELL_LINES_PART = "species", "cell-lines"

SPECIES_TYPE = EntityType(
    "species",
    code=5,
    label="Species",
    bare_prefix=TAXON,
    other_labels=("OrganismTaxon", "Organism"),
    id_forms=((TAXON, "[0-9]+"),),
    database="ncbi_taxonomy",
)
CELL_LINE = EntityType(
    "cell-line", code=6, label="CellLine", id_forms=((CELLOSAURUS, r"CVCL[_:](\w+)"),), database="cvcl"
)


def taxon_id(written: str) -> str | None:
    found = re.fullmatch(r"(?i)(?:(?:NCBI_?Taxon|NCBI:txid|txid|taxid|taxon)[:_ ]*)?([0-9]+)", written)
    return TAXON + found[1] if found else None


def cell_line_id(written: str) -> str | None:
    found = re.fullmatch(r"(?:RRID: ?|EFO:(?=EFO))?(CVCL|EFO)[:_ ]([0-9A-Z]+)", written.upper())
    return f"{found[1]}:{found[2]}" if found else None
