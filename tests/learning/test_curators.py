"""How the index's corrections are read for learning, and what a round does with them."""

import json
import math

import pytest
from prometheus_client import CollectorRegistry

from genewire import Curation, Index
from genewire.index.database import open_index
from genewire.learning.curated_precision import curated_precision
from genewire.learning.curators import Curators
from genewire.learning.schedule import is_due, learn
from genewire.models.model_store import ModelStore
from genewire.settings import Settings
from genewire_services.monitoring.overview import Overview
from tests.support.curated_index import IL6, MOUSE_IL6, PCSK1, PKD1, TP53, CuratedIndex
from tests.support.models import genewire
from tests.support.tagging import found

PAX7 = 5081


@pytest.fixture
def curated(database_url, tmp_path):
    with CuratedIndex(tmp_path, database_url) as made:
        yield made


def read(curated):
    model = curated.index.model
    return Curators(curated.engine, model, model.catalog)


def decisions(articles):
    return {one.citation.pmid: (one.right, one.wrong, one.complete) for one in articles}


def test_a_seen_article_vouches_for_what_was_shown_then_and_not_for_what_a_later_model_adds(curated):
    curated.load({1: "[p53|7157|0.9] and [IL-6|3569|0.8], not [PC1|5310|0.2]", 2: "[p53|7157|0.9] and [PC1|5310|0.9]"})
    curated.alice.replace(1, IL6, species="mouse")
    curated.alice.seen(1)
    curated.bob.reject(2, PKD1)
    curated.load({1: "[p53|7157|0.1] and [IL-6|3569|0.8], not [PC1|5310|0.9]"}, version=2)
    assert decisions(read(curated).taught) == {1: ({TP53, MOUSE_IL6}, {IL6}, True), 2: (set(), {PKD1}, False)}
    assert read(curated).corrected(2, {PKD1, PCSK1}) == {PCSK1}


def test_a_gene_that_a_correction_of_a_name_hid_is_not_taken_for_accepted(curated):
    curated.load({1: "[PC-1|5310|0.9] binds", 2: "[polycystin 1|5310|0.9] binds"})
    curated.alice.correct_name("PC1", PKD1, PCSK1)
    curated.alice.seen(1)
    curated.alice.seen(2)
    assert decisions(read(curated).taught) == {1: ({PCSK1}, {PKD1}, True), 2: ({PKD1}, set(), True)}
    assert read(curated).names == [("PC1", [PCSK1])]


def test_of_a_full_text_only_the_title_and_abstract_and_their_genes_are_learnt(curated):
    curated.load({1: "[p53|7157|0.9] binds"}, body="So do [IL-6|3569|0.8] and [PC1|5310|0.9].")
    curated.alice.reject(1, PKD1)
    curated.alice.seen(1)
    (article,) = read(curated).taught
    assert (article.right, article.wrong, article.citation.body) == ({TP53}, set(), ())


def test_every_fifth_article_is_held_out_and_stays_so_after_an_undo_or_a_deletion(curated):
    curated.load(dict.fromkeys(range(1, 11), "[p53|7157|0.9] binds"))
    first, *_ = (curated.alice.accept(pmid, TP53) for pmid in range(10, 0, -1))
    curated.alice.undo(first.id)
    curated.load({9: None})
    curators = read(curated)
    assert (list(decisions(curators.held_out)), list(decisions(curators.taught))) == ([1, 6], [2, 3, 4, 5, 7, 8])
    assert (curators.corrected(6, {TP53}), curators.corrected(7, ())) == (set(), {TP53})


def test_precision_is_that_of_the_model_when_the_curators_decided(curated, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(curated.home))
    monkeypatch.setenv("GENEWIRE_DB", curated.url)
    metrics = CollectorRegistry()
    metrics.register(Overview(Settings.from_env(), curated.engine))
    curated.load({1: "[p53|7157|0.9], [IL-6|3569|0.8], [PC1|5310|0.2]", 2: "[p53|7157|0.9] and [PC1|5310|0.9]"})
    assert "Curators" not in genewire("status").output
    assert math.isnan(metrics.get_sample_value("genewire_curated_precision"))

    curated.alice.replace(1, IL6, species="mouse")
    curated.alice.reject(1, PKD1)  # it was never shown
    curated.alice.seen(1)
    curated.bob.accept(2, PKD1)
    curated.bob.undo(curated.bob.reject(2, TP53).id)
    curated.load({1: "p53, IL-6, PC1"}, version=2)
    with curated.engine.connect() as connection:
        assert curated_precision(connection, curated.index.model.cutoff) == (2, 2, 1, 1)
    assert "precision 0.667; 2 genes kept, 1 rejected and 1 added in the last 2 articles" in genewire("status").output
    assert json.loads(genewire("status", "--json").output)["curators"]["precision"] == 0.6667
    assert metrics.get_sample_value("genewire_curated_precision") == 0.6667
    assert metrics.get_sample_value("genewire_curated_genes", {"verdict": "missed"}) == 1


def test_a_round_learns_a_correction_and_substances_and_the_next_forgets_what_is_gone(tmp_path, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))
    settings = Settings.from_env()
    store, engine = ModelStore(settings.models), open_index(settings, create=True)
    substance = "<Chemical><NameOfSubstance>Pax7 protein, mouse</NameOfSubstance></Chemical>"
    records = "".join(
        f'<PubmedArticle><MedlineCitation><PMID Version="1">{pmid}</PMID><Article><ArticleTitle>{title}</ArticleTitle>'
        f"</Article><ChemicalList>{substances}</ChemicalList></MedlineCitation></PubmedArticle>"
        for pmid, title, substances in (
            (1, "Mutations of the WOMB7 gene in patients", ""),
            (2, "The Pax7 gene in burrowing", substance),
            (3, "Pax7 expression after burrowing", substance),
        )
    )
    (tmp_path / "pubmed99n0001.xml").write_text(f"<PubmedArticleSet>{records}</PubmedArticleSet>")
    genewire("run", tmp_path / "pubmed99n0001.xml")
    title = "The WOMB7 gene is expressed in human muscle, and WOMB7 protein binds DNA."

    def state():
        model = store.current()
        profile = dict(zip(model.profiles.gene_ids.tolist(), model.profiles.articles.tolist(), strict=True))
        return found(title, model=model)["WOMB7"], profile.get(PAX7, 0)

    genes, articles = state()
    assert genes == []
    with Index() as index:
        added = Curation(index, "alice").add(1, PAX7, words="WOMB7")
        assert learn(settings).state == "done"
        assert PAX7 in state()[0]
        assert state()[1] == articles + 1
        assert store.current().taught["usage.linked"].tolist().count(2) == 2  # Pax7 is used, and means the gene
        assert len(store.current().taught["prior.changes"])

        monkeypatch.setattr("genewire.learning.schedule._DAY", 1e-9)
        assert not is_due(settings, engine)
        Curation(index, "alice").undo(added.id)
        assert is_due(settings, engine)
        assert learn(settings).state == "done"
        assert state() == ([], articles)
    engine.dispose()
