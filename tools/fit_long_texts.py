"""Fits the weights by which a long text's windows give its confidence, and prints them for `long_text_scores.py`.

The genes' are fitted to long_text_labels.tsv, which is model-labelled, and the chemicals' to NLM-Chem's training set.
long_text_calibration.tsv is a later random sample, also model-labelled, with the confidences that the genes' weights
gave it before recalibration. It must be drawn again whenever those weights change.
"""

import csv
from pathlib import Path

import click
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from genewire.documents.concepts import GENE
from genewire.documents.tag_options import TagOptions
from genewire.evaluation.measures import calibration, expected_calibration_error
from genewire.formats.corpora import read_corpus
from genewire.formats.inputs import expand, read_citations
from genewire.lexicon.mesh_types import CHEMICAL
from genewire.models import stages
from genewire.models.current_model import current_model
from genewire.relevance.long_text_features import EVIDENCE_FEATURES
from genewire.relevance.long_text_scores import WEIGHTS
from genewire.relevance.long_texts import LongTexts

LABELS = Path(__file__).with_name("long_text_labels.tsv")
CALIBRATION = Path(__file__).with_name("long_text_calibration.tsv")
FOLDS = 5


def evidence(documents, kind):
    """The features of each pair, and its article's position and its concept's ID."""
    model = current_model()
    tagged = stages.tag(model, documents, TagOptions(types=(kind.name,)))
    texts = LongTexts(stages.score_windows(model, tagged), tagged.windows, tagged.organisms, model.lexicon)
    found = texts.annotations()
    pairs = found.assignments[["article", "concept"]].tolist()
    named = [(article, number if kind == GENE else found.concepts[number].id) for article, number in pairs]
    return EVIDENCE_FEATURES.columns(texts.evidence), named


def fit(kind, columns, pairs, verdicts):
    """Of the features that the type has weights for. Pairs without a verdict are left out."""
    rows = [row for row, pair in enumerate(pairs) if pair in verdicts]
    right, articles = np.array([verdicts[pairs[row]] for row in rows]), [pairs[row][0] for row in rows]
    names = [name for name in WEIGHTS[kind.code] if name != "constant"]
    table = np.column_stack([columns[name][rows] for name in names])
    learner = LogisticRegression(max_iter=1000)
    unseen = cross_val_predict(learner, table, right, groups=articles, cv=GroupKFold(FOLDS), method="predict_proba")
    surest = 1 / (1 + np.exp(-columns["surest_window"][rows]))
    click.echo(f"# {kind.name}: {len(rows)} pairs, {right.sum()} right")
    for label, chance in (("the surest window alone", surest), ("cross-validated", unseen[:, 1])):
        error, brier = expected_calibration_error(calibration(chance, right)), np.mean((chance - right) ** 2)
        click.echo(f"# {label}: calibration error {error:.3f}, Brier score {brier:.3f}")
    learner.fit(table, right)
    weights = dict(zip(["constant", *names], [*learner.intercept_, *learner.coef_[0]], strict=True))
    click.echo({name: round(float(weight), 2) for name, weight in weights.items()})


def fit_genes(data):
    with LABELS.open() as file:
        labels = list(csv.DictReader(file, delimiter="\t"))
    archives = [path for path in expand([data / "fulltext"]) if not path.name.startswith("formats")]
    by_doi = {document.doi: document for path in archives for document in read_citations(path)}
    dois = sorted({label["doi"] for label in labels})
    verdicts = {(dois.index(label["doi"]), int(label["gene_id"])): label["right"] == "yes" for label in labels}
    fit(GENE, *evidence([by_doi[doi] for doi in dois], GENE), verdicts)


def recalibrate_genes():
    with CALIBRATION.open() as file:
        labels = list(csv.DictReader(file, delimiter="\t"))
    chance = np.array([[float(label["confidence"])] for label in labels])
    learner = LogisticRegression().fit(np.log(chance / (1 - chance)), [label["right"] == "yes" for label in labels])
    click.echo(f"# genes' recalibration: slope {learner.coef_.item():.2f}, intercept {learner.intercept_.item():.2f}")


def fit_chemicals(data):
    corpus = list(read_corpus(data / "gold/train/nlm-chem.pubtator.gz"))
    gold = {
        (at, one) for at, text in enumerate(corpus) for label in text.labels for one in CHEMICAL.concept_ids(label.ids)
    }
    columns, pairs = evidence([text.citation for text in corpus], CHEMICAL)
    fit(CHEMICAL, columns, pairs, {pair: pair in gold for pair in pairs})


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data):
    fit_genes(data)
    recalibrate_genes()
    fit_chemicals(data)


if __name__ == "__main__":
    main()
