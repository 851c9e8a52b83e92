"""What rounds of learning add to the confidence part's usage and priors.

It is kept in a part of its own. So the confidence part stays the starter's, and each round counts afresh.
"""

import numpy as np

from genewire.lexicon.usage import Usage
from genewire.linking.species_priors import ANNOTATED, NAMED
from genewire.numeric.arrays import Arrays
from genewire.numeric.ragged import Array, positions

PRIOR_CHANGE = np.dtype([("tax_id", "i4"), ("bucket", "i4"), ("weight", "f4")])
"""What is added to one weight of a prior."""


def with_taught(confidence: Arrays, taught: Arrays) -> Arrays:
    """Curators' articles count as annotated ones, and those with substances as linked ones."""
    arrays = {**confidence, **Usage.joined(confidence, taught)}
    for prior in (NAMED, ANNOTATED):
        if f"{prior}.changes" in taught and f"{prior}.taxa" in confidence:
            arrays[f"{prior}.weights"] = _changed_weights(confidence, prior, taught[f"{prior}.changes"])
    return arrays


def _changed_weights(confidence: Arrays, prior: str, changes: Array) -> Array:
    """A prior that was trained since may lack one of the species."""
    weights = confidence[f"{prior}.weights"].copy()
    species = positions(confidence[f"{prior}.taxa"], changes["tax_id"])
    known = species >= 0
    weights[species[known], changes["bucket"][known]] += changes["weight"][known]
    return weights
