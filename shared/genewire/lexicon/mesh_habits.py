"""The concepts that NLM's indexers give to the articles that use a name, which MeSH itself may not list."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from genewire.lexicon.mesh_concepts import Array
from genewire.lexicon.mesh_types import DISEASE

_FEWEST_ARTICLES = 2
_LEAST_SHARE = 0.2
_MOST_CONCEPTS = 2
_STEPS = 50
"""A share is stored in so many."""


class IndexedNames(NamedTuple):
    """Of one type in one article."""

    keys: Collection[int]
    headings: Collection[int]
    spelt_out: Mapping[int, Collection[int]]
    """For each concept, the keys of the article that are its listed names."""


def habit_keys(type_code: Array, by_spelling: Array, by_meaning: Array) -> Array:
    """The order of words counts only in a chemical's name."""
    return np.where(type_code == DISEASE.code, by_meaning, by_spelling)


def habit_arrays(articles: Iterable[IndexedNames]) -> dict[str, Array]:
    """An article counts half if another of its names explains the heading."""
    uses, together, unexplained = Counter[int](), Counter[tuple[int, int]](), Counter[tuple[int, int]]()
    for keys, headings, spelt_out in articles:
        uses.update(keys)
        pairs = [(key, concept) for key in keys for concept in headings]
        together.update(pairs)
        unexplained.update((key, one) for key, one in pairs if one not in spelt_out or key in spelt_out[one])
    by_key = defaultdict(list)
    for (key, concept), count in together.items():
        share = (count + unexplained[key, concept]) / 2 / (uses[key] + 1)
        if count >= _FEWEST_ARTICLES and share >= _LEAST_SHARE:
            by_key[key].append((round(share * _STEPS), concept))
    rows = [(key, *one) for key in sorted(by_key) for one in sorted(by_key[key], reverse=True)[:_MOST_CONCEPTS]]
    table = np.array(rows, [("key", np.int64), ("steps", np.uint8), ("concept", np.int32)])
    return {name: table[name].copy() for name in ("key", "steps", "concept")}


class Habits:
    """One row for each key and each concept that goes with it, in order of key."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        """There are none while a model's spans are still being trained."""
        arrays = arrays or habit_arrays(())
        self.key, self.concept, self._steps = arrays["key"], arrays["concept"], arrays["steps"]

    def share(self, rows: Array) -> Array:
        return self._steps[rows] / _STEPS
