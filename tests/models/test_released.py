"""The model stores that releases wrote must open whole in every later release.

Never make `released/` again. Each release trained every part of a model on invented abstracts about twelve genes in
three species, and then wrote tagged.jsonl with it. Release 0.2.0 first added the name ZORP9, and learnt once.
"""

import json

import pytest

from genewire.models import format_2, model, starter
from genewire.models.model_store import ModelStore
from tests.support.models import RELEASED, genewire, unpack_release

VERSIONS = {"0.1.0": "3cd568c111f4", "0.2.0": "b24f823d8dbf"}


@pytest.fixture(params=VERSIONS)
def release(request, tmp_path, monkeypatch):
    unpack_release(request.param, tmp_path)
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))
    return request.param


def run(*arguments, text=None):
    return genewire(*arguments, text=text).stdout


def test_it_opens_and_tags_as_it_did(release):
    assert json.loads(run("models", "show", "--json"))["version"] == VERSIONS[release]
    before = (RELEASED / release / "tagged.jsonl").read_text()
    after = run("tag", "-", "--format", "jsonl", "--min-confidence", 0, text=before)
    for old, new in zip(*(map(json.loads, lines.splitlines()) for lines in (before, after)), strict=True):
        assert new["model"] == VERSIONS[release]
        for part in ("mentions", "genes"):
            for was, now in zip(old[part], new[part], strict=True):
                scores = {field: pytest.approx(was[field], abs=0.001) for field in was if type(was[field]) is float}
                assert {field: now[field] for field in was} == was | scores


def test_names_and_articles_can_be_added_to_it(release, tmp_path):
    (tmp_path / "names.tsv").write_text("gene\tname\n672\tKLM7\n")
    (tmp_path / "links.tsv").write_text("tax_id\tGeneID\tPubMed_ID\n9606\t672\t5000\n")
    (tmp_path / "articles.tsv").write_text("5000\tBRCA1 and zorping.\tThe gene zorps.\n")
    inputs = {"--genes": "names.tsv", "--gene2pubmed": "links.tsv", "--articles": "articles.tsv"}
    links = json.loads(run("models", "show", "--json"))["quality"]["profiles"]["links"]
    run("train", *(f"{option}={tmp_path / name}" for option, name in inputs.items()))
    assert json.loads(run("models", "show", "--json"))["quality"]["profiles"]["links"] == links + 1
    assert "\tKLM7\tGene\t672\n" in run("tag", "-", text="KLM7 controls repair in patients.")
    assert VERSIONS[release] in run("models", "rollback")


def test_its_versions_roll_back_to_the_starter(release, tmp_path):
    *earlier, _ = (tmp_path / "models/current").read_text().split()
    assert "refused" not in run("models")
    for version in (*earlier[::-1], starter.version()):
        assert version in run("models", "rollback")
        assert version in run("models", "show")


def test_it_is_converted_once_and_the_store_is_not_written(release, tmp_path, monkeypatch):
    def listing():
        return {path: path.stat().st_mtime_ns for path in (tmp_path / "models").rglob("*")}

    before = listing()
    monkeypatch.setattr(model, "cache_dir", lambda: tmp_path / "cache")
    first = run("tag", "-", text="BRCA1 controls repair in patients.")
    monkeypatch.setattr(format_2, "convert", None)
    assert ModelStore(tmp_path / "models").current().lexicon.descriptions
    assert "\tBRCA1\tGene\t672\n" in first
    assert listing() == before
