import os

import pytest

from genewire.index import jobs, schema
from genewire.index.database import open_index, writing
from genewire.index.jobs import Priority
from genewire.ingest.spool import Spool
from genewire.settings import Settings


@pytest.fixture
def connection(database_url):
    engine = open_index(Settings(db=database_url), create=True)
    with writing(engine) as connection:
        yield connection
    engine.dispose()


def test_a_whole_baseline_makes_only_a_few_messages(connection):
    first = jobs.add(connection, "parse", ["f"] * 1300, Priority.BASELINE, None)
    assert jobs.take_due(connection, 100) == [("parse", job) for job in sorted(first)[:3]]
    assert jobs.take_due(connection, 100) == []


def test_a_full_backlog_holds_back_the_baseline_but_not_an_update(connection):
    jobs.add(connection, "tag", ["b"] * 100, Priority.BASELINE, None)
    jobs.add(connection, "parse", ["f"] * 1300, Priority.BASELINE, None)
    assert [stage for stage, _ in jobs.take_due(connection, 100)] == ["tag"] * 3
    [file] = jobs.add(connection, "parse", ["f"], Priority.UPDATE, None)
    [batch] = jobs.add(connection, "tag", ["b"], Priority.UPDATE, None)
    assert jobs.take_due(connection, 100) == [("tag", batch), ("parse", file)]


def test_only_the_holder_of_the_lease_can_finish_a_job(connection):
    [job_id] = jobs.add(connection, "tag", ["b"], Priority.UPDATE, None)
    slow = jobs.claim(connection, job_id, "tag", "slow")
    assert jobs.claim(connection, job_id, "tag", "other") is None
    assert jobs.forget_workers(connection, schema.workers.c.id == "slow") == [job_id]
    other = jobs.claim(connection, job_id, "tag", "other")
    assert other.attempts == 2
    with pytest.raises(jobs.LeaseLostError):
        jobs.move(connection, slow, "score", "a")
    jobs.move(connection, other, "score", "b")
    assert jobs.versions_in_flight(connection) == {"b"}


def test_one_training_run_at_a_time(connection):
    jobs.heartbeat(connection, "a", "train", None)
    jobs.heartbeat(connection, "b", "train", None)
    jobs.add(connection, "train", ["{}", "{}"], Priority.UPDATE, None)
    [(_, first)] = jobs.take_due(connection, 100)
    jobs.claim(connection, first, "train", "a")
    assert jobs.take_due(connection, 100) == []


def test_the_sweep_removes_only_old_folders_that_no_job_names(tmp_path):
    spool = Spool(tmp_path)
    used, abandoned, new = (spool.new_folder() for _ in range(3))
    for name in (used, abandoned):
        os.utime(tmp_path / name, (0, 0))
    spool.sweep([f"{used}/3"])
    assert {path.name for path in tmp_path.iterdir()} == {used, new}
