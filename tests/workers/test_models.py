"""New models among running workers."""

import os
import subprocess
import sys
import time

import msgspec
import psutil

from genewire.index import jobs
from genewire.ingest.convergence import rescoring_lock
from genewire.models.model_store import ModelStore
from tests.support.cluster import PIPELINE, Cluster
from tests.support.waiting import wait_for


def test_a_model_published_mid_stream_is_taken_up_between_batches(cluster, stream):
    old = ModelStore(cluster.settings.models).current().version
    cluster.fault("hold-tag")
    turn = rescoring_lock(cluster.settings).acquire()  # keeps the workers from rescoring yet
    cluster.start(*PIPELINE)
    cluster.command("submit", *stream.paths)
    cluster.held("tag")
    new = cluster.publish_other_model()
    cluster.mend()
    cluster.drain()

    with Cluster(cluster.folder / "new") as fresh:
        fresh.publish_other_model()
        fresh.command("run", *stream.paths)
        expected = fresh.contents()
    rows = cluster.table("citations")
    assert {row.model for row in rows if not row.deleted} == {old, new}
    # The first batch is the start of the first file.
    last_old = max(row.position for row in rows if row.model == old)
    assert all((row.model == old) == (row.file_id == 1 and row.position <= last_old) for row in rows if not row.deleted)
    wanted = zip(rows, stream.rows["citations"], expected["citations"], strict=True)
    assert cluster.contents()["citations"] == [before if row.model == old else after for row, before, after in wanted]
    assert expected["assignments"] != [(*row[:-1], new) for row in stream.rows["assignments"]]
    wait_for(
        lambda: {worker.model for worker in cluster.table("workers")} == {new, None}, "all to report the new model"
    )

    turn.lock.release()
    wait_for(lambda: {row.model for row in cluster.table("citations") if not row.deleted} == {new}, "the rescoring")
    assert cluster.contents()["citations"] == expected["citations"]


def test_batches_that_an_earlier_release_tagged_are_tagged_again(cluster, stream):
    cluster.start("parse", "tag")
    cluster.command("submit", *stream.paths)
    wait_for(lambda: {job.stage for job in cluster.table("jobs") if not job.finished_at} == {"score"}, "all tagged")
    waiting = list(cluster.settings.spool.glob("*/*.tagged"))
    assert waiting
    for path in waiting:
        content = msgspec.msgpack.decode(path.read_bytes()) | {"findings": b"other columns"}
        del content["rules"]
        path.write_bytes(msgspec.msgpack.encode(content))
    cluster.start("score")
    cluster.drain()
    assert cluster.contents() == stream.rows


def test_a_corrupt_model_is_refused_and_the_old_one_keeps_serving(cluster, stream):
    cluster.start(*PIPELINE)
    wait_for(lambda: len(cluster.table("workers")) == 3, "all workers")
    with Cluster(cluster.folder / "elsewhere") as elsewhere:
        version = elsewhere.publish_other_model()
        next((elsewhere.settings.models / version).glob("crf/*")).write_bytes(b"damaged")
        elsewhere.settings.models.rename(cluster.settings.models)
    cluster.command("submit", *stream.paths, "--wait")
    assert cluster.contents() == stream.rows
    assert version in cluster.logs("worker*")


def ask_for_training(cluster, table):
    code = (
        "import sys, pathlib; from genewire.settings import Settings; from genewire.training.recipe import Recipe;"
        "from genewire_services.train import train_on_worker;"
        "print(train_on_worker(Settings.from_env(), Recipe(genes=(pathlib.Path(sys.argv[1]),))))"
    )
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    cluster.processes.append(subprocess.Popen([sys.executable, "-c", code, table], env=cluster.env, **options))
    return cluster.processes[-1]


def training_runs(cluster):
    families = [psutil.Process(process.pid) for process in cluster.processes if process.poll() is None]
    return [child for family in families for child in family.children(recursive=True) if "-m" in child.cmdline()]


def test_training_runs_once_however_long_it_takes(cluster, redis_server, postgres_server):
    endless = cluster.folder / "endless.tsv"
    os.mkfifo(endless)
    cluster.start("train")
    cluster.start("train")
    ask_for_training(cluster, endless)
    [run] = wait_for(lambda: training_runs(cluster), "the training run")
    wait_for(lambda: len(cluster.table("workers")) == 2, "both workers")
    redis_server.flush()
    postgres_server.restart()
    three_leases = time.time() + 15
    wait_for(lambda: min(worker.seen_at for worker in cluster.table("workers")) > three_leases, "three leases")
    assert training_runs(cluster) == [run]
    assert [job.attempts for job in cluster.table("jobs")] == [1]

    worker = run.parent().parent()
    worker.terminate()
    assert next(process for process in cluster.processes if process.pid == worker.pid).wait(60) == 0
    assert not run.is_running()
    wait_for(lambda: training_runs(cluster), "the other worker to take over")
    assert [job.attempts for job in cluster.table("jobs")] == [1]


def test_the_train_service_refuses_a_bad_model_unless_forced_and_leaves_no_files(cluster, data):
    documents = (data / "gold/train/gnormplus.pubtator").read_text().split("\n\n")
    (corpus := cluster.folder / "ten.pubtator").write_text("\n\n".join(documents[:10]) + "\n")
    store = ModelStore(cluster.settings.models)
    cluster.start("train")
    cluster.command("train", "--linked-corpus", corpus, status=3)
    assert store.history() == []
    version = cluster.command("train", "--linked-corpus", corpus, "--force").stdout.strip()
    assert store.history() == [version]
    assert sorted(job.state for job in cluster.table("jobs")) == ["done", "refused"]
    assert not list(store.folder.glob(".building-*"))


def test_a_failed_training_run_is_reported_and_not_repeated(cluster):
    (table := cluster.folder / "genes.tsv").write_text("no table\n")
    cluster.start("train")
    asker = ask_for_training(cluster, table)
    assert str(table) in asker.communicate()[1]
    assert [(job.state, job.attempts) for job in cluster.table("jobs")] == [("failed", 1)]
    assert "failed" in cluster.command("status").stdout
    with cluster.engine.connect() as connection:
        assert jobs.count(connection) == 0
