"""Eight real score workers on one PostgreSQL."""

import random

from genewire.search import Index
from tests.support.cluster import Cluster
from tests.support.consumer import Consumer
from tests.support.medline import real_records, with_pmid, write_medline
from tests.support.waiting import wait_for

WORKERS = 8
RECORDS = 25
PMIDS = range(1, WORKERS * RECORDS + 1)


def overlapping_files(data, folder):
    """Each is one batch. The first eight share no article, and the others revise and delete theirs at random."""
    texts, choice = real_records(data / "medline/genetics/genetics-1.xml.gz", 150), random.Random(0)
    apart = [(PMIDS[start::WORKERS], []) for start in range(WORKERS)]
    overlapping = [(choice.sample(PMIDS, RECORDS), choice.sample(PMIDS, 2)) for _ in range(2 * WORKERS)]
    return [
        write_medline(
            folder / f"pubmed25n{number:04}.xml.gz",
            [with_pmid(choice.choice(texts), pmid) for pmid in pmids],
            deleted=deleted,
        )
        for number, (pmids, deleted) in enumerate(apart + overlapping, 1)
    ]


def test_eight_score_workers_give_the_rows_of_one_run_and_exact_changes(cluster, data, tmp_path):
    paths = overlapping_files(data, tmp_path)
    (tmp_path / "again").mkdir()
    reissue = write_medline(tmp_path / "again" / paths[0].name, [], deleted=[PMIDS[-1] + 1])
    cluster.fault("hold-score")
    cluster.start("parse", "tag")
    cluster.start("score", processes=WORKERS)
    cluster.command("submit", *paths[:WORKERS])
    wait_for(lambda: len(list(cluster.faults.glob("held-score-*"))) == WORKERS, "eight open transactions", 100)
    cluster.command("submit", *paths[WORKERS:])
    wait_for(lambda: {job.stage for job in cluster.table("jobs")} == {"score"}, "all to be tagged")

    with Index(cluster.settings.home, cluster.settings.db) as index, Consumer(index, cluster.engine) as consumer:
        cluster.mend()
        cluster.drain()
        cluster.command("submit", reissue, "--wait")
    consumer.check()
    assert {file.state for file in cluster.table("files")} == {"done"}
    assert "deadlock" not in cluster.logs()
    assert "the job failed" not in cluster.logs()
    with Cluster(tmp_path / "alone") as alone:
        alone.command("run", *paths, reissue)
        assert cluster.contents() == alone.contents()
