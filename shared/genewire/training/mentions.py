"""Trains the CRF, and then the second pass on what CRFs say of the articles that they were not trained on."""

import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from genewire.hashing import HashTable, combine
from genewire.ragged import Array, Groups
from genewire.scoring.forest import Forest
from genewire.tagging.candidates import Columns
from genewire.tagging.crf import Crf
from genewire.tagging.reading import Reading
from genewire.tagging.spans import Spans, best_spans, plausible_spans, range_keys, span_columns, usage_columns
from genewire.training.corpus import Example, label_spans
from genewire.training.crf import CrfTrainer
from genewire.training.forest import Judged, best_threshold, fit_forest, stacked

DEFAULT_THRESHOLD = 0.4
_TREES = 200
_SLACK = 0.002
"""F1s this close are a tie, which the higher threshold wins."""
_FEWEST_LABELS = 500
"""With fewer, a forest does worse than the CRF alone."""


class Found(NamedTuple):
    """The spans found in some examples, by models that had not seen them."""

    examples: Sequence[Example]
    reading: Reading
    spans: Spans


@dataclass
class _Fold:
    found: Found
    columns: Columns
    article: Array
    key: Array
    truth: dict[str, Array]
    trusted: Array
    """Whether each span's article is fully annotated by the model's own conventions."""
    counted: Array
    """The same, and not an excerpt."""


def train_crfs(trainer: CrfTrainer, some: Sequence[Example], folds: int, processes: int) -> list[dict[str, Array]]:
    """The CRF of all the examples, then the one that leaves out each fold."""
    subsets = [some, *([example for example in some if example.fold(folds) != fold] for fold in range(folds))]
    # Never in this process: CRFsuite crashes if a signal's handler raises inside it.
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn")) as pool:
        try:
            return list(pool.map(trainer.train, subsets))
        except BaseException:
            for child in multiprocessing.active_children():  # or the pool would wait for each to finish its CRF
                child.kill()
            raise


def _fold(trainer: CrfTrainer, crf: Crf, some: Sequence[Example]) -> _Fold:
    reading = trainer.read(some)
    posterior = crf.posterior(crf.emissions(reading), reading.tokens.offsets)
    spans = plausible_spans(reading, posterior)
    first, last, family, exact = label_spans(reading, some)
    labelled, ranges = range_keys(first, last), range_keys(spans.first, spans.last)
    truth = {"gene": np.isin(ranges, labelled[exact & ~family]), "family": np.isin(ranges, labelled[exact & family])}
    article = reading.tokens.text_of(spans.first)
    trusted = np.array([example.trusted for example in some], bool)[article]
    columns, key = span_columns(reading, posterior, spans), reading.keys(spans.first, spans.last).key
    whole = np.array([not example.excerpt for example in some], bool)[article]
    return _Fold(Found(some, reading, spans), columns, article, key, truth, trusted, trusted & whole)


def _usage(folds: Sequence[_Fold]) -> dict[str, Array]:
    """For each key, the articles in which it is plausible, a gene, and a family."""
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


def _forests(folds: Sequence[_Fold], kinds: list[str], seed: int) -> dict[str, Array]:
    columns, arrays = (
        stacked([{key: values[f.trusted] for key, values in f.columns.items()} for f in folds]),
        dict[str, Array](),
    )
    for kind in kinds:
        truth = np.concatenate([fold.truth[kind][fold.trusted] for fold in folds])
        arrays |= fit_forest(kind, columns, truth, trees=_TREES if kind == "gene" else _TREES // 2, seed=seed)
    return arrays


def _quality(found: Sequence[Found]) -> tuple[float, dict[str, Any]]:
    probability, right, total = [], [], 0
    for some, reading, spans in found:
        trusted = np.array([example.trusted and not example.excerpt for example in some], bool)
        first, last, family, exact = label_spans(reading, some)
        judged = trusted[reading.tokens.text_of(spans.first)]
        probability.append(spans.gene[judged])
        right.append(np.isin(range_keys(spans.first, spans.last), range_keys(first, last)[exact & ~family])[judged])
        total += (trusted[reading.tokens.text_of(first)] & ~family).sum()
    spans_judged = Judged(np.concatenate(probability), np.concatenate(right), total)
    return best_threshold(lambda _: spans_judged, _SLACK)


def train_second_pass(
    trainer: CrfTrainer, crfs: Sequence[dict[str, Array]], some: Sequence[Example], seed: int
) -> tuple[dict[str, Array], dict[str, Any], list[Found]]:
    """The second pass's arrays, their cross-validated quality, and the mentions of each fold. `crfs` are by fold."""
    folds = [
        _fold(trainer, Crf(crf, trainer.clusters), [example for example in some if example.fold(len(crfs)) == at])
        for at, crf in enumerate(crfs)
    ]
    kinds = [
        kind for kind in ("gene", "family") if sum(f.truth[kind][f.trusted].sum() for f in folds) >= _FEWEST_LABELS
    ]
    others = [[other for other in folds if other is not fold] for fold in folds]
    for fold, rest in zip(folds, others, strict=True):
        fold.columns |= usage_columns(HashTable(_usage(rest), "usage"), fold.key)
    found = []
    for fold, rest in zip(folds, others, strict=True):
        forests = _forests(rest, kinds, seed)
        spans = fold.found.spans._replace(**{kind: Forest(forests, kind).probability(fold.columns) for kind in kinds})
        found.append(fold.found._replace(spans=best_spans(fold.found.reading, spans)))
    threshold, quality = _quality(found)
    return _forests(folds, kinds, seed) | _usage(folds) | {"threshold": np.array([threshold])}, quality, found
