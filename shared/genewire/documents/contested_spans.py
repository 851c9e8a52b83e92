"""One decision for a span that the genes' tagger and another both claim. Genes never depend on another type."""

import numpy as np

from genewire.documents.annotations import Annotations, Table
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, ranges


def _bounds(mentions: Table) -> tuple[Array, Array]:
    return pair_keys(mentions["article"], mentions["start"]), pair_keys(mentions["article"], mentions["end"])


def _only(annotations: Annotations, kept: Flags) -> Annotations:
    """With these mentions, and the assignments that they still support."""
    linked = kept[annotations.links["mention"]]
    links, assignments = annotations.links[linked], annotations.assignments.copy()
    links["mention"] = (kept.cumsum() - 1)[links["mention"]]
    assignments["mentions"] = np.bincount(annotations.assignment_of_links()[linked], minlength=len(assignments))
    return Annotations(
        annotations.mentions[kept], links, assignments[assignments["mentions"] > 0], annotations.concepts
    )


def yielding(others: Annotations, genes: Annotations) -> Annotations:
    """A gene or family keeps its span. A longer name around it, as "insulin resistance" is, is another span."""
    (start, end), (gene_start, gene_end) = _bounds(others.mentions), _bounds(genes.mentions)
    mention, gene = ranges(gene_end.searchsorted(start, "right"), gene_start.searchsorted(end))
    before, after = gene_start[gene] - start[mention], end[mention] - gene_end[gene]
    is_inside = (before >= 0) & (after >= 0) & (before + after > 0)
    kept = np.ones(len(start), bool)
    kept[mention[~is_inside]] = False
    return others if kept.all() else _only(others, kept)
