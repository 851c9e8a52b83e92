"""The current model's accuracy, each figure with its noise: the standard error in a bootstrap over articles.

`development` gives the figures that tests/test_accuracy.py guards, and may be run at any time. `test` gives those of
docs/accuracy.md. Run it once, when a change is finished, and let nothing be chosen by it.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.streams import MEDLINE
from genewire.documents.tag_options import TagOptions
from genewire.evaluation.comparison import Comparison
from genewire.evaluation.gold_labels import Labels, read_gold
from genewire.evaluation.measures import Counts, Curve
from genewire.evaluation.predictions import Predictions, calibration_error
from genewire.models.current_model import current_model
from tests.support.off_topic import off_topic

GOLD = MEDLINE.parent / "gold"
RESAMPLES = 1000
MEMBER = {"families": "member"}
"""For the corpora that link a family's name to a gene."""


class ByArticle:
    """What the model makes of each gold article, so that any sample of them can be scored."""

    def __init__(self, model, gold, **options):
        counts, judged = [], []
        for name, document in gold.citations.items():
            own = gold.only({name})
            predictions = Predictions.of(model, [document], TagOptions(**options))
            found = Comparison(own, predictions.labels(model.cutoff), model.catalog)
            counts.append([_counts(set(own.spans), found.spans), _counts(own.pairs, found.pairs)])
            judged.append(predictions.judged(own))
        self.spans, self.pairs = np.array(counts).swapaxes(0, 1)
        self.judged = np.concatenate(judged)
        self.assignments = list(map(len, judged))

    def figures(self, draws):
        """With each article counted as often as `draws` says."""
        span, pair = (Counts(*(draws @ counts).tolist()).rates() for counts in (self.spans, self.pairs))
        judged = self.judged.repeat(draws.repeat(self.assignments))
        _, false_pairs, _ = self.pairs.T
        return {
            "span F1": span["f1"],
            "pair precision": pair["precision"],
            "pair recall": pair["recall"],
            "pair F1": pair["f1"],
            "calibration error": calibration_error(judged),
            "recall at precision 0.88": Curve(judged["confidence"], judged["right"]).at_precision(0.88).recall,
            "articles with a false gene": draws @ (false_pairs > 0),
        }

    def noise(self):
        size = len(self.pairs)
        samples = np.random.default_rng(0).multinomial(size, [1 / size] * size, RESAMPLES)
        return np.std([list(self.figures(draws).values()) for draws in samples], axis=0)


def _counts(gold, found):
    return len(gold & found), len(found - gold), len(gold - found)


def development_sets():
    recent = read_gold(GOLD / "dev/recent.pubtator")
    yield "recent", recent, MEMBER
    yield "recent, families as concepts", recent, {}
    yield "recent, dictionary tagger", recent, {"method": "dictionary"}
    yield "off topic, by rule", Labels({str(document.pmid): document for document in off_topic(GOLD.parent)}), {}


def final_sets():
    sets = {
        name: read_gold(GOLD / f"test/{name}.pubtator") for name in ("nlm-gene", "gnormplus", "biored", "off-topic")
    }
    for name, gold in sets.items():
        yield name, gold, {}
    for name in "nlm-gene", "biored":
        yield f"{name}, --families member", sets[name], MEMBER
    bc2gn = replace(read_gold(GOLD / "test/bc2gn.genelist"), citations=sets["gnormplus"].citations)
    yield "bc2gn", bc2gn, {"tax_ids": (9606,)}
    yield "gnormplus, dictionary tagger", sets["gnormplus"], {"method": "dictionary"}
    for method in "crf", "dictionary":
        yield f"nlm-gene, --method {method}", sets["nlm-gene"], {"method": method}


def main():
    named = {"development": development_sets, "test": final_sets}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", help="development, test or a gold file")
    name = parser.parse_args().sets
    sets = named[name]() if name in named else [(name, read_gold(Path(name)), {})]
    model = current_model()
    for number, (name, gold, options) in enumerate(sets):
        scored = ByArticle(model, gold, **options)
        figures = scored.figures(np.ones(len(gold.citations), int))
        if number == 0:
            print("| set | articles |", " | ".join(figures), "|\n" + "|---" * (len(figures) + 2) + "|")
        cells = (f"{value:.4g} ± {noise:.2g}" for value, noise in zip(figures.values(), scored.noise(), strict=True))
        print(f"| {name} | {len(gold.citations)} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
