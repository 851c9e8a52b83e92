"""What the adapter knows of each pair besides the forests' features: the scorer's verdict, and the curators' usage."""

import numpy as np

from genewire.documents.concepts import FAMILY
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.species import HUMAN, MOUSE, RAT
from genewire.lexicon.usage import SEEN, Usage
from genewire.linking.linker import Links, in_the_running
from genewire.numeric.features import LOWERS, RAISES, Columns, FeatureSet, ForestPlan
from genewire.numeric.forests import Forest
from genewire.numeric.hashing import combine
from genewire.numeric.ragged import Array, Flags, Floats, among
from genewire.relevance.confidence_features import Pairs
from genewire.relevance.findings import Findings
from genewire.relevance.odds import log_odds

ADAPTER = ForestPlan("adapter", trees=100, learning_rate=0.05)
"""How far the curators' view of a pair is from the confidence forest's."""

_POSSIBLE_SPECIES = 0.05
_OVERRULED = 0.1
"""What is left of the confidence of a pair that only the curators' usage speaks for."""


class Contenders:
    """One row per pair: those that are in the running, and those that curators have meant by the same name."""

    def __init__(self, findings: Findings, links: Links, lexicon: Lexicon, usage: Usage, forest: Forest) -> None:
        """`usage` is the curators' alone, and `forest` the confidence forest."""
        self.findings, self.links, candidates = findings, links, links.candidates
        self.agreeing: Floats = usage.in_annotated(candidates.key, lexicon.gene_id[candidates.lead])
        """For each candidate, the curated articles that use its name for the gene or an ortholog."""
        self.using: Floats = usage.in_annotated(candidates.key, np.full(len(candidates.key), SEEN))
        running = in_the_running(links)
        curated = (self.agreeing > 0) & (links.right_species > _POSSIBLE_SPECIES)
        self.pairs = Pairs(links, (running | curated).nonzero()[0], lexicon)
        self.confidence: Floats = forest.probability(self.pairs.columns(forest.features))
        self.usual: Flags = (self.best(running) > 0) & self.pairs.sound
        """Whether the scorer would have considered it without the curators."""
        self.allowed: Flags = self.usual | (self.best(self.agreeing) > 0)
        """A rule still withholds a link that no curator has made."""
        self.start: Floats = log_odds(np.where(self.usual, self.confidence, self.confidence * _OVERRULED))

    def best(self, of_candidates: Array) -> Array:
        """The highest value among each pair's candidates."""
        return self.pairs.of_link.max(of_candidates[self.pairs.rows].astype(float))

    def columns(self, names: list[str]) -> Columns:
        own = ADAPTER_FEATURES.columns(self)
        return self.pairs.columns(name for name in names if name not in own) | own

    def identities(self) -> Array:
        """(2, pairs): a hash of the gene, and one of the gene with its name."""
        gene_id, name = self.pairs.gene_id.astype(np.int64), self.links.candidates.key[self.pairs.best]
        return np.array((combine(np.zeros_like(name), gene_id), combine(name, gene_id)))


ADAPTER_FEATURES = FeatureSet[Contenders]()
feature = ADAPTER_FEATURES.declare


# The scorer's verdict


@feature(ADAPTER, direction=RAISES)
def confidence_odds(contenders: Contenders) -> Array:
    return log_odds(contenders.confidence)


@feature(ADAPTER, direction=RAISES)
def lead_odds(contenders: Contenders) -> Array:
    return log_odds(contenders.links.right_lead[contenders.pairs.best])


@feature(ADAPTER, direction=RAISES)
def species_odds(contenders: Contenders) -> Array:
    return log_odds(contenders.links.right_species[contenders.pairs.best])


@feature(ADAPTER, direction=RAISES)
def species_lead(contenders: Contenders) -> Array:
    """How far its species is ahead of the likeliest other."""
    links = contenders.links
    return links.candidates.by_meaning.margin(links.right_species)[contenders.pairs.best]


@feature(ADAPTER)
def overruled(contenders: Contenders) -> Array:
    return ~contenders.usual


@feature(ADAPTER)
def named_as_family(contenders: Contenders) -> Array:
    findings = contenders.findings
    as_genes = findings.form[findings.mentions["type"] != FAMILY.code]
    return np.equal(contenders.best(among(contenders.links.candidates.form, as_genes)), 0)


# What curators have meant by its name


@feature(ADAPTER, direction=RAISES)
def curated_for(contenders: Contenders) -> Array:
    return contenders.best(contenders.agreeing)


@feature(ADAPTER, direction=LOWERS)
def curated_against(contenders: Contenders) -> Array:
    return np.asarray(contenders.using - contenders.agreeing)[contenders.pairs.best]


@feature(ADAPTER, direction=RAISES)
def curated_share(contenders: Contenders) -> Array:
    return contenders.best((contenders.agreeing + 0.25) / (contenders.using + 0.5))


@feature(ADAPTER, direction=RAISES)
def curated_surprise(contenders: Contenders) -> Array:
    """That share, as far as the linker doubts the meaning."""
    return np.asarray(curated_share(contenders) * (1 - contenders.links.right_lead[contenders.pairs.best]))


@feature(ADAPTER, direction=RAISES)
def curated_though_overruled(contenders: Contenders) -> Array:
    return np.asarray(curated_share(contenders) * ~contenders.usual)


# The species that are most often taken for each other, among which curators have their own habits


@feature(ADAPTER)
def of_human(contenders: Contenders) -> Array:
    return np.equal(contenders.pairs.tax_id, HUMAN)


@feature(ADAPTER)
def of_mouse(contenders: Contenders) -> Array:
    return np.equal(contenders.pairs.tax_id, MOUSE)


@feature(ADAPTER)
def of_rat(contenders: Contenders) -> Array:
    return np.equal(contenders.pairs.tax_id, RAT)
