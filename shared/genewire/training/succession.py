"""A retired gene's successor takes over its profile."""

import numpy as np

from genewire.lexicon.catalog import Catalog
from genewire.numeric.arrays import Arrays
from genewire.numeric.hashing import combine
from genewire.numeric.ragged import Array, offsets_from, positions
from genewire.relevance.ep import Profiles


def has_retired_genes(profiles: Profiles, catalog: Catalog) -> bool:
    return bool((catalog.current_ids(profiles.gene_ids) != profiles.gene_ids).any())


def handed_on(arrays: Arrays, catalog: Catalog) -> Arrays:
    """The arrays of the profiles, with each retired gene's counts added to its successor's."""
    profiles = Profiles(arrays)
    if not has_retired_genes(profiles, catalog):
        return arrays
    gene_ids, heir = np.unique(catalog.current_ids(profiles.gene_ids), return_inverse=True)
    by_heir = np.split(heir.argsort(), np.bincount(heir).cumsum()[:-1])
    rows = [_joined(profiles, members) for members in by_heir]
    merged: dict[str, Array] = {
        "gene_ids": gene_ids,
        "articles": np.bincount(heir, profiles.articles).astype(np.int64),
        "links": _links(profiles, gene_ids[heir]),
        "offsets": offsets_from([len(counts) for _, counts in rows]),
        "steps": np.concatenate([steps for steps, _ in rows]),
        "counts": np.concatenate([counts for _, counts in rows]),
    }
    if "priors" in arrays:
        merged["priors"] = np.bincount(heir, profiles.priors)
    return {**arrays, **merged}


def _joined(profiles: Profiles, members: Array) -> tuple[Array, Array]:
    """Steps and counts. An article in two of the profiles counts twice, but never for more than the background has."""
    numbers, counts = map(np.concatenate, zip(*map(profiles.profile, members), strict=True))
    if len(members) > 1:
        numbers, word = np.unique(numbers, return_inverse=True)
        counts = np.minimum(np.bincount(word, counts), profiles.background[numbers])
    return np.diff(numbers, prepend=0).astype(np.int32), counts.astype(np.int32)


def _links(profiles: Profiles, current_ids: Array) -> Array:
    """With those of the successors, so that an article still does not count toward its own score."""
    links = [profiles.links]
    for at in (profiles.gene_ids != current_ids).nonzero()[0]:
        under_old_id = combine(profiles.counted, np.full(len(profiles.counted), profiles.gene_ids[at], np.int64))
        fingerprints = profiles.counted[positions(profiles.links, under_old_id) >= 0]
        links.append(combine(fingerprints, np.full(len(fingerprints), current_ids[at], np.int64)))
    return np.unique(np.concatenate(links))
