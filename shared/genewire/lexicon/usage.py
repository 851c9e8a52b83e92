"""Which genes a name has been seen to mean, in annotated corpora and in articles that gene2pubmed links."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from genewire.numeric.ragged import Array, ranges

SEEN = 0
"""In place of a gene ID: the articles that use the name at all."""

Tally = Counter[tuple[int, int]]
"""Articles by (name's key, lead gene's ID)."""


class Usage:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._key = arrays["usage.key"]
        self.gene_id = arrays["usage.gene_id"]
        self.annotated = arrays["usage.annotated"]
        self.linked = arrays["usage.linked"]

    @staticmethod
    def build(annotated: Tally, linked: Tally) -> dict[str, Array]:
        pairs = sorted(annotated.keys() | linked.keys())
        return {
            "usage.key": np.array([key for key, _ in pairs], np.uint64),
            "usage.gene_id": np.array([gene_id for _, gene_id in pairs], np.int32),
            "usage.annotated": np.array([annotated[pair] for pair in pairs], np.int32),
            "usage.linked": np.array([linked[pair] for pair in pairs], np.int32),
        }

    def rows(self, keys: Array) -> tuple[Array, Array]:
        """A position in `keys`, and a row."""
        return ranges(self._key.searchsorted(keys), self._key.searchsorted(keys, "right"))
