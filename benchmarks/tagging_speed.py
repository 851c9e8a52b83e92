"""Tagging against Gilda and sklearn-crfsuite, in CPU seconds a record, and its memory over a long stream."""

import json
import subprocess
import sys
import time
import zlib
from contextlib import suppress
from functools import cache
from itertools import cycle, islice
from statistics import median

import psutil

from benchmarks.streams import MEDLINE, REAL, family, local, scratch
from genewire.documents.tag_options import TagOptions
from genewire.formats.corpora import read_corpus
from genewire.formats.inputs import read_citations
from genewire.ingest.batches import BATCH_RECORDS
from genewire.mentions.crf import Crf
from genewire.mentions.reading import Reading
from genewire.mentions.tag_scheme import label_names
from genewire.models import stages
from genewire.system.processes import keep_freed_memory
from genewire.training.crf_training import CrfTrainer
from genewire.training.examples import examples
from tests.support.programs import CHECKOUT, GENEWIRE
from tests.support.tagging import starter

GILDA = CHECKOUT / ".tools" / "gilda"


@cache
def daily():
    return list(read_citations(REAL["daily"][0]))


def spread(items, size):
    """A fixed sample, evenly from first to last."""
    size = min(size, len(items))
    return [items[number * len(items) // size] for number in range(size)]


def batches(items):
    return [items[start : start + BATCH_RECORDS] for start in range(0, len(items), BATCH_RECORDS)]


def cpu_seconds_of(action, *arguments):
    started = time.process_time()
    action(*arguments)
    return time.process_time() - started


def annotate_seconds():
    """The genes of the daily file's parsed citations, with the model loaded and malloc set as in a worker."""
    keep_freed_memory()
    stages.warm_up(starter())
    genes = TagOptions(types=("gene", "family"))
    return sum(cpu_seconds_of(stages.annotate, starter(), batch, genes) for batch in batches(daily())) / len(daily())


def ask_gilda(action, terms, given):
    command = [GILDA / "bin/python", CHECKOUT / "benchmarks/gilda_peer.py", action, terms]
    return subprocess.check_output(command, input=json.dumps(given), text=True)


def prepare_gilda():
    """Installs Gilda and gives it every name in the starter's catalog, once. Returns its file of terms."""
    if not any(GILDA.glob("lib/*/site-packages/gilda")):
        subprocess.run([sys.executable, "-m", "venv", GILDA], check=True)
        subprocess.run([GILDA / "bin/python", "-m", "pip", "install", "--quiet", "gilda==1.6.1"], check=True)
    names = [
        (name, "name" if name == gene.symbol else "synonym", gene.gene_id, gene.symbol, gene.tax_id)
        for gene in starter().catalog
        for name in (gene.symbol, gene.name, *gene.synonyms, *gene.designations)
        if name
    ]
    terms = GILDA / f"terms-{zlib.crc32(json.dumps(names).encode()):08x}.pickle"
    if not terms.exists():
        ask_gilda("terms", terms, names)
    return terms


def gilda_seconds(sample):
    """`gilda.ner.annotate` on a sample of the daily file, for all the starter's species, with its terms loaded."""
    texts = [citation.text for citation in spread(daily(), sample)]
    organisms = sorted(map(str, starter().lexicon.species.tolist()), key=lambda taxon: taxon != "9606")
    return float(ask_gilda("annotate", prepare_gilda(), {"texts": texts, "organisms": organisms}))


def small_crf(folder):
    """The starter does not keep CRFsuite's file, so both sides get a model of its features from 60 abstracts."""
    tagger = starter().tagger
    documents = islice(read_corpus(MEDLINE.parent / "gold/train/gnormplus.pubtator"), 60)
    trainer = CrfTrainer(tagger.lexicon, starter().vocabulary, tagger.crf.clusters, iterations=30)
    theirs = trainer.fit(examples("", documents, tagger.lexicon, lambda _: None), folder / "model.crfsuite")
    return trainer, theirs, Crf(trainer.arrays(theirs), trainer.clusters)


def crf_seconds(sample, repeats):
    """`predict` given finished features; our features and Viterbi; the same with tokenising and name look-up too.

    We decode the daily file in a worker's batches, and keep nothing between them, so each batch's words are all new.
    `predict` gets a sample, on which the labels must agree, and its time is scaled to the file by tokens.
    """
    keep_freed_memory()
    with scratch() as folder:
        trainer, theirs, ours = small_crf(folder)

        def read(citations):
            reading = Reading(citations, trainer.vocabulary)
            reading.listed(trainer.lexicon)
            return reading

        def decode(reading):
            return ours.labels(ours.emissions(reading, reading.listed(trainer.lexicon)), reading.tokens.offsets)

        some = read(spread(daily(), sample))
        features = trainer.features(some)
        attributes = [trainer.attributes(features, text) for text in range(len(some.texts))]
        names = label_names(trainer.types)
        assert decode(some).tolist() == [names.index(label) for text in theirs.predict(attributes) for label in text]
        readings = list(map(read, batches(daily())))
        scale = sum(len(reading.tokens.word) for reading in readings) / len(some.tokens.word)
        times = []
        for _ in range(repeats):
            decoding = sum(cpu_seconds_of(decode, reading) for reading in readings)
            before = sum(cpu_seconds_of(read, batch) for batch in batches(daily()))
            times.append((cpu_seconds_of(theirs.predict, attributes) * scale, decoding, before + decoding))
    return [median(side) / len(daily()) for side in zip(*times, strict=True)]


def largest_megabytes(process):
    sizes = [0]
    for member in family(process):
        with suppress(psutil.Error):
            sizes.append(member.memory_info().rss)
    return max(sizes) / 1e6


def stream_megabytes(records):
    """The largest resident size of any process of `genewire tag`, in each fifth of a stream.

    The real files repeat, and every record gets a gene-like name never seen before, so that the word caches fill.
    """
    real = [citation for paths in REAL.values() for path in paths for citation in read_citations(path)]
    peaks = [0.0] * 5
    with local() as cluster:
        cluster.command("tag", "-", "--types", "all", input="BRCA1")  # compiling takes memory, once
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
        with subprocess.Popen([GENEWIRE, "tag", "-", "--types", "all"], env=cluster.env, text=True, **pipes) as tagger:
            for number, citation in enumerate(islice(cycle(real), records)):
                title = f"{citation.title} The ZQ{number:X} gene."
                record = {"pmid": number + 1, "title": title, "abstract": citation.abstract}
                print(json.dumps(record), file=tagger.stdin)
                if number % 100 == 0:
                    fifth = number * 5 // records
                    peaks[fifth] = max(peaks[fifth], largest_megabytes(tagger))
            tagger.stdin.close()
            while tagger.poll() is None:  # it reads ahead
                peaks[-1] = max(peaks[-1], largest_megabytes(tagger))
                time.sleep(0.05)
    assert tagger.returncode == 0
    return peaks
