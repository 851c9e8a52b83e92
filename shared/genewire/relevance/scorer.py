"""Turns candidates into assignments: one confidence for each article and gene, and whether it is the subject."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from genewire.documents.annotations import ASSIGNMENT, CONFIDENCE_FLOOR, LINK, Annotations
from genewire.documents.concepts import GENE
from genewire.documents.contested_spans import yielding
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.usage import Usage
from genewire.linking.forest_plans import CONFIDENCE, SUBJECT
from genewire.linking.link_features import best_mention
from genewire.linking.linker import Linker, Links, in_the_running
from genewire.mentions.spans import WEAKEST
from genewire.numeric.features import Columns, rows_of
from genewire.numeric.forests import Forest
from genewire.numeric.pairs import pair_keys, unpair
from genewire.numeric.ragged import Array, Floats, Groups, Rows, distinct, members, offsets_of
from genewire.relevance.adapter import Adapter
from genewire.relevance.adapter_features import Contenders
from genewire.relevance.confidence_features import Pairs
from genewire.relevance.ep import Profiles
from genewire.relevance.findings import Findings
from genewire.relevance.lift_features import LIFT_FEATURES, Lifts
from genewire.relevance.subject_features import SUBJECT_FEATURES, Prominence, share_of_mentions


class Assigned(NamedTuple):
    """The pairs that are kept, and their links to mentions."""

    pair: Rows
    confidence: Floats
    mention: Rows
    """For each link."""
    links: Groups
    """Groups the links by kept pair."""


def assign(findings: Findings, pairs: Pairs, confidence: Floats, floor: float, cutoff: float) -> Assigned:
    """A pair needs the floor. But a tentative mention stands or falls with its own link, and needs the cutoff."""
    by_form = findings.form.argsort(kind="stable")
    link, at = members(offsets_of(findings.form[by_form], len(by_form)), pairs.links.candidates.form[pairs.rows])
    mention, pair = by_form[at], pairs.of_link.of_row[link]
    firm = (confidence[pair] >= cutoff) & pairs.is_strong[link]
    kept = np.where(findings.tentative[mention], firm, confidence[pair] >= floor)
    mention, pair = unpair(distinct(pair_keys(mention, pair)[kept]))
    links = Groups(pair)
    return Assigned(pair[links.first], confidence[pair[links.first]], mention, links)


def subject_columns(findings: Findings, pairs: Pairs, assigned: Assigned, names: list[str]) -> Columns:
    place = findings.place[assigned.mention]
    own = SUBJECT_FEATURES.columns(Prominence(pairs.article[assigned.pair], assigned.confidence, assigned.links, place))
    return rows_of(pairs.columns(name for name in names if name not in own), assigned.pair) | own


def _annotations(findings: Findings, pairs: Pairs, assigned: Assigned, ep: Floats, subject: Floats) -> Annotations:
    """A linked mention is a gene's, and is reported."""
    mentions, reported = findings.mentions.copy(), findings.reported.copy()
    mentions["type"][assigned.mention], reported[assigned.mention] = GENE.code, True
    assignments = np.zeros(len(assigned.pair), ASSIGNMENT)
    assignments["article"] = pairs.article[assigned.pair]
    assignments["concept"] = pairs.gene_id[assigned.pair]
    assignments["tax_id"] = pairs.tax_id[assigned.pair]
    assignments["mentions"] = assigned.links.size()
    assignments["ep"] = ep[pairs.best[assigned.pair]]
    assignments["confidence"] = assigned.confidence
    assignments["subject"] = subject * assigned.confidence
    links = np.empty(len(assigned.mention), LINK)
    links["mention"] = (reported.cumsum() - 1)[assigned.mention]
    links["concept"] = assignments["concept"][assigned.links.of_row]
    return Annotations(mentions.compress(reported), links, assignments)


class Scorer:
    """Without enough linked articles to learn a subject forest from, a gene's share of the mentions stands in."""

    def __init__(
        self,
        lexicon: Lexicon,
        profiles: Profiles,
        arrays: Mapping[str, Array],
        cutoff: float,
        adapter: Adapter | None = None,
    ) -> None:
        self.lexicon, self.profiles, self.cutoff = lexicon, profiles, cutoff
        self._linker, self._confidence = Linker(arrays), Forest(arrays, CONFIDENCE)
        self._subject, self._adapter = Forest.if_trained(arrays, SUBJECT), adapter

    def judge(self, findings: Findings) -> tuple[Links, Lifts]:
        assert findings.candidates and findings.words
        lifts = Lifts(findings.candidates, findings.words, self.lexicon, self.profiles)
        features = findings.candidates.features | LIFT_FEATURES.columns(lifts)
        return self._linker.judge(findings.candidates, features), lifts

    def contenders(self, findings: Findings, links: Links, curated: Usage) -> Contenders:
        return Contenders(findings, links, self.lexicon, curated, self._confidence)

    def assign(self, findings: Findings, links: Links) -> tuple[Pairs, Assigned]:
        """The dictionary tagger's links are all kept. The forests have seen no span that the CRF rules out."""
        (chosen,) = links.candidates.chosen.nonzero()
        if self._adapter and not len(chosen):
            contenders = self.contenders(findings, links, self._adapter.usage)
            adapted = self._adapter.confidence(contenders)
            return contenders.pairs, assign(findings, contenders.pairs, adapted, CONFIDENCE_FLOOR, self.cutoff)
        pairs = Pairs(links, chosen if len(chosen) else in_the_running(links).nonzero()[0], self.lexicon)
        confidence = self._confidence.probability(pairs.columns(self._confidence.features))
        if len(chosen):
            plausibility = np.minimum(links.candidates[best_mention][pairs.best] / WEAKEST, 1)
            return pairs, assign(findings, pairs, confidence * plausibility, 0, self.cutoff)
        return pairs, assign(findings, pairs, confidence * pairs.sound, CONFIDENCE_FLOOR, self.cutoff)

    def score(self, findings: Findings) -> Annotations:
        genes = self._genes(findings)
        if not findings.families:
            return genes
        # Only an adapter links a family's name to a gene.
        return Annotations.joined([genes, yielding(findings.families, genes) if self._adapter else findings.families])

    def _genes(self, findings: Findings) -> Annotations:
        if findings.candidates is None:
            return Annotations(findings.mentions.compress(findings.reported))
        links, lifts = self.judge(findings)
        pairs, assigned = self.assign(findings, links)
        columns = subject_columns(findings, pairs, assigned, self._subject.features if self._subject else [])
        subject = self._subject.probability(columns) if self._subject else columns[share_of_mentions.__name__]
        return _annotations(findings, pairs, assigned, lifts.ep, subject)
