"""Judges the spans that the CRF finds plausible again, with evidence from the whole article."""

from collections.abc import Collection, Mapping

from genewire.mentions.crf import Posterior
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.span_features import (
    KINDRED_FOREST,
    OWN_FOREST,
    SPAN_FEATURES,
    USAGE_FEATURES,
    SpanTable,
    SpanUsage,
)
from genewire.mentions.spans import Spans
from genewire.numeric.features import Columns, ForestPlan
from genewire.numeric.forests import Forest, matrix
from genewire.numeric.hashing import HashTable
from genewire.numeric.ragged import Array, Hashes

FORESTS = (OWN_FOREST, KINDRED_FOREST)
"""Each is named after the field of `Spans` that it gives."""


def usage_columns(usage: HashTable, keys: Hashes) -> Columns:
    return USAGE_FEATURES.columns(SpanUsage(*usage.get("articles", keys).T))


def span_columns(table: SpanTable, names: Collection[str]) -> Columns:
    return {name: function(table) for name, function in SPAN_FEATURES.functions.items() if name in names}


class SecondPass:
    """Where the corpus was too small to learn a forest, or had no families, the CRF's probability stands."""

    def __init__(self, arrays: Mapping[str, Array], plans: Collection[ForestPlan] = FORESTS) -> None:
        self._forests = {plan.name: forest for plan in plans if (forest := Forest.if_trained(arrays, plan))}
        self._features = {name for forest in self._forests.values() for name in forest.features}
        self._feature_lists = {tuple(forest.features) for forest in self._forests.values()}
        self._usage = HashTable(arrays, "usage") if self._forests else None

    def rescored(self, reading: Reading, listed: Listed, posterior: Posterior, spans: Spans) -> Spans:
        if self._usage is None or not len(spans.first):
            return spans
        table = SpanTable(reading, listed, posterior, spans)
        columns = span_columns(table, self._features) | usage_columns(self._usage, table.keys.key)
        values = {names: matrix(columns, list(names)) for names in self._feature_lists}
        return spans._replace(
            **{name: forest.probability_of(values[tuple(forest.features)]) for name, forest in self._forests.items()}
        )
