"""Trains the second pass on what CRFs say of the articles that they were not trained on."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from genewire.mentions.crf import Crf, Posterior
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.second_pass import FORESTS, span_columns, usage_columns
from genewire.mentions.span_features import SpanTable
from genewire.mentions.spans import Spans, plausible_spans
from genewire.models.gene_tagger import best_spans
from genewire.numeric.features import ForestPlan
from genewire.numeric.hashing import HashTable, combine
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Groups, among
from genewire.training.crf_training import CrfTrainer
from genewire.training.examples import Example, flags, label_spans, pmids
from genewire.training.forest_training import Judged, Lesson, best_threshold, cross_fit

DEFAULT_THRESHOLD = 0.4
_SLACK = 0.002
"""F1s this close are a tie, which the higher threshold wins."""
_FEWEST_LABELS = 500
"""With fewer, a forest does worse than the CRF alone."""


class Found(NamedTuple):
    """The spans found in some examples, by models that had not seen them."""

    examples: Sequence[Example]
    reading: Reading
    spans: Spans

    def judged(self, types: Sequence[str] = ("gene", "family")) -> Judged:
        """The spans of the tagger's own type, in the examples that figures count."""
        tokens, labels = self.reading.tokens, label_spans(self.reading, self.examples, types)
        counted, pmid = flags(example.counted for example in self.examples), pmids(self.examples)
        spans = self.spans.at(counted[tokens.text_of(self.spans.first)])
        right = among(spans.keys, pair_keys(labels.first, labels.last)[labels.exact & ~labels.kindred])
        wanted = tokens.text_of(labels.first[~labels.kindred])
        return Judged(spans.own, right, pmid[tokens.text_of(spans.first)], pmid[wanted[counted[wanted]]])


class SecondPassTraining(NamedTuple):
    arrays: dict[str, Array]
    quality: dict[str, float]
    found: list[Found]
    """By fold."""


class SpanRules(NamedTuple):
    """Which spans the second pass judges, and which it then keeps."""

    plausible: Callable[[Reading, Listed, Posterior], Spans]
    best: Callable[[Reading, Listed, Spans], Spans]


_GENE_RULES = SpanRules(plausible_spans, best_spans)


class _Fold:
    def __init__(
        self, trainer: CrfTrainer, crf: Crf, examples: Sequence[Example], features: Collection[str], rules: SpanRules
    ) -> None:
        reading = trainer.read(examples)
        listed = reading.listed(trainer.lexicon)
        posterior = crf.posterior(crf.emissions(reading, listed), reading.tokens.offsets)
        spans, labels = rules.plausible(reading, listed, posterior), label_spans(reading, examples, trainer.types)
        table, labelled = SpanTable(reading, listed, posterior, spans), pair_keys(labels.first, labels.last)
        self.found = Found(examples, reading, spans)
        self.columns, self.article, self.key = span_columns(table, features), table.article, table.keys.key
        self.truth = {
            "own": among(spans.keys, labelled[labels.exact & ~labels.kindred]),
            "kindred": among(spans.keys, labelled[labels.exact & labels.kindred]),
        }
        self.trusted = flags(example.trusted for example in examples)[self.article]
        self.counted = flags(example.counted for example in examples)[self.article]


def _usage(folds: Sequence[_Fold]) -> dict[str, Array]:
    """For each key, the articles in which it is plausible, and in which it is of each type."""
    keys, counts = [], []
    for fold in folds:
        key = fold.key[fold.counted]
        uses = Groups(combine(key, fold.article[fold.counted]))
        keys.append(key[uses.first])
        counts.append(np.stack([np.ones(len(uses)), *(uses.max(truth[fold.counted]) for truth in fold.truth.values())]))
    key = np.concatenate(keys)
    names = Groups(key)
    articles = np.stack([names.sum(column) for column in np.hstack(counts)], axis=1)
    return HashTable.arrays("usage", key[names.first], articles=articles.astype(np.float32))


def train_second_pass(
    trainer: CrfTrainer,
    crfs: Sequence[dict[str, Array]],
    examples: Sequence[Example],
    seed: int,
    plans: Sequence[ForestPlan] = FORESTS,
    rules: SpanRules = _GENE_RULES,
) -> SecondPassTraining:
    """`crfs` are by fold."""
    features = {name for plan in plans for name in plan.features}
    folds = [
        _Fold(trainer, Crf(crf, trainer.clusters), [e for e in examples if e.fold(len(crfs)) == at], features, rules)
        for at, crf in enumerate(crfs)
    ]
    for fold in folds:
        others = [other for other in folds if other is not fold]
        fold.columns |= usage_columns(HashTable(_usage(others), "usage"), fold.key)
    arrays, spans = _usage(folds), [fold.found.spans for fold in folds]
    for plan in plans:
        lessons = [Lesson(fold.columns, fold.truth[plan.name], fold.trusted) for fold in folds]
        if sum(lesson.truth[lesson.known].sum() for lesson in lessons) >= _FEWEST_LABELS:
            forest, probabilities = cross_fit(plan, lessons, seed)
            arrays |= forest
            spans = [some._replace(**{plan.name: new}) for some, new in zip(spans, probabilities, strict=True)]
    found = []
    for fold, rescored in zip(folds, spans, strict=True):
        reading = fold.found.reading
        found.append(fold.found._replace(spans=rules.best(reading, reading.listed(trainer.lexicon), rescored)))
    judged = Judged.joined([fold.judged(trainer.types) for fold in found])
    threshold = best_threshold(lambda _: judged, _SLACK)
    return SecondPassTraining(arrays | {"threshold": np.array([threshold])}, judged.rates(threshold), found)
