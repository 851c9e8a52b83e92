"""MeSH's headings, looked up by their entry terms: "breast cancer" stands for "Breast Neoplasms"."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

import numpy as np

from genewire.numeric.arrays import Arrays, Strings

# The table holds only the terms of each heading's preferred concept, and MeSH files "Lung Cancer" under another.
_CANCER = re.compile(r"\b(?:cancer|tumou?r)s?\b(?: of(?: the)?\b)?", re.IGNORECASE)


def heading_key(name: str) -> str:
    """Letter case, spaces and punctuation do not count."""
    return "".join(filter(str.isalnum, name.casefold()))


class Headings:
    """Part of a model's vocabulary. It is empty in a model that was built without MeSH, or by release 0.2.0."""

    def __init__(self, arrays: Arrays) -> None:
        arrays = arrays if "entry_headings" in arrays else self.build([])
        self._headings = Strings.from_arrays(arrays, "headings")
        self._keys = Strings.from_arrays(arrays, "entry_keys")
        self._heading_of_key = arrays["entry_headings"]

    @staticmethod
    def build(descriptors: Iterable[Sequence[str]]) -> Arrays:
        """Each descriptor is a heading followed by its entry terms. A heading never stands for another."""
        descriptors = sorted(descriptors, key=lambda names: names[0])
        own = {heading_key(names[0]) for names in descriptors}
        entries = {(heading_key(names[0]), number) for number, names in enumerate(descriptors)}
        for number, names in enumerate(descriptors):
            entries.update((key, number) for key in map(heading_key, names[1:]) if key not in own)
        in_order = sorted(entries)
        return {
            **Strings.of(names[0] for names in descriptors).to_arrays("headings"),
            **Strings.of(key for key, _ in in_order).to_arrays("entry_keys"),
            "entry_headings": np.array([number for _, number in in_order], np.int32),
        }

    def __len__(self) -> int:
        return len(self._headings)

    def find(self, name: str) -> list[str]:
        """The headings that have this name or entry term: nearly always one, or none."""
        return self._with_key(heading_key(name)) or self._with_key(heading_key(_CANCER.sub("neoplasms", name)))

    def _with_key(self, key: str) -> list[str]:
        numbers = self._heading_of_key[bisect_left(self._keys, key) : bisect_right(self._keys, key)]
        return [self._headings[number] for number in numbers.tolist()]
