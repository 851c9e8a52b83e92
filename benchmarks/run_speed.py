"""`genewire run` into an empty index, against the time that pubmed_parser 0.5.1 takes only to parse the same files.

Both are timed as whole processes, turn about, after one untimed run that compiles the kernels and measures memory.

    python -m benchmarks.run_speed [daily] [genes] [baseline] [genetics]
"""

import argparse
import subprocess
import sys
import time
from statistics import median
from typing import NamedTuple

from benchmarks.streams import REAL, children_cpu, local, megabytes, timed
from tests.support.programs import CHECKOUT


class Load(NamedTuple):
    paths: list
    target: float
    options: tuple = ()

    @property
    def command(self):
        return "run", *self.options, *self.paths


GENES_ALONE = ("--types", "gene,family")
LOADS = {
    "daily": Load(REAL["daily"], 0.6),
    "genetics": Load(REAL["genetics"], 0.8),
    "genes": Load(REAL["daily"], 0.33, GENES_ALONE),
    "baseline": Load(REAL["baseline"], 0.5, GENES_ALONE),
}
PARSE = "import sys, pubmed_parser as p; [sum(1 for _ in p.parse_medline_xml(path)) for path in sys.argv[1:]]"


def install_peer():
    folder = CHECKOUT / ".tools" / "pubmed-parser"
    python = folder / "bin" / "python"
    if not any(folder.glob("lib/*/site-packages/pubmed_parser")):
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "pubmed-parser==0.5.1"], check=True)
    return python


def peak_megabytes(load):
    with local() as cluster:
        run, peak = cluster.spawn(*load.command), 0
        while run.poll() is None:
            peak = max(peak, megabytes(run))
            time.sleep(0.05)
        assert run.returncode == 0
        return peak


def compare(load, python, repeats):
    """Median seconds: pubmed_parser's, genewire's, and genewire's of CPU. Then the number of records."""
    times = []
    for _ in range(repeats):
        theirs = timed(subprocess.check_call, [python, "-c", PARSE, *load.paths])
        with local() as cluster:
            before = children_cpu()
            times.append((theirs, timed(cluster.command, *load.command), children_cpu() - before))
            records = sum(file.records for file in cluster.table("files"))
    return *map(median, zip(*times, strict=True)), records


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="*", default=list(LOADS), help="default: all")
    parser.add_argument("--python", help="an interpreter that has pubmed_parser; default: install it under .tools")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    python = arguments.python or install_peer()
    print("| input | records | pubmed_parser, s | genewire run, s | ratio | target | CPU, s | records/s | peak MB |")
    print("|---" * 9 + "|")
    for name in arguments.inputs:
        peak = peak_megabytes(LOADS[name])
        theirs, ours, cpu, records = compare(LOADS[name], python, arguments.repeats)
        print(
            f"| {name} | {records:,} | {theirs:.2f} | {ours:.2f} | {ours / theirs:.2f} | {LOADS[name].target} "
            f"| {cpu:.1f} | {records / ours:,.0f} | {peak:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
