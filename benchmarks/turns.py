"""The share of the services' work that only one worker can do at a time, which bounds how many can be of use.

One process takes real files through the services' own steps, into PostgreSQL with the deployment's settings. It times
all of that, and within it each part that holds a lock which every worker needs. Seconds on the clock include waits
for the disk and for other programs. CPU seconds are this process's and its server process's, and hold on a busy
machine too. Celery and Redis are left out of the whole, which makes the shares a little too high.

    python -m benchmarks.turns [--records N] [--source daily | baseline | genetics]
"""

import argparse
import time
from collections import defaultdict
from contextlib import contextmanager

import numpy as np
import psutil
from sqlalchemy import event

from benchmarks.streams import REAL, scratch, services, write_stream
from genewire.documents.tag_options import TagOptions
from genewire.index import files, jobs
from genewire.index.database import writing
from genewire.ingest.intake import queue_file
from genewire.ingest.service_steps import Steps
from genewire.models import stages
from genewire.models.model_store import ModelStore

TARGET = 0.03
TURN, NUMBERING, DISPATCH = "counts and commit", "taking change numbers", "dispatching jobs"
IN_LINE = "inserting assignments, which overlaps"


class Stopwatch:
    """Adds up (clock, CPU) seconds by name. The engine must keep to one connection."""

    def __init__(self, engine):
        with engine.connect() as connection:
            self.server = psutil.Process(connection.exec_driver_sql("SELECT pg_backend_pid()").scalar())
        self.spent, self.running = defaultdict(lambda: np.zeros(2)), {}
        event.listen(engine, "before_cursor_execute", self._at_statement)
        event.listen(engine, "after_cursor_execute", self._after_statement)
        event.listen(engine, "checkin", lambda *_: self.stop(TURN))

    def read(self):
        return np.array([time.perf_counter(), time.process_time() + sum(self.server.cpu_times()[:2])])

    def start(self, name):
        if name not in self.running:
            self.running[name] = self.read()

    def stop(self, name):
        if name in self.running:
            self.spent[name] += self.read() - self.running.pop(name)

    @contextmanager
    def timing(self, name):
        self.start(name)
        yield
        self.stop(name)

    def _after_statement(self, *_):
        if NUMBERING in self.running:
            self.stop(NUMBERING)
            self.start(IN_LINE)

    def _at_statement(self, connection, cursor, statement, *_):
        if "change_numbers" in statement:
            self.start(NUMBERING)
        elif "pg_locks" in statement or statement.startswith("UPDATE totals"):
            self.stop(IN_LINE)
            self.start(TURN)


def work_off(cluster, steps, watch):
    """As workers do, it looks for due jobs after each job. Returns the number of batches."""
    due, batches = [], 0
    while True:
        with watch.timing(DISPATCH), writing(cluster.engine) as connection:
            due += jobs.take_due(connection, cluster.settings.max_backlog)
        if not due:
            return batches
        stage, job_id = due.pop(0)
        with writing(cluster.engine) as connection:
            job = jobs.claim(connection, job_id, stage, "benchmark")
        with watch.timing(stage):
            getattr(steps, stage)(job)
        if stage == "score":
            batches += 1


def report(spent, records, batches):
    whole = spent["all"]
    print(f"{records:,} records in {batches} batches{'ms a batch':>34}{'CPU':>8}{'share':>8}{'of CPU':>8}")
    for name, seconds in spent.items():
        (clock, cpu), (share, cpu_share) = seconds / batches * 1000, seconds / whole
        print(f"  {name:<50}{clock:8.1f}{cpu:8.1f}{share:8.1%}{cpu_share:8.1%}")
    # Each has a lock of its own, so they can go on at the same time, and the longest is the limit.
    locks = [spent[name] for name in spent if name in (TURN, NUMBERING, DISPATCH)]
    share, cpu_share = np.max(locks, axis=0) / whole
    print(f"The busiest lock takes {share:.1%} of the time and {cpu_share:.1%} of the CPU (target: {TARGET:.0%}).")
    print(f"That leaves room for {1 / share:.0f} busy cores by the clock, and {1 / cpu_share:.0f} by the CPU.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--records", type=int, default=60_000)
    parser.add_argument("--source", choices=REAL, default="daily")
    arguments = parser.parse_args()
    with scratch() as folder, services() as cluster:
        paths, records = write_stream(folder, REAL[arguments.source], arguments.records)
        store = ModelStore(cluster.settings.models)
        stages.warm_up(store.current())
        steps = Steps(cluster.settings, cluster.engine, store)
        for path in paths:
            queue_file(cluster.engine, steps.spool, path, files.describe(path, store.current().version, TagOptions()))
        watch = Stopwatch(cluster.engine)
        with watch.timing("all"):
            batches = work_off(cluster, steps, watch)
        report(watch.spent, records, batches)


if __name__ == "__main__":
    main()
