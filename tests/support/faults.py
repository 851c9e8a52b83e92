"""`genewire`, with faults that a test switches on by making files in the folder $FAULTS.

hold-STAGE      work stops half done, and says so with a file held-STAGE-PID
poison-STAGE    a batch with PMID 666 raises an error, or kills its process if the file says "kill"
full-STAGE      the disk is full
impatient       a tag worker's time limit is a few seconds
twice           every message is sent twice
blind           a worker finds no batch in the spool
spawn           a worker's processes are spawned, as on macOS, and so have none of these faults

Each PMID that is tagged is appended to `tagged`. Batches are small, so that a small file makes several.
"""

import dataclasses
import errno
import os
import signal
import sys
import time
from pathlib import Path

import billiard

from genewire.ingest import batches, loader, service_steps
from genewire.ingest.spool import Spool
from genewire.models import stages
from genewire_services.cli.main import main

FOLDER = Path(os.environ["FAULTS"])
POISONED = 666


def trouble(stage, pmids):
    if POISONED in pmids and (poison := FOLDER / f"poison-{stage}").exists():
        if poison.read_text() == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        raise ValueError("this record is poison")
    if (FOLDER / f"full-{stage}").exists():
        raise OSError(errno.ENOSPC, "No space left on device")
    if (hold := FOLDER / f"hold-{stage}").exists():
        (FOLDER / f"held-{stage}-{os.getpid()}").touch()
        while hold.exists():
            time.sleep(0.02)


def after(owner, name, action):
    original = getattr(owner, name)

    def wrapped(*arguments, **keywords):
        result = original(*arguments, **keywords)
        action(*arguments)
        return result

    setattr(owner, name, wrapped)


def tagged(model, citations, options):
    if pmids := [citation.pmid for citation in citations if citation.pmid]:  # but for the warm-up
        with (FOLDER / "tagged").open("a") as log:
            log.write("".join(f"{pmid}\n" for pmid in pmids))
        trouble("tag", pmids)


def written(connection, batch, file_id=0):
    trouble("score", [row.pmid for row in batch.rows])


if __name__ == "__main__":
    batches.BATCH_RECORDS = 1
    after(stages, "tag", tagged)
    after(service_steps, "commit_batch", written)
    after(loader, "commit_batch", written)
    if sys.argv[1] in ("worker", "submit"):
        from genewire_services.workers.broker import Broker

        send = Broker.send
        after(Broker, "send", lambda *arguments: (FOLDER / "twice").exists() and send(*arguments))
        after(batches.Tally, "stamp", lambda *_: trouble("parse", ()))
    if (FOLDER / "impatient").exists():
        from genewire_services import tag

        tag.service = dataclasses.replace(tag.service, time_limit=5)
    if (FOLDER / "blind").exists():
        read = Spool.read
        Spool.read = lambda spool, name, kind: read(spool, f"{name}-elsewhere", kind)
    if (FOLDER / "spawn").exists():
        billiard.set_start_method("spawn")
    main()
