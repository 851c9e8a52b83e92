"""Every released index opens whole.

Each folder of `released` holds dumps of the index that a release made of `examples/sample.xml` and of an update with
one deletion and one unusable record, and its `export --format jsonl --min-confidence 0`. Never edit them.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from genewire.index.queries import Index, Query
from tests.support.cluster import Cluster
from tests.support.programs import CHECKOUT

RELEASES = sorted(Path(__file__).with_name("released").iterdir())
DELETED = 99900014


def restore(release, url):
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection:
            connection.executescript((release / "sqlite.sql").read_text("utf-8"))
    else:
        with psycopg.connect(url) as connection:
            connection.execute((release / "postgresql.sql").read_text("utf-8"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_released_index_is_read_whole_and_can_be_added_to(release, database_url, tmp_path):
    restore(release, database_url)
    expected = list(map(json.loads, (release / "articles.jsonl").read_bytes().splitlines()))
    pairs = {(article["pmid"], gene["gene_id"]) for article in expected for gene in article["genes"]}
    with Cluster(tmp_path, database_url) as cluster, Index(tmp_path, database_url) as index:
        exported = b"".join(index.export("jsonl", Query(min_confidence=0))).splitlines()
        for found, article in zip(map(json.loads, exported), expected, strict=True):
            assert {name: found[name] for name in article} == article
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
