"""One decision for a span that the genes' tagger and another both claim. Genes never depend on another type."""

from dataclasses import replace

import numpy as np

from genewire.documents.annotations import Annotations, Table
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags

_NEVER = np.array([np.iinfo(np.int64).max])


def _bounds(mentions: Table) -> tuple[Array, Array]:
    start = pair_keys(mentions["article"], mentions["start"])
    return start, start + (mentions["end"] - mentions["start"])


def with_mentions(annotations: Annotations, kept: Flags) -> Annotations:
    """With these mentions, and the assignments that they still support."""
    linked = kept[annotations.links["mention"]]
    links, assignments = annotations.links.compress(linked), annotations.assignments.copy()
    links["mention"] = (kept.cumsum() - 1)[links["mention"]]
    assignments["mentions"] = np.bincount(annotations.assignment_of_links()[linked], minlength=len(assignments))
    return Annotations(
        annotations.mentions.compress(kept),
        links,
        assignments.compress(assignments["mentions"] > 0),
        annotations.concepts,
    )


def _contested(mentions: Table, genes: Table) -> Flags:
    (start, end), (gene_start, gene_end) = _bounds(mentions), _bounds(genes)
    following = gene_end.searchsorted(start, "right")
    return np.asarray(np.concatenate((gene_start, _NEVER))[following] < end)


def yielding(others: Annotations, genes: Annotations, last_words: Array | None = None) -> Annotations:
    """A gene or family keeps its span, so that mentions never overlap.

    Given where each mention's last word starts, a name around a gene ("G6PD deficiency") is cut to that word.
    """
    if not len(others.mentions) or not np.count_nonzero(is_contested := _contested(others.mentions, genes.mentions)):
        return others
    if last_words is not None:
        mentions = others.mentions.copy()
        mentions["start"] = np.where(is_contested, last_words, mentions["start"])
        return yielding(replace(others, mentions=mentions), genes)
    return with_mentions(others, ~is_contested)
