"""What a user waits for: cold commands, and one abstract when warm."""

from functools import partial
from itertools import compress
from statistics import median

from benchmarks.streams import REAL, local, scratch, timed
from benchmarks.tagging_speed import daily, spread
from genewire import tag
from tests.support.programs import CHECKOUT
from tests.support.serving import serving


def abstracts(size):
    return [citation.text for citation in spread([citation for citation in daily() if citation.abstract], size)]


def cold_seconds(repeats):
    """Medians of `--help`, `search` in the daily file's index, `ground` and `tag`, with the kernels compiled."""
    with local() as cluster:
        cluster.command("run", *REAL["daily"])
        abstract = cluster.folder / "abstract.txt"
        abstract.write_text(next(text for text in abstracts(len(daily())) if "BRCA1" in text), "utf-8")
        assert "\t672" in cluster.command("tag", abstract).stdout
        commands = ["--help"], ["search", "BRCA1"], ["ground", "TNF-α"], ["tag", abstract]
        return [median(timed(cluster.command, *command) for _ in range(repeats)) for command in commands]


def first_run_seconds():
    """`run` on the small sample with an empty cache, so that it unpacks the starter and compiles."""
    with local() as cluster:
        cluster.env["GENEWIRE_CACHE"] = str(cluster.folder / "cache")
        return timed(cluster.command, "run", CHECKOUT / "examples/sample.xml")


def warm_seconds(size):
    """Medians over the daily file's abstracts that have a gene, each once.

    They are of `genewire.tag` for genes, the same for all types, and POST /api/tag on an open connection.
    """
    texts = abstracts(size)
    with scratch() as home, serving(home, CHECKOUT / "examples/sample.xml") as client:

        def post(text):
            client.post("/api/tag", json={"text": text}).raise_for_status()

        calls = tag, partial(tag, types="all"), post
        for call in calls:
            call("Tumour necrosis factor (TNF) in mice.")
        seconds = [[timed(call, text) for text in texts] for call in calls]
    with_genes = [bool(tag(text).genes) for text in texts]
    return [median(compress(some, with_genes)) for some in seconds]
