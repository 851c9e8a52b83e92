"""Full texts: their cost against abstracts' and against pubmed_parser's, in CPU seconds, and two checks of genes.

python -m benchmarks.full_texts speed
python -m benchmarks.full_texts sample
python -m benchmarks.full_texts overlap ../shared/data/gold/train/craft.pubtator.gz
"""

import argparse
import csv
import random
import subprocess
import tarfile
import zlib
from itertools import chain
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from benchmarks.run_speed import install_peer
from benchmarks.streams import MEDLINE, REAL, scratch
from benchmarks.tagging_speed import batches, cpu_seconds_of, daily, spread
from genewire.documents.tag_options import TagOptions
from genewire.formats.corpora import read_corpus
from genewire.formats.inputs import read_citations
from genewire.models import stages
from genewire.models.article_tagging import tag_citations
from genewire.system.processes import keep_freed_memory
from tests.support.tagging import starter

ARCHIVES = [MEDLINE.parent / "fulltext" / f"{name}.tar.gz" for name in ("biorxiv", "elife", "europepmc", "pmc")]
GENES, ALL_TYPES = TagOptions(types=("gene", "family")), TagOptions()
SAMPLE_ABSTRACTS, SAMPLE_ARTICLES, BATCH_ARTICLES = 4500, 105, 35
SAMPLE_ASSIGNMENTS, QUOTED = 150, 90
ALSO_READ = ("10.7554/eLife.00592", "10.7554/eLife.08363", "10.1371/journal.pbio.0030186")
"""Besides those with an even checksum or an error among the fitted labels, the articles whose errors led to a rule."""
FITTED_LABELS = Path(__file__).parents[1] / "tools" / "long_text_labels.tsv"
PEER = """
import sys, time, pubmed_parser as p
started = time.process_time()
for path in sys.argv[1:]:
    p.parse_pubmed_paragraph(path, all_paragraph=True)
    try:
        p.parse_pubmed_caption(path)
    except (AttributeError, UnboundLocalError):  # a figure without a caption
        pass
print(time.process_time() - started)
"""


def reading(python, repeats):
    with scratch() as folder:
        for archive in ARCHIVES:
            with tarfile.open(archive) as packed:
                packed.extractall(folder, filter="data")
        paths = sorted(folder.rglob("*.xml"))
        turns = [
            (
                float(subprocess.check_output([python, "-c", PEER, *paths])),
                cpu_seconds_of(lambda: [list(read_citations(path)) for path in paths]),
            )
            for _ in range(repeats)
        ]
    theirs, ours = map(min, zip(*turns, strict=True))
    print(
        f"reading {len(paths)} articles: {ours:.2f} s, pubmed_parser {theirs:.2f} s; {theirs / ours:.2f} times as fast"
    )


def tagging_seconds(some_batches, options, repeats):
    return sum(
        min(cpu_seconds_of(stages.annotate, starter(), batch, options) for _ in range(repeats))
        for batch in some_batches
    )


def per_character(some_batches, options, repeats):
    return tagging_seconds(some_batches, options, repeats) / sum(len(one.text) for one in chain(*some_batches))


def tagging(articles, repeats):
    whole = [articles[start : start + BATCH_ARTICLES] for start in range(0, len(articles), BATCH_ARTICLES)]
    abstracts = {
        "the same articles'": [[replace(one, body=()) for archive in ARCHIVES for one in read_citations(archive)]],
        "the daily file's": batches(spread(daily(), SAMPLE_ABSTRACTS)),
        "those on genetics": batches(spread(list(read_citations(REAL["genetics"][0])), SAMPLE_ABSTRACTS)),
    }
    for types, options in (("genes", GENES), ("all types", ALL_TYPES)):
        cost = per_character(whole, options, repeats)
        for name, some in abstracts.items():
            ratio = cost / per_character(some, options, repeats)
            print(f"{types}: {cost * 1e9:.0f} ns a character of full text; {ratio:.2f} times one of abstract ({name})")


def length(articles, repeats):
    """Ten articles one by one, against one that has the bodies of all ten."""
    ten = spread(articles, 10)
    joined = replace(ten[0], body=tuple(chain.from_iterable(one.body for one in ten)))
    usual = tagging_seconds([[one] for one in ten], ALL_TYPES, repeats) / len(ten)
    longer = len(joined.text) / np.mean([len(one.text) for one in ten])
    slower = tagging_seconds([[joined]], ALL_TYPES, repeats) / usual
    print(f"{longer:.1f} times the length takes {slower:.1f} times as long")


def speed(arguments):
    keep_freed_memory()
    stages.warm_up(starter())
    reading(arguments.python or install_peer(), arguments.repeats)
    articles = spread([article for archive in ARCHIVES for article in read_citations(archive)], SAMPLE_ARTICLES)
    tagging(articles, arguments.repeats)
    length(articles, arguments.repeats)


def overlap(arguments):
    """CRAFT marks proteins and their families alike, and cuts them otherwise than the corpora of genes do."""
    corpus = list(read_corpus(arguments.corpus))
    found = stages.annotate(starter(), [text.citation for text in corpus], GENES).mentions
    overlapped = []
    for position, text in enumerate(corpus):
        own = found[found["article"] == position]
        proteins = (label for label in text.labels if label.type == "Protein")
        overlapped += [((own["start"] < label.end) & (own["end"] > label.start)).any() for label in proteins]
    print(f"{np.mean(overlapped):.1%} of {len(overlapped):,} protein mentions are overlapped by a gene or a family")


def sample(arguments):
    """Genes that only a body names, to be judged, from articles whose errors were not studied. None has a label yet."""
    with FITTED_LABELS.open() as file:
        labels = list(csv.DictReader(file, delimiter="\t"))
    labelled = {(label["doi"], int(label["gene_id"])) for label in labels}
    with FITTED_LABELS.with_name("long_text_calibration.tsv").open() as file:
        labelled |= {(label["doi"], int(label["gene_id"])) for label in csv.DictReader(file, delimiter="\t")}
    studied = {*ALSO_READ, *(label["doi"] for label in labels if label["right"] == "no")}
    articles = (one for archive in ARCHIVES for one in read_citations(archive))
    unread = [one for one in articles if zlib.crc32(one.doi.encode()) % 2 and one.doi not in studied]
    found = [
        (article, gene)
        for article in tag_citations(starter(), unread, GENES)
        for gene in article.genes
        if {"title", "abstract"}.isdisjoint(gene.sections) and (article.doi, gene.gene_id) not in labelled
    ]
    print("doi\tgene_id\tsymbol\ttax_id\tconfidence\ttitle\tmentions")
    for position in sorted(random.Random(arguments.seed).sample(range(len(found)), SAMPLE_ASSIGNMENTS)):
        article, gene = found[position]
        text, mentions = article.text, [one for one in article.mentions if gene.gene_id in one.gene_ids]
        quotes = [
            f"{text[one.start - QUOTED : one.start]}«{one.text}»{text[one.end : one.end + QUOTED]}"
            for one in spread(mentions, 2)
        ]
        print(
            article.doi,
            gene.gene_id,
            gene.symbol,
            gene.tax_id,
            gene.confidence,
            article.title,
            " … ".join(quotes),
            sep="\t",
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    timing = commands.add_parser("speed")
    timing.add_argument("--python", help="an interpreter that has pubmed_parser; default: install it under .tools")
    timing.add_argument("--repeats", type=int, default=3)
    timing.set_defaults(action=speed)
    craft = commands.add_parser("overlap")
    craft.add_argument("corpus")
    craft.set_defaults(action=overlap)
    drawing = commands.add_parser("sample")
    drawing.add_argument("--seed", type=int, default=3)
    drawing.set_defaults(action=sample)
    given = parser.parse_args()
    given.action(given)
