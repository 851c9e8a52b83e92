"""The starter's diseases and chemicals: figures on development data, within their noise, and what users rely on."""

import json

import pytest

from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.lexicon.mesh_types import CHEMICAL, DISEASE
from genewire.models import stages
from tests.support.models import genewire
from tests.support.tagging import starter

F1_NOISE, CALIBRATION_NOISE = 0.02, 0.015
FIGURES = {"disease": (0.845, 0.796, 0.061), "chemical": (0.836, 0.869, 0.063)}
"""The F1 of spans and of pairs, and the calibration error."""

DOCUMENTS = [
    Document(1, "Metformin and insulin resistance in patients with COVID-19", "Asthma was treated with aspirin."),
    Document(2, ""),
    Document(3, "BRCA1 in women with breast and ovarian cancer.", "Cystic fibrosis (CF) is inherited. CF needs CFTR."),
    Document(4, "Nothing to see."),
]


def rows(documents, *types):
    found = stages.annotate(starter(), documents, TagOptions(types=types or None))
    return {(documents[row[0]].pmid, *map(str, row[1:])) for row in found.assignments.tolist()}


def names(document):
    found = stages.annotate(starter(), [document], TagOptions(types=("disease", "chemical"))).above(starter().cutoff)
    return {found.concepts[number].name for number in found.assignments["concept"].tolist()}


@pytest.mark.parametrize("kind", FIGURES)
def test_spans_pairs_and_calibration_on_recent_articles(kind, data, tmp_path, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))
    figures = json.loads(genewire("evaluate", data / "gold/dev/recent.pubtator", "--type", kind, "--json").stdout)
    span, pair, calibration_error = FIGURES[kind]
    assert figures["span"]["f1"] >= span - F1_NOISE
    assert figures["pair"]["f1"] >= pair - F1_NOISE
    assert figures["calibration_error"] <= calibration_error + CALIBRATION_NOISE


def test_no_mention_runs_on_from_the_title():
    assert names(DOCUMENTS[0]) == {"Metformin", "Insulin Resistance", "COVID-19", "Asthma", "Aspirin"}


def test_each_member_of_a_list_is_linked():
    assert names(DOCUMENTS[2]) == {"Breast Neoplasms", "Ovarian Neoplasms", "Cystic Fibrosis"}


def test_rows_depend_neither_on_the_batch_nor_on_the_other_types():
    together = rows(DOCUMENTS, "gene", "disease", "chemical")
    assert together == {
        row for one in DOCUMENTS for kind in ("gene", "disease", "chemical") for row in rows([one], kind)
    }
    assert rows([]) == set()


def test_findings_pass_between_the_stages():
    tagged = stages.tag(starter(), DOCUMENTS)
    passed = stages.Tagged.from_bytes(starter(), tagged.to_bytes())
    assert (
        stages.score(starter(), passed).assignments.tobytes() == stages.score(starter(), tagged).assignments.tobytes()
    )


@pytest.mark.parametrize(
    ("kind", "name", "concept_id"),
    [
        (DISEASE, "Alzheimer's disease", "MESH:D000544"),
        (DISEASE, "MONDO:0004975", "MESH:D000544"),
        (DISEASE, "breast cancer", "MESH:D001943"),
        (DISEASE, "deafness", "MESH:D003638"),
        (DISEASE, "cancer", "MESH:D009369"),
        (CHEMICAL, "statins", "MESH:D019161"),
        (CHEMICAL, "metformin", "MESH:D008687"),
    ],
)
def test_the_starters_catalog(kind, name, concept_id):
    assert starter().catalog_of(kind).ground(name).concept.id == concept_id
