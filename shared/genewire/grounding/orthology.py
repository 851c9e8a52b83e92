"""Groups of orthologs, which are the same from whichever member they are asked for."""

import numpy as np
from numpy.typing import NDArray

from genewire.lexicon.catalog import Catalog, prominence
from genewire.lexicon.gene import Gene
from genewire.lexicon.species import HUMAN


def other_members(catalog: Catalog, leads: NDArray[np.int32], gene_id: int) -> list[Gene]:
    """A group is a human gene and the genes that it leads in the lexicon, so that paralogs are not chained together.

    Genes that have no human ortholog are grouped by the pairs among themselves.
    """
    position = catalog.position(catalog.successor(gene_id) or gene_id)
    if position is None:
        return []
    if catalog.tax_ids[leads[position]] == HUMAN:
        members = np.flatnonzero(leads == leads[position])
    else:
        members = _connected(catalog, leads, position)
    return sorted((catalog.at(member) for member in members.tolist() if member != position), key=prominence)


def _connected(catalog: Catalog, leads: NDArray[np.int32], position: int) -> NDArray[np.intp]:
    members, count = np.array([position]), 0
    while len(members) > count:
        count = len(members)
        touching = np.isin(catalog.ortholog_pairs, catalog.gene_ids[members]).any(axis=1)
        paired = catalog.gene_ids.searchsorted(catalog.ortholog_pairs[touching].ravel())
        members = np.union1d(members, paired[catalog.tax_ids[leads[paired]] != HUMAN])
    return members
