"""What a command says while it waits for the workers."""

from itertools import islice

from genewire.index import jobs
from genewire.index.database import open_index, writing
from genewire.settings import Settings
from genewire_services.workers.submitting import poll


def test_a_wait_for_files_names_only_the_missing_workers_that_files_need(tmp_path, caplog):
    settings = Settings(tmp_path, lease_seconds=0)
    engine = open_index(settings, create=True)
    with writing(engine) as connection:
        for stage in "tag", "train":
            jobs.add(connection, stage, ["payload"], jobs.Priority.UPDATE, None)
    list(islice(poll(settings, engine, jobs.count), 3))
    engine.dispose()
    assert "worker tag" in caplog.text
    assert "worker train" not in caplog.text
