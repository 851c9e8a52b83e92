"""Times pages and API calls on a large synthetic index, and watches the memory of exports.

python -m benchmarks.web [--assignments N] [--database sqlite|postgresql|URL] [--home FOLDER] [--exports FORMAT...]

Filling takes about a quarter of an hour and 12 GB for each database. An index in --home, or at a URL, is kept.
Requests are timed with the index in the page cache. The server keeps no answers, so each does all its work.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import psutil
from sqlalchemy import func, select

from benchmarks.synthetic_index import MOST_CITED, fill
from genewire.index import cursors, schema
from genewire.index.curators import issue_token, revoke_token
from genewire.index.database import open_index, writing
from genewire.models.model_store import ModelStore
from genewire.models.type_taggers import type_named
from genewire.search import Index
from genewire.search.associations import digest_keeper
from genewire.search.associations.literature import Literature
from genewire.search.associations.snapshots import Snapshot
from genewire.settings import Settings
from tests.support.programs import CHECKOUT, GENEWIRE
from tests.support.servers import PostgresServer
from tests.support.serving import serving

DATA = Path(os.environ.get("GENEWIRE_TEST_DATA", CHECKOUT.parent / "shared" / "data"))
TARGET_MS = 100
FEWEST_REPEATS = 2
CHANGES = (1, 140_000)
"""Of assignments: one correction, and about as many articles as a daily file has."""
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
    "gene page, disease": "/genes/{gene}?disease={disease}",
    "concept page, disease": "/concepts/disease/{disease}",
    "concept page, chemical": "/concepts/chemical/{chemical}",
    "concept page, variant": "/concepts/variant/{variant}",
    "article page": "/articles/{pmid}",
    "choice of genes": "/find?q={symbol}",
    "list of 300 genes": "/list?genes={gene},{listed}",
    "new, 300 genes": "/new?since={week}&genes={gene},{listed}",
    "new, human": "/new?since={day}&species=human",
    "new, zebrafish": "/new?since={day}&species=zebrafish",
    "feed, 5 genes": "/feed.atom?genes={gene},{few}",
    "feed, 300 genes": "/feed.atom?genes={gene},{listed}",
    "feed, mouse": "/feed.atom?species=mouse",
    "feed, panel and disease": "/feed.atom?genes={listed}&disease={disease}",
    "API: completion": "/api/genes?q={symbol:.3}",
    "API: gene": "/api/genes/{gene}",
    "API: articles": "/api/articles?genes={gene}",
    "API: articles, any of 5": "/api/articles?genes={gene},{few}",
    "API: articles, both of 2": "/api/articles?genes={gene},{other}&all_genes=true",
    "API: article": "/api/articles/{pmid}",
    "API: articles, disease": "/api/articles?disease={disease}",
    "API: articles, gene, disease": "/api/articles?genes={gene}&disease={disease}",
    "API: articles, two concepts": "/api/articles?chemical={chemical}&disease={disease}",
    "API: changes": "/api/changes?cursor={cursor}",
    "PubTator3: export of 100": "/publications/export/biocjson?pmids={pmids}",
    "PubTator3: search": "/search/?text=@GENE_{gene}",
    "PubTator3: completion": "/entity/autocomplete/?query={symbol:.3}",
    "API: articles, in titles": "/api/articles?genes={gene}&section=title",
    "API: articles, rare word": "/api/articles?topic=retinitis",
    "API: articles, common word": "/api/articles?topic=patients",
    "API: changes, all types": "/api/changes?cursor={cursor}&types=all",
    "API: summary": "/api/summary?genes={gene},{few}",
    "API: coverage": "/api/coverage",
    "API: completion, all types": "/api/complete?q={symbol:.3}",
    "API: grounding": "/api/ground?names={symbol}",
    "API: grounding, disease": "/api/ground?type=disease&names={disease}",
    "API: corrections": "/api/corrections",
    "curation: queue, 5 genes": "/api/curation/queue?genes={gene},{few}",
    "curation: queue, zebrafish": "/api/curation/queue?species=zebrafish",
    "curation: queue, human": "/api/curation/queue?species=human",
    "curation: article": "/curate/{pmid}",
    "curation: preview of a name": "/api/curation/name?name={symbol}&concept={gene}",
    "ranked genes, disease": "/api/ranking?disease={disease}",
    "ranked genes, chemical": "/api/ranking?chemical={chemical}",
    "ranked genes, rare word": "/api/ranking?topic=retinitis",
    "ranked genes, phrase": "/api/ranking?topic=%22breast+cancer%22",
    "ranked genes, common word": "/api/ranking?topic=patients",
    "ranked genes, new in a week": "/api/ranking?disease={disease}&since={week}",
    "ranked genes, page": "/genes?disease={disease}",
    "ranked concepts of a gene": "/api/genes/{gene}/associated",
    "known, 300 genes": "/api/known?genes={gene},{listed}&disease={disease}",
    "enrichment, 300 genes": "/api/enrich?genes={gene},{listed}",
    "feed of new genes": "/genes.atom?disease={disease}",
}
DRAWN_TYPES = ("disease", "chemical", "variant")


class Draws:
    """Genes and concepts as often as they are cited; the long list holds any genes, as one from an experiment does."""

    def __init__(self, engine, index):
        catalog, literature = index.model.catalog, index._literature()
        self.concepts = {name: self._weighed(index, literature, name) for name in DRAWN_TYPES}
        counts = select(schema.gene_counts.c.gene_id, func.sum(schema.gene_counts.c.articles)).group_by("gene_id")
        with engine.connect() as connection:
            rows = [row for row in connection.execute(counts.order_by("gene_id")) if catalog.get(row[0])]
            self.articles, self.assignments = connection.execute(
                select(*schema.totals.c["articles", "assignments"])
            ).one()
            self.run = cursors.latest_run(connection)
            last = connection.scalar(
                select(schema.assignments.c.first_indexed).order_by(schema.assignments.c.change.desc()).limit(1)
            )
        self.genes, self.cited = np.array(rows, int).T
        self.last_day = datetime.fromtimestamp(last, UTC).date()
        self.catalog, self.rng = catalog, np.random.default_rng(0)

    @staticmethod
    def _weighed(index, literature, type_name):
        """A type's IDs, and the share of its assignments that each has; none for one that a later model lacks."""
        own = literature.of_types(type_named(type_name))
        numbers, cited = literature.digest.numbers[own].tolist(), literature.totals()[own]
        named = index.concepts(numbers)
        ids = [named[number].id for number in numbers]
        cited = cited * [answer.concept is not None for answer in index.ground(ids, type_name)]
        return ids, cited / cited.sum()

    def values(self, most_cited):
        gene, other, *few = self.rng.choice(self.genes, 6, p=self.cited / self.cited.sum()).tolist()
        gene = MOST_CITED[0] if most_cited else gene
        pmids = self.rng.integers(1, self.articles, 100).tolist()
        lists = {"few": few, "listed": self.rng.choice(self.genes, 299).tolist(), "pmids": pmids}
        concepts = {
            name: ids[odds.argmax() if most_cited else self.rng.choice(len(ids), p=odds)]
            for name, (ids, odds) in self.concepts.items()
        }
        return (
            concepts
            | {name: ",".join(map(str, numbers)) for name, numbers in lists.items()}
            | {
                "gene": gene,
                "other": other,
                "symbol": self.catalog.get(gene).symbol,
                "pmid": pmids[0],
                "cursor": cursors.cursor_at(pmids[0], self.run),
                "day": self.last_day,
                "week": self.last_day - timedelta(7),
            }
        )


def time_requests(client, draws, repeats, seconds, only):
    def p95(template, most_cited):
        times = []
        while len(times) <= repeats and (len(times) <= FEWEST_REPEATS or sum(times[1:]) < 1000 * seconds):
            url = template.format(**draws.values(most_cited))
            start = time.perf_counter()
            answer = client.get(url)
            times.append(1000 * (time.perf_counter() - start))
            assert answer.status_code < 400, (url, answer.status_code, answer.text[-500:])
        return np.percentile(times[1:], 95)  # the first compiles the template and the SQL

    print(f"{'95th percentile, ms':<30}{'any':>10}{'most cited':>11}")
    for name, template in REQUESTS.items():
        if re.search(only, name):
            is_drawn = any(f"{{{type_name}}}" in template for type_name in ("gene", *DRAWN_TYPES))
            figures = [p95(template, False), *([p95(template, True)] if is_drawn else [])]
            row = "".join(f"{figure:>11.0f}" for figure in figures)
            print(f"{name:<29}{row}{'  over the target' if max(figures) > TARGET_MS else ''}", flush=True)


def time_changes(index, draws):
    """The first enrichment after the index has changed. The last changes are read again, so nothing is written."""
    keeper, held = index._keeper(), index._literature()
    genes = draws.values(most_cited=False)["listed"]
    index.enrich(genes)
    for changes in CHANGES:
        with index.engine.connect() as connection:
            last = connection.scalar(select(schema.totals.c.last_change))
            before = Snapshot.of(cursors.cursor_at(max(last - changes, 1), cursors.latest_run(connection)))
            for _ in range(2):  # the first compiles the kernels
                start, cpu = time.perf_counter(), time.process_time()
                recent = digest_keeper._with_changes(connection, Literature(held.base, before, held.model), held.cursor)
                keeper._held = Literature(held.base, recent, held.model)
                caught_up = time.perf_counter() - start
                index.enrich(genes)
        print(
            f"after a change of {len(recent.changed):,} articles: the digest in {1000 * caught_up:.0f} ms, and with "
            f"the first enrichment {1000 * (time.perf_counter() - start):.0f} ms "
            f"({1000 * (time.process_time() - cpu):.0f} ms of this process's CPU)"
        )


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


@contextmanager
def curating(engine):
    """A curator's token."""
    name = f"benchmark {time.time()}"
    with writing(engine) as connection:
        token = issue_token(connection, name)
    try:
        yield token
    finally:
        with writing(engine) as connection:
            revoke_token(connection, name)


def measure(home, url, arguments):
    settings = Settings(home.absolute(), url)
    engine, model = open_index(settings, create=True), ModelStore(settings.models).current()
    with engine.connect() as connection:
        empty = not connection.scalar(select(schema.totals.c.articles))
    if empty:
        print(f"filling {engine.name}", file=sys.stderr)
        fill(engine, model, DATA / "medline/genetics/genetics-1.xml.gz", arguments.assignments)
    with Index(settings.home, url) as index:
        started = time.perf_counter()
        index.prepare_associations()
        base = index._literature().base
        size = sum(array.nbytes for arrays in (*base.layers, base.shared or ()) for array in arrays) / 1e6
        print(f"the digest of {size:,.0f} MB was ready in {time.perf_counter() - started:.0f} s", file=sys.stderr)
        draws = Draws(engine, index)
        if arguments.repeats and re.search(arguments.only, "enrichment after a change"):
            time_changes(index, draws)
    if arguments.repeats and not arguments.as_cached:
        read_into_memory(engine)
    engine.dispose()
    print(f"\n{engine.name}: {draws.assignments:,} assignments, {draws.cited.max():,} of them the most-cited gene's")
    environment = os.environ | {"GENEWIRE_HOME": str(settings.home), "GENEWIRE_DB": url}
    if arguments.repeats:
        with serving(settings.home, db=url, options=["--curate"]) as client, curating(engine) as token:
            client.headers["Authorization"] = f"Bearer {token}"
            time_requests(client, draws, arguments.repeats, arguments.seconds, arguments.only)
    for layout in arguments.exports:
        watch_export(environment, layout)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--assignments", type=int, default=10_000_000)
    parser.add_argument("--database", nargs="+", default=["sqlite", "postgresql"])
    parser.add_argument("--home", type=Path)
    parser.add_argument("--repeats", type=int, default=40, help="requests of each kind")
    parser.add_argument("--as-cached", action="store_true", help="do not read the whole index into memory first")
    parser.add_argument("--seconds", type=float, default=60, help="after which a slow kind is repeated no more")
    parser.add_argument(
        "--only", default="", help="time only the kinds of request whose name has this regular expression"
    )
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
