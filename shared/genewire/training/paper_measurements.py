"""The two papers' measurements, repeated on gold data."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from genewire.documents.tag_options import TagOptions
from genewire.errors import InputError
from genewire.evaluation.comparison import Comparison
from genewire.evaluation.gold_labels import read_gold
from genewire.evaluation.measures import Curve, Point
from genewire.evaluation.predictions import Predictions
from genewire.models.model import Model
from genewire.training.crf_training import FeatureChoice
from genewire.training.crossvalidation import Report, cross_validate, read_examples
from genewire.training.examples import Example

LEONARD = (Point(2e-5, 0.61, 1.0), Point(0.008, 0.88, 0.63), Point(0.1, 1.0, 0.10))
TALREJA = Point(None, 0.93, 0.60)
TALREJA_ABSTRACTS = 190


@dataclass(frozen=True)
class Ranking:
    good_if: str
    ranked_by: str
    assignments: int
    precision_of_all: float
    """At full recall."""
    at_precision_88: Point
    at_precision_100: Point


def leonard(model: Model, path: Path, tax_ids: tuple[int, ...] = ()) -> list[Ranking]:
    """The dictionary tagger's assignments, ranked. Recall is counted among its own good assignments."""
    gold = read_gold(path)
    if not gold.spans:
        raise InputError(path, "has no gene mentions")
    options = TagOptions(method="dictionary", tax_ids=tax_ids, families="member")
    judged = Predictions.of(model, list(gold.citations.values()), options).judged(gold)
    rankings = []
    for good_if, column in (("overlaps a gold mention", "overlaps"), ("has the right gene ID", "right")):
        for ranked_by in ("ep", "confidence") if judged[column].any() else ():
            curve = Curve(judged[ranked_by], judged[column])
            points = (curve.at_precision(published.precision) for published in LEONARD[1:])
            rankings.append(Ranking(good_if, ranked_by, len(judged), round(float(judged[column].mean()), 4), *points))
    return rankings


@dataclass(frozen=True)
class Tagging:
    features: str
    abstracts: int
    span: dict[str, float]
    """With no threshold given."""
    at_precision_93: Point


def talreja(model: Model, path: Path, *, folds: int, seed: int, report: Report) -> list[Tagging]:
    """Exact spans, cross-validated: the paper's features and three labels on a sample of its size, then ours on all."""
    gold, every = read_gold(path), read_examples(model, [path], report)
    sample = random.Random(seed).sample(every, min(TALREJA_ABSTRACTS, len(every)))
    sample = [
        replace(e, labels=tuple(x for x in e.labels if x.type == "gene" or gold.families_are_genes)) for e in sample
    ]
    results = []
    runs: dict[FeatureChoice, tuple[list[Example], TagOptions]] = {
        "paper": (sample, TagOptions(method="crf")),
        "full": (every, TagOptions()),
    }
    for features, (tested, options) in runs.items():
        unlimited = replace(options, min_mention_probability=0)
        default, ranked = cross_validate(model, tested, folds, [options, unlimited], features=features, report=report)
        labels = default.labels(model.cutoff)
        within = gold.only(labels.citations)
        span = Comparison(within, labels, model.catalog).figures()["span"]
        results.append(
            Tagging(features, len(tested), span, ranked.mention_curve(within).at_precision(TALREJA.precision))
        )
    return results
