"""What the pipeline's benchmarks share: real files under fresh PMIDs, and processes to time."""

import compileall
import os
import re
import resource
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from itertools import count, cycle
from pathlib import Path

import psutil
from isal import igzip

from tests.support.cluster import Cluster
from tests.support.programs import CHECKOUT
from tests.support.servers import PostgresServer, RedisServer
from tests.support.waiting import wait_for

MEDLINE = Path(os.environ.get("GENEWIRE_TEST_DATA", CHECKOUT.parent / "shared" / "data")) / "medline"
REAL = {
    "daily": [MEDLINE / "updatefiles/pubmed21n1298.xml.gz"],
    "baseline": [MEDLINE / "baseline/pubmed20n0014.xml.gz"],
    "genetics": [MEDLINE / "genetics/genetics-1.xml.gz", MEDLINE / "genetics/genetics-2.xml.gz"],
}
AS_DEPLOYED = ("-c", "shared_buffers=512MB", "-c", "max_wal_size=4GB")
_OWN_PMID = re.compile(rb"(<MedlineCitation[^>]*>\s*<PMID[^>]*>)\d+")


def write_stream(folder, sources, records):
    """Copies of the sources in turn, as NLM's files with PMIDs that count up, until there are so many records."""
    parts = [_OWN_PMID.split(igzip.decompress(source.read_bytes())) for source in sources]
    pmids, paths, written = count(50_000_000), [], 0
    for number, pieces in enumerate(cycle(parts), 1):
        if written >= records:
            return paths, written
        # Every second piece ends where a PMID belongs.
        document = b"".join(piece + b"%d" % next(pmids) if i % 2 else piece for i, piece in enumerate(pieces))
        paths.append(folder / f"pubmed30n{number:04}.xml.gz")
        paths[-1].write_bytes(igzip.compress(document, 2))
        written += len(pieces) // 2
    raise ValueError("no source")


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory(prefix="genewire-benchmark-") as folder:
        yield Path(folder)


@contextmanager
def local():
    """A cluster without servers. The sources are byte-compiled, as after an install and as the peers are."""
    for folder in "shared", "services":
        compileall.compile_dir(CHECKOUT / folder, quiet=1)
    with scratch() as folder, Cluster(folder, faulty=False) as cluster:
        yield cluster


@contextmanager
def services(**settings):
    """A cluster with its own Redis and PostgreSQL, whose processes are `cluster.servers`."""
    with ExitStack() as stack:
        servers = RedisServer(), PostgresServer(*AS_DEPLOYED)
        folder, redis, postgres = map(stack.enter_context, (scratch(), *servers))
        cluster = stack.enter_context(Cluster(folder, postgres.url, redis.url, faulty=False, **settings))
        cluster.servers = {"redis": redis.process, "postgres": postgres.process}
        yield cluster


def start_workers(cluster, *stages, processes=1):
    """One worker for each mention of a stage. Returns when all are ready."""
    wanted = cluster.logs().count('"ready"') + len(stages)
    cluster.start(*stages, processes=processes)
    wait_for(lambda: cluster.logs().count('"ready"') == wanted, "the workers")


def timed(action, *arguments):
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


def children_cpu():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def family(process):
    with suppress(psutil.Error):
        parent = psutil.Process(process.pid)
        return [parent, *parent.children(recursive=True)]
    return []


def megabytes(process):
    """Of a process and its children, with each shared page divided among those that share it."""
    total = 0
    for member in family(process):
        with suppress(psutil.Error):
            total += member.memory_full_info().pss
    return total / 1e6


def cpu_seconds(process):
    total = 0
    for member in family(process):
        with suppress(psutil.Error):
            total += sum(member.cpu_times()[:4])
    return total
