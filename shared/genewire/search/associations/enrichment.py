"""The diseases and chemicals that more of a list's genes are named with than as many equally studied genes would be.

Genes are put in strata by species and number of articles. If the list were drawn at random within each stratum, the
number of its genes that share an article with a concept would be a sum of hypergeometric counts. Such a sum is one of
independent trials (Vatutin and Mikhailov 1982), whose tail from one above its mean is no heavier than that of the
binomial with the same mean (Hoeffding 1956). So the binomial's tail is a p-value that errs on the safe side.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc
from sqlalchemy import Connection

from genewire.documents.concepts import GENE, EntityType
from genewire.errors import GenewireError
from genewire.index import stored_concepts
from genewire.lexicon.species import species_name
from genewire.numeric.hashing import frozen
from genewire.numeric.kernels import kernel
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, offsets_from, positions
from genewire.search.association_results import DISCOVERY_FDR, EnrichedConcept, Enrichment
from genewire.search.associations.gene_links import ENRICHED_TYPES
from genewire.search.associations.literature import Literature
from genewire.text.wording import counted

STRATUM_RATIO = 1.3
"""The genes of a stratum differ in their numbers of articles by less than this factor."""
FEWEST_GENES = 2
_NAMED_GENES = 10


class Tests(NamedTuple):
    """For each concept that enough genes of the list could have had."""

    concept: Array
    observed: Array
    expected: Array
    p_value: Array
    fdr: Array


def tests_of(literature: Literature, listed: Array, background: Array, kinds: Sequence[EntityType]) -> Tests:
    """`listed` and `background` are genes of the digest, and the second holds the first."""
    totals = literature.abstract_totals
    levels = np.where(totals > 0, 1 + np.log(np.maximum(totals, 1)) / np.log(STRATUM_RATIO), 0).astype(np.int64)
    keys = pair_keys(literature.tax_ids, levels)
    strata, drawn = np.unique(keys[listed], return_counts=True)
    stratum = positions(strata, keys[background])
    peers, stratum = background[stratum >= 0], stratum[stratum >= 0]
    links = literature.links
    concepts = links.shape[1]
    expected, possible = np.zeros(concepts), np.zeros(concepts, np.int64)
    by_stratum, bounds = peers[stratum.argsort()], offsets_from(np.bincount(stratum, minlength=len(strata)))
    _add_chances(frozen(links.indptr), frozen(links.indices), by_stratum, bounds, drawn, expected, possible)
    observed = np.bincount(links[listed].indices, minlength=concepts)

    tested = ((possible >= FEWEST_GENES) & literature.of_types(*kinds)).nonzero()[0]
    observed, expected, possible = observed[tested], expected[tested], possible[tested]
    p_values, above = np.ones(len(tested)), observed >= expected + 1
    p_values[above] = bdtrc(observed[above] - 1, possible[above], expected[above] / possible[above])
    return Tests(tested, observed, expected, p_values, benjamini_hochberg(p_values))


@kernel
def _add_chances(
    starts: Array, linked: Array, peers: Array, bounds: Array, drawn: Array, expected: Array, possible: Array
) -> None:
    """Adds how many of the genes drawn from each stratum are expected to have each concept, and how many can have it.

    A gene's concepts are `linked[starts[gene]:starts[gene + 1]]`, and `bounds` cuts `peers` into strata likewise.
    """
    holders, met = np.zeros(len(expected), np.int32), np.empty(len(expected) + 1, np.uint32)
    for stratum in range(len(drawn)):
        count = 0
        for gene in peers[bounds[stratum] : bounds[stratum + 1]]:
            for link in range(starts[gene], starts[gene + 1]):
                met[count] = concept = np.uint32(linked[link])
                count += holders[concept] == 0
                holders[concept] += 1
        share = drawn[stratum] / (bounds[stratum + 1] - bounds[stratum])
        for concept in met[:count]:
            expected[concept] += holders[concept] * share
            possible[concept] += min(holders[concept], drawn[stratum])
            holders[concept] = 0


def benjamini_hochberg(p_values: Array) -> Array:
    order = p_values.argsort()
    scaled = p_values[order] * len(order) / np.arange(1, len(order) + 1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return adjusted


def enrich(
    connection: Connection,
    literature: Literature,
    gene_ids: Sequence[int],
    background_ids: Sequence[int] | None,
    kinds: Sequence[EntityType],
    limit: int | None,
) -> Enrichment:
    if not set(kinds) <= set(ENRICHED_TYPES):
        raise GenewireError("a list is tested for the types disease and chemical only")
    numbers, catalog = literature.digest.numbers, literature.model.catalog
    has_articles = literature.find(gene_ids) >= 0
    notes = _left_out(literature, np.array(gene_ids, np.int64)[~has_articles], "without an article in this index")
    is_listed = literature.flags(gene_ids)
    if background_ids is None:
        taxa = sorted(set(literature.tax_ids[is_listed].tolist()))
        in_background = literature.of_types(GENE) & np.isin(literature.tax_ids, taxa)
        described = f"all {' and '.join(map(species_name, taxa))} genes".replace("  ", " ")
    else:
        in_background, described = literature.flags(background_ids), "the genes given as the background"
        notes += _left_out(literature, numbers[is_listed & ~in_background], "not in the background")
    listed, background = (is_listed & in_background).nonzero()[0], in_background.nonzero()[0]
    if len(listed) < FEWEST_GENES:
        raise GenewireError(" ".join([f"Enrichment needs at least {FEWEST_GENES} genes that have articles.", *notes]))

    tests = tests_of(literature, listed, background, kinds)
    shown = (tests.p_value < 1).nonzero()[0]
    shown = shown[tests.p_value[shown].argsort(kind="stable")][:limit]
    named = stored_concepts.by_number(connection, numbers[tests.concept[shown]].tolist())
    holders = literature.links[listed][:, tests.concept[shown]].T.tocsr()
    listed_ids = numbers[listed]
    symbols = dict(zip(listed_ids.tolist(), catalog.symbols(listed_ids), strict=True))
    rows = []
    for place, at in enumerate(shown.tolist()):
        kind, concept_id, name = named[int(numbers[tests.concept[at]])]
        own = sorted(listed_ids[holders.indices[holders.indptr[place] : holders.indptr[place + 1]]].tolist())
        figures = (float(f"{column[at]:.4g}") for column in (tests.expected, tests.p_value, tests.fdr))
        expected, p_value, fdr = figures
        own_symbols = [symbols[gene_id] for gene_id in own]
        rows.append(EnrichedConcept(kind.name, concept_id, name, len(own), expected, p_value, fdr, own_symbols, own))
    return Enrichment(
        rows,
        genes=len(listed),
        background=f"{described} with an article in this index",
        background_genes=len(background),
        tested=len(tests.concept),
        discoveries=int(np.count_nonzero(tests.fdr <= DISCOVERY_FDR)),
        notes=notes,
    )


def _left_out(literature: Literature, gene_ids: Array, why: str) -> list[str]:
    if not len(gene_ids):
        return []
    names = ", ".join(literature.model.catalog.symbols(gene_ids[:_NAMED_GENES]))
    more = " and others" if len(gene_ids) > _NAMED_GENES else ""
    return [f"The test leaves out {counted(len(gene_ids), 'gene')} {why}: {names}{more}."]
