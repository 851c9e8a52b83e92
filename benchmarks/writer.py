"""What other types than genes cost the one writer: `python -m benchmarks.writer FILE [DATABASE_URL]`.

The file's citations are stored with made-up assignments: genes in a fifth of the abstracts, and then also, in a second
index or under other PMIDs, five concepts in each. The seconds are this process's, so PostgreSQL's own are not counted.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from genewire.documents.annotations import ASSIGNMENT, LINK, MENTION, Annotations
from genewire.documents.concepts import Concept, EntityType
from genewire.documents.tag_options import TagOptions
from genewire.formats.inputs import read_citations
from genewire.index.database import is_postgres, open_index, writing
from genewire.index.stored_concepts import store_concepts
from genewire.index.writes import write_rows
from genewire.ingest.batches import BATCH_RECORDS, start_batch
from genewire.settings import Settings

KIND = EntityType("made-up", code=127, label="MadeUp")
CONCEPTS = [Concept(KIND, f"MESH:D{number:06}", f"Concept number {number}") for number in range(30_000)]
NAMED = {concept.number: concept for concept in CONCEPTS}
NUMBERS = np.array(list(NAMED))
MENTIONS_EACH = 3


def annotations(rng, count, concepts_each):
    odds = 1 / (np.arange(len(NUMBERS)) + 6)
    drawn = rng.choice(NUMBERS, (count, concepts_each), p=odds / odds.sum()).tolist()
    pairs = {(article, number) for article, numbers in enumerate(drawn) for number in numbers}
    pairs |= {(article, gene) for article in range(0, count, 5) for gene in rng.integers(1, 20_000, 2).tolist()}
    rows = np.array([(*pair, 0, MENTIONS_EACH, *rng.random(3)) for pair in sorted(pairs)], ASSIGNMENT)
    mentions, links = np.zeros(MENTIONS_EACH * len(rows), MENTION), np.zeros(MENTIONS_EACH * len(rows), LINK)
    mentions["article"], links["concept"] = (rows[name].repeat(MENTIONS_EACH) for name in ("article", "concept"))
    links["mention"] = np.arange(len(links))
    return Annotations(mentions, links, rows, {number: NAMED[number] for _, number in pairs if number in NAMED})


def batches(citations, first_pmid, concepts_each):
    rng = np.random.default_rng(0)
    for start in range(0, len(citations), BATCH_RECORDS):
        part = enumerate(citations[start : start + BATCH_RECORDS], first_pmid + start)
        batch, documents = start_batch([replace(citation, pmid=pmid) for pmid, citation in part], TagOptions())
        batch.attach(batch.rows, annotations(rng, len(documents), concepts_each), "model")
        for row, document in zip(batch.rows, documents, strict=True):
            row.rank, row.file_id = 2, 1
            row.add_terms(document)
        yield batch


def size(engine):
    with engine.connect() as connection:
        pages = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        asked = "SELECT pg_database_size(current_database())" if is_postgres(connection) else pages
        return connection.exec_driver_sql(asked).scalar_one()


def main(path, url=""):
    citations = list(read_citations(Path(path)))
    for concepts_each in (0, 5):
        made = list(batches(citations, 1 + concepts_each * len(citations), concepts_each))
        with tempfile.TemporaryDirectory() as home:
            engine = open_index(Settings(Path(home), url), create=True)
            before, start = size(engine), time.process_time()
            with writing(engine) as connection:
                for batch in made:
                    write_rows(connection, batch.rows)
                    store_concepts(connection, batch.concepts)
            seconds, each = time.process_time() - start, (size(engine) - before) / len(citations)
            print(f"{len(citations):,} records, {concepts_each} concepts each: {seconds:.2f} s, {each:,.0f} bytes each")
            engine.dispose()


if __name__ == "__main__":
    main(*sys.argv[1:])
