"""Real workers, each fault struck with work in flight. All must end with the rows of an undisturbed run."""

import base64
import json
import os
import signal
import time

import httpx
import psutil
import pytest

from tests.support.cluster import PIPELINE, Cluster
from tests.support.servers import free_port
from tests.support.waiting import wait_for


def assert_undisturbed(cluster, stream):
    cluster.drain()
    assert cluster.contents() == stream.rows
    assert {file.state for file in cluster.table("files")} == {"done"}
    assert cluster.table("set_aside") == []
    assert all(worker.poll() is None for worker in cluster.workers.values())


def in_flight(cluster, stream, stage, processes=1):
    cluster.fault(f"hold-{stage}")
    cluster.start(*PIPELINE, processes=processes)
    cluster.command("submit", *stream.paths)
    return cluster.held(stage)


def test_all_started_at_once_on_an_empty_home(database_url, redis_server, tmp_path, stream):
    with Cluster(tmp_path, database_url, redis_server.url, faulty=False) as cluster:
        cluster.start(*PIPELINE, "train", processes=2)
        done = cluster.command("submit", *stream.paths, "--wait")
        assert "pubmed25n0002.xml.gz: 620 records, 30 deletions" in done.stdout
        assert_undisturbed(cluster, stream)
        wait_for(lambda: not list(cluster.settings.spool.iterdir()), "the spool to empty")
        wait_for(lambda: len(cluster.table("workers")) == 8, "all workers")
        assert cluster.status()["stages"]["tag"]["workers"] == 2
        for worker in cluster.workers.values():
            worker.terminate()
        assert [worker.wait(60) for worker in cluster.workers.values()] == [0] * 4
        assert cluster.table("workers") == []
        events = [json.loads(line) for line in cluster.logs().splitlines()]
        assert {event["level"] for event in events if "superuser" not in event["event"]} == {"info"}
        assert sum(event.get("records", 0) for event in events if event["service"] == "score") == 1520


def test_workers_whose_processes_are_spawned_work_count_and_stop(cluster, stream):
    cluster.fault("spawn")
    port = free_port()
    cluster.start("parse", "tag")
    cluster.workers["score"] = cluster.spawn("worker", "score", "--metrics", port)
    cluster.command("submit", *stream.paths)
    assert_undisturbed(cluster, stream)
    assert cluster.tagged() == [], "the processes were forked"
    counted = 'genewire_records_total{stage="score"} 1520'
    wait_for(lambda: counted in httpx.get(f"http://127.0.0.1:{port}", trust_env=False).text, "the metrics")
    for worker in cluster.workers.values():
        worker.terminate()
    assert [worker.wait(60) for worker in cluster.workers.values()] == [0] * 3
    assert cluster.table("workers") == []
    assert "job done" in {json.loads(line)["event"] for line in cluster.logs().splitlines()}


def test_a_score_worker_freezes_in_its_transaction(cluster, stream):
    in_flight(cluster, stream, "score")
    os.killpg(cluster.workers["score"].pid, signal.SIGSTOP)
    cluster.mend()
    cluster.start("score")
    assert_undisturbed(cluster, stream)
    assert "ended the transactions of frozen processes" in cluster.logs()


def test_a_child_of_each_service_is_killed(cluster, stream):
    for stage in PIPELINE:
        cluster.fault(f"hold-{stage}")
    in_flight(cluster, stream, "parse")
    for stage in PIPELINE:
        os.kill(cluster.held(stage), signal.SIGKILL)
        cluster.mend(f"*-{stage}*")
    assert_undisturbed(cluster, stream)


def test_each_whole_service_is_killed_and_resumes_within_a_minute_by_default(
    postgres_url, redis_server, tmp_path, stream
):
    with Cluster(tmp_path, postgres_url, redis_server.url) as cluster:
        cluster.fault("hold-score")
        cluster.start(*PIPELINE)
        cluster.command("submit", stream.paths[0])
        cluster.held("score")
        wait_for(lambda: {job.stage for job in cluster.table("jobs")} == {"score"}, "the first file to be tagged")
        for stage, path in (("tag", stream.paths[1]), ("parse", stream.paths[0].with_name("pubmed24n0001.xml.gz"))):
            if not path.exists():
                path.hardlink_to(stream.paths[0])
            cluster.fault(f"hold-{stage}")
            cluster.command("submit", path)
            cluster.held(stage)
        lost = {job.id: job.worker for job in cluster.table("jobs") if job.state == "running"}
        assert len(lost) == 3
        for worker in cluster.workers.values():
            cluster.kill(worker)
        cluster.mend()
        cluster.start(*PIPELINE)
        restarted = time.monotonic()
        wait_for(lambda: not any(job.id in lost for job in cluster.table("jobs")), "the lost jobs to be done")
        assert time.monotonic() - restarted < 60
        assert_undisturbed(cluster, stream)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_redis_restarts_under_a_partly_busy_worker(cluster, stream, redis_server, how):
    cluster.fault("hold-parse")
    cluster.start(*PIPELINE, processes=2)
    cluster.command("submit", stream.paths[0])
    cluster.held("parse")
    wait_for(lambda: cluster.logs().count('"ready"') == 3, "all to be connected")
    redis_server.stop(how)
    assert "starts when Redis is back" in cluster.command("submit", stream.paths[1]).stderr
    redis_server.start()
    wait_for(lambda: len(list(cluster.faults.glob("held-parse-*"))) == 2, "the free process to get work")
    cluster.mend()
    assert_undisturbed(cluster, stream)


def test_redis_is_emptied(cluster, stream, redis_server):
    cluster.fault("hold-tag")
    cluster.start("parse", "tag")
    cluster.command("submit", *stream.paths)
    cluster.held("tag")
    with redis_server.client() as client:
        message = json.loads(wait_for(lambda: client.lindex("tag", 0), "a message"))
        assert message["content-type"] == "application/json"
        assert [type(argument) for argument in json.loads(base64.b64decode(message["body"]))[0]] == [int]
        client.flushall()
        cluster.mend()
        wait_for(lambda: client.llen("score") == 3, "a full queue")
        client.flushall()
    cluster.start("score")
    assert_undisturbed(cluster, stream)


def looks_at_progress(cluster):
    """Each look counts the records that are set aside, and nothing else reads that table again and again."""
    with cluster.engine.connect() as connection:
        scans = "SELECT seq_scan + idx_scan FROM pg_stat_user_tables WHERE relname = 'set_aside'"
        return connection.exec_driver_sql(scans).scalar_one()


def test_postgresql_restarts_in_the_middle_of_a_commit(cluster, stream, postgres_server):
    in_flight(cluster, stream, "score")
    waiter = cluster.spawn("submit", *stream.paths, "--wait")
    wait_for(lambda: len(cluster.table("workers")) == 3, "all workers")
    wait_for(lambda: looks_at_progress(cluster) > 10, "`submit` to be waiting")
    postgres_server.stop()
    cluster.mend()
    wait_for(lambda: "waiting for the database" in cluster.logs("worker*"), "the score worker to notice")
    postgres_server.start()
    assert_undisturbed(cluster, stream)
    assert waiter.wait(60) == 0
    assert postgres_server.password not in cluster.logs()


def test_every_message_comes_twice(cluster, stream):
    cluster.fault("twice")
    cluster.start(*PIPELINE, processes=2)
    wait_for(lambda: len(cluster.table("workers")) == 6, "all workers")
    cluster.spawn("submit", *stream.paths, "--wait").wait()
    assert_undisturbed(cluster, stream)
    events = [json.loads(line) for line in cluster.logs("worker*").splitlines()]
    done = [(event["service"], event["job"]) for event in events if event["event"] == "job done"]
    assert len(done) == len(set(done))


def test_an_update_overtakes_a_baseline_with_the_same_pmids(tmp_path, postgres_url, redis_server, stream):
    with Cluster(tmp_path, postgres_url, redis_server.url, max_backlog=1) as cluster:
        earlier = [tmp_path / f"pubmed24n000{number}.xml.gz" for number in (1, 2)]
        for path in earlier:
            path.hardlink_to(stream.paths[0])
        cluster.fault("hold-tag")
        cluster.start(*PIPELINE)
        cluster.command("submit", "--baseline", *earlier, stream.paths[0])
        cluster.held("tag")
        cluster.command("submit", stream.paths[1])
        wait_for(lambda: cluster.table("files")[-1].state == "parsed", "the update to be parsed")
        assert [file.state for file in cluster.table("files")] == ["parsed", "waiting", "waiting", "parsed"]
        cluster.mend()
        assert_undisturbed(cluster, stream)
        *_, older, update = cluster.table("files")
        assert update.finished_at < older.finished_at
        assert cluster.tagged().count(666) == 1, "an unchanged revision was tagged again"


def test_a_batch_that_hangs_is_stopped_and_tried_again(cluster, stream):
    cluster.fault("impatient")
    pid = in_flight(cluster, stream, "tag")
    wait_for(lambda: not psutil.pid_exists(pid), "the time limit")
    cluster.mend()
    assert_undisturbed(cluster, stream)


def test_a_full_disk_delays_the_work_and_blames_no_record(cluster, stream):
    cluster.fault("full-score")
    cluster.start(*PIPELINE)
    cluster.command("submit", *stream.paths)
    wait_for(lambda: cluster.logs().count("No space left") > 20, "more failures than a batch is allowed")
    assert "No space left" in cluster.command("status").stdout
    assert "cut a batch" not in cluster.logs()
    cluster.mend()
    assert_undisturbed(cluster, stream)


def test_a_wait_with_no_worker_says_so(cluster, stream):
    cluster.spawn("submit", stream.paths[0], "--wait")
    wait_for(lambda: "`genewire worker parse`, which is not running" in cluster.logs(), "the warning")


def test_the_spool_loses_its_batches(cluster, stream):
    cluster.start("parse", "tag")
    cluster.command("submit", *stream.paths)
    wait_for(lambda: {job.stage for job in cluster.table("jobs")} == {"score"}, "all to be tagged")
    for number, path in enumerate(path for path in cluster.settings.spool.glob("*/*") if path.is_file()):
        path.unlink() if number % 2 else path.write_bytes(path.read_bytes()[:100])
    cluster.start("score")
    assert_undisturbed(cluster, stream)


@pytest.mark.parametrize(("stage", "how", "reason"), [("tag", "kill", "was killed"), ("score", "raise", "is poison")])
def test_a_failing_batch_is_narrowed_to_its_record_and_retried(cluster, stream, stage, how, reason):
    cluster.fault(f"poison-{stage}", how)
    cluster.start(*PIPELINE)
    assert "1 set aside" in cluster.command("submit", *stream.paths, "--wait").stdout
    [record] = cluster.status()["set_aside_records"]
    assert (record["place"], record["stage"]) == ("PMID 666", stage)
    assert reason in record["reason"]
    assert cluster.contents()["citations"] == [row for row in stream.rows["citations"] if row[0] != 666]
    cluster.mend()
    cluster.command("retry", "--wait")
    assert_undisturbed(cluster, stream)


def test_a_cut_file_fails_whole_and_is_retried_once_mended(cluster, stream):
    path = cluster.folder / stream.paths[0].name
    path.write_bytes(stream.paths[0].read_bytes()[:-2000])
    cluster.start(*PIPELINE)
    assert cluster.command("submit", path, "--wait", status=1).stderr.startswith(f"Error: {path}: ")
    assert cluster.table("citations") == []
    assert str(path) in cluster.command("status").stdout
    path.write_bytes(stream.paths[0].read_bytes())
    cluster.command("retry")
    cluster.command("submit", stream.paths[1], "--wait")
    cluster.drain()
    assert cluster.contents() == stream.rows
    assert cluster.status()["files"] == {"done": 2}
