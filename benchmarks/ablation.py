"""What each part contributes, cross-validated on the training corpora. The test sets are not read.

    python -m benchmarks.ablation [mentions] [spans] [links]

`mentions` trains a CRF for each row on half of the articles and scores the other half. `spans` and `links` train the
second pass and the scorer again without some of their evidence, on the mentions of two such CRFs. Each change in F1
has a 95% interval, from a paired bootstrap over the articles.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.streams import MEDLINE
from genewire.formats.corpora import read_corpus
from genewire.formats.inputs import read_citations
from genewire.lexicon.usage import Tally
from genewire.linking import link_features, link_rules, species_features
from genewire.linking.senses import Route
from genewire.mentions import span_features
from genewire.mentions.crf import Crf
from genewire.mentions.position_features import PositionTemplate
from genewire.mentions.second_pass import FORESTS
from genewire.mentions.spans import crf_spans
from genewire.mentions.tag_scheme import labelled_spans
from genewire.models.model_store import ModelStore
from genewire.numeric.hashing import HashTable
from genewire.relevance import lift_features
from genewire.training.cluster_training import no_clusters
from genewire.training.crf_training import CrfTrainer, Templates, leaving_out_each_fold
from genewire.training.examples import Example, examples, gene_free, marked
from genewire.training.forest_training import Judged, best_threshold
from genewire.training.scorer_training import ScorerTrainer
from genewire.training.second_pass_training import Found, train_second_pass

GOLD = MEDLINE.parent / "gold"
MODEL = ModelStore(Path("absent")).open("starter")
TAGGER = MODEL.tagger
TRAINER = CrfTrainer(MODEL.lexicon, MODEL.vocabulary, TAGGER.crf.clusters)
RESAMPLES = 2000


def corpus(name: str) -> list[Example]:
    (path,) = (GOLD / "train").glob(f"{name}.pubtator*")
    return examples(name, read_corpus(path), MODEL.lexicon, lambda _: None)


def gene_free_abstracts() -> list[Example]:
    excluded = set(map(int, (GOLD / "test/pmids.txt").read_text().split()))
    daily = read_citations(MEDLINE / "updatefiles/pubmed21n1298.xml.gz")
    return gene_free([c for c in daily if c.pmid not in excluded], MODEL.lexicon, MODEL.vocabulary)[:2000]


OWN = corpus("nlm-gene") + corpus("gnormplus")
NEGATIVES = gene_free_abstracts()
ARTICLES = np.unique([str(example.citation.pmid) for example in OWN + NEGATIVES])
DRAWS = np.random.default_rng(0).multinomial(len(ARTICLES), np.ones(len(ARTICLES)) / len(ARTICLES), RESAMPLES)


class Table:
    """Prints each row's F1, and its change from the first row's."""

    def __init__(self, heading: str) -> None:
        self.first = None
        print(f"\n| {heading} | F1 | change | 95% interval | average precision |\n|---|---|---|---|---|")

    def row(self, name: str, judged: Judged, threshold: float) -> None:
        def resampled(pmids):
            return DRAWS @ np.bincount(ARTICLES.searchsorted(pmids), minlength=len(ARTICLES))

        claimed, rates = judged.probability >= threshold, judged.rates(threshold)
        hits = resampled(judged.claimed_in[claimed & judged.right])
        f1 = 2 * hits / (resampled(judged.claimed_in[claimed]) + resampled(judged.wanted_in))
        self.first = self.first or (rates["f1"], f1)
        low, high = np.percentile(f1 - self.first[1], (2.5, 97.5))
        change = f"{rates['f1'] - self.first[0]:+.3f} | {low:+.3f} to {high:+.3f}"
        print(f"| {name} | {rates['f1']:.3f} | {change} | {rates['average_precision']:.3f} |", flush=True)


def viterbi(trainer: CrfTrainer, taught: Sequence[Example]) -> Judged:
    """On the other half of the annotated and the gene-free abstracts."""
    crf = Crf(trainer.train(leaving_out_each_fold(taught, 2)[0]), trainer.clusters)
    tested = leaving_out_each_fold(OWN + NEGATIVES, 2)[1]
    reading = trainer.read(tested)
    offsets, emissions = reading.tokens.offsets, crf.emissions(reading, reading.listed(trainer.lexicon))
    first, last = labelled_spans(crf.labels(emissions, offsets), offsets)
    spans = crf_spans(crf.posterior(emissions, offsets), first, last)
    return Found(tested, reading, spans.at(spans.own >= spans.kindred)).judged()


def mentions() -> None:
    taught, table, of = OWN + NEGATIVES, Table("CRF"), PositionTemplate
    others = [e for name in ("biored", "drugprot", "bionlp-epi") for e in marked(corpus(name)[:2000], corpus=name)]
    unabbreviated = TRAINER.templates.without(of.ABBREVIATION, of.LONG_FORMS_HEAD, of.LONG_FORMS_CLUSTER)
    for name, trainer, some in (
        ("NLM-Gene, GNormPlus and gene-free abstracts", TRAINER, taught),
        ("with the paper's features alone", replace(TRAINER, templates=Templates.of("paper")), taught),
        ("without abbreviations", replace(TRAINER, templates=unabbreviated), taught),
        ("without word clusters", replace(TRAINER, clusters=HashTable(no_clusters(), "words")), taught),
        ("without the gene-free abstracts", TRAINER, OWN),
        ("with BioRED, DrugProt and BioNLP EPI too", TRAINER, taught + others),
    ):
        table.row(name, viterbi(trainer, some), 0)


@cache
def fold_crfs() -> list[dict]:
    return list(TRAINER.train_each(leaving_out_each_fold(OWN + NEGATIVES, 2), 1))


def named(features, *words: str) -> set[str]:
    return {name for name in features.functions if any(word in name for word in words)}


def spans() -> None:
    table, features = Table("second pass without"), span_features.SPAN_FEATURES
    for name, hidden in {
        "nothing": set(),
        "the name's other uses in the article": named(features, "uses", "mean_", "best_other"),
        "the lexicon": named(features, "fame", "members", "names_words", "same_case", "concepts") | {"kind"},
        "boundaries": named(features, "tokens_are", "brackets", "overlapping", "longer_name", "joined"),
        "long and short forms": named(features, "long_form", "short_form"),
        "use in the corpora": set(span_features.USAGE_FEATURES.functions),
        "its forests": None,
    }.items():
        plans = [] if hidden is None else [plan.without(hidden) for plan in FORESTS]
        trained = train_second_pass(TRAINER, fold_crfs(), OWN + NEGATIVES, 0, plans)
        table.row(name, Judged.joined([fold.judged() for fold in trained.found]), trained.arrays["threshold"].item())


def links() -> None:
    found = train_second_pass(TRAINER, fold_crfs(), OWN + NEGATIVES, 0).found
    stored = MODEL.part("confidence")
    pairs = zip(stored["usage.key"].tolist(), stored["usage.gene_id"].tolist(), strict=True)
    linked = +Tally(dict(zip(pairs, stored["usage.linked"].tolist(), strict=True)))
    prior = {name: values for name, values in stored.items() if name.startswith("prior.")}
    trainer, table = ScorerTrainer(TAGGER, MODEL.vocabulary, MODEL.profiles, linked, prior), Table("scorer without")
    truths = trainer.truths(found)

    def row(name, truths, hidden=()):
        _, judged = trainer.forests(truths, hidden)
        cutoff = best_threshold(judged, 0)
        table.row(name, judged(cutoff), cutoff)

    of_meaning, of_species = link_features.MEANING_FEATURES, species_features.ORTHOLOG_FEATURES
    for name, hidden in {
        "nothing": (),
        "species evidence": named(of_species, "species", "outside", "case", "prefix", "orthologs_share", "microbes"),
        "the prior from unlabelled articles": named(of_species, "prior") - named(of_species, "annotated"),
        "the prior from annotated articles": named(of_species, "annotated"),
        "species near the mention": named(of_species, "nearby", "just_before", "last_named", "sentence"),
        "long and short forms": named(of_meaning, "partner", "long_form"),
        "the words of a gene's names": named(of_meaning, "names_words"),
        "mention probabilities": named(of_meaning, "_mention", "kindred"),
        "margins over rivals": named(of_meaning, "margin", "rival") | {"lift_margin", "rivals_lift", "rival"},
        "citation counts": named(of_meaning, "fame", "promise"),
        "EP": set(lift_features.LIFT_FEATURES.functions),
        "names' use in gene2pubmed's articles": named(of_meaning, "linked"),
        "names' use in the corpora": named(of_meaning, "annotated"),
    }.items():
        row(name, truths, hidden)
    finder = TAGGER.finder
    for name, changed in {
        "enumerations": {"thesaurus": replace(finder.thesaurus, routes=~Route.LISTS)},
        "name variants": {"thesaurus": replace(finder.thesaurus, routes=~Route.VARIANTS)},
        "fuzzy names": {"thesaurus": replace(finder.thesaurus, routes=~Route.FUZZY)},
        "the rule on families' names": {"rules": (link_rules.is_defined_otherwise,)},
        "the rule on long forms": {"rules": (link_rules.is_lesser_member,)},
    }.items():
        row(name, replace(trainer, tagger=replace(TAGGER, finder=replace(finder, **changed))).truths(found))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="*", default=["mentions", "spans", "links"])
    for name in parser.parse_args().tables:
        {"mentions": mentions, "spans": spans, "links": links}[name]()
