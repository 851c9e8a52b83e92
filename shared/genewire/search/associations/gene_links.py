"""Which genes share an abstract with which diseases and chemicals: the table that enrichment reads."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from genewire.documents.concepts import GENE, type_codes
from genewire.lexicon.mesh_types import CHEMICAL, DISEASE
from genewire.numeric.ragged import Array, offsets_from
from genewire.search.associations.digest import Digest
from genewire.search.associations.layers import Layer

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ENRICHED_TYPES = (DISEASE, CHEMICAL)


class SharedCounts(NamedTuple):
    """The number of abstracts for each gene and concept of a layer, as the arrays of a sparse matrix by rows."""

    data: Array
    indices: Array
    indptr: Array

    @classmethod
    def of(cls, layer: Layer) -> "SharedCounts":
        from scipy.sparse import csr_array

        genes, concepts, articles = _genes_in(layer.numbers), len(layer.numbers), len(layer.pmids)
        end = layer.holder_starts[genes]
        of_genes = np.ones(end, np.int32), layer.holders[:end], layer.holder_starts[: genes + 1]
        is_enriched = np.isin(type_codes(layer.numbers), [kind.code for kind in ENRICHED_TYPES])
        holders = csr_array(of_genes, (genes, articles))
        if len(in_body := layer.body_only.nonzero()[0]):
            in_body = in_body[layer.concept[in_body] < genes]
            places = layer.concept[in_body], layer.starts.searchsorted(in_body, "right") - 1
            holders -= csr_array((np.ones(len(in_body), np.int32), places), (genes, articles))
        of_articles = is_enriched[layer.concept] & ~layer.body_only, layer.concept, layer.starts
        shared = holders @ csr_array(of_articles, (articles, concepts))
        shared.sort_indices()
        return cls(shared.data, shared.indices.astype(np.int32), shared.indptr)

    def renumbered(self, own: Array, numbers: Array) -> "csr_array":
        """From its layer's `own` numbers to others. What these lack must have no count."""
        from scipy.sparse import csr_array

        shape = _genes_in(numbers), len(numbers)
        if np.array_equal(own, numbers):
            return csr_array((self.data, self.indices, _narrow(self.indptr)), shape)
        places, sizes = numbers.searchsorted(own).astype(np.int32), np.diff(self.indptr)
        used = sizes.nonzero()[0]
        new_sizes = np.zeros(shape[0], np.int64)
        new_sizes[places[used]] = sizes[used]
        return csr_array((self.data, places[self.indices], _narrow(offsets_from(new_sizes))), shape)


def gene_links(digest: Digest, of_base: SharedCounts) -> "csr_array":
    """Genes by concepts: whether a title and abstract name both."""
    from scipy.sparse import csr_array

    base, recent = digest.base.layer, digest.recent.layer
    counts = of_base
    if len(digest.replaced):
        gone = Layer.of([base.taken(digest.replaced)])
        lost = SharedCounts.of(gone).renumbered(gone.numbers, base.numbers)
        left = of_base.renumbered(base.numbers, base.numbers) - lost
        counts = SharedCounts(left.data, left.indices, left.indptr)
    shared = counts.renumbered(base.numbers, digest.numbers)
    links = csr_array((np.ones(shared.nnz, bool), shared.indices, shared.indptr), shared.shape)
    if len(recent.pmids):
        links += SharedCounts.of(recent).renumbered(recent.numbers, digest.numbers).astype(bool)
    return links


def _genes_in(numbers: Array) -> int:
    """Genes have the lowest numbers."""
    return int(np.count_nonzero(type_codes(numbers) == GENE.code))


def _narrow(offsets: Array) -> Array:
    """Beside wide offsets, SciPy would copy the indices to widen them too."""
    return offsets.astype(np.int32) if offsets[-1] <= np.iinfo(np.int32).max else offsets
