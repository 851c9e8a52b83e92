"""The services with PostgreSQL against `genewire run` on the same cores, two tag workers against one, and `rescore`.

python -m benchmarks.services_speed [throughput] [scaling] [rescore]
"""

import argparse
import time

from benchmarks.streams import (
    REAL,
    children_cpu,
    cpu_seconds,
    local,
    scratch,
    services,
    start_workers,
    timed,
    write_stream,
)
from genewire.index import jobs, schema
from genewire.system.processes import default_processes


def wait_until_none(cluster, stage):
    while True:
        with cluster.engine.connect() as connection:
            if not jobs.count(connection, schema.jobs.c.stage == stage):
                return
        time.sleep(0.1)


def throughput(paths, records):
    """Times `run`, and `submit --wait` to running workers. Like `run`, each service has a process for each core."""
    with local() as cluster:
        cluster.command("run", paths[0].with_name("warm-up.txt"))
    with local() as cluster:
        spent = children_cpu()
        alone = timed(cluster.command, "run", *paths)
        spent = children_cpu() - spent
        expected = cluster.table("totals")[0][:3]
    with services() as cluster:
        start_workers(cluster, "parse", "tag", "score", processes=default_processes())
        parts = cluster.workers | cluster.servers
        before = {name: cpu_seconds(process) for name, process in parts.items()}
        served = timed(cluster.command, "submit", *paths, "--wait")
        costs = {name: cpu_seconds(process) - before[name] for name, process in parts.items()}
        assert cluster.table("totals")[0][:3] == expected
    print(f"genewire run: {records / alone:,.0f} records/s; services: {records / served:,.0f} records/s")
    print(f"The services reach {alone / served:.0%} of run's throughput (target: 75%).")
    print(f"CPU seconds: run {spent:.1f}; {', '.join(f'{name} {cost:.1f}' for name, cost in costs.items())}")
    print(f"Were both to keep every core busy, that would be {spent / sum(costs.values()):.0%}.")


def drain_seconds(paths, workers):
    """From the first batch being taken until the last is tagged, with no other service running."""
    with services(max_backlog=1_000_000) as cluster:
        start_workers(cluster, "parse")
        cluster.command("submit", *paths)
        wait_until_none(cluster, "parse")
        cluster.workers["parse"].terminate()
        cluster.workers["parse"].wait()
        with cluster.engine.begin() as connection:
            connection.exec_driver_sql("UPDATE jobs SET state = 'held'")
        start_workers(cluster, *["tag"] * workers)
        with cluster.engine.begin() as connection:
            connection.exec_driver_sql("UPDATE jobs SET state = 'waiting', sent_at = NULL")
        while all(job.state == "waiting" for job in cluster.table("jobs")):
            time.sleep(0.02)
        return timed(wait_until_none, cluster, "tag")


def scaling(paths, records):
    one, two = (drain_seconds(paths, workers) for workers in (1, 2))
    print(f"one tag worker: {records / one:,.0f} records/s; two: {records / two:,.0f} records/s")
    print(f"Two drain a backlog {one / two:.2f} times as fast as one (target: 1.7).")


def rescore(paths, records):
    with local() as cluster:
        loading = timed(cluster.command, "run", *paths)
        cluster.publish_other_model()
        rescoring = timed(cluster.command, "rescore")
    print(f"genewire rescore: {records / rescoring:,.0f} records/s, in {rescoring / loading:.2f} of run's time")


def main():
    measures = {"throughput": throughput, "scaling": scaling, "rescore": rescore}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measures", nargs="*", default=list(measures), help="default: all")
    parser.add_argument(
        "--records", type=int, default=240_000, help="of the daily, baseline and genetics files in turn"
    )
    arguments = parser.parse_args()
    with scratch() as folder:
        (folder / "warm-up.txt").write_text("1|t|BRCA1\n1|a|This run compiles the kernels.\n")
        paths, records = write_stream(folder, [path for paths in REAL.values() for path in paths], arguments.records)
        print(f"{records:,} records in {len(paths)} files", flush=True)
        for name in arguments.measures:
            measures[name](paths, records)


if __name__ == "__main__":
    main()
