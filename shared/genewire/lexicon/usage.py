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

    @staticmethod
    def joined(*parts: Mapping[str, Array]) -> dict[str, Array]:
        """A name and gene may then have several rows, which add up."""
        names = Usage.build(Tally(), Tally())
        columns = {name: np.concatenate([part[name] for part in parts]) for name in names}
        order = columns["usage.key"].argsort(kind="stable")
        return {name: column[order] for name, column in columns.items()}

    def tallies(self) -> tuple[Tally, Tally]:
        """What `build` was given."""
        annotated, linked = Tally(), Tally()
        columns = (column.tolist() for column in (self._key, self.gene_id, self.annotated, self.linked))
        for key, gene_id, in_corpora, in_linked in zip(*columns, strict=True):
            annotated[key, gene_id] += in_corpora
            linked[key, gene_id] += in_linked
        return +annotated, +linked

    def annotated_names(self) -> Array:
        """The keys of the names that mean a gene in some annotated article."""
        return np.unique(self._key[(self.gene_id != SEEN) & (self.annotated > 0)])

    def in_annotated(self, keys: Array, gene_ids: Array) -> Array:
        """For each name and lead, the annotated articles in which the one means the other."""
        at, row = self.rows(keys)
        return np.bincount(at, self.annotated[row] * (self.gene_id[row] == gene_ids[at]), len(keys))

    def rows(self, keys: Array) -> tuple[Array, Array]:
        """A position in `keys`, and a row."""
        return ranges(self._key.searchsorted(keys), self._key.searchsorted(keys, "right"))
