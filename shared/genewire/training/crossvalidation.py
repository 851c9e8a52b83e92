"""Tags each article with a CRF that was trained without it. Folds are grouped by PMID, across corpora."""

from collections.abc import Callable, Sequence
from dataclasses import replace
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
from genewire.models.model import Model
from genewire.training.crf_training import CrfTrainer, FeatureChoice, Templates, leaving_out_each_fold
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
    features: FeatureChoice = "full",
    report: Report,
) -> list[Predictions]:
    """Predictions for `tested` under each choice of options, from CRFs that learn from `tested` and `also`.

    The lexicon, the profiles and the confidence model are the given model's.
    """
    if len({example.fold(folds) for example in tested}) < folds:
        raise GenewireError(f"{len(tested)} articles are too few for {folds} folds")
    tagger = model.tagger
    trainer = CrfTrainer(model.lexicon, model.vocabulary, tagger.crf.clusters, Templates.of(features))
    crfs = []
    for crf in trainer.train_each(leaving_out_each_fold([*tested, *also], folds), min(cpu_count() or 1, folds)):
        crfs.append(crf)
        report(f"trained fold {len(crfs)} of {folds}")
    found = train_second_pass(trainer, crfs, tested, 0).found if any(o.method == "best" for o in choices) else []

    def predict(fold: int, options: TagOptions) -> tuple[Sequence[Document], Annotations]:
        options = replace(options, tax_ids=tuple(map(reference_taxon, options.tax_ids)))
        if options.method == "best":
            _, reading, spans = found[fold]
            findings = tagger.with_families(reading, tagger.select(spans, options.min_mention_probability), options)
        else:
            reading = trainer.read([example for example in tested if example.fold(folds) == fold])
            findings = replace(tagger, crf=Crf(crfs[fold], trainer.clusters)).tag(reading, options)
        return reading.documents, model.scorer.score(findings)

    return [Predictions([predict(fold, options) for fold in range(folds)]) for options in choices]
