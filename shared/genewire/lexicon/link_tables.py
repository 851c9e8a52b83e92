"""Streaming readers for NCBI's tables that link genes to articles, sequences, orthologs and successors."""

import re
from array import array
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from genewire.formats.delimited import Layout, numeric_id, open_table

Ids = NDArray[np.int32]

GENE2PUBMED = Layout("gene2pubmed", "taxid geneid pubmedid|pmid", (3, (0, 1, 2)))
GENE2ACCESSION = Layout(
    "gene2accession",
    "geneid rnanucleotideaccessionversion proteinaccessionversion genomicnucleotideaccessionversion",
    (16, (1, 3, 5, 7)),
)
GENE_ORTHOLOGS = Layout("gene_orthologs", "geneid othergeneid", (5, (1, 4)))
GENE_HISTORY = Layout("gene_history", "discontinuedgeneid geneid", (5, (2, 1)))

REFSEQ = re.compile(r"[NXY][MRP]_[0-9]{6,9}")
UNIPROT = re.compile(r"[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9](?:[A-Z][A-Z0-9]{2}[0-9]){1,2}")


def read_gene2pubmed(path: Path) -> tuple[Ids, Ids, Ids]:
    """The columns tax_id, gene_id and pmid."""
    tax_id, gene_id, pmid = _read_ids(path, GENE2PUBMED).T
    return tax_id, gene_id, pmid


def read_gene2accession(path: Path, wanted: set[str]) -> dict[str, set[int]]:
    """The genes of each wanted accession. Accessions are without their version."""
    genes: dict[str, set[int]] = {}
    with open_table(path, GENE2ACCESSION) as table:
        for gene_id, *versioned in table:
            for cell in versioned:
                if cell and (accession := cell.partition(".")[0]) in wanted:
                    genes.setdefault(accession, set()).add(numeric_id(gene_id))
    return genes


def read_accessions(path: Path) -> Iterator[tuple[str, int]]:
    """The RefSeq and UniProt accessions in gene2accession, without their version, each with its gene ID."""
    with open_table(path, GENE2ACCESSION) as table:
        for gene_id, versioned_rna, versioned_protein, _ in table:
            rna, protein = versioned_rna.partition(".")[0], versioned_protein.partition(".")[0]
            if REFSEQ.fullmatch(rna):
                yield rna, numeric_id(gene_id)
            if REFSEQ.fullmatch(protein) or UNIPROT.fullmatch(protein):
                yield protein, numeric_id(gene_id)


def read_orthologs(path: Path) -> Ids:
    """Pairs of gene IDs, shape (n, 2)."""
    return _read_ids(path, GENE_ORTHOLOGS)


def read_history(path: Path) -> dict[int, int]:
    """Each retired gene ID's last successor, or 0 where it has none."""
    with open_table(path, GENE_HISTORY) as table:
        successors = {numeric_id(old): numeric_id(new) if new else 0 for old, new in table}
    return follow_successors(successors)


def follow_successors(successors: dict[int, int]) -> dict[int, int]:
    """Shorten chains, in which a successor was itself retired."""
    last = {}
    for old, new in successors.items():
        seen = {old}
        while new in successors and new not in seen:
            seen.add(new)
            new = successors[new]
        last[old] = 0 if new in seen else new
    return last


def _read_ids(path: Path, layout: Layout) -> Ids:
    ids = array("i")
    with open_table(path, layout) as table:
        for row in table:
            ids.extend(map(numeric_id, row))
    return np.array(ids, np.int32).reshape(-1, len(layout.columns.split()))
