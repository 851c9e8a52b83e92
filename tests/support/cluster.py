"""Real `genewire` processes around one home, one database and perhaps one broker."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from sqlalchemy import select

from genewire.index import following, schema  # noqa: F401 (the former declares tables)
from genewire.index.database import open_index
from genewire.models.model_store import ModelStore
from genewire.settings import Settings
from tests.support.indexes import contents
from tests.support.programs import GENEWIRE
from tests.support.waiting import wait_for

PIPELINE = ("parse", "tag", "score")
FAULTY = (sys.executable, "-P", str(Path(__file__).with_name("faults.py")))


class Cluster:
    """A context manager. Further keywords are GENEWIRE_* settings. `spawn` runs under `faults.py` if `faulty`."""

    def __init__(self, folder, db="", broker="", *, faulty=True, **settings):
        self.folder = folder
        self.faults = folder / "faults"
        self.faults.mkdir(parents=True)
        self.settings = Settings(folder / "home", db, broker)
        named = {"home": self.settings.home, "db": db, "broker": broker, **settings}
        self.env = os.environ | {f"GENEWIRE_{name.upper()}": str(value) for name, value in named.items()}
        self.env["FAULTS"] = str(self.faults)
        self.program = FAULTY if faulty else (GENEWIRE,)
        self.processes = []
        self.workers = {}

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        for process in self.processes:
            self.kill(process)
        if "engine" in vars(self):
            self.engine.dispose()
        if kind:
            sys.stderr.write(self.logs()[-20_000:])

    @cached_property
    def engine(self):
        return open_index(self.settings, create=True)

    def command(self, *arguments, status=0, **options):
        done = subprocess.run([GENEWIRE, *map(str, arguments)], env=self.env, capture_output=True, text=True, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def spawn(self, *arguments):
        """In a process group of its own, with its output in `logs()`."""
        with (self.folder / f"{arguments[0]}-{len(self.processes)}.log").open("w") as log:
            command = [*self.program, *map(str, arguments)]
            self.processes.append(
                subprocess.Popen(command, env=self.env, stdout=log, stderr=log, start_new_session=True)
            )
        return self.processes[-1]

    def start(self, *stages, processes=1):
        for stage in stages:
            self.workers[stage] = self.spawn("worker", stage, "--processes", processes)

    def kill(self, process, how=signal.SIGKILL):
        """Signal it and its children, and return its exit status."""
        with suppress(ProcessLookupError):
            os.killpg(process.pid, how)
        return process.wait(120)

    def fault(self, name, text=""):
        (self.faults / name).write_text(text)

    def mend(self, pattern="*-*"):
        for path in self.faults.glob(pattern):
            path.unlink()

    def held(self, stage):
        """Wait until a process is stopped by the fault hold-STAGE, and return its PID."""
        marker = wait_for(lambda: next(self.faults.glob(f"held-{stage}-*"), None), f"a {stage} job in flight")
        return int(marker.name.rpartition("-")[2])

    def tagged(self):
        path = self.faults / "tagged"
        return list(map(int, path.read_text().split())) if path.exists() else []

    def table(self, name):
        table = schema.metadata.tables[name]
        with self.engine.connect() as connection:
            return connection.execute(select(table).order_by(*table.primary_key)).all()

    def drain(self):
        wait_for(lambda: all(job.finished_at for job in self.table("jobs")), "the jobs to finish", 240)

    def contents(self):
        return contents(self.engine)

    def status(self):
        return json.loads(self.command("status", "--json").stdout)

    def logs(self, pattern="*"):
        return "".join(path.read_text() for path in sorted(self.folder.glob(f"{pattern}.log")))

    def publish_other_model(self):
        """The current model under another cutoff, which changes some of its assignments. Returns the version."""
        store = ModelStore(self.settings.models)
        model = store.current()
        with store.workspace() as folder:
            for part in filter(Path.is_dir, model.folder.iterdir()):
                shutil.copytree(part, folder / part.name)
            return store.publish(folder, inputs={}, quality={}, settings=model.manifest.settings | {"cutoff": 0.97})
