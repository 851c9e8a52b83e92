"""The median EP of the same real articles, before and after the background grows.

Usage: python benchmarks/ep_scale.py DATA_FOLDER
"""

import random
import sys
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from genewire.formats.inputs import expand, read_citations
from genewire.learning.rounds import ENOUGH_ARTICLES, SURE
from genewire.mentions.genetics_filter import is_genetics
from genewire.models import stages
from genewire.models.model_store import ModelStore
from genewire.numeric.arrays import load_arrays
from genewire.relevance.ep import Profiles
from genewire.text.word_sets import article_words
from genewire.training.ep_scale import ArticleSample, hold_scale
from genewire.training.profile_training import build_profiles
from genewire.training.table_parts import GeneLinks

MEASURED = 2000
STARTER = ModelStore(Path("absent")).open("starter")


def genes_named(citations, min_confidence):
    genes = [set() for _ in citations]
    for start in range(0, len(citations), 2000):
        found = stages.annotate(STARTER, citations[start : start + 2000]).above(min_confidence).assignments
        for article, gene_id in found[["article", "concept"]].tolist():
            genes[start + article].add(gene_id)
    return genes


def main(data, scratch):
    files = expand([data / "medline/genetics", data / "medline/abstracts.tsv.gz", data / "medline/updatefiles"])
    citations = list({c.pmid: c for c in chain.from_iterable(map(read_citations, files)) if is_genetics(c)}.values())
    random.Random(0).shuffle(citations)
    links = GeneLinks([data / "genes/gene2pubmed.human.gz"])
    measured, rest = citations[:MEASURED], citations[MEASURED:]
    first, later = rest[: len(rest) // 10], rest[len(rest) // 10 :]
    build_profiles(scratch / "before", ((c, links.of(c)) for c in first))
    before = Profiles(load_arrays(scratch / "before"))

    words = article_words([c.text for c in measured])
    pairs = np.array([(at, g) for at, genes in enumerate(genes_named(measured, STARTER.cutoff)) for g in genes]).T
    pairs = pairs[:, np.isin(pairs[1], before.gene_ids)]
    was = np.median(before.relevance(words, *pairs).ep)
    print(f"{pairs.shape[1]:,} assignments; background {len(before.counted):,}; median EP {was:.4f}")
    well_known = set(before.gene_ids[before.articles >= ENOUGH_ARTICLES].tolist())
    growths = {
        "no links": [()] * len(later),
        "self-training": [genes - well_known for genes in genes_named(later, SURE)],
        "gene2pubmed": [links.of(c) for c in later],
    }
    for name, genes in growths.items():
        sample = ArticleSample()
        build_profiles(scratch / name, sample.watch(zip(later, genes, strict=True)), before)
        hold_scale(scratch / name, before, real=sample.assigned(STARTER))
        arrays = load_arrays(scratch / name)
        free = {key: array for key, array in arrays.items() if key not in ("priors", "factor")}
        held, unheld = (np.median(Profiles(some).relevance(words, *pairs).ep) / was - 1 for some in (arrays, free))
        print(f"{name}: background {len(arrays['counted']):,}; moves {held:+.1%}; unheld {unheld:+.1%}")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
