"""Prints every speed target beside what this machine measures, with the peers run on the same input.

    python -m benchmarks.table [--rows ROW...]

The first use installs pubmed_parser and Gilda under .tools; --prepare does only that.
"""

import argparse
import re
import subprocess
import sys
from functools import partial

from benchmarks import command_speed, run_speed, tagging_speed
from benchmarks.streams import REAL, local
from tests.support.programs import CHECKOUT

FLAT = 1.05
"""Memory is flat if its peak in a stream's last fifth is at most this many times that in the second."""


def run(name, options):
    load = run_speed.LOADS[name]
    with local() as cluster:
        cluster.command(*load.command)  # compiles the kernels and fills the page cache
    theirs, ours, _, records = run_speed.compare(load, run_speed.install_peer(), options.repeats)
    yield (
        f"`genewire {' '.join(('run', *load.options))}`, {load.paths[0].parent.name}",
        f"at most {load.target} times pubmed_parser's time",
        f"{ours / theirs:.2f} times: {ours:.2f} s against {theirs:.2f} s; {records / ours:,.0f} records/s",
        ours / theirs <= load.target,
    )


def speedup(theirs, ours):
    return f"{theirs / ours:.1f} times: {1 / ours:,.0f} against {1 / theirs:,.0f} records a CPU second"


def gilda(options):
    theirs, ours = tagging_speed.gilda_seconds(options.sample), tagging_speed.annotate_seconds()
    yield "tagging, linking and scoring", "at least 40 times Gilda", speedup(theirs, ours), theirs / ours >= 40


def crf(options):
    theirs, ours, from_text = tagging_speed.crf_seconds(options.sample, options.repeats)
    work = "the CRF: features and Viterbi, every word new"
    yield work, "at least 100 times `predict` on finished features", speedup(theirs, ours), theirs / ours >= 100
    yield "the same with tokenising and name look-up", "", speedup(theirs, from_text), None


def cold(options):
    targets = {"`--help`": 0.3, "`search`": 0.5, "`ground`": 0.7, "`tag` of one abstract": 1}
    for (work, target), seconds in zip(targets.items(), command_speed.cold_seconds(options.repeats), strict=True):
        yield f"{work}, cold", f"{target} s", f"{seconds:.2f} s", seconds <= target


def first(_):
    seconds = command_speed.first_run_seconds()
    yield "the first run after an install", "15 s", f"{seconds:.1f} s", seconds <= 15


def warm(options):
    targets = {"Python": 2, "Python, all types": 4, "HTTP": 10}
    for (way, target), seconds in zip(targets.items(), command_speed.warm_seconds(options.sample), strict=True):
        milliseconds = seconds * 1e3
        yield f"an abstract with genes, warm: {way}", f"{target} ms", f"{milliseconds:.2f} ms", milliseconds <= target


def memory(options):
    peaks = tagging_speed.stream_megabytes(options.records)
    yield (
        f"a tagging process's memory, with all types, over {options.records:,} records",
        "under 600 MB, and flat",
        f"peak by fifth: {', '.join(f'{peak:.0f}' for peak in peaks)} MB",
        max(peaks) < 600 and peaks[-1] <= FLAT * peaks[1],
    )


def printed(pattern, script, *arguments):
    """The figure that another benchmark prints."""
    command = [sys.executable, "-m", f"benchmarks.{script}", *map(str, arguments)]
    return float(re.search(pattern, subprocess.check_output(command, cwd=CHECKOUT, text=True))[1])


def services(options):
    share = printed(r"reach (\d+)%", "services_speed", "throughput", "--records", options.service_records)
    yield "the services against `genewire run`", "at least 75% of its throughput", f"{share:.0f}%", share >= 75


def follow(_):
    ratio = printed(r"\(([\d.]+) times\)", "follow", "--file", *REAL["daily"])
    yield "`follow --once`, from a mirror on loopback", "", f"{ratio:.2f} times `run` on the daily file", None


ROWS = {name: partial(run, name) for name in run_speed.LOADS} | {
    row.__name__: row for row in (gilda, crf, cold, first, warm, memory, services, follow)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="default: all")
    parser.add_argument("--prepare", action="store_true", help="install the peers and measure nothing")
    parser.add_argument("--repeats", type=int, default=3, help="medians are of so many runs (default: 3)")
    parser.add_argument("--sample", type=int, default=500, help="records for gilda, crf and warm (default: 500)")
    parser.add_argument("--records", type=int, default=1_000_000, help="for memory (default: a million)")
    parser.add_argument("--service-records", type=int, default=80_000, help="for services (default: 80,000)")
    options = parser.parse_args()
    if options.prepare:
        run_speed.install_peer()
        tagging_speed.prepare_gilda()
        return
    print("| work | target | measured | met |\n|---|---|---|---|", flush=True)
    for name in options.rows:
        for *cells, met in ROWS[name](options):
            print("|", " | ".join([*cells, "" if met is None else "yes" if met else "no"]), "|", flush=True)


if __name__ == "__main__":
    main()
