"""Turns candidates into assignments: one confidence for each article and gene, and whether it is the subject."""

from collections.abc import Mapping

import numpy as np

from genewire.documents.annotations import ASSIGNMENT, CONFIDENCE_FLOOR, LINK, Annotations
from genewire.lexicon.name_index import Lexicon
from genewire.linking.candidates import Columns
from genewire.linking.linker import Linker, Links, choose_links, link_columns
from genewire.models.gene_tagger import Candidates
from genewire.numeric.forests import Forest
from genewire.numeric.ragged import Array, Groups, distinct, members, offsets_of
from genewire.relevance.ep import Profiles


def _subject_columns(
    candidates: Candidates, pairs: Columns, confidence: Array, mention: Array, of_pair: Groups
) -> Columns:
    """`mention` has a row for each link, and `of_pair` groups those."""
    articles, place = Groups(pairs["article"]), candidates.place[mention]
    count = of_pair.size()
    weight = count * (confidence >= 0.5)
    return {
        "mentions": count,
        "first place": -of_pair.max(-place),
        "last place": of_pair.max(place),
        "share of mentions": count / (articles.sum(weight)[articles.of_row] - weight + count),
        "most mentions of another": articles.rival(weight, 0),
        "genes": articles.sum(confidence >= 0.5)[articles.of_row],
        "genes in title": articles.sum(of_pair.max(place < 0) & (confidence >= 0.5))[articles.of_row],
        "names": pairs["names"],
        "lift": pairs["lift"],
    }


class Scorer:
    def __init__(self, lexicon: Lexicon, profiles: Profiles, arrays: Mapping[str, Array], cutoff: float) -> None:
        self.lexicon, self.profiles, self.cutoff = lexicon, profiles, cutoff
        self._linker, self._confidence = Linker(arrays), Forest(arrays, "confidence")
        self._subject = Forest(arrays, "subject") if "subject.leaf" in arrays else None

    def judged(self, candidates: Candidates) -> Columns:
        return self._linker.judged(link_columns(candidates, self.lexicon, self.profiles))

    def assign(self, candidates: Candidates) -> tuple[Annotations, Columns]:
        """The annotations, and what the subject forest is told of each assignment."""
        columns = self.judged(candidates)
        links = choose_links(columns)
        confidence = self._confidence.probability(links.columns)
        if "chosen" in columns:  # the forests have seen no span that the CRF rules out
            confidence *= np.minimum(links.columns["is a gene"] * 10, 1)
            return assemble(candidates, self.lexicon, links, confidence, 0, self.cutoff)
        confidence *= links.columns["sound"]
        return assemble(candidates, self.lexicon, links, confidence, CONFIDENCE_FLOOR, self.cutoff)

    def score(self, candidates: Candidates) -> Annotations:
        if not candidates.columns:
            return Annotations(candidates.mentions[candidates.reported], np.zeros(0, LINK), np.zeros(0, ASSIGNMENT))
        annotations, columns = self.assign(candidates)
        subject = self._subject.probability(columns) if self._subject else columns["share of mentions"]
        annotations.assignments["subject"] = subject * annotations.assignments["confidence"]
        return annotations


def assemble(
    candidates: Candidates, lexicon: Lexicon, links: Links, confidence: Array, floor: float, cutoff: float
) -> tuple[Annotations, Columns]:
    by_form = candidates.form.argsort(kind="stable")
    link, at = members(offsets_of(candidates.form[by_form], len(by_form)), candidates.columns["form"][links.rows])
    mention, pair = by_form[at], links.pairs.of_row[link]
    # A tentative mention stands or falls with its own link, however sure other names make its gene.
    firm = (confidence[pair] >= cutoff) & (links.probability[link] * 2 >= links.columns["best link"][pair])
    kept = np.where(candidates.tentative[mention], firm, confidence[pair] >= floor)
    keys = distinct(mention[kept] << 32 | pair[kept])
    of_pair = Groups(keys & 0xFFFFFFFF)
    mention, rows, pair = keys >> 32, keys[of_pair.first] & 0xFFFFFFFF, of_pair.of_row
    pairs, confidence = {key: values[rows] for key, values in links.columns.items()}, confidence[rows]

    mentions, reported = candidates.mentions.copy(), candidates.reported.copy()
    mentions["family"][mention], reported[mention] = False, True
    assignments = np.zeros(len(rows), ASSIGNMENT)
    assignments["article"], assignments["ep"], assignments["confidence"] = pairs["article"], pairs["ep"], confidence
    assignments["gene_id"], assignments["tax_id"] = lexicon.gene_id[pairs["gene"]], lexicon.tax_id[pairs["gene"]]
    assignments["mentions"] = np.bincount(pair, minlength=len(rows))
    table = np.empty(len(mention), LINK)
    table["mention"], table["gene_id"] = (reported.cumsum() - 1)[mention], assignments["gene_id"][pair]
    annotations = Annotations(mentions[reported], table, assignments)
    return annotations, _subject_columns(candidates, pairs, confidence, mention, of_pair)
