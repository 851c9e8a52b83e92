"""Groups of orthologs, which are the same from whichever member they are asked for."""

import numpy as np
from numpy.typing import NDArray

from genewire.lexicon.catalog import Catalog, prominence
from genewire.lexicon.gene import Gene
from genewire.lexicon.species import HUMAN, MOUSE, RAT


class Orthology:
    """A group has at most one human gene, so that a fly's one gene does not chain a family of paralogs together."""

    def __init__(self, catalog: Catalog, leads: NDArray[np.int32], citations: NDArray[np.int32]) -> None:
        self._catalog = catalog
        pairs = catalog.gene_ids.searchsorted(catalog.ortholog_pairs)
        gene, other = np.vstack((pairs, pairs[:, ::-1])).T
        self._group = _human_anchors(catalog.tax_ids, gene, other, leads, citations)
        unanchored = catalog.tax_ids[self._group] != HUMAN
        among_themselves = unanchored[gene] & unanchored[other]
        gene, other = gene[among_themselves], other[among_themselves]
        while (self._group[gene] != self._group[other]).any():
            np.minimum.at(self._group, gene, self._group[other])

    def groups(self, gene_ids: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each gene, a number that it shares with its orthologs alone; -1 if the catalog lacks it."""
        known = self._catalog.gene_ids
        at = known.searchsorted(gene_ids).clip(max=len(known) - 1)
        return np.where(known[at] == gene_ids, self._group[at].astype(np.int64), -1)

    def other_members(self, gene_id: int) -> list[Gene]:
        position = self._catalog.position(self._catalog.successor(gene_id) or gene_id)
        if position is None:
            return []
        members = np.flatnonzero(self._group == self._group[position]).tolist()
        return sorted((self._catalog.at(member) for member in members if member != position), key=prominence)


def _human_anchors(
    tax_ids: NDArray[np.int32],
    gene: NDArray[np.intp],
    other: NDArray[np.intp],
    leads: NDArray[np.int32],
    citations: NDArray[np.int32],
) -> NDArray[np.int32]:
    """Each gene's human ortholog, or the gene itself.

    Of several, it is the lexicon's lead or else the most cited. A lead that only shares the symbol counts for rodents,
    whose genes are named after the human ones.
    """
    anchors = np.where(np.isin(tax_ids, (MOUSE, RAT)), leads, np.arange(len(leads), dtype=np.int32))
    free = (tax_ids[other] == HUMAN) & (tax_ids[gene] != HUMAN) & (anchors[gene] == gene)
    gene, human = gene[free], other[free]
    best_first = np.lexsort((-citations[human], leads[gene] != human, gene))
    paired, first = np.unique(gene[best_first], return_index=True)
    anchors[paired] = human[best_first][first]
    return anchors
