import subprocess
import sys
import textwrap

import httpx
import pytest
from prometheus_client import CollectorRegistry
from prometheus_client.parser import text_string_to_metric_families

from genewire.errors import GenewireError
from genewire.index import jobs
from genewire.index.database import open_index, writing
from genewire.models import starter
from genewire.settings import Settings
from genewire_services.monitoring.endpoint import expose
from genewire_services.monitoring.overview import Overview
from tests.support.models import genewire
from tests.support.servers import free_port


def test_a_killed_childs_counts_stay_and_an_unknown_ep_is_in_no_bucket():
    worker = """
        import os, signal, sys
        import numpy as np
        from genewire.documents.annotations import ASSIGNMENT
        from genewire.documents.concepts import FAMILY, concept_number
        from genewire_services.monitoring.metrics import WorkerMetrics

        metrics = WorkerMetrics("score", sys.argv[1])
        assignments = np.zeros(4, ASSIGNMENT)
        assignments["ep"], assignments["confidence"] = (np.nan, 0.02, 1, 1), (0.1, 0.55, 1, 1)
        assignments["concept"][-1] = concept_number(FAMILY.code, "FPLX:ERK")
        for retry in False, True:
            if os.fork() == 0:
                with metrics.task(retry=retry):
                    metrics.finished(10, 4, assignments)
                os.kill(os.getpid(), signal.SIGKILL)
            os.wait()
        print(flush=True)
        input()
    """
    port = free_port()
    command = [sys.executable, "-c", textwrap.dedent(worker), str(port)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        families = text_string_to_metric_families(httpx.get(f"http://127.0.0.1:{port}/metrics").text)
        process.communicate(b"\n")
    values = {(s.name.removeprefix("genewire_"), *s.labels.values()): s.value for f in families for s in f.samples}
    expected = {
        ("records_total", "score"): 20,
        ("mentions_total", "score"): 8,
        ("assignments_total", "score"): 6,
        ("concept_assignments_total", "gene"): 6,
        ("concept_assignments_total", "family"): 2,
        ("concept_assignments_total", "disease"): 0,
        ("retries_total", "score"): 1,
        ("batch_seconds_count", "score"): 2,
        ("ep_total", "0.01"): 0,
        ("ep_total", "0.03"): 2,
        ("ep_total", "+Inf"): 4,
        ("confidence_total", "0.1"): 2,
        ("confidence_total", "0.6"): 4,
        ("confidence_total", "1"): 6,
    }
    assert {key: values[key] for key in expected} == expected


def test_a_bad_or_taken_address_is_named(mirror):
    with pytest.raises(GenewireError, match="neither PORT nor HOST:PORT"):
        expose(CollectorRegistry(), "localhost")
    with pytest.raises(GenewireError, match="in use"):
        expose(CollectorRegistry(), str(mirror.server.server_port))


def overview(settings, engine):
    registry = CollectorRegistry()
    registry.register(Overview(settings, engine))
    return lambda name, **labels: registry.get_sample_value(f"genewire_{name}", labels)


def test_queues_and_workers_are_read_from_sql(database_url, tmp_path):
    settings = Settings(home=tmp_path, db=database_url)
    engine = open_index(settings, create=True)
    with writing(engine) as connection:
        first, *_ = jobs.add(connection, "tag", ["a", "b", "c"], jobs.Priority.UPDATE, None)
        jobs.heartbeat(connection, "one", "tag", "old")
        jobs.heartbeat(connection, "two", "tag", "new")
        jobs.claim(connection, first, "tag", "one")
    value = overview(settings, engine)
    assert (value("queue_depth", stage="tag"), value("tasks_running", stage="tag")) == (2, 1)
    assert value("queue_oldest_seconds", stage="tag") > value("queue_oldest_seconds", stage="score") == 0
    assert (value("live_workers", stage="tag"), value("live_workers", stage="score")) == (2, 0)
    assert value("model_workers", stage="tag", model="old") == 1
    assert value("training_runs", outcome="refused") == 0
    engine.dispose()


def test_rows_by_model_holds_and_the_last_round_are_counted(tmp_path, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))
    (tmp_path / "articles.tsv").write_text("1\tThe BRCA1 gene in patients.\tIt is mutated.\n")
    genewire("run", tmp_path / "articles.tsv")
    settings = Settings.from_env()
    engine = open_index(settings)
    value = overview(settings, engine)
    assert (value("stale_citations"), value("model_held"), value("last_learning", outcome="done")) == (0, 0, 0)
    genewire("learn")
    genewire("models", "pin")
    assert (value("stale_citations"), value("model_held"), value("last_learning", outcome="done")) == (1, 1, 1)
    assert value("model_citations", model=starter.version()) == 1
    assert value("training_score", measure="pair F1 on invented abstracts", of="candidate") > 0.9
    engine.dispose()


def test_the_monitor_outlives_the_database(postgres_server, postgres_url, tmp_path):
    settings = Settings(home=tmp_path, db=postgres_url)
    engine = open_index(settings, create=True)
    value = overview(settings, engine)
    postgres_server.stop()
    assert (value("index_up"), value("index_articles")) == (0, None)
    assert value("disk_free_bytes") > 0
    postgres_server.start()
    assert (value("index_up"), value("index_articles")) == (1, 0)
    engine.dispose()
