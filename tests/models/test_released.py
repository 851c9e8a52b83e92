"""A model store that release 0.1.0 wrote, in format 1, must open whole in every later release.

Never make `released/` again. That release trained every part of the model, each optional forest included, on invented
abstracts about twelve genes in three species, and then wrote tagged.jsonl with it.
"""

import json
import tarfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from genewire_services.cli.main import main

RELEASED = Path(__file__).with_name("released")
VERSION = "3cd568c111f4"


@pytest.fixture
def run(tmp_path, monkeypatch):
    with tarfile.open(RELEASED / "models.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # since Python 3.11.4
        archive.extractall(tmp_path)
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))

    def run(*arguments, text=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), text, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


def test_it_opens_and_tags_as_it_did(run):
    assert json.loads(run("models", "show", "--json"))["version"] == VERSION
    before = (RELEASED / "tagged.jsonl").read_text()
    after = run("tag", "-", "--format", "jsonl", "--min-confidence", 0, text=before)
    for old, new in zip(*(map(json.loads, lines.splitlines()) for lines in (before, after)), strict=True):
        assert new["model"] == VERSION
        for part in ("mentions", "genes"):
            for was, now in zip(old[part], new[part], strict=True):
                scores = {field: pytest.approx(was[field], abs=0.001) for field in was if type(was[field]) is float}
                assert {field: now[field] for field in was} == was | scores


def test_names_and_articles_can_be_added_to_it(run, tmp_path):
    (tmp_path / "names.tsv").write_text("gene\tname\n672\tKLM7\n")
    (tmp_path / "links.tsv").write_text("tax_id\tGeneID\tPubMed_ID\n9606\t672\t5000\n")
    (tmp_path / "articles.tsv").write_text("5000\tBRCA1 and zorping.\tThe gene zorps.\n")
    inputs = {"--genes": "names.tsv", "--gene2pubmed": "links.tsv", "--articles": "articles.tsv"}
    run("train", *(f"{option}={tmp_path / name}" for option, name in inputs.items()))
    assert json.loads(run("models", "show", "--json"))["quality"]["profiles"]["links"] == 319 + 1
    assert "\tKLM7\tGene\t672\n" in run("tag", "-", text="KLM7 controls repair in patients.")
    assert VERSION in run("models", "rollback")
