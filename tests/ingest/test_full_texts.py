"""Full texts on their way into the index, with the real model. `tests/index/test_histories.py` tries other orders."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import zstandard
from msgspec import msgpack
from msgspec.structs import replace
from sqlalchemy import create_engine, select, update

from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.index import files, jobs, schema
from genewire.index.annotator import Annotator
from genewire.index.baseline import remove_outdated
from genewire.index.database import open_index, writing
from genewire.index.live_articles import live_articles
from genewire.index.rows import unpack_citations
from genewire.index.status import status
from genewire.index.unloading import unload
from genewire.index.writes import write_rows
from genewire.ingest import batches, local_run, rescore
from genewire.ingest.batch_commit import annotator_of
from genewire.ingest.batches import Tally, start_batch
from genewire.ingest.intake import queue_file
from genewire.ingest.service_steps import Steps
from genewire.models import rules_stamp, stages
from genewire.models.model_store import ModelStore
from genewire.search import Index, Query
from genewire.settings import Settings
from genewire_services.workers.submitting import file_progress
from tests.index.test_released import OVERWRITTEN, restore
from tests.support.full_texts import citation, jats
from tests.support.indexes import contents, table_rows
from tests.support.medline import write_medline
from tests.support.tagging import starter
from tests.support.waiting import wait_for

CITATIONS = [citation(1), citation(2, pmcid="PMC22"), citation(3, doi="10.1000/Three"), citation(4)]
TEXTS = [jats(pmid=1), jats(pmcid="22"), jats(doi="https://doi.org/10.1000/tHREE")]


class Home:
    """A context manager."""

    def __init__(self, folder, url=""):
        self.folder, self.settings = folder, Settings(folder / "home", url)
        self.engine = open_index(self.settings, create=True)
        self.index = Index(self.settings.home, url)
        stages.warm_up(starter())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.index.close()
        self.engine.dispose()

    def medline(self, name, records, deleted=()):
        return write_medline(self.folder / f"pubmed{name}.xml", records, deleted)

    def texts(self, articles, name="texts.xml"):
        (self.folder / name).write_bytes(b"<pmc-articleset>%s</pmc-articleset>" % b"".join(articles))
        return self.folder / name

    def run(self, path, **options):
        (outcome,) = local_run.load(self.settings, [path], TagOptions(**options), processes=1)
        assert not outcome.error
        return outcome

    def serve(self, path):
        steps = Steps(self.settings, self.engine, ModelStore(self.settings.models))
        queue_file(self.engine, steps.spool, path, files.describe(path, self.index.model.version, TagOptions()))
        for stage in ("parse", "tag", "score"):
            with writing(self.engine) as connection:
                job = jobs.claim(connection, connection.scalar(select(schema.jobs.c.id)), stage, "worker")
            getattr(steps, stage)(job)

    def unload(self, path):
        with writing(self.engine) as connection:
            unload(connection, path, annotator_of(self.index.model))

    def with_text(self):
        """Only the body names TP53."""
        return sorted(hit.article.pmid for hit in self.index.search("TP53").hits)


@pytest.fixture
def home(tmp_path):
    with Home(tmp_path) as made:
        yield made


@pytest.mark.parametrize("load", [Home.run, Home.serve])
def test_either_order_gives_the_same_rows_and_leaves_the_writer_nothing_to_tag(tmp_path, load, monkeypatch):
    by_writer, outcomes = [], []
    monkeypatch.setattr(Annotator, "tag", lambda self, connection, rows: by_writer.extend(rows))
    for step in (1, -1):
        with Home(tmp_path / str(step)) as home:
            for path in [home.medline("25n0001", CITATIONS), home.texts(TEXTS)][::step]:
                load(home, path)
            assert home.with_text() == [1, 2, 3]
            outcomes.append(contents(home.engine))
    assert outcomes[0] == outcomes[1]
    assert by_writer == []


def test_a_text_waits_for_its_citation_or_with_a_pmid_stands_for_it(home):
    outcome = home.run(home.texts([*TEXTS, jats()]))
    assert (outcome.records, outcome.waiting, home.with_text()) == (3, 2, [1])
    assert "no PMID, PMCID or DOI" in outcome.set_aside[0].reason
    home.run(home.medline("25n0001", [citation(1, title="As NLM has it."), CITATIONS[1]]))
    assert (home.index.article(1).title, home.with_text()) == ("As NLM has it.", [1, 2])
    with home.engine.connect() as connection:
        found = status(connection, cutoff=0.5, lease_seconds=1)
    assert (found.full_texts, found.full_texts_waiting) == (3, 1)
    assert found.waiting_identifiers == ["10.1000/three"]
    assert home.index.waiting_notice().startswith("1 full text cannot be found")


def test_a_text_that_replaces_another_or_has_another_articles_pmid_is_reported(tmp_path, database_url):
    with Home(tmp_path, database_url) as home:
        home.run(home.medline("25n0001", CITATIONS))
        first = home.run(home.texts([*TEXTS, jats(pmid=4, pmcid="44")]))
        again = home.run(home.texts(TEXTS, "again.xml"))
        wrong = home.run(
            home.texts([jats(pmid=pmid, pmcid=f"9{pmid}", title="Another.") for pmid in (1, 2, 4)], "w.xml")
        )
        assert [(one.replacing, one.misfiled) for one in (first, again, wrong)] == [(0, []), (3, []), (3, [1, 2, 4])]
        with home.engine.connect() as connection:
            assert status(connection, cutoff=0.5, lease_seconds=1).misfiled_pmids == [1, 2, 4]
            loads = sorted(file_progress(connection, range(1, 5)), key=lambda file: file.id)
        assert [load.replacing for load in loads] == [0, 0, 3, 3]
        assert [home.index.article(name).pmid for name in ("pmc22", "https://doi.org/10.1000/THREE")] == [2, 3]


def test_a_text_outlasts_revisions_baselines_and_rescoring_but_not_a_deletion(tmp_path, database_url, monkeypatch):
    with Home(tmp_path, database_url) as home:
        home.run(home.medline("25n0001", CITATIONS))
        texts = home.texts(TEXTS)
        home.run(texts)
        home.run(home.medline("25n0002", [citation(2, pmcid="PMC22", title="A revised title.")], deleted=[3]))
        assert (home.index.article(2).title, home.with_text()) == ("A revised title.", [1, 2])
        assert home.run(home.texts([jats(pmid=3)], "deleted.xml")).hidden == 1

        home.run(home.medline("26n0001", CITATIONS[1:]))
        remove_outdated(home.engine, 26, Annotator())
        assert home.with_text() == [2, 3]
        monkeypatch.setattr(rules_stamp, "source_stamp", lambda *modules: "another release")
        assert sum(rescore.rescore_here(home.engine, home.index.model, processes=1)) == 3
        assert home.with_text() == [2, 3]

        home.unload(texts)
        assert (home.with_text(), home.index.article(2).passages) == ([3], [])
        home.unload(tmp_path / "deleted.xml")
        assert table_rows(home.engine, schema.full_texts) == table_rows(home.engine, schema.layers) == []


def test_the_later_text_wins_under_its_own_options_and_a_reload_replaces_it(home, monkeypatch):
    monkeypatch.setattr(batches, "FULL_TEXT_BYTES", 0)
    home.run(home.medline("25n0001", CITATIONS))
    home.run(home.texts(TEXTS))
    later = home.texts([jats(pmid=2, results="Patients had melanoma.")], "later.xml")
    for _ in range(2):
        home.run(later, types=("gene",))
    monkeypatch.setattr(rules_stamp, "source_stamp", lambda *modules: "another release")
    list(rescore.rescore_here(home.engine, home.index.model, processes=1))
    assert (home.with_text(), len(table_rows(home.engine, schema.full_texts))) == ([1, 3], 4)
    assert {concept.type for concept in home.index.article(2, types="all").concepts} == {"gene"}
    home.unload(later)
    assert home.with_text() == [1, 2, 3]


def test_profiles_learn_from_titles_and_abstracts_alone(home):
    home.run(home.texts(TEXTS[:1]))
    ((document, genes),) = live_articles(home.engine)
    assert document.body == ()
    assert {672, 7157} & {gene.concept for gene in genes} == {672}


def test_an_index_of_an_earlier_release_has_sections_and_attaches_by_pmcid_and_doi(database_url, tmp_path):
    restore(OVERWRITTEN, database_url)
    earlier = create_engine(database_url.replace("postgresql:", "postgresql+psycopg:"))
    with earlier.begin() as connection:
        for pmid, identifier in (2, {"pmcid": "PMC22"}), (3, {"doi": "10.1000/Three"}):
            row = schema.citations.c.pmid == pmid
            (stored,) = unpack_citations(connection.scalars(select(schema.citations.c.record).where(row)).all())
            record = zstandard.compress(msgpack.encode(replace(stored, **identifier)))
            connection.execute(update(schema.citations).where(row).values(record=record))
    earlier.dispose()
    with Home(tmp_path, database_url) as home:
        assert home.index.count(Query(genes="BRCA1", section="title,abstract")) == home.index.count("BRCA1") > 0
        home.run(home.texts(TEXTS[1:]))
        assert [article.pmid for article in home.index.articles(range(1, 7)) if article.passages] == [2, 3]


@pytest.mark.parametrize("step", [1, -1])
def test_a_citation_and_its_text_that_commit_at_the_same_moment_meet(postgres_url, tmp_path, step):
    documents = Document(1, "A title", doi="10.1/a"), Document("a", "", doi="10.1/a", body=(("results", "Red."),))
    first, second = [start_batch([document], TagOptions())[0].rows for document in documents][::step]
    for number, rows in enumerate((first, second), 1):
        Tally(rank=2 + rows[0].is_full_text, file_id=number).stamp(rows)
    engine = open_index(Settings(tmp_path, postgres_url), create=True)

    def write_second():
        with writing(engine) as connection:
            write_rows(connection, second)

    def is_blocked():
        with engine.connect() as connection:
            return connection.exec_driver_sql("SELECT count(*) FROM pg_locks WHERE NOT granted").scalar_one()

    with ThreadPoolExecutor(1) as pool:
        with writing(engine) as connection:
            write_rows(connection, first)
            other = pool.submit(write_second)
            wait_for(lambda: other.done() or is_blocked(), "the second writer")
        other.result()
    assert table_rows(engine, schema.citations, "pmid", "full_text_file") == [(1, 2 if step == 1 else 1)]
    engine.dispose()
