"""What curating costs, on a new SQLite index of one Medline file: python -m benchmarks.corrections FILE

The curator rejects the first gene of some articles, imports the model's own pairs, and corrects the commonest name.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

from genewire import Curation, Index, Query
from genewire.index.corrections.overlay import correct_all
from genewire.index.writes import live_rows
from genewire.ingest.batch_commit import annotator_of
from genewire.ingest.batches import BATCH_RECORDS

REJECTIONS = 50


def timed(action, *arguments):
    """The result, and the CPU seconds."""
    start = time.process_time()
    return action(*arguments), time.process_time() - start


def overlay_seconds(index, pmids):
    with index.engine.connect() as connection:
        rows = {row.pmid: row for row in live_rows(connection, pmids[:BATCH_RECORDS])}
        return median(timed(correct_all, connection, rows, annotator_of(index.model))[1] for _ in range(3))


def measure(curation, folder):
    index = curation.index
    articles = [hit.article for batch in index.hits(Query()) for hit in batch]
    pmids = [article.pmid for article in articles]
    yield f"the overlay on {len(pmids[:BATCH_RECORDS]):,} articles without corrections", overlay_seconds(index, pmids)
    yield f"a page of the queue of {len(pmids):,} articles", median(timed(curation.queue)[1] for _ in range(3))
    rejections = (timed(curation.reject, one.pmid, one.genes[0].gene_id)[1] for one in articles[:REJECTIONS])
    yield "one rejection", median(rejections)

    names = Counter((one.text, gene) for article in articles for one in article.mentions for gene in one.gene_ids)
    ((name, gene), _), *_ = names.most_common(1)
    preview, seconds = timed(curation.preview_name, name, gene)
    yield f"the preview of a name in {len(preview.pmids):,} articles", seconds
    yield "its correction", timed(curation.correct_name, name, gene)[1]

    (folder / "gene2pubmed").write_bytes(b"".join(index.export("gene2pubmed")))
    report, seconds = timed(curation.import_file, folder / "gene2pubmed")
    yield f"an import of {report.made.total():,} pairs on {report.articles:,} articles", seconds
    yield "the overlay on the same articles, all corrected", overlay_seconds(index, pmids)


def main(source):
    with tempfile.TemporaryDirectory() as folder:
        settings = os.environ | {"GENEWIRE_HOME": folder, "GENEWIRE_DB": ""}
        subprocess.run([Path(sys.executable).with_name("genewire"), "run", source], env=settings, check=True)
        with Index(folder) as index:
            for what, seconds in measure(Curation(index, "benchmark"), Path(folder)):
                print(f"{what:<60} {seconds * 1000:9.1f} CPU ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
