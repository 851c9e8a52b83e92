"""Every released index opens whole.

Each revision's folder in `released` holds dumps of the index that a release made of `examples/sample.xml` and of an
update with one deletion and one unusable record, and its `export --format jsonl --min-confidence 0`.
`0001-overwritten` is what 0.2.0 made of its `inputs`, where the own file came last and replaced NLM's records.
Never edit them.
"""

import json
import sqlite3
import time
from contextlib import closing
from datetime import date
from pathlib import Path

import psycopg
import pytest

from genewire import Curation
from genewire.index import jobs
from genewire.index.cursors import CursorError
from genewire.index.database import EarlierWorkersError, open_index, writing
from genewire.index.status import ModelRows, rows_by_model
from genewire.search import Index, Query
from genewire.settings import Settings
from tests.support.cluster import Cluster
from tests.support.programs import CHECKOUT

RELEASES = sorted(Path(__file__).with_name("released").glob("????"))
OVERWRITTEN = Path(__file__).with_name("released") / "0001-overwritten"
DELETED = 99900014


def restore(release, url):
    run_sql(url, (release / ("sqlite.sql" if url.startswith("sqlite") else "postgresql.sql")).read_text("utf-8"))


def run_sql(url, script):
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection:
            connection.executescript(script)
    else:
        with psycopg.connect(url) as connection:
            connection.execute(script)


def start_earlier_worker(url):
    """Its lease outlasts any test."""
    run_sql(url, f"INSERT INTO workers VALUES ('host:1', 'score', NULL, {time.time() + 3600})")


def assert_exports(index, release):
    expected = list(map(json.loads, (release / "articles.jsonl").read_bytes().splitlines()))
    exported = b"".join(index.export("jsonl", Query(min_confidence=0))).splitlines()
    for found, article in zip(map(json.loads, exported), expected, strict=True):
        for mention in found["mentions"]:
            assert mention.pop("concept_ids") == [f"NCBIGene:{gene_id}" for gene_id in mention["gene_ids"]]
        for gene in found["genes"]:
            assert gene.pop("curated") is False
            assert set(gene.pop("sections")) <= {"title", "abstract"}
        assert {name: found[name] for name in article} == article
    return expected


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_released_index_can_be_corrected_before_it_is_rescored(release, database_url, tmp_path):
    restore(release, database_url)
    with Index(tmp_path, database_url) as index:
        curation = Curation(index, "alice")
        made = curation.replace(99900003, "BRCA1", species="mouse")
        assert (index.count("BRCA1"), index.count(Query(genes="mouse Brca1", topic="ligase"))) == (5, 1)
        curation.undo(made.id)
        assert_exports(index, release)


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_released_index_is_read_whole_and_can_be_added_to(release, database_url, tmp_path):
    restore(release, database_url)
    with Cluster(tmp_path, database_url) as cluster, Index(tmp_path, database_url) as index:
        expected = assert_exports(index, release)
        pairs = {(article["pmid"], gene["gene_id"]) for article in expected for gene in article["genes"]}
        assert index.count("BRCA1") == 6
        assert [hit.article.pmid for hit in index.search(Query(genes="BRCA1", topic="ligase")).hits] == [99900003]
        assert [hit.article.pmid for hit in index.search(Query(mesh="Ovarian Neoplasms")).hits] == [99900001]
        assert {(change.pmid, change.gene_id) for change in index.changes().changes} == pairs
        status = cluster.status()
        assert (status["articles"], status["files"], status["set_aside"]) == (13, {"done": 2}, 1)

        arrivals = {(row.pmid, row.gene_id): row.first_indexed for row in cluster.table("assignments")}
        cluster.command("rescore")
        cluster.command("run", CHECKOUT / "examples/sample.xml")
        assert not index.article(DELETED)
        assert cluster.status()["articles"] == 13
        now = {(row.pmid, row.gene_id): row.first_indexed for row in cluster.table("assignments")}
        assert now[99900001, 672] == arrivals[99900001, 672]


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_released_index_gains_the_other_types_by_rescoring(release, database_url, tmp_path):
    restore(release, database_url)
    on_cancer = Query(genes="BRCA1", disease="cancer")
    with Cluster(tmp_path, database_url) as cluster, Index(tmp_path, database_url) as index:
        assert index.count(on_cancer) == 0
        assert "rescore" in index.stale_notice()
        cluster.command("rescore")
        assert 99900001 in [hit.article.pmid for hit in index.search(on_cancer).hits]
        assert {change.type for change in index.concept_changes("all").changes} >= {"gene", "disease", "species"}
        assert not index.stale_notice()


@pytest.mark.parametrize("unload_first", [False, True])
def test_what_an_own_file_destroyed_comes_back_with_nlms_files(database_url, tmp_path, unload_first):
    restore(OVERWRITTEN, database_url)
    nlm_files = sorted((OVERWRITTEN / "inputs").rglob("*.xml"))
    with Cluster(tmp_path, database_url) as cluster, Index(tmp_path, database_url) as index:
        assert_exports(index, OVERWRITTEN)
        assert (index.article(2).retracted, bool(index.article(3))) == (False, True)
        if unload_first:
            refusal = cluster.command("unload", "mine.pubtator", status=1).stderr
            assert all(path.name in refusal for path in nlm_files)
            assert_exports(index, OVERWRITTEN)
            cluster.command("unload", "mine.pubtator", "--force")
        assert sorted(cluster.status()["to_load_again"]) == sorted(path.name for path in nlm_files)
        assert "already" not in cluster.command("run", *nlm_files).stdout
        repaired = index.article(2)
        assert (repaired.retracted, repaired.year, repaired.mesh, repaired.doi) == (
            True,
            1977,
            ("Humans",),
            "10.1000/1",
        )
        assert (index.article(3), bool(index.article(6))) == (None, not unload_first)
        assert cluster.command("run", *nlm_files).stdout.count("already") == 3
        assert cluster.status()["to_load_again"] == []


def test_the_cursors_counts_and_news_of_an_earlier_release_carry_over(database_url, tmp_path):
    restore(OVERWRITTEN, database_url)
    with Cluster(tmp_path, database_url) as cluster, Index(tmp_path, database_url) as index:
        with cluster.engine.connect() as connection:
            assert rows_by_model(connection) == {"ced0fccacc80": ModelRows(citations=5, assignments=6)}
        new = {hit.article.pmid for hit in index.search(Query(genes="BRCA1", since=date(2000, 1, 1))).hits}
        assert new & {1, 2, 4} == {4}
        cursors = [12, index.changes().cursor]
        cluster.command("unload", "mine.pubtator", "--force")
        for cursor in cursors:
            assert {(c.pmid, c.removed) for c in index.changes(cursor).changes} == {(2, True), (3, True), (6, True)}
        with pytest.raises(CursorError):
            index.changes(13)


def test_an_index_is_not_migrated_under_the_workers_of_its_release(database_url):
    restore(RELEASES[0], database_url)
    start_earlier_worker(database_url)
    for create in False, True:
        with pytest.raises(EarlierWorkersError, match=r"earlier release .*\(score\).*stop them"):
            open_index(Settings(db=database_url), create=create)
    run_sql(database_url, "UPDATE workers SET seen_at = 0")
    open_index(Settings(db=database_url)).dispose()
    run_sql(database_url, f"UPDATE workers SET seen_at = {time.time() + 3600}")
    open_index(Settings(db=database_url)).dispose()


def test_a_stale_index_asks_for_rescore_only_if_no_services_will_do_it(tmp_path):
    restore(RELEASES[0], url := f"sqlite:///{tmp_path}/index.sqlite")
    with Index(tmp_path, url) as index:
        for stage in "tag", "score":
            assert "Run `genewire rescore`" in index.stale_notice()
            with writing(index.engine) as connection:
                jobs.heartbeat(connection, stage, stage, None)
        assert index.stale_notice().endswith("The services rescore them by themselves.")
