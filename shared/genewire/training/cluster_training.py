"""Groups words by the company that they keep in unlabelled abstracts."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse
from sklearn.cluster import MiniBatchKMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from genewire.mentions.word_features import cluster_keys
from genewire.numeric.hashing import HashTable
from genewire.numeric.ragged import Array
from genewire.text.tokens import tokenise

SIZES = (64, 320, 1500)
_MIN_COUNT = 4
_CONTEXT_WORDS = 4000
_DIMENSIONS = 100


def no_clusters() -> dict[str, Array]:
    return HashTable.arrays("words", np.zeros(0, np.uint64), clusters=np.zeros((0, len(SIZES)), np.uint16))


def _context_counts(stream: Array, counts: Array) -> sparse.csr_array:
    """How often each word has each common word just before it, just after, and two or three tokens away."""
    context = np.full(len(counts), -1, np.int32)
    common = (-counts).argsort(kind="stable")[:_CONTEXT_WORDS]
    context[common] = np.arange(len(common))
    blocks = []
    for distances in ((-1,), (1,), (-2, -3), (2, 3)):
        block = sparse.csr_array((len(counts), len(common)), dtype=np.float32)
        for distance in distances:
            neighbour = context[np.roll(stream, -distance)]
            seen = neighbour >= 0
            block += sparse.csr_array((np.ones(seen.sum(), np.float32), (stream[seen], neighbour[seen])), block.shape)
        blocks.append(block)
    return sparse.hstack(blocks, "csr")


def build_clusters(batches: Iterable[Sequence[str]], seed: int) -> dict[str, Array]:
    """K-means, at three sizes, on the singular vectors of the words' positive pointwise mutual information."""
    seen = [(cluster_keys(tokens.keys), tokens.word.copy()) for tokens in map(tokenise, batches)]
    words = np.unique(np.concatenate([np.zeros(0, np.uint64), *(keys for keys, _ in seen)]))
    if not len(words):
        return no_clusters()
    stream = np.concatenate([words.searchsorted(keys).astype(np.int32)[word] for keys, word in seen])
    counts = np.bincount(stream, minlength=len(words))
    kept = (counts >= _MIN_COUNT).nonzero()[0]
    if len(kept) < SIZES[-1]:
        return no_clusters()
    together = _context_counts(stream, counts)[kept].tocoo()
    smoothed = together.sum(axis=0) ** 0.75
    expected = together.sum(axis=1)[together.row] * (smoothed / smoothed.sum())[together.col]
    together.data = np.log(together.data / expected).clip(0).astype(np.float32)
    with threadpool_limits(1):
        vectors, strengths, _ = randomized_svd(normalize(together.tocsr()), _DIMENSIONS, n_iter=4, random_state=seed)
        vectors = normalize(vectors * np.sqrt(strengths))
        clusters = [
            MiniBatchKMeans(size, batch_size=8192, n_init=1, max_iter=15, random_state=seed)
            .fit(vectors, sample_weight=np.log(counts[kept]))
            .labels_
            for size in SIZES
        ]
    return HashTable.arrays("words", words[kept], clusters=(np.stack(clusters, axis=1) + 1).astype(np.uint16))
