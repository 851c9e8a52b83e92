import shutil
from copy import copy

import pytest

from genewire.evaluation.gold_labels import read_gold
from genewire.index.database import open_index
from genewire.learning import check_evidence as gathering
from genewire.learning.check_evidence import Evidence
from genewire.learning.model_check import check
from genewire.learning.probe import probe
from genewire.learning.promotion import promote
from genewire.models.model_store import ModelStore
from genewire.settings import Settings
from genewire.training.table_parts import GeneLinks
from tests.support.models import genewire
from tests.support.tagging import starter


@pytest.fixture(scope="module")
def evidence(data):
    gold = read_gold(data / "gold/train/nlm-gene.pubtator")
    some = list(gold.citations.items())
    held_out = [(citation, {gene for article, gene in gold.pairs if article == name}) for name, citation in some[:100]]
    return Evidence(gold.only(dict(some[:100])), [citation for _, citation in some], held_out)


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))
    return ModelStore(tmp_path / "models")


def with_cutoff(model, cutoff):
    changed = copy(model)
    changed.cutoff, changed.version = cutoff, str(cutoff)
    return changed


def test_the_probes_answers_stand_in_its_text():
    labels = probe(starter(), [9606, 7227])
    assert len(labels.citations) == 530
    for span, (gene_id,) in labels.spans.items():
        gene = starter().catalog.get(gene_id)
        assert labels.text(span) in (gene.symbol, gene.name, *gene.synonyms)


def test_a_model_is_no_worse_than_itself(evidence):
    verdict = check(starter(), starter(), evidence)
    assert (verdict.faults, verdict.better) == ([], False)
    assert [measure.current == measure.candidate > 0.5 for measure in verdict.measures] == [True] * 8


def test_a_model_that_finds_too_little_fails_by_each_kind_of_evidence(evidence):
    faults = "; ".join(check(starter(), with_cutoff(starter(), 0.99), evidence).faults)
    for fault in ("recall on invented abstracts fell", "gold file fell", "gene2pubmed links fell", "jumped"):
        assert fault in faults


@pytest.mark.parametrize("corpus", ["nlm-gene", "gnormplus"])
def test_a_model_of_ten_abstracts_serves_only_if_forced_even_with_no_index(data, tmp_path, store, corpus):
    documents = (data / f"gold/train/{corpus}.pubtator").read_text().split("\n\n")
    (tmp_path / "ten.pubtator").write_text("\n\n".join(documents[:10]) + "\n")
    refused = genewire("train", "--linked-corpus", tmp_path / "ten.pubtator", status=3)
    assert "pair F1 on invented abstracts fell" in refused.stderr
    version = refused.stdout.strip()
    genewire("models", "switch", version, status=3)
    assert store.current().version == starter().version
    genewire("models", "switch", "--force", version)
    assert store.current().version == version
    genewire("models", "switch", "starter")


def test_a_new_species_and_own_names_pass_though_they_change_every_article(data, tmp_path, store):
    titles = [f"Deletion of the RAD5{n} gene in Saccharomyces cerevisiae." for n in (0, 1, 2, 3, 4, 5, 7)]
    titles += [f"Mutations of the ZORP9 gene in {n} patients." for n in range(7)]
    (tmp_path / "own.tsv").write_text("".join(f"{n + 1}\t{title}\tIt was so.\n" for n, title in enumerate(titles)))
    (tmp_path / "names.tsv").write_text("gene\tname\n672\tZORP9\n")
    genewire("run", tmp_path / "own.tsv")
    yeast = data / "gene-formats/Saccharomyces_cerevisiae.gene_info.gz"
    trained = genewire("train", "--genes", yeast, "--genes", tmp_path / "names.tsv")
    assert "14 citations came from another release, or from another model" in trained.stderr
    assert "Rescored 14" in genewire("rescore").output
    assert genewire("search", "BRCA1", "--format", "tsv").stdout.count("\n") == 1 + 7
    genewire("models", "switch", "starter")


def test_small_falls_add_up_over_rounds_with_no_data_at_all(store):
    for percent in range(52, 100, 2):
        with store.workspace() as folder:
            shutil.copytree(starter().folder, folder, dirs_exist_ok=True)
            version = store.publish(folder, inputs={}, quality={}, settings={"cutoff": percent / 100}, activate=False)
        outcome = promote(store, version, Evidence)
        if outcome.state == "refused":
            break
        store.prune(0)
    assert outcome.reason.startswith(f"since model {starter().version}, ")
    assert store.current().cutoff > starter().cutoff


def test_a_large_index_is_judged_by_a_bounded_sample(database_url, tmp_path, store, monkeypatch):
    monkeypatch.setenv("GENEWIRE_DB", database_url)
    monkeypatch.setattr(gathering, "SAMPLE", 100)
    monkeypatch.setattr(gathering, "MOST_HELD_OUT", 50)
    pmids = range(30_000_000, 30_001_000)
    (tmp_path / "own.tsv").write_text("".join(f"{pmid}\tA title.\tAn abstract.\n" for pmid in pmids))
    (tmp_path / "links").write_text("".join(f"9606\t672\t{pmid}\n" for pmid in pmids))
    genewire("run", tmp_path / "own.tsv")
    engine = open_index(Settings.from_env())
    found = gathering.from_index(engine, GeneLinks([tmp_path / "links"]), None)
    engine.dispose()
    assert (round(len(found.sample), -1), len(found.held_out)) == (100, 50)
