"""How well a model's genes agree with curators' decisions."""

from collections.abc import Sequence
from dataclasses import replace
from math import fsum

from genewire.evaluation.gold_labels import Labels
from genewire.evaluation.predictions import Predictions
from genewire.training.curated_articles import Curated


def as_gold(articles: Sequence[Curated]) -> Labels:
    citations = {str(article.citation.pmid): article.citation for article in articles}
    return Labels(citations, pairs={(str(one.citation.pmid), gene) for one in articles for gene in one.right})


def where_decided(articles: Sequence[Curated], labels: Labels) -> Labels:
    """Without the pairs of which the curators have said nothing."""
    by_pmid = {str(article.citation.pmid): article for article in articles}
    return replace(labels, pairs={(pmid, gene) for pmid, gene in labels.pairs if by_pmid[pmid].decides(gene)})


def squared_error(articles: Sequence[Curated], predictions: Predictions) -> float:
    """Of genes' confidences, over the decided pairs. It tells two models apart by fewer articles than F1 does."""
    by_pmid = {article.citation.pmid: article for article in articles}
    confidences = {(pmid, gene): 0.0 for pmid, article in by_pmid.items() for gene in article.right}
    for citations, annotations in predictions.batches:
        for at, gene, confidence in annotations.assignments[["article", "concept", "confidence"]].tolist():
            if by_pmid[citations[at].pmid].decides(gene):
                confidences[citations[at].pmid, gene] = confidence
    errors = (confidence - (gene in by_pmid[pmid].right) for (pmid, gene), confidence in confidences.items())
    return fsum(error**2 for error in errors)
