"""What the model says of a batch of citations, as arrays. `article` is always a position in the batch."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from genewire.numeric.pairs import pair_keys

Table = NDArray[np.void]

CONFIDENCE_FLOOR = 0.05
"""Assignments below this are never reported or stored."""

MENTION = np.dtype([("article", "i4"), ("start", "i4"), ("end", "i4"), ("family", "?"), ("probability", "f4")])
LINK = np.dtype([("mention", "i4"), ("gene_id", "i4")])
ASSIGNMENT = np.dtype(
    [
        ("article", "i4"),
        ("gene_id", "i4"),
        ("tax_id", "i4"),
        ("mentions", "i4"),
        ("ep", "f8"),  # NaN where the gene has no profile
        ("confidence", "f4"),  # that the article names this gene
        ("subject", "f4"),  # that the gene is what the article is about, not a passing mention
    ]
)


@dataclass(frozen=True)
class Annotations:
    """Mentions by (article, start), links by mention, and assignments by (article, gene_id).

    A mention may have no link or several (BRCA1/2). Every link has an assignment, and every assignment a link.
    """

    mentions: Table
    links: Table
    assignments: Table

    def above(self, min_confidence: float) -> "Annotations":
        """Drop the less confident assignments. Their mentions stay, unlinked."""
        kept = self.assignments["confidence"] >= np.float32(min_confidence)
        if kept.all():
            return self
        linked = pair_keys(self.mentions["article"][self.links["mention"]], self.links["gene_id"])
        assignment = pair_keys(self.assignments["article"], self.assignments["gene_id"]).searchsorted(linked)
        return Annotations(self.mentions, self.links[kept[assignment]], self.assignments[kept])
