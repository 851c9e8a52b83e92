"""Tags each article with a CRF that was trained without it. Folds are grouped by PMID, across corpora."""

from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from os import cpu_count
from pathlib import Path

from genewire.documents.annotations import Annotations
from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.errors import GenewireError
from genewire.evaluation.predictions import Predictions
from genewire.formats.corpora import read_corpus
from genewire.lexicon.species import reference_taxon
from genewire.mentions.crf import Crf
from genewire.mentions.organisms import find_organisms
from genewire.mentions.word_features import FeatureSet
from genewire.models.model import Model
from genewire.models.stages import score
from genewire.numeric.hashing import HashTable
from genewire.training.crf_training import CrfTrainer
from genewire.training.examples import Example, examples
from genewire.training.second_pass_training import train_second_pass

Report = Callable[[str], None]


def read_examples(model: Model, paths: Sequence[Path], report: Report) -> list[Example]:
    return [example for path in paths for example in examples(path.name, read_corpus(path), model.lexicon, report)]


def cross_validate(
    model: Model,
    tested: Sequence[Example],
    folds: int,
    choices: Sequence[TagOptions],
    *,
    also: Sequence[Example] = (),
    features: FeatureSet = "full",
    report: Report,
) -> list[Predictions]:
    """Predictions for `tested` under each choice of options, from CRFs that learn from `tested` and `also`.

    The lexicon, the profiles and the confidence model are the given model's.
    """
    if len({example.fold(folds) for example in tested}) < folds:
        raise GenewireError(f"{len(tested)} articles are too few for {folds} folds")
    some = [*tested, *also]
    trainer = CrfTrainer(model.lexicon, model.tagger.vocabulary, HashTable(model.part("clusters"), "words"), features)
    subsets = [[example for example in some if example.fold(folds) != fold] for fold in range(folds)]
    crfs = []
    with ProcessPoolExecutor(min(cpu_count() or 1, folds), get_context("spawn")) as pool:
        for crf in pool.map(trainer.train, subsets):
            crfs.append(crf)
            report(f"trained fold {len(crfs)} of {folds}")
    found = train_second_pass(trainer, crfs, tested, 0)[2] if any(o.method == "best" for o in choices) else []

    def predict(fold: int, options: TagOptions) -> tuple[list[Document], Annotations]:
        citations = [example.citation for example in tested if example.fold(folds) == fold]
        options = replace(options, tax_ids=tuple(map(reference_taxon, options.tax_ids)))
        if options.method == "best":
            _, reading, spans = found[fold]
            organisms = find_organisms(reading, citations, options.tax_ids)
            selection = model.tagger.select(spans, options.min_mention_probability)
            candidates = model.tagger.candidates(citations, reading, organisms, selection, options.tax_ids)
        else:
            candidates = replace(model.tagger, crf=Crf(crfs[fold], trainer.clusters)).tag(citations, options)
        return citations, score(model, candidates)

    return [Predictions([predict(fold, options) for fold in range(folds)]) for options in choices]
