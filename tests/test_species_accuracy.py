"""The starter's species and cell lines on the development set, and beside the genes."""

import json

import pytest

from tests.support.models import genewire
from tests.support.tagging import found


@pytest.mark.parametrize(("kind", "measure", "least"), [("species", "pair", 0.93), ("cell-line", "span", 0.8)])
def test_recent_articles(data, tmp_path, monkeypatch, kind, measure, least):
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))
    figures = json.loads(genewire("evaluate", data / "gold/dev/recent.pubtator", "--type", kind, "--json").stdout)
    assert figures[measure]["f1"] >= least
    assert figures["calibration_error"] <= 0.05


def test_a_cell_line_is_no_gene_whichever_types_are_asked_for():
    text = "EGFR and PC9 expression of KRAS in PC9 cells"
    assert list(found(text, types=("gene",))) == ["EGFR", "KRAS"]
    assert list(found(text, types=("gene", "cell-line"))) == ["EGFR", "PC9", "KRAS"]
