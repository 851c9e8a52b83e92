"""Judges the ranking of genes against curated gene-disease pairs, and enrichment by random lists.

python -m benchmarks.gene_ranking [--home FOLDER] [--choose] [--lists N]

It indexes medline/genetics, unless --home has that index already. The diseases are those of the curated table that have
five or more articles. A hash of each one's ID puts it in the half that chooses the score's weights, or in the other.
"""

import argparse
import csv
import gzip
import subprocess
import tempfile
import zlib
from collections import defaultdict
from itertools import product, starmap
from os import environ
from pathlib import Path

import numpy as np

from benchmarks.web import DATA
from genewire.documents.concepts import HUMAN
from genewire.search import Index, Query
from genewire.search.association_results import DISCOVERY_FDR
from genewire.search.associations import evidence
from genewire.search.associations.association import Association
from genewire.search.associations.enrichment import tests_of
from genewire.search.associations.evidence import Weights
from genewire.search.associations.gene_links import ENRICHED_TYPES
from tests.support.programs import GENEWIRE

FEWEST_ARTICLES = 5
TRIED = list(starmap(Weights, product((0.05, 0.25, 1), (0.25, 0.5, 1), (0.1, 0.25, 1), (0, 0.15, 0.25, 0.35, 0.5))))


def curated(index):
    """The genes of each disease, which goes by its MeSH ID or else by Mondo's."""
    with gzip.open(DATA / "gold/gene-disease.derived.tsv.gz", "rt") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    pairs = [
        (one, int(row["#GeneID"])) for row in rows for one in row["mesh" if row["mesh"] != "-" else "mondo"].split("|")
    ]
    genes = defaultdict(set)
    for answer, (_, gene_id) in zip(index.ground([one for one, _ in pairs], "disease"), pairs, strict=True):
        if answer.concept:
            genes[answer.id].add(gene_id)
    return genes


def halves(index, literature=None):
    """For choosing and for reporting: each disease's association, with a flag for each curated gene."""
    literature, found = literature or index._literature(), ([], [])
    with index._engine.connect() as connection:
        for disease, genes in sorted(curated(index).items()):
            query = Query(disease=disease, retracted=False)
            if index.count(query) >= FEWEST_ARTICLES:
                association = Association(connection, literature, index._select(query))
                found[zlib.crc32(disease.encode()) % 2].append((association, literature.flags(list(genes))))
    return found


def by_count(association):
    return association.tally.articles


def by_score(weights):
    def scores(association):
        digest = association.literature.digest
        tally = evidence.tally(digest, evidence.pairs(digest, association.scope._replace(weights=weights)))
        return evidence.scores(tally.evidence, association.totals, len(association.articles), weights)

    return scores


def judged(diseases, scorer):
    """The share with a curated gene first, and the mean average precision over the curated genes that are ranked."""
    firsts, precisions = [], []
    for association, is_curated in diseases:
        genes = association.tally.articles.nonzero()[0]
        ranks = 1 + is_curated[genes[np.argsort(-scorer(association)[genes], kind="stable")]].nonzero()[0]
        firsts.append(1 in ranks)
        precisions.append(np.mean(np.arange(1, len(ranks) + 1) / ranks) if len(ranks) else 0)
    return np.mean(firsts), np.mean(precisions)


def report(name, diseases):
    reachable = np.mean([association.tally.articles[is_curated].any() for association, is_curated in diseases])
    print(f"{name}: {len(diseases)} diseases, {reachable:.1%} of which share an article with a curated gene")
    for label, scorer in (("score", by_score(Weights())), ("raw counts", by_count)):
        print("  {:<11} curated first {:.1%}, mean average precision {:.3f}".format(label, *judged(diseases, scorer)))


def random_lists(index, repeats):
    """All discoveries in a random list are false, so the share of lists with any is the false discovery rate."""
    literature, rng = index._literature(), np.random.default_rng(0)
    genes, everything = (literature.tax_ids == HUMAN).nonzero()[0], literature.tax_ids.nonzero()[0]
    for size, (name, power) in product((20, 100, 300), (("any gene alike", 0), ("as often as studied", 1))):
        odds = literature.totals()[genes] ** power
        lists = (rng.choice(genes, size, replace=False, p=odds / odds.sum()) for _ in range(repeats))
        tests = [tests_of(literature, listed, everything, ENRICHED_TYPES) for listed in lists]
        with_any = np.mean([(test.fdr <= DISCOVERY_FDR).any() for test in tests])
        low = np.mean([(test.p_value <= DISCOVERY_FDR).mean() for test in tests])
        print(f"{size} genes, {name}: {with_any:.1%} of {repeats} lists have a discovery; {low:.2%} of p <= 0.05")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--choose", action="store_true", help="try other weights, on the first half alone")
    parser.add_argument("--lists", type=int, default=200, help="random lists of each kind")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = arguments.home or Path(scratch)
        if not (home / "index.sqlite").exists():
            settings = {"GENEWIRE_HOME": str(home), "GENEWIRE_DB": ""}
            subprocess.run([GENEWIRE, "run", DATA / "medline/genetics"], env=environ | settings, check=True)
        with Index(home) as index:
            choosing, held_out = halves(index)
            report("the half that chose the weights", choosing)
            if arguments.choose:
                results = [(*judged(choosing, by_score(weights)), weights) for weights in TRIED]
                for first, precision, weights in sorted(results, key=lambda result: result[1], reverse=True):
                    print(f"  {first:.1%} {precision:.3f} {weights}")
                return
            report("the other half", held_out)
            if arguments.lists:
                random_lists(index, arguments.lists)


if __name__ == "__main__":
    main()
