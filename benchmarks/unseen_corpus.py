"""Builds a model that has never seen one of the training corpora, which can then stand for a curator's articles.

The CRF, its second pass, the forests, the annotated usage and the annotated prior are trained again without any article
of that corpus. To take minutes and not half an hour, the CRF has two folds, no gene-free abstracts, and only the first
articles of DrugProt. The other parts are the starter's, which learnt them from no annotated article.
"""

import shutil
import sys
from pathlib import Path

from benchmarks.streams import MEDLINE
from genewire.formats.corpora import read_corpus
from genewire.formats.pmid_list import read_pmids
from genewire.lexicon.usage import Usage
from genewire.models import starter
from genewire.models.gene_tagger import GeneTagger
from genewire.models.manifest import MANIFEST, Manifest
from genewire.models.model import Model
from genewire.numeric.arrays import save_arrays
from genewire.training.crf_training import CrfTrainer, leaving_out_each_fold
from genewire.training.examples import Example, examples, excerpts, marked
from genewire.training.scorer_training import ScorerTrainer
from genewire.training.second_pass_training import train_second_pass

GOLD = MEDLINE.parent / "gold"
CORPORA = {
    "nlm-gene": ["train/nlm-gene.pubtator"],
    "gnormplus": ["train/gnormplus.pubtator"],
    "biored": ["train/biored.pubtator", "train/biored-dev.pubtator"],
    "dev": ["dev/recent.pubtator"],
}
FOLDS = 2
OF_DRUGPROT = 500


def documents_of(corpus: str) -> list:
    return [document for name in CORPORA[corpus] for document in read_corpus(GOLD / name)]


def model_without(corpus: str, work: Path) -> Model:
    """It is kept in `work`. The starter itself was not trained on `dev`."""
    base, folder = Model(starter.unpacked()), work / f"without-{corpus}"
    if corpus == "dev":
        return base
    if not (folder / MANIFEST).exists():
        print(f"training a model without {corpus}", file=sys.stderr)
        crf, confidence, cutoff = _trained(base, corpus)
        with_parts(base, folder, {"crf": crf, "confidence": confidence}, cutoff=cutoff)
    return Model(folder)


def with_parts(base: Model, folder: Path, parts: dict[str, dict], **settings: float) -> Model:
    """The other parts are links to the base's."""
    replaced = shutil.ignore_patterns(*parts, MANIFEST)
    shutil.copytree(base.folder, folder, ignore=replaced, copy_function=lambda old, new: Path(new).symlink_to(old))
    for name, arrays in parts.items():
        save_arrays(folder / name, arrays)
    Manifest.write(folder, {}, {}, base.manifest.settings | settings)
    return Model(folder)


def _trained(base: Model, corpus: str) -> tuple[dict, dict, float]:
    excluded = {*read_pmids(GOLD / "test/pmids.txt"), *(document.citation.pmid for document in documents_of(corpus))}

    def take(*names: str) -> list[Example]:
        """An article that is in two corpora is taken from the first."""
        documents = [d for name in names for d in read_corpus(GOLD / name) if d.citation.pmid not in excluded]
        taken = list({e.citation.pmid: e for e in examples("", documents, base.lexicon, lambda _: None)}.values())
        excluded.update(example.citation.pmid for example in taken)
        return taken

    own = take(*CORPORA["nlm-gene"]) + take(*CORPORA["gnormplus"])
    biored = marked(take(*CORPORA["biored"]), corpus="biored")
    partial = marked(take("train/bc6pm.partial.pubtator.gz"), partial=True)
    drugprot = marked(take("train/drugprot.pubtator.gz")[:OF_DRUGPROT], corpus="drugprot")
    linked = own + biored + partial
    linked += excerpts(linked, base.lexicon, base.vocabulary)

    trainer, taught = CrfTrainer(base.lexicon, base.vocabulary, base.tagger.crf.clusters), own + biored + drugprot
    crf, *by_fold = trainer.train_each([taught, *leaving_out_each_fold(taught, FOLDS)], 1)
    second_pass, _, found = train_second_pass(trainer, by_fold, linked, seed=0)
    crf |= second_pass

    stored = base.part("confidence")
    prior = {name: values for name, values in stored.items() if name.startswith("prior.")}
    tagger = GeneTagger.of(base.lexicon, base.part("clusters"), crf, stored)
    _, usage = Usage(stored).tallies()
    confidence, cutoff, _ = ScorerTrainer(tagger, base.vocabulary, base.profiles, usage, prior).train(found, [])
    return crf, confidence, cutoff
