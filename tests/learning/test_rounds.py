import gc
import time

import numpy as np
import pytest
from sqlalchemy import update

from genewire.errors import GenewireError
from genewire.index import schema
from genewire.index.database import open_index, writing
from genewire.learning import check_evidence, model_check, rounds, schedule
from genewire.learning.schedule import is_due, learn
from genewire.models.model_store import ModelStore
from genewire.settings import Settings
from genewire.text.word_sets import article_words
from tests.support.models import genewire

REVISED, RETRACTED, DELETED = 900000001, 900000002, 900000003
PAX7 = 18509
RETRACTION = "<PublicationTypeList><PublicationType>Retracted Publication</PublicationType></PublicationTypeList>"


def run(*arguments, status=0):
    return genewire(*arguments, status=status).output


def article(pmid, title, more=""):
    citation = f'<PMID Version="1">{pmid}</PMID><Article><ArticleTitle>{title}</ArticleTitle>{more}</Article>'
    return f"<PubmedArticle><MedlineCitation>{citation}</MedlineCitation></PubmedArticle>"


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path / "home"))
    return Settings.from_env()


@pytest.fixture
def load(settings, tmp_path):
    def load(*records):
        path = tmp_path / f"pubmed99n{len(list(tmp_path.glob('pubmed*'))) + 1:04}.xml"
        path.write_text(f"<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>")
        run("run", path)

    return load


def profile_sizes(settings, *gene_ids):
    profiles = ModelStore(settings.models).current().profiles
    sizes = dict(zip(profiles.gene_ids.tolist(), profiles.articles.tolist(), strict=True))
    return len(profiles.counted), *(sizes.get(gene_id, 0) for gene_id in gene_ids)


def links_file(path, pairs):
    path.write_text("".join(f"10090\t{gene_id}\t{pmid}\n" for pmid, gene_id in pairs))
    return path


def test_revised_deleted_and_retracted_articles_leave_the_counts(settings, load, tmp_path, monkeypatch):
    monkeypatch.setattr(check_evidence, "HELD_OUT_SHARE", 0)
    links = links_file(tmp_path / "links", [(1, REVISED), (2, RETRACTED), (3, DELETED)])
    background, *sizes = profile_sizes(settings, REVISED, RETRACTED, DELETED)
    assert sizes == [0, 0, 0]
    load(*(article(pmid, f"A gene in wombat{pmid} muscle") for pmid in (1, 2, 3, 4)))
    assert "is current" in run("learn", "--gene2pubmed", links)
    assert profile_sizes(settings, REVISED, RETRACTED, DELETED) == (background + 4, 1, 1, 1)
    assert "nothing new" in run("learn", "--gene2pubmed", links)

    deletion = '<DeleteCitation><PMID Version="1">3</PMID></DeleteCitation>'
    load(article(1, "A gene in numbat1 muscle"), article(2, "A gene in wombat2 muscle", RETRACTION), deletion)
    run("learn", "--gene2pubmed", links)
    assert profile_sizes(settings, REVISED, RETRACTED, DELETED) == (background + 2, 1, 0, 0)
    model = ModelStore(settings.models).current()
    ((shared, given),) = model.profiles.word_probabilities(article_words(["wombat1 numbat1"]), np.array([REVISED]))
    assert (shared.tolist(), given.tolist()) == ([1], [1])


def test_self_training_adds_to_a_little_known_genes_profile_only_if_allowed_and_sure(settings, load, monkeypatch):
    load(article(1, "The mouse Pax7 gene: Pax7 is expressed in murine satellite cells, which Pax7 knockout mice lack."))
    before = profile_sizes(settings, PAX7)[1]
    monkeypatch.setattr(rounds, "SURE", 1)
    run("learn")
    monkeypatch.setattr(rounds, "SURE", 0.5)
    load(article(2, "A gene"))
    run("learn", "--no-self-training")
    assert profile_sizes(settings, PAX7)[1] == before
    run("learn")
    assert profile_sizes(settings, PAX7)[1] == before + 1


def test_a_refusal_does_not_stick_to_the_candidate(settings, load, monkeypatch):
    load(article(1, "The BRCA1 gene in wombats"))
    starter = ModelStore(settings.models).current().version
    with monkeypatch.context() as strict:
        strict.setattr(model_check, "JUMP", -1)
        strict.setattr(model_check, "_FEW_ASSIGNMENTS", -1)
        assert "is refused: the sample's" in run("learn", status=3)
    assert ModelStore(settings.models).current().version == starter
    assert "is current" in run("learn")
    assert len(ModelStore(settings.models).versions()) == 1


def test_a_round_is_due_after_enough_files_or_days_but_not_while_loading(settings, load, monkeypatch):
    monkeypatch.setenv("GENEWIRE_LEARN_FILES", "2")
    engine = open_index(settings, create=True)

    def change_files(**values):
        with writing(engine) as connection:
            connection.execute(update(schema.files).where(schema.files.c.id == 1).values(values))

    assert not is_due(settings, engine)
    load(article(1, "A gene"))
    assert not is_due(settings, engine)
    change_files(finished_at=schema.files.c.finished_at - 8 * 86400)
    assert is_due(settings, engine)
    monkeypatch.setenv("GENEWIRE_LEARN_DAYS", "0")
    assert not is_due(settings, engine)
    load(article(2, "Another gene"))
    assert is_due(settings, engine)
    change_files(state="parsed")
    assert not is_due(settings, engine)
    change_files(state="done")
    monkeypatch.setenv("GENEWIRE_LEARN_GOLD", "missing.pubtator")
    with pytest.raises(GenewireError, match=r"missing\.pubtator"):
        learn(settings)
    assert not is_due(settings, engine)
    assert "Learning     failed, missing.pubtator" in run("status")
    engine.dispose()


def test_a_clock_that_was_a_year_ahead_neither_stops_learning_nor_repeats_it(settings, load, monkeypatch):
    year = 365 * 86400
    load(article(1, "A gene"))
    engine = open_index(settings)
    with writing(engine) as connection:
        connection.execute(update(schema.files).values(finished_at=schema.files.c.finished_at + year))
    with monkeypatch.context() as ahead:
        ahead.setattr(schedule, "now", lambda connection: time.time() + year)
        learn(settings)
    load(article(2, "Another gene"))
    assert is_due(settings, engine)
    learn(settings)
    monkeypatch.setenv("GENEWIRE_LEARN_FILES", "1")
    assert not is_due(settings, engine)
    engine.dispose()


def test_a_rollback_holds_and_learning_never_serves_the_rejected_version_again(settings, load, monkeypatch):
    monkeypatch.setenv("GENEWIRE_LEARN_FILES", "1")
    store = ModelStore(settings.models)
    load(article(1, "The BRCA1 gene in wombats"))
    starter, engine = store.current().version, open_index(settings)
    run("learn")
    run("models", "rollback")
    assert "a rollback holds" in run("learn", status=3)
    assert "a rollback holds" in run("models")
    run("models", "unpin")
    assert "was rejected" in run("learn", status=3)
    assert store.current().version == starter

    load(article(2, "The TP53 gene in numbats"))
    assert is_due(settings, engine)
    run("models", "pin")
    assert not is_due(settings, engine)
    assert f"paused: model {starter} is pinned" in run("status")
    assert "is pinned" in run("learn", status=3)
    assert "is pinned" in run("models", "switch", "--force", store.versions()[0], status=3)
    assert "is pinned" in run("models", "rollback", status=1)
    run("models", "unpin")
    assert "is current" in run("learn")
    engine.dispose()


def test_pruning_spares_the_versions_that_rows_name(settings, load):
    store = ModelStore(settings.models)
    load(article(1, "A gene"))
    run("learn")
    load(article(2, "The BRCA1 gene"))
    named = store.history()[-1]
    run("learn")
    run("models", "prune", "--keep", 0)
    assert named in store.versions()
    run("rescore")
    gc.collect()  # a model that this process still has open would be spared too
    assert named in run("models", "prune", "--keep", 0)
