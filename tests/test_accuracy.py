"""The starter's figures on development data and in cross-validation must not drop by more than their noise.

The noise is the standard error in a bootstrap over articles, as `python -m benchmarks.accuracy development` prints it.
Raise a figure when a new starter beats it by more than that. No test reads a test set's texts or labels.
"""

import json
from typing import NamedTuple

import pytest

from genewire.documents.tag_options import TagOptions
from genewire.evaluation.predictions import Predictions
from tests.support.models import genewire
from tests.support.off_topic import off_topic
from tests.support.programs import CHECKOUT
from tests.support.tagging import starter


class Figure(NamedTuple):
    measured: float
    noise: float

    @property
    def floor(self):
        return self.measured - self.noise

    @property
    def ceiling(self):
        return self.measured + self.noise


SPAN_F1 = Figure(0.878, 0.014)
PAIR_F1 = Figure(0.853, 0.029)
CALIBRATION_ERROR = Figure(0.042, 0.014)
DICTIONARY_RECALL_AT_PRECISION_88 = Figure(0.954, 0.021)
OFF_TOPIC_ARTICLES_WITH_A_GENE = Figure(21, 4.4)

# The folds' predictions are not kept, so this noise is that of SPAN_F1 and PAIR_F1, scaled from 160 articles to 856.
CROSS_VALIDATED_F1 = {"mentions": Figure(0.8825, 0.006), "assignments": Figure(0.8059, 0.012)}


@pytest.fixture
def ask(tmp_path, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))
    return lambda *arguments: json.loads(genewire(*arguments, "--json").stdout)


def test_spans_pairs_and_calibration_on_recent_articles(ask, data):
    figures = ask("evaluate", data / "gold/dev/recent.pubtator", "--families", "member")
    assert figures["span"]["f1"] >= SPAN_F1.floor
    assert figures["pair"]["f1"] >= PAIR_F1.floor
    assert figures["calibration_error"] <= CALIBRATION_ERROR.ceiling


@pytest.mark.parametrize("part", CROSS_VALIDATED_F1)
def test_the_figures_of_cross_validation(part):
    assert starter().manifest.quality[part]["f1"] >= CROSS_VALIDATED_F1[part].floor


def test_off_topic_articles_stay_without_genes(data):
    documents = off_topic(data)
    pairs = Predictions.of(starter(), documents, TagOptions()).labels(starter().cutoff).pairs
    assert len(documents) > 900
    assert len({article for article, _ in pairs}) <= OFF_TOPIC_ARTICLES_WITH_A_GENE.ceiling


@pytest.mark.parametrize("cases", ["tagging.pubtator", "reported.pubtator"])
def test_the_invented_cases(ask, cases):
    pair = ask("evaluate", CHECKOUT / "tests/cases" / cases)["pair"]
    assert pair["recall"] == pair["precision"] == 1


def test_confidence_ranks_the_dictionary_taggers_assignments(ask, data):
    rankings = ask("reproduce", "leonard", data / "gold/dev/recent.pubtator")
    (row,) = (row for row in rankings if (row["good_if"], row["ranked_by"]) == ("has the right gene ID", "confidence"))
    assert row["at_precision_88"]["recall"] >= DICTIONARY_RECALL_AT_PRECISION_88.floor
