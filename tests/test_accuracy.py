"""The starter's figures in docs/accuracy.md must not drop. Raise a floor when a new starter beats it."""

import json
import os
import re
import subprocess

import pytest

from tests.support.programs import CHECKOUT, GENEWIRE


@pytest.fixture
def evaluate(tmp_path):
    def run(*arguments):
        environment = os.environ | {"GENEWIRE_HOME": str(tmp_path)}
        return json.loads(subprocess.check_output([GENEWIRE, "evaluate", "--json", *arguments], env=environment))

    return run


@pytest.mark.parametrize(
    ("corpus", "span", "pair", "calibration_error"),
    [("nlm-gene", 0.902, 0.794, 0.026), ("gnormplus", 0.879, 0.753, 0.036), ("biored", 0.887, 0.829, 0.045)],
)
def test_spans_and_pairs(evaluate, data, corpus, span, pair, calibration_error):
    figures = evaluate(data / f"gold/test/{corpus}.pubtator")
    assert figures["span"]["f1"] >= span
    assert figures["pair"]["f1"] >= pair
    assert figures["calibration_error"] <= calibration_error


def test_human_gene_normalisation(evaluate, data):
    test = data / "gold/test"
    figures = evaluate(test / "bc2gn.genelist", "--text", test / "gnormplus.pubtator", "--species", "human")
    assert figures["pair"]["f1"] >= 0.815


def test_off_topic_articles_stay_without_genes(evaluate, data):
    assert evaluate(data / "gold/test/off-topic.pubtator")["articles_wrong"] <= 2


def test_the_invented_cases(evaluate):
    pair = evaluate(CHECKOUT / "tests/cases/tagging.pubtator")["pair"]
    assert pair["recall"] == pair["precision"] == 1


def test_confidence_ranks_the_dictionary_taggers_assignments(data, tmp_path):
    command = [GENEWIRE, "reproduce", "leonard", data / "gold/test/gnormplus.pubtator"]
    table = subprocess.check_output(command, env=os.environ | {"GENEWIRE_HOME": str(tmp_path)}, text=True)
    (row,) = (line for line in table.splitlines() if "right gene ID" in line and "confidence" in line)
    _, recall_at_88, _ = map(float, re.findall(r"([\d.]+)%", row))
    assert recall_at_88 >= 83
