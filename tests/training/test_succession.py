"""A retired gene's successor inherits all that the model knows of it."""

import shutil

import numpy as np
import pytest

from genewire.models.model_store import ModelStore
from genewire.search import Index
from genewire.settings import Settings
from genewire.training.table_parts import citations_in, write_gene_parts
from tests.support.models import genewire

CDH1, CDH2, FIRST, SECOND = 999, 1000, 199999998, 199999999
COLUMNS = (
    "#tax_id GeneID Symbol LocusTag Synonyms dbXrefs chromosome map_location description type_of_gene "
    "Symbol_from_nomenclature_authority Full_name_from_nomenclature_authority Nomenclature_status Other_designations "
    "Modification_date Feature_type"
)
TEXT = "Germline E-cadherin mutations in familial gastric cancer.\tWe screened patients for E-cadherin gene mutations."


@pytest.fixture
def store(tmp_path, monkeypatch):
    """Its model is the starter with a few of its genes, whose lexicon is quick to build."""
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.tsv").write_text(f"1\t{TEXT}\n")
    store = ModelStore(Settings.from_env().models)
    starter = store.current()
    genes = [gene for name in ("CDH1", "CDH2", "shg") for gene in starter.catalog.named(name)]
    with store.workspace() as folder:
        shutil.copytree(
            starter.folder,
            folder,
            dirs_exist_ok=True,
            ignore=shutil.ignore_patterns("catalog", "lexicon", "manifest.json"),
        )
        write_gene_parts(folder, genes, starter.catalog.ortholog_pairs, {}, [citations_in(starter)], ())
        store.publish(folder, inputs={}, quality={}, settings=starter.manifest.settings)
    genewire("run", "own.tsv", "--processes", 1)
    return store


def retire(folder, old, new, *options):
    (folder / "history.tsv").write_text(f"#tax_id\tGeneID\tDiscontinued_GeneID\n9606\t{new}\t{old}\n")
    if new != CDH2:
        row = f"9606\t{new}\tCDH1\t-\t-\t-\t16\t-\tcadherin 1\tprotein-coding\tCDH1\tcadherin 1\tO\t-\t20230626\t-"
        (folder / "genes.tsv").write_text("\t".join(COLUMNS.split()) + f"\n{row}\n")
        options += ("--genes", "genes.tsv")
    genewire("train", "--history", "history.tsv", "--force", *options)
    genewire("rescore", "--processes", 1)


def found(name):
    with Index() as index:
        return [(gene.gene_id, gene.confidence, gene.ep) for hit in index.search(name).hits for gene in hit.genes]


def known(model, gene_id):
    """Its citations, and its profile's articles and words."""
    at = model.profiles.gene_ids.tolist().index(gene_id)
    cited = model.lexicon.citations[model.catalog.position(gene_id)]
    return np.array([cited, model.profiles.articles[at], model.profiles.profile(at)[1].sum()])


def test_new_ids_keep_the_scores_and_a_rollback_still_finds_the_rows(store, tmp_path):
    [(_, confidence, ep)], before = found("CDH1"), known(store.current(), CDH1)
    scores = pytest.approx(confidence, abs=0.02), pytest.approx(ep, rel=0.05)
    retire(tmp_path, CDH1, FIRST)
    assert found("CDH1") == [(FIRST, *scores)]
    assert known(store.current(), FIRST).tolist() == before.tolist()
    retire(tmp_path, FIRST, SECOND, "--index")
    assert found(CDH1) == [(SECOND, *scores)]
    for gene_id in FIRST, CDH1:
        genewire("models", "rollback")
        assert found("CDH1") == found(SECOND) == [(gene_id, *scores)]


def test_a_merge_adds_up(store, tmp_path):
    together = known(store.current(), CDH1) + known(store.current(), CDH2)
    retire(tmp_path, CDH1, CDH2)
    assert known(store.current(), CDH2) == pytest.approx(together, rel=0.01)
    assert [gene_id for gene_id, *_ in found(CDH1)] == [CDH2]
