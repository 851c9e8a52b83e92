"""Streams 2 million records into SQLite with `genewire run`, and into PostgreSQL through the services.

The records are a real file's under fresh PMIDs, so every tenth is the same work. Besides the last tenth's speed
against the first's, it prints what sizing a deployment needs: CPU, memory and disk.
The default size needs about 20 GB in the temporary folder.

    python -m benchmarks.scale [sqlite] [postgresql]
"""

import argparse
import time

from benchmarks.streams import REAL, cpu_seconds, local, megabytes, scratch, services, start_workers, write_stream


def watch(command, processes):
    """Each process's memory, every two seconds until the command ends."""
    samples = {name: [] for name in processes}
    while command.poll() is None:
        for name, process in processes.items():
            samples[name].append(megabytes(process))
        time.sleep(2)
    assert command.returncode == 0
    return samples


def report(cluster, memory, disk):
    """The clock starts when the first file is done, which leaves start-up out of the first tenth."""
    files = sorted(cluster.table("files"), key=lambda file: file.finished_at)

    def rate(first, last):
        return sum(file.records for file in files[first + 1 : last + 1]) / (
            files[last].finished_at - files[first].finished_at
        )

    end, records = len(files) - 1, sum(file.records for file in files)
    tenths = [rate(start, start + max(end // 10, 1)) for start in sorted({end * n // 10 for n in range(10)})]
    print(f"  {records:,} records at {rate(0, end):,.0f} a second; by tenth: {', '.join(f'{r:,.0f}' for r in tenths)}")
    # The services' last files are faster than they should be, as parsing has ended; the slower of two tenths counts.
    print(f"  last tenth against first: {min(tenths[-2:]) / tenths[0]:.0%} (target: 80%)")
    print(f"  disk: {disk / records:,.0f} bytes a record (target: under 3,000)")
    print(f"  {cluster.table('totals')[0].assignments:,} assignments of genes")
    for name, samples in memory.items():
        fifth = max(len(samples) // 5, 1)
        first, last = max(samples[:fifth]), max(samples[-fifth:])
        print(f"  {name}: peak {max(samples):.0f} MB; {first:.0f} in the first fifth, {last:.0f} in the last")


def sqlite(paths, records):
    with local() as cluster:
        run = cluster.spawn("run", *paths)
        memory = watch(run, {"run": run})
        report(cluster, memory, (cluster.settings.home / "index.sqlite").stat().st_size)


def postgresql(paths, records):
    with services() as cluster:
        start_workers(cluster, "parse", "tag", "score")
        parts = cluster.workers | cluster.servers
        memory = watch(cluster.spawn("submit", *paths, "--wait"), parts)
        costs = (f"{name} {cpu_seconds(process) / records * 1e6:.0f}" for name, process in parts.items())
        print(f"  CPU seconds a million records: {', '.join(costs)}")
        with cluster.engine.connect() as connection:
            disk = connection.exec_driver_sql("SELECT pg_database_size(current_database())").scalar()
        report(cluster, memory, disk)


def main():
    databases = {"sqlite": sqlite, "postgresql": postgresql}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("databases", nargs="*", default=list(databases), help="default: both")
    parser.add_argument("--records", type=int, default=2_000_000, help="at least two files' worth")
    parser.add_argument("--source", choices=REAL, default="daily")
    arguments = parser.parse_args()
    with scratch() as folder:
        paths, records = write_stream(folder, REAL[arguments.source], arguments.records)
        for name in arguments.databases:
            print(name, flush=True)
            databases[name](paths, records)


if __name__ == "__main__":
    main()
