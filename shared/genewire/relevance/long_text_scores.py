"""The confidence and the subject score of a long text's assignments."""

import numpy as np

from genewire.documents.concepts import GENE
from genewire.documents.document import SECTIONS
from genewire.lexicon.mesh_types import CHEMICAL, DISEASE
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Floats, Groups
from genewire.relevance.long_text_features import EVIDENCE_FEATURES, Evidence

WEIGHTS: dict[int, dict[str, float]] = {
    GENE.code: {
        "constant": 0.94,
        "surest_window": 0.61,
        "average_mention": 0.27,
        "windows": -0.39,
        "only_in_methods": -1.15,
        "only_in_tables_and_figures": -0.38,
        "only_short_names": -0.53,
        "articles_links": 0.53,
        "rival_named_nearby": -0.58,
        "stray_species": -0.65,
        "outside_species": -1.44,
        "spelt_as_another_species": -0.88,
    },
    CHEMICAL.code: {
        "constant": 0.73,
        "surest_window": 0.69,
        "average_mention": 0.49,
        "windows": -0.1,
        "only_short_names": -0.19,
    },
}
"""Of a logistic model for each type's code. `tools/fit_long_texts.py` fits them."""
_GENES_SLOPE, _GENES_INTERCEPT = 1.48, -0.93
"""Recalibrates the genes' log odds, which are too high on articles that no rule was made for. The same tool fits it."""
_UNFITTED = {"surest_window": 0.5, "average_mention": 0.5, "windows": 0.2}
"""For the types that no corpus of full texts has."""
_OF_DISEASES = _UNFITTED | {"only_in_methods": WEIGHTS[GENE.code]["only_in_methods"]}
"""At the bench, "agitation", "flushing" and "shock" are no diseases. Cell lines and species are at home there."""

_SECTION_WEIGHTS = {
    "title": 10,
    "abstract": 3,
    "results": 1,
    "figure": 1,
    "discussion": 0.7,
    "introduction": 0.5,
    "other": 0.5,
    "table": 0.2,
}
"""What a mention there says of what the article is about. One in the methods says nothing."""
_MANY_MENTIONS = 20
_BODY_ALONE = 0.45
"""The most that the body can make a subject score: the authors name their subject in the title or the abstract."""
_METHODS_ALONE = 0.001


def confidence(table: Evidence) -> Array:
    columns, odds = EVIDENCE_FEATURES.columns(table), np.zeros(len(table.type))
    for code in np.unique(table.type).tolist():
        rows = table.type == code
        weights = WEIGHTS.get(code, _OF_DISEASES if code == DISEASE.code else _UNFITTED)
        odds[rows] = sum(weight * columns[name][rows] for name, weight in weights.items())
    odds = np.where(table.type == GENE.code, _GENES_SLOPE * odds + _GENES_INTERCEPT, odds)
    # The genes' weights are fitted to those that only a body names, so they may not undercut the abstract's verdict.
    in_citation = table.of_link.max(table.links.confidence * table.is_in("title", "abstract"))
    return np.asarray(np.maximum(1 / (1 + np.exp(-odds)), in_citation * (table.type == GENE.code)))


def subject(table: Evidence, in_citation: Floats) -> Array:
    """If the assignment is right. `in_citation` is what the title and abstract alone make of each link."""
    by_section = np.array([_SECTION_WEIGHTS.get(section, 0) for section in SECTIONS])
    weight = table.of_link.sum(by_section[table.section] * table.is_kept) * table.mean
    most = Groups(pair_keys(table.article, table.type)).own_max(weight)
    in_body = _METHODS_ALONE + (_BODY_ALONE - _METHODS_ALONE) * weight / np.maximum(most, _MANY_MENTIONS)
    is_named_there = table.is_kept & table.is_in("title", "abstract")
    return np.asarray(np.maximum(table.of_link.max(in_citation * is_named_there), in_body))
