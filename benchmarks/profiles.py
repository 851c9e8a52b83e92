"""How the memory of building profiles grows, up to 1.5 million linked articles in a background of 10 million.

The articles are real abstracts, each with one new word added, so that no two are alike and the vocabulary grows by a
word an article. Their genes are drawn from 100,000 by Zipf's law. Linux only.
"""

import argparse
import os
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from genewire.documents.document import Document
from genewire.formats.inputs import read_citations
from genewire.training.profile_training import build_profiles

LINKED_SHARE = 0.15
GENES = 100_000


def articles(abstracts, count):
    random = np.random.default_rng(0)
    weights = np.cumsum(1 / (np.arange(GENES) + 10))
    for pmid in range(1, count + 1):
        real = abstracts[pmid % len(abstracts)]
        genes = random.integers(1, 4) if random.random() < LINKED_SHARE else 0
        linked = set((weights.searchsorted(random.random(genes) * weights[-1]) + 1).tolist()) if genes else ()
        yield Document(pmid, f"Gene w{pmid}. {real.title}", real.abstract, year=2000), linked


def private_megabytes():
    """Mapped files are left out: the kernel drops their pages when it needs the room."""
    return int(re.search(r"RssAnon:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def measure(data, count):
    abstracts = list(read_citations(data / "medline" / "abstracts.tsv.gz"))
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as thread:
        build_profiles(Path(scratch) / "warm-up", articles(abstracts, 100))
        folder = Path(scratch) / "profiles"
        before = peak = private_megabytes()
        start = time.perf_counter()
        building = thread.submit(build_profiles, folder, articles(abstracts, count))
        while wait([building], 0.01).not_done:
            peak = max(peak, private_megabytes())
        building.result()
        size = sum(path.stat().st_size for path in folder.iterdir()) / 2**20
        return peak - before, size, time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--background", type=int, default=10_000_000, help="the largest number of articles")
    parser.add_argument("--data", type=Path, default=os.environ.get("GENEWIRE_TEST_DATA", "../shared/data"))
    arguments = parser.parse_args()
    print("| background | linked, about | peak memory added (MB) | profiles on disk (MB) | seconds |\n|" + "---|" * 5)
    for count in (arguments.background // 100, arguments.background // 10, arguments.background):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            memory, size, seconds = fresh.submit(measure, arguments.data, count).result()
        print(f"| {count:,} | {count * LINKED_SHARE:,.0f} | {memory:,.0f} | {size:,.0f} | {seconds:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
