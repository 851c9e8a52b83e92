"""One decision for a span that the genes' tagger and another both claim. Genes never depend on another type."""

from dataclasses import replace

import numpy as np

from genewire.documents.annotations import Annotations, Table
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags


def _bounds(mentions: Table) -> tuple[Array, Array]:
    return pair_keys(mentions["article"], mentions["start"]), pair_keys(mentions["article"], mentions["end"])


def with_mentions(annotations: Annotations, kept: Flags) -> Annotations:
    """With these mentions, and the assignments that they still support."""
    linked = kept[annotations.links["mention"]]
    links, assignments = annotations.links[linked], annotations.assignments.copy()
    links["mention"] = (kept.cumsum() - 1)[links["mention"]]
    assignments["mentions"] = np.bincount(annotations.assignment_of_links()[linked], minlength=len(assignments))
    return Annotations(
        annotations.mentions[kept], links, assignments[assignments["mentions"] > 0], annotations.concepts
    )


def _contested(mentions: Table, genes: Table) -> Flags:
    (start, end), (gene_start, gene_end) = _bounds(mentions), _bounds(genes)
    return np.greater(gene_start.searchsorted(end), gene_end.searchsorted(start, "right"))


def yielding(others: Annotations, genes: Annotations, last_words: Array | None = None) -> Annotations:
    """A gene or family keeps its span, so that mentions never overlap.

    Given where each mention's last word starts, a name around a gene ("G6PD deficiency") is cut to that word.
    """
    if last_words is not None:
        mentions = others.mentions.copy()
        mentions["start"] = np.where(_contested(mentions, genes.mentions), last_words, mentions["start"])
        others = replace(others, mentions=mentions)
    kept = ~_contested(others.mentions, genes.mentions)
    return others if kept.all() else with_mentions(others, kept)
