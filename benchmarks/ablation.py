"""What each part contributes, cross-validated on the training corpora. The test sets are not read.

    python -m benchmarks.ablation [mentions] [links]

`mentions` trains a CRF for each row on half of the articles and scores the other half. `links` trains the scorer again
with one group of its evidence hidden, on the mentions of two such CRFs.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np

from benchmarks.streams import MEDLINE
from genewire.documents.labels import Label
from genewire.documents.tag_options import TagOptions
from genewire.formats.corpora import read_corpus
from genewire.formats.inputs import read_citations
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.usage import Tally, Usage
from genewire.lexicon.variants import Variant
from genewire.linking import candidates, senses
from genewire.mentions import reading
from genewire.mentions.crf import Crf
from genewire.mentions.spans import SecondPass
from genewire.models.model_store import ModelStore
from genewire.numeric.hashing import HashTable
from genewire.text.abbreviations import Abbreviations
from genewire.training import scorer_training
from genewire.training.cluster_training import no_clusters
from genewire.training.crf_training import CrfTrainer
from genewire.training.examples import Example, examples, gene_free, marked
from genewire.training.second_pass_training import train_second_pass

GOLD = MEDLINE.parent / "gold"
MODEL = ModelStore(Path("absent")).open("starter")
TAGGER = MODEL.tagger
TRAINER = CrfTrainer(TAGGER.lexicon, TAGGER.vocabulary, TAGGER.crf.clusters)


def corpus(name: str) -> list[Example]:
    (path,) = (GOLD / "train").glob(f"{name}.pubtator*")
    return examples(name, read_corpus(path), TAGGER.lexicon, lambda _: None)


def unlabelled(name: str) -> list:
    excluded = set(map(int, (GOLD / "test/pmids.txt").read_text().split()))
    return [citation for citation in read_citations(MEDLINE / name) if citation.pmid not in excluded]


OWN = corpus("nlm-gene") + corpus("gnormplus")
NEGATIVES = gene_free(unlabelled("updatefiles/pubmed21n1298.xml.gz"), TAGGER.lexicon, TAGGER.vocabulary)[:2000]


def half(some: Sequence[Example], which: int) -> list[Example]:
    return [example for example in some if example.fold(2) == which]


def relabelled(trainer: CrfTrainer, crf: dict, some: Sequence[Example]) -> list[Example]:
    tagger = replace(TAGGER, crf=Crf(crf, trainer.clusters), second_pass=SecondPass({}))
    found = tagger.tag([example.citation for example in some], TagOptions(method="crf")).mentions
    labels = [[] for _ in some]
    for article, start, end, family, _ in found.tolist():
        labels[article].append(Label(start, end, "", "family" if family else "gene"))
    return [replace(example, labels=tuple(own)) for example, own in zip(some, labels, strict=True)]


def genes(some: Sequence[Example]) -> set:
    return {(at, label.start, label.end) for at, e in enumerate(some) for label in e.labels if label.type == "gene"}


def crf_row(name: str, taught: Sequence[Example], trainer: CrfTrainer = TRAINER) -> dict:
    crf = trainer.train(half(taught, 1))
    gold, found = genes(half(OWN, 0)), genes(relabelled(trainer, crf, half(OWN, 0)))
    noisy = {at for at, _, _ in genes(relabelled(trainer, crf, half(NEGATIVES, 0)))}
    f1 = 2 * len(gold & found) / (len(gold) + len(found))
    print(f"| {name} | {f1:.3f} | {len(noisy) / len(half(NEGATIVES, 0)):.1%} |", flush=True)
    return crf


def mentions() -> None:
    print("| CRF | span F1 | gene-free abstracts with a gene mention |\n|---|---|---|")
    crf_row("the paper's features", OWN, replace(TRAINER, feature_set="paper"))
    unclustered = replace(TRAINER, clusters=HashTable(no_clusters(), "words"))
    nothing = Abbreviations(*np.zeros((6, 0), np.int64))
    with mock.patch.object(reading, "find_abbreviations", lambda _: nothing):
        crf_row("+ spelling, lexicon and MeSH features", OWN, unclustered)
    crf_row("+ abbreviations", OWN, unclustered)
    crf_row("+ word clusters", OWN)
    crf = crf_row("+ gene-free abstracts", OWN + NEGATIVES)
    others = [e for name in ("biored", "drugprot", "bionlp-epi") for e in marked(corpus(name)[:2000], corpus=name)]
    crf_row("+ BioRED, DrugProt and BioNLP EPI", OWN + NEGATIVES + others)
    crf_row("JNLPBA in their place (not used)", OWN + NEGATIVES + marked(corpus("jnlpba")[:1000], corpus="jnlpba"))
    raw = [Example(citation, corpus="self") for citation in unlabelled("abstracts.tsv.gz")[::15]]
    crf_row("self-training in their place (not used)", OWN + NEGATIVES + relabelled(TRAINER, crf, raw))


def hiding(*words: str) -> Callable:
    """Keeps from the forests the features with any of these words in their names."""

    def fit(name, columns, *arguments, original=scorer_training.fit_forest, **options):
        shown = {key: values for key, values in columns.items() if not any(word in key for word in words)}
        return original(name, shown, *arguments, **options)

    return partial(mock.patch.object, confidence, "fit_forest", fit)


def own_names(strings: Sequence[str], lexicon: Lexicon, usage: Usage) -> senses.Senses:
    found = senses.look_up(strings, lexicon, usage)
    return replace(found, fit=found.fit * (lexicon.lead[found.gene] == found.gene))


def links() -> None:
    crfs = [TRAINER.train(half(OWN + NEGATIVES, 1 - fold)) for fold in range(2)]
    _, quality, found = train_second_pass(TRAINER, crfs, OWN + NEGATIVES, 0)
    alone = [relabelled(TRAINER, crf, half(OWN, fold)) for fold, crf in enumerate(crfs)]
    gold, plain = genes(half(OWN, 0) + half(OWN, 1)), genes(alone[0] + alone[1])
    first = 2 * len(gold & plain) / (len(gold) + len(plain))
    print(f"span F1: {first:.3f}, and {quality['f1']:.3f} after the second pass")
    usage = MODEL.part("confidence")
    pairs = zip(usage["usage.key"].tolist(), usage["usage.gene_id"].tolist(), strict=True)
    linked = +Tally(dict(zip(pairs, usage["usage.linked"].tolist(), strict=True)))
    prior = {name: values for name, values in usage.items() if name.startswith("prior.")}
    empty = np.zeros(0, np.int64)
    changes = {
        "nothing": hiding(),
        "species evidence": hiding("species", "outside", "case", "prefix", "orthologs' share"),
        "the prior from unlabelled articles": hiding("' prior", "outside prior"),
        "the prior from annotated articles": hiding("annotated prior"),
        "species near the mention": hiding("nearby", "just before", "last named", "in the sentence"),
        "enumerations": partial(mock.patch.object, candidates, "enumerated", lambda name: (name,)),
        "name variants": partial(mock.patch.object, senses, "variants", lambda name: ((name, Variant.EXACT),)),
        "fuzzy names": partial(mock.patch.object, TAGGER.lexicon.fuzzy, "search", lambda _: (empty, empty, empty)),
        "names lent by orthologs": partial(mock.patch.object, candidates, "look_up", own_names),
        "long and short forms": hiding("partner", "long form"),
        "the words of a gene's names": hiding("name's words", "names' words"),
        "mention probabilities": hiding("is a "),
        "margins over rivals": hiding("margin", "rival"),
        "citation counts": hiding("fame", "promise"),
        "EP": hiding("lift"),
        "names' use in gene2pubmed's articles": partial(mock.patch.dict, linked, clear=True),
        "names' use in the corpora": partial(mock.patch.object, confidence, "_annotated_usage", lambda *_: Tally()),
        "the rule on families' names": partial(mock.patch.object, candidates, "family_members", lambda *_: empty),
    }
    print("| scorer without | pair F1 | average precision |\n|---|---|---|")
    for name, change in changes.items():
        with change(), mock.patch.object(confidence, "_SLACK", 0):
            quality = scorer_training.train_confidence(TAGGER, MODEL.profiles, found, [], linked, prior, 0)[2]
        print(f"| {name} | {quality['f1']:.3f} | {quality['average_precision']:.3f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="*", default=["mentions", "links"])
    for table in parser.parse_args().tables:
        {"mentions": mentions, "links": links}[table]()
