"""`follow --full-text`, against a mirror in the layout of PMC's bucket."""

import signal
import subprocess
import time

import pytest
from sqlalchemy import update as update_rows

from genewire.index import fetches, jobs, schema
from genewire.index.database import writing
from genewire.index.following import full_text_fetches
from genewire.index.unloading import unload
from genewire.ingest import local_run
from genewire.ingest.batch_commit import annotator_of
from genewire.ingest.pmc_bucket import Bucket
from genewire.search import Index, Query
from genewire.system.downloads import Downloader
from genewire_services.feed import full_texts
from genewire_services.feed.full_texts import FullTextFeed, package_folder
from tests.feed.medline import baseline, update
from tests.support.cluster import PIPELINE, Cluster
from tests.support.full_texts import citation, jats
from tests.support.indexes import table_rows
from tests.support.medline import write_medline
from tests.support.mirror import PmcMirror
from tests.support.programs import GENEWIRE
from tests.support.waiting import wait_for

MOUSE = "Brca1 knockout mice and the mouse Brca1 gene."


@pytest.fixture
def bucket(tmp_path, mirror):
    """It has the texts of the first two of the mirror's four citations. The last has no PMCID."""
    records = [citation(1, pmcid="PMC11"), citation(2, pmcid="PMC22", title=MOUSE, abstract="We bred mice.")]
    records += [citation(3, pmcid="PMC33"), citation(4)]
    mirror.publish(update(25, 2), write_medline(tmp_path / "records.xml.gz", records).read_bytes())
    with PmcMirror(tmp_path / "bucket") as server:
        server.publish_article("PMC11", jats(pmcid="11"), pmid=1)
        server.publish_article("PMC22", jats(pmcid="22"), licence="TDM")
        yield server


@pytest.fixture
def look(follow, bucket, settings, engine):
    """One round of a new process. Gives what became of the articles that it asked for, and its problems."""
    with Downloader(attempts=2, pause=0) as downloader:

        def once(only=None, url=bucket.url, **options):
            follower = follow(**options)
            source = Bucket(url, downloader, package_folder(settings), pause=0)
            follower.full_texts = FullTextFeed(settings, engine, source, only)
            problems = follower.catch_up().problems
            return dict(follower.full_texts.outcomes), problems

        yield once


@pytest.fixture
def index(settings, engine):
    with Index(settings.home) as opened:
        yield opened


def with_text(index):
    return [article.pmid for article in index.articles([1, 2, 3, 4]) if article.passages]


def let_pass(engine, days):
    with writing(engine) as connection:
        connection.execute(
            update_rows(full_text_fetches).values(due_at=full_text_fetches.c.due_at - days * fetches.DAY)
        )


def test_it_fetches_each_text_once_and_comes_back_for_the_absent_and_the_changed(look, bucket, index, engine, settings):
    assert look() == ({"fetched": 2, "absent": 1}, {})
    assert [(one.licence, one.excerpted) for one in index.articles([1, 2])] == [("CC BY", False), ("TDM", True)]
    assert index.count(Query(genes="TP53", orthologs=True, since="1d")) == 2
    assert not any(package_folder(settings).iterdir())
    bucket.requests.clear()
    assert (look(), bucket.requests) == (({}, {}), [])

    let_pass(engine, 1)
    assert look() == ({"absent": 1}, {})
    bucket.publish_article("PMC33", jats(pmcid="33"), pmid=99)
    let_pass(engine, 1)
    assert look() == ({}, {})
    let_pass(engine, 1)
    assert (look(), with_text(index), index.article(99)) == (({"fetched": 1}, {}), [1, 2, 3], None)

    bucket.publish_article("PMC11", jats(pmcid="11", results="It was corrected."), version=2)
    bucket.requests.clear()
    let_pass(engine, fetches.RECHECK_DAYS)
    assert look() == ({"fetched": 1, "unchanged": 2}, {})
    assert [request for request in bucket.requests if request.endswith(".xml")] == ["PMC11.2/PMC11.2.xml"]
    assert index.article(1).text.endswith("It was corrected.")


def test_the_metadata_alone_gives_the_licence_and_marks_a_retraction(look, bucket, index, engine):
    look()
    bucket.publish_article("PMC11", jats(pmcid="11"), pmid=1, retracted=True)
    bucket.publish_article("PMC22", jats(pmcid="22"), licence=None)
    let_pass(engine, fetches.RECHECK_DAYS)
    assert look()[0] == {"fetched": 2, "absent": 1}
    assert [(one.retracted, one.licence) for one in index.articles([1, 2])] == [(True, "CC BY"), (False, "")]
    assert [hit.article.pmid for hit in index.search(Query(retracted="only")).hits] == [1]


def test_the_summary_is_given_although_a_text_failed(mirror, bucket, settings, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(settings.home))
    bucket.publish_article("PMC33", jats(pmcid="33")[:-30])
    sources = ["--source", mirror.url, "--full-text-source", bucket.url]
    done = subprocess.run([GENEWIRE, "follow", "--once", "--full-text", *sources], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "Full texts: 2 fetched, 0 unchanged, 0 absent, 1 failed.\n")


@pytest.mark.parametrize(("only", "expected"), [(Query(species="mouse"), [2]), (Query(genes=[672]), [1])])
def test_it_asks_only_for_the_species_or_genes_given(look, index, only, expected, monkeypatch):
    monkeypatch.setattr(full_texts, "PACKAGE_ARTICLES", 1)
    look(only)
    assert with_text(index) == expected


def test_a_bad_article_is_reported_and_tried_again_and_stops_no_other(look, bucket, index):
    bucket.fail("PMC11.1/PMC11.1.xml", "corrupt", "corrupt")
    bucket.fail("metadata/PMC22.1.json", 503)
    bucket.publish_article("PMC33", jats(pmcid="33")[:-30])
    outcomes, problems = look()
    assert (outcomes, with_text(index)) == ({"fetched": 1, "failed": 2}, [2])
    malformed, corrupt = problems
    assert "PMC33.1.xml" in malformed
    assert "not the published" in corrupt
    assert (look()[0], with_text(index)) == ({"fetched": 1, "failed": 1}, [1, 2])
    assert look() == ({}, {})


def test_a_source_that_is_no_bucket_is_a_problem_and_marks_nothing_as_absent(look, mirror, engine):
    outcomes, problems = look(url=mirror.url)
    assert (outcomes, list(problems.values()), table_rows(engine, full_text_fetches)) == ({}, ["source"], [])


def test_the_texts_of_a_baseline_are_no_news_and_a_lost_package_is_fetched_again(look, mirror, index, engine):
    mirror.publish(baseline(25, 1), (mirror.folder / update(25, 2)).read_bytes())
    mirror.withdraw(update(25, 2))
    look(baseline=True)
    assert (with_text(index), index.count(Query(since="1d"))) == ([1, 2], 0)
    with writing(engine) as connection:
        connection.execute(update_rows(schema.files).where(schema.files.c.year.is_(None)).values(state="failed"))
    assert look()[0] == {"fetched": 2}


def test_a_text_from_an_own_file_is_not_asked_for_and_an_unloaded_one_only_on_request(
    follow, look, index, engine, settings, tmp_path
):
    follow().catch_up()
    (tmp_path / "own.xml").write_bytes(jats(pmid=2))
    list(local_run.load(settings, [tmp_path / "own.xml"], processes=1))
    assert look()[0] == {"fetched": 1, "absent": 1}
    with writing(engine) as connection:
        unload(connection, package_folder(settings), annotator_of(index.model))
    let_pass(engine, fetches.RECHECK_DAYS)
    assert (look()[0], with_text(index)) == ({"unchanged": 1, "absent": 1}, [2])
    with writing(engine) as connection:
        fetches.make_all_due(connection)
    assert (look()[0], with_text(index)) == ({"fetched": 1, "absent": 1}, [1, 2])


def test_it_keeps_a_pause_between_articles(bucket, tmp_path):
    with Downloader() as downloader:
        source, started = Bucket(bucket.url, downloader, tmp_path, pause=0.1), time.monotonic()
        assert [source.offer("PMC1") for _ in range(3)] == [None] * 3
    assert time.monotonic() - started >= 0.2


def test_the_services_index_full_texts_behind_the_abstracts(mirror, bucket, redis_server, postgres_url, tmp_path):
    sources = {"source": mirror.url, "full_text_source": bucket.url}
    with Cluster(tmp_path / "services", postgres_url, redis_server.url, **sources) as cluster:
        cluster.command("follow", "--once")
        feed = cluster.spawn("follow", "--once", "--full-text", "--full-text-genes", "BRCA1, mouse Brca1")
        wait_for(lambda: "full texts wait" in cluster.logs("follow*"), "the feed to wait for the abstracts")
        assert bucket.requests == []
        feed.send_signal(signal.SIGSTOP)
        cluster.start(*PIPELINE)
        cluster.drain()
        cluster.fault("hold-score")
        feed.send_signal(signal.SIGCONT)
        assert feed.wait(240) == 0
        cluster.held("score")
        assert {job.priority for job in cluster.table("jobs") if job.file_id} == {jobs.Priority.FULL_TEXT}
        cluster.mend()
        cluster.drain()
        assert "Full texts: 2 fetched, 0 unchanged, 1 absent, 0 failed." in cluster.logs("follow*")
        assert [row.pmid for row in cluster.table("citations") if row.full_text_file] == [1, 2]


@pytest.mark.parametrize("fault", ["corrupt", 503])
def test_a_bad_text_is_not_tried_again_past_the_next_look(follow, bucket, settings, engine, fault):
    follower, path = follow(), "PMC11.1/PMC11.1.xml"
    follower.catch_up()
    bucket.fail(path, *[fault] * 5)
    with Downloader(pause=20) as downloader:
        source = Bucket(bucket.url, downloader, package_folder(settings), pause=0)
        follower.full_texts = FullTextFeed(settings, engine, source)
        problems = follower.catch_up(time.monotonic() + 3).problems
    assert (list(problems.values()), bucket.requests.count(path)) == (["file"], 1)
