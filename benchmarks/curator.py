"""Plays a gold corpus as the curator, and counts the errors that learning removes from the corpus's other articles.

    python -m benchmarks.curator [CORPUS...] [--draws N] [--through-index]

The model under test has seen no article of the corpus (see unseen_corpus.py). For each draw the articles are shuffled,
the curator works on the first 200 (120 of dev), and false and missed (article, gene) pairs are counted on the rest. The
curator rejects and adds genes without marking any words, and then marks the article as seen. gold/test is not used.

A draw teaches the model and checks it as a round does, but leaves the profiles as they are. With --through-index the
articles are indexed, the corrections are recorded, and `learn` runs whole.
"""

import argparse
import json
import math
import os
import random
import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import mean, stdev

from benchmarks.streams import REAL
from benchmarks.unseen_corpus import CORPORA, documents_of, model_without, with_parts
from genewire import Curation, Index
from genewire.documents.tag_options import TagOptions
from genewire.evaluation.gold_labels import Labels
from genewire.evaluation.predictions import Predictions, calibration_error
from genewire.formats.inputs import read_citations
from genewire.learning.check_evidence import Evidence
from genewire.learning.curators import held_out_of
from genewire.learning.learning_plan import Plan
from genewire.learning.model_check import check
from genewire.learning.schedule import learn
from genewire.learning.teaching import Material, teach
from genewire.models.model import TAUGHT_PART, Model
from genewire.models.model_store import ModelStore
from genewire.relevance.adapter import adapter_arrays
from genewire.settings import Settings
from genewire.training.curated_articles import Curated
from tests.support.models import genewire

CURATED = 200
WRONG_SHARE = 0.1
COSTED = 4000


class Corpus:
    def __init__(self, name: str, work: Path) -> None:
        self.model, self.gold = model_without(name, work), Labels().add_documents(documents_of(name))
        self.shown = self.predictions(self.model, list(self.gold.citations)).labels(self.model.cutoff).pairs

    def predictions(self, model: Model, pmids: Sequence[str]) -> Predictions:
        return Predictions.of(model, [self.gold.citations[pmid] for pmid in pmids], TagOptions(types=("gene",)))

    def genes_shown(self, pmid: str | int) -> set[int]:
        return {gene for article, gene in self.shown if article == str(pmid)}

    def curated(self, pmid: str) -> Curated:
        """A curator can add only the genes that the model's catalog has."""
        right = frozenset(gene for article, gene in self.gold.pairs if article == pmid and self.model.catalog.get(gene))
        return Curated(self.gold.citations[pmid], right, frozenset(self.genes_shown(pmid) - right), complete=True)


def careful(corpus: Corpus, pmids: Sequence[str], _: random.Random) -> list[Curated]:
    return list(map(corpus.curated, pmids))


def careless(corpus: Corpus, pmids: Sequence[str], chance: random.Random) -> list[Curated]:
    """A tenth of all decisions are wrong: a shown gene gets the other verdict, or another gene is added."""
    others, articles = sorted({gene for _, gene in corpus.shown}), []
    for article in careful(corpus, pmids, chance):
        shown, right = corpus.genes_shown(article.citation.pmid), set(article.right)
        for gene in sorted(shown | right):
            if chance.random() < WRONG_SHARE:
                right ^= {gene} if gene in shown else {gene, chance.choice(others)}
        articles.append(replace(article, right=frozenset(right), wrong=frozenset(shown - right)))
    return articles


def ten_corrections(corpus: Corpus, pmids: Sequence[str], chance: random.Random) -> list[Curated]:
    """One error each in ten articles, which are not marked as seen."""
    articles = []
    for article in careful(corpus, pmids, chance):
        if errors := sorted(corpus.genes_shown(article.citation.pmid) ^ article.right):
            gene = {chance.choice(errors)}
            articles.append(Curated(article.citation, article.right & gene, article.wrong & gene))
    return articles[:10]


CURATORS: dict[str, Callable[[Corpus, Sequence[str], random.Random], list[Curated]]] = {
    "200 articles": careful,
    "a tenth of them wrong": careless,
    "ten corrections": ten_corrections,
}


def taught_directly(corpus: Corpus, curated: Sequence[Curated], scratch: Path) -> tuple[Model, str]:
    """The candidate, and why the check refuses it, if it does."""
    held_out = held_out_of(curated)
    sample = list(corpus.gold.citations.values())
    material = Material([article for article in curated if article not in held_out], held_out, sample=sample)
    candidate = with_parts(
        corpus.model, scratch / "model", {TAUGHT_PART: teach(corpus.model, material, lambda _: None)}
    )
    evidence = Evidence(sample=sample, curated=held_out)
    return candidate, "; ".join(check(corpus.model, candidate, evidence).faults)


def taught_through_index(corpus: Corpus, curated: Sequence[Curated], scratch: Path) -> tuple[Model, str]:
    os.environ.update(GENEWIRE_HOME=str(scratch), GENEWIRE_DB="", GENEWIRE_BROKER="")
    settings = Settings.from_env()
    store, stream = ModelStore(settings.models), scratch / "articles.jsonl"
    with store.workspace() as folder:
        shutil.copytree(corpus.model.folder, folder, dirs_exist_ok=True)
        store.publish(folder, inputs={}, quality={}, settings=corpus.model.manifest.settings)
    fields = (
        {"pmid": one.pmid, "title": one.title, "abstract": one.abstract} for one in corpus.gold.citations.values()
    )
    stream.write_text("\n".join(map(json.dumps, fields)))
    genewire("run", stream)
    with Index() as index:
        curation = Curation(index, "gold")
        for article in curated:
            pmid = int(article.citation.pmid)
            for gene in article.wrong:
                curation.reject(pmid, f"NCBIGene:{gene}")
            for gene in article.right - corpus.genes_shown(pmid):
                curation.add(pmid, f"NCBIGene:{gene}")
            if article.complete:
                curation.seen(pmid)
    outcome = learn(settings, Plan(), lambda _: None)
    return store.open(str(outcome.version)), outcome.reason or ""


def print_row(name: str, corpus: Corpus, curator: str, options: argparse.Namespace) -> None:
    before, removed, calibration, adapted, refusals = [], [], [], 0, []
    for draw in range(options.first_draw, options.first_draw + options.draws):
        chance, pmids = random.Random(draw), sorted(corpus.gold.citations)
        chance.shuffle(pmids)
        worked_on = min(CURATED, len(pmids) * 3 // 4)
        curated, others = CURATORS[curator](corpus, pmids[:worked_on], chance), corpus.gold.only(set(pmids[worked_on:]))
        with tempfile.TemporaryDirectory(dir=options.work) as scratch:
            teacher = taught_through_index if options.through_index else taught_directly
            candidate, refusal = teacher(corpus, curated, Path(scratch))
            serving = corpus.model if refusal else candidate
            predictions = corpus.predictions(serving, list(others.citations))
            adapted += bool(adapter_arrays(serving.taught))
        refusals += [refusal] if refusal else []
        before.append(len(others.pairs ^ {pair for pair in corpus.shown if pair[0] in others.citations}))
        removed.append(1 - len(others.pairs ^ predictions.labels(serving.cutoff).pairs) / before[-1])
        calibration.append(calibration_error(predictions.judged(others)))
    error = f" ± {stdev(removed) / len(removed) ** 0.5:.1%}" if len(removed) > 1 else ""
    figures = f"{mean(before):.0f}", f"{mean(removed):.1%}{error}", f"{min(removed):.1%} to {max(removed):.1%}"
    cells = name, curator, *figures, f"{mean(calibration):.3f}", f"{adapted} of {options.draws}", len(refusals)
    print("|", " | ".join(map(str, cells)), "|", *(refusals if options.reasons else ()), flush=True)


def print_cost(corpus: Corpus) -> None:
    """Of tagging and scoring all types in real records. The least of some turns, in CPU seconds."""
    curated = careful(corpus, sorted(corpus.gold.citations)[:CURATED], random.Random())
    with tempfile.TemporaryDirectory() as scratch:
        adapted, _ = taught_directly(corpus, curated, Path(scratch))
        assert adapter_arrays(adapted.taught)
        citations = list(islice(read_citations(*REAL["daily"]), COSTED))
        seconds = {corpus.model: math.inf, adapted: math.inf}
        for model in [*seconds] * 5:
            began = time.process_time()
            Predictions.of(model, citations, TagOptions())
            seconds[model] = min(seconds[model], time.process_time() - began)
    print("\n{:,} records take {:.3f} CPU seconds, and {:.3f} with the adapter".format(COSTED, *seconds.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="*", default=["gnormplus", "nlm-gene", "biored"], help=", ".join(CORPORA))
    parser.add_argument("--curators", nargs="*", choices=CURATORS, default=list(CURATORS))
    parser.add_argument("--draws", type=int, default=10)
    parser.add_argument("--first-draw", type=int, default=0, help="the seed of the first")
    parser.add_argument("--through-index", action="store_true")
    parser.add_argument("--cost", action="store_true", help="also time tagging with and without an adapter")
    parser.add_argument("--reasons", action="store_true", help="say why the check refused a model")
    parser.add_argument("--work", type=Path, help="keep the models under test in this folder, and use them again")
    options = parser.parse_args()
    print("| corpus | the curator | errors before | removed | range | calibration error | adapted | refused |")
    print("|" + "---|" * 8)
    with tempfile.TemporaryDirectory() as work:
        for name in options.corpora:
            corpus = Corpus(name, options.work or Path(work))
            for curator in options.curators:
                print_row(name, corpus, curator, options)
            if options.cost:
                print_cost(corpus)


if __name__ == "__main__":
    main()
