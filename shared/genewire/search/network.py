"""The export of the genes that are named together."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from genewire.formats.row_outputs import cell
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.species import species_name


def edge_list(batches: Iterable[Sequence[Sequence[int]]], catalog: Catalog) -> Iterator[bytes]:
    """An edge list from batches of (gene ID, gene ID, weight). Nodes go by symbols, which Cytoscape shows."""
    edges = [np.array([tuple(edge) for edge in batch], np.int32).reshape(-1, 3) for batch in batches]
    gene_ids = sorted({gene_id for batch in edges for gene_id in np.unique(batch[:, :2]).tolist()})
    symbols = dict(zip(gene_ids, map(cell, catalog.symbols(gene_ids)), strict=True))
    names = node_names(symbols, catalog)
    yield b"source\ttarget\tweight\tsource_symbol\ttarget_symbol\tsource_id\ttarget_id\n"
    for batch in edges:
        yield "".join(
            f"{names[source]}\t{names[target]}\t{weight}\t{symbols[source]}\t{symbols[target]}\t{source}\t{target}\n"
            for source, target, weight in batch.tolist()
        ).encode()


def node_names(symbols: dict[int, str], catalog: Catalog) -> dict[int, str]:
    """Cytoscape merges nodes of one name, so a shared symbol gets its species or, failing that, its ID."""
    names = dict(symbols)
    for gene_id in _sharing_a_name(names):
        if gene := catalog.get(gene_id):
            names[gene_id] = cell(f"{gene.symbol} ({species_name(gene.tax_id)})")
    for gene_id in _sharing_a_name(names):
        names[gene_id] = f"{symbols[gene_id]} ({gene_id})"
    return names


def _sharing_a_name(names: dict[int, str]) -> list[int]:
    uses = Counter(names.values())
    return [gene_id for gene_id, name in names.items() if uses[name] > 1]
