"""Articles as they stood at one cursor of the index."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from genewire.numeric.arrays import load_arrays, save_arrays
from genewire.numeric.ragged import Array
from genewire.search.associations.gene_links import SharedCounts
from genewire.search.associations.layers import Layer, Part
from genewire.search.associations.reading import Batch
from genewire.system.cache import cache_dir

ARTICLES_AT_ONCE = 500_000
"""Most of Medline names no gene, and would not fit in memory. So many of those make one layer."""


class Snapshot(NamedTuple):
    cursor: int
    counted: Layer
    """The articles that count towards an association."""
    rest: list[Layer]
    changed: Array
    """The PMIDs for which it speaks in place of an earlier one, also those that are gone."""
    shared: SharedCounts | None = None
    """Of `counted`, if it has been worked out."""

    @classmethod
    def of(cls, cursor: int, batches: Iterable[Batch] = (), changed: Array | None = None) -> "Snapshot":
        counted, rest, waiting = [], [], []
        for batch in batches:
            counted.append(batch.counted)
            waiting.append(batch.rest)
            if sum(len(part.pmids) for part in waiting) >= ARTICLES_AT_ONCE:
                rest.append(_on_disk(Layer.of(waiting)))
                waiting.clear()
        rest.append(Layer.of(waiting))
        return cls(cursor, Layer.of(counted), rest, np.zeros(0, np.int64) if changed is None else changed)

    @property
    def layers(self) -> list[Layer]:
        return [self.counted, *self.rest]

    @property
    def articles(self) -> int:
        return sum(len(layer.pmids) for layer in self.layers)

    def batches(self, without: Array) -> Iterator[Batch]:
        """Its articles but for these PMIDs."""
        for layer in self.rest:
            yield Batch(Part(), layer.without(without))
        yield Batch(self.counted.without(without), Part())


def _on_disk(layer: Layer) -> Layer:
    """The same, mapped from files that go when it does. Where they cannot be written, it stays in memory."""
    with suppress(OSError), tempfile.TemporaryDirectory(dir=cache_dir(), ignore_cleanup_errors=True) as folder:
        save_arrays(Path(folder), layer._asdict())
        return Layer(**load_arrays(Path(folder)))
    return layer
