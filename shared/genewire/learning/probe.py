"""Invented abstracts with known answers, made from a model's own gene table, for a check that needs no data.

They are easier than real ones, so their scores say nothing of accuracy. They serve to compare two models.
"""

import random
from collections.abc import Collection, Iterator
from string import Formatter

from genewire.documents.document import Document
from genewire.evaluation.gold_labels import Labels
from genewire.lexicon.gene import Gene
from genewire.lexicon.species import FLY, HUMAN, MOUSE, RAT, ZEBRAFISH, species_name
from genewire.models.model import Model

_ARTICLES = {HUMAN: 300, MOUSE: 120}
_ARTICLES_OF_ANOTHER_SPECIES = 30
_TITLES_WITHOUT_A_SPECIES = 200
_SENTENCES = 4
_ALIASES = 0.3
"""The share of an article's other genes that go by a synonym."""

_SUBJECTS = {
    HUMAN: ("patients", "human tissue", "children", "human cell lines"),
    MOUSE: ("mice", "knockout mice", "murine tissue"),
    RAT: ("rats", "Wistar rats"),
    ZEBRAFISH: ("zebrafish", "zebrafish embryos"),
    FLY: ("Drosophila", "Drosophila larvae"),
}
_TITLES = (
    "Loss of {main} impairs tissue repair in {subjects}.",
    "{main} expression and its regulation in {subjects}.",
    "A new mutation of the {main} gene in {subjects}.",
    "The role of {name} in {subjects}.",
    "How {subjects} respond to stress depends on {main}.",
)
_SILENT_TITLE = "Serum {name} as a marker of prognosis in cancer."
"""Neither a species nor a symbol's letter case tells that the gene is human."""
_OPENINGS = (
    "The function of {name} ({main}) is poorly understood.",
    "We studied {main} in {subjects}.",
    "Little is known about how {main} acts during development.",
)
_FINDINGS = (
    "{main} mRNA was more abundant than in controls, whereas {other} was unchanged.",
    "Knockdown of {main} lowered the level of {other} protein.",
    "{other} bound to {main} and promoted its phosphorylation.",
    "Two variants in {other} were associated with a worse outcome.",
    "Overexpression of {other} restored growth in {main}-deficient cells.",
    "Staining for {main} and {other} was strongest in the nucleus.",
    "The promoter of {other} was methylated in a third of the samples.",
)
_WITHOUT_GENES = (
    "RNA was extracted from the cells and measured by RT-PCR, and protein by ELISA.",
    "The odds ratio (OR) was 1.8 (95% CI 1.2 to 2.6), after adjusting for age and BMI.",
    "Computed tomography (CT) and MRI showed a large mass in the liver.",
    "Samples were washed in PBS and treated with DMSO for 24 h.",
    "Acute kidney injury (AKI) was common in the ICU, and had an impact on survival.",
    "Reactive oxygen species (ROS) and ATP both fell as the disease progressed.",
    "A set of DNA markers was typed, and each SNP was tested under an additive model.",
    "Principal component analysis (PCA) separated the groups, with an AUC of 0.84.",
    "These results suggest a new target for treatment, which future studies should test.",
    "Mean arterial pressure (MAP) was recorded at rest and during the light phase.",
)


def probe(model: Model, tax_ids: Collection[int]) -> Labels:
    """The same articles for the same gene table, about the best-known genes of these species."""
    labels = Labels()
    for tax_id in sorted(tax_ids):
        choice, count = random.Random(tax_id), _ARTICLES.get(tax_id, _ARTICLES_OF_ANOTHER_SPECIES)
        genes = _best_known(model, tax_id, 2 * count)
        subjects = _SUBJECTS.get(tax_id, (species_name(tax_id),))
        for number in range(count):
            main, other = genes[2 * number % len(genes)], genes[(2 * number + 1) % len(genes)]
            alias = choice.choice(other.synonyms) if other.synonyms and choice.random() < _ALIASES else other.symbol
            slots = {
                "main": (main.symbol, main.gene_id),
                "name": (main.name or main.symbol, main.gene_id),
                "other": (alias, other.gene_id),
                "subjects": (choice.choice(subjects), None),
            }
            sentences = [*choice.sample(_FINDINGS, _SENTENCES // 2), *choice.sample(_WITHOUT_GENES, _SENTENCES // 2)]
            choice.shuffle(sentences)
            abstract = " ".join((choice.choice(_OPENINGS), *sentences))
            _add(labels, f"probe-{tax_id}-{number}", choice.choice(_TITLES), abstract, slots)
    for gene in _best_known(model, HUMAN, _TITLES_WITHOUT_A_SPECIES) if HUMAN in tax_ids else ():
        _add(
            labels, f"probe-title-{gene.gene_id}", _SILENT_TITLE, "", {"name": (gene.name or gene.symbol, gene.gene_id)}
        )
    return labels


def _best_known(model: Model, tax_id: int, count: int) -> list[Gene]:
    """By the citations of the gene or of its human ortholog."""
    lexicon = model.lexicon
    rows = (lexicon.tax_id == tax_id).nonzero()[0]
    best = rows[(-lexicon.citations[lexicon.lead[rows]]).argsort(kind="stable")[:count]]
    return list(filter(None, map(model.catalog.get, lexicon.gene_id[best].tolist())))


_Slots = dict[str, tuple[str, int | None]]
"""The text that fills each slot, and the gene that it names."""


def _add(labels: Labels, article: str, title: str, abstract: str, slots: _Slots) -> None:
    texts = {slot: text for slot, (text, _) in slots.items()}
    labels.citations[article] = Document(article, title.format_map(texts), abstract.format_map(texts))
    for start, end, gene_id in _mentions(f"{title} {abstract}", slots):
        labels.spans[article, start, end] = (gene_id,)
        labels.pairs.add((article, gene_id))


def _mentions(template: str, slots: _Slots) -> Iterator[tuple[int, int, int]]:
    end = 0
    for literal, slot, *_ in Formatter().parse(template):
        text, gene_id = slots[slot] if slot else ("", None)
        start = end + len(literal)
        end = start + len(text)
        if gene_id:
            yield start, end, gene_id
