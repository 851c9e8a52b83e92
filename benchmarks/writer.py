"""What SQLite's one writer costs as the index grows, and where the bytes go, without tagging millions of records.

A real file is loaded with all types. Its rows are then stored in a second index again and again under fresh PMIDs, a
file's worth in each transaction, as `genewire run` would store them. The default size needs 6 GB of disk.

    python -m benchmarks.writer [--records N] [--source daily | baseline | genetics] [--home HOME]
"""

import argparse
import time
from itertools import count
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from sqlalchemy import select

from benchmarks.streams import REAL, local, scratch
from genewire.index.database import expect_many_writes, open_index, writing
from genewire.index.rows import Row
from genewire.index.schema import citations
from genewire.index.writes import write_rows
from genewire.settings import Settings

BATCH = 1200
FIRST_PMID = 50_000_000
LARGEST_TABLES = 10


def stored_rows(engine):
    with engine.connect() as connection:
        rows = [Row(*columns) for columns in connection.execute(select(citations).where(citations.c.live))]
    for row in rows:
        row.add_terms()
    return rows


def tagged_rows(source, home):
    if home:
        return stored_rows(open_index(Settings(home)))
    with local() as cluster:
        cluster.command("run", *REAL[source])
        return stored_rows(cluster.engine)


def write_file(engine, rows):
    """Returns the seconds, on the clock and of the CPU."""
    started = np.array([time.perf_counter(), time.process_time()])
    with writing(engine) as connection:
        expect_many_writes(connection)
        for start in range(0, len(rows), BATCH):
            write_rows(connection, rows[start : start + BATCH])
    return np.array([time.perf_counter(), time.process_time()]) - started


def report_sizes(engine, records):
    with engine.connect() as connection:
        pages = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        size = connection.exec_driver_sql(pages).scalar_one()
        print(f"{size / records:,.0f} bytes a record, at {records:,} records (target: under 3,000)", flush=True)
        if "ENABLE_DBSTAT_VTAB" in connection.exec_driver_sql("PRAGMA compile_options").scalars().all():
            largest = f"SELECT name, pgsize FROM dbstat WHERE aggregate = TRUE ORDER BY 2 DESC LIMIT {LARGEST_TABLES}"
            for name, taken in connection.exec_driver_sql(largest):
                print(f"  {name:<32}{taken / records:6,.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--records", type=int, default=2_000_000)
    parser.add_argument("--source", choices=REAL, default="daily")
    parser.add_argument("--home", type=Path, help="take the rows from this index, and load no file")
    arguments = parser.parse_args()
    rows, pmids = tagged_rows(arguments.source, arguments.home), count(FIRST_PMID)
    with scratch() as folder:
        engine = open_index(Settings(folder), create=True)
        files = range(0, arguments.records, len(rows))
        seconds = np.array([write_file(engine, [replace(row, pmid=next(pmids)) for row in rows]) for _ in files])
        tenths = np.array([part.mean(axis=0) for part in np.array_split(seconds, min(len(files), 10))])
        for name, taken in zip(("on the clock", "of the CPU"), tenths.T, strict=True):
            print(f"seconds {name} for {len(rows):,} records, by tenth: {', '.join(f'{one:.2f}' for one in taken)}")
        report_sizes(engine, len(files) * len(rows))
        engine.dispose()


if __name__ == "__main__":
    main()
