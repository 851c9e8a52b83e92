"""Times pages and API calls on a large synthetic index, and watches the memory of exports.

python -m benchmarks.web [--assignments N] [--database sqlite|postgresql|URL] [--home FOLDER] [--exports FORMAT...]

Filling takes about ten minutes and 8 GB for each database. An index in --home, or at a URL, is kept and used again.
Requests are timed with the index in the page cache. The server keeps no answers, so each does all its work.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import psutil
from sqlalchemy import func, select

from benchmarks.synthetic_index import MOST_CITED, fill
from genewire.index import schema
from genewire.index.database import open_index
from genewire.models.model_store import ModelStore
from genewire.settings import Settings
from tests.support.programs import CHECKOUT, GENEWIRE
from tests.support.servers import PostgresServer
from tests.support.serving import serving

DATA = Path(os.environ.get("GENEWIRE_TEST_DATA", CHECKOUT.parent / "shared" / "data"))
TARGET_MS = 100
REQUESTS = {
    "gene page": "/genes/{gene}",
    "gene page, newest, page 10": "/genes/{gene}?order=newest&offset=180",
    "gene page, filters": "/genes/{gene}?year_from=2015&reviews=true&min_confidence=0.8",
    "gene page, orthologs": "/genes/{gene}?orthologs=true",
    "gene page, common word": "/genes/{gene}?topic=patients",
    "gene page, rare word": "/genes/{gene}?topic=retinitis",
    "gene page, phrase": "/genes/{gene}?topic=%22breast+cancer%22",
    "gene page, OR, NOT and *": "/genes/{gene}?topic=(mutat*+OR+deletion)+NOT+mice",
    "gene page, no retractions": "/genes/{gene}?retracted=false",
    "gene page, MeSH": "/genes/{gene}?mesh=Pedigree",
    "article page": "/articles/{pmid}",
    "choice of genes": "/find?q={symbol}",
    "list of 300 genes": "/list?genes={gene},{listed}",
    "new, 300 genes": "/new?since={week}&genes={gene},{listed}",
    "new, human": "/new?since={day}&species=human",
    "new, zebrafish": "/new?since={day}&species=zebrafish",
    "feed, 5 genes": "/feed.atom?genes={gene},{few}",
    "feed, 300 genes": "/feed.atom?genes={gene},{listed}",
    "feed, mouse": "/feed.atom?species=mouse",
    "API: completion": "/api/genes?q={symbol:.3}",
    "API: gene": "/api/genes/{gene}",
    "API: articles": "/api/articles?genes={gene}",
    "API: articles, any of 5": "/api/articles?genes={gene},{few}",
    "API: articles, both of 2": "/api/articles?genes={gene},{other}&all_genes=true",
    "API: article": "/api/articles/{pmid}",
    "API: changes": "/api/changes?cursor={pmid}",
    "PubTator3: export of 100": "/publications/export/biocjson?pmids={pmids}",
    "PubTator3: search": "/search/?text=@GENE_{gene}",
}


class Draws:
    """Genes as often as they are cited; the long list holds any genes, as one from an experiment does."""

    def __init__(self, engine, catalog):
        counts = select(schema.gene_counts.c.gene_id, func.sum(schema.gene_counts.c.articles)).group_by("gene_id")
        with engine.connect() as connection:
            rows = [row for row in connection.execute(counts.order_by("gene_id")) if catalog.get(row[0])]
            self.articles, self.assignments = connection.execute(
                select(*schema.totals.c["articles", "assignments"])
            ).one()
            last = connection.scalar(
                select(schema.assignments.c.first_indexed).order_by(schema.assignments.c.change.desc()).limit(1)
            )
        self.genes, self.cited = np.array(rows, int).T
        self.last_day = datetime.fromtimestamp(last, UTC).date()
        self.catalog, self.rng = catalog, np.random.default_rng(0)

    def values(self, most_cited):
        gene, other, *few = self.rng.choice(self.genes, 6, p=self.cited / self.cited.sum()).tolist()
        gene = MOST_CITED[0] if most_cited else gene
        pmids = self.rng.integers(1, self.articles, 100).tolist()
        lists = {"few": few, "listed": self.rng.choice(self.genes, 299).tolist(), "pmids": pmids}
        return {name: ",".join(map(str, numbers)) for name, numbers in lists.items()} | {
            "gene": gene,
            "other": other,
            "symbol": self.catalog.get(gene).symbol,
            "pmid": pmids[0],
            "day": self.last_day,
            "week": self.last_day - timedelta(7),
        }


def time_requests(client, draws, repeats, only):
    def p95(template, most_cited):
        times = []
        for _ in range(repeats + 1):
            url = template.format(**draws.values(most_cited))
            start = time.perf_counter()
            answer = client.get(url)
            times.append(1000 * (time.perf_counter() - start))
            assert answer.status_code < 400, (url, answer.status_code, answer.text[-500:])
        return np.percentile(times[1:], 95)  # the first compiles the template and the SQL

    print(f"{'95th percentile, ms':<30}{'any gene':>10}{'most cited':>11}")
    for name, template in REQUESTS.items():
        if only in name:
            figures = [p95(template, False), *([p95(template, True)] if "{gene}" in template else [])]
            row = "".join(f"{figure:>11.0f}" for figure in figures)
            print(f"{name:<29}{row}{'  over the target' if max(figures) > TARGET_MS else ''}", flush=True)


def watch_export(environment, layout):
    """Peak private memory after the first tenth of the time, and at the end."""
    start, samples = time.perf_counter(), []
    with psutil.Popen([GENEWIRE, "export", "--format", layout], env=environment, stdout=subprocess.DEVNULL) as export:
        while export.poll() is None:
            with suppress(psutil.NoSuchProcess):
                memory = export.memory_info()
                samples.append((memory.rss - memory.shared) / 1e6)
            time.sleep(0.1)
    assert export.returncode == 0
    early, peak = max(samples[: len(samples) // 10 + 1]), max(samples)
    print(
        f"export {layout:<10}{time.perf_counter() - start:>6.0f} s, {early:.0f} MB after a tenth, {peak:.0f} MB at most"
    )


def read_into_memory(engine):
    """Into the operating system's cache, as on a server that has the memory and has been up a while."""
    if engine.name == "sqlite":
        with Path(engine.url.database).open("rb") as file:
            while file.read(1 << 24):
                pass
        return
    with engine.begin() as connection:
        connection.exec_driver_sql("CREATE EXTENSION IF NOT EXISTS pg_prewarm")
        ours = "relnamespace = 'public'::regnamespace AND relkind IN ('r', 'i')"
        connection.exec_driver_sql(f"SELECT pg_prewarm(oid, 'read') FROM pg_class WHERE {ours}")


def measure(home, url, arguments):
    settings = Settings(home.absolute(), url)
    engine, model = open_index(settings, create=True), ModelStore(settings.models).current()
    with engine.connect() as connection:
        empty = not connection.scalar(select(schema.totals.c.articles))
    if empty:
        print(f"filling {engine.name}", file=sys.stderr)
        fill(engine, model, DATA / "medline/genetics/genetics-1.xml.gz", arguments.assignments)
    draws = Draws(engine, model.catalog)
    if arguments.repeats:
        read_into_memory(engine)
    engine.dispose()
    print(f"\n{engine.name}: {draws.assignments:,} assignments, {draws.cited.max():,} of them the most-cited gene's")
    environment = os.environ | {"GENEWIRE_HOME": str(settings.home), "GENEWIRE_DB": url}
    if arguments.repeats:
        with serving(settings.home, db=url) as client:
            time_requests(client, draws, arguments.repeats, arguments.only)
    for layout in arguments.exports:
        watch_export(environment, layout)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--assignments", type=int, default=10_000_000)
    parser.add_argument("--database", nargs="+", default=["sqlite", "postgresql"])
    parser.add_argument("--home", type=Path)
    parser.add_argument("--repeats", type=int, default=40, help="requests of each kind")
    parser.add_argument("--only", default="", help="time only the kinds of request that have this in their name")
    parser.add_argument("--exports", nargs="*", default=["tsv", "parquet", "biocxml", "network"])
    arguments = parser.parse_args()
    for database in arguments.database:
        with ExitStack() as stack:
            home = arguments.home or Path(stack.enter_context(tempfile.TemporaryDirectory()))
            as_deployed = ("-c", "shared_buffers=512MB")
            url = stack.enter_context(PostgresServer(*as_deployed)).url if database == "postgresql" else database
            measure(home, "" if url == "sqlite" else url, arguments)


if __name__ == "__main__":
    main()
