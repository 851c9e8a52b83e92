"""Finds the genes' mentions in a reading, by either paper's method or both, and their candidates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from genewire.documents.annotations import CONFIDENCE_FLOOR, MENTION
from genewire.documents.concepts import FAMILY, GENE
from genewire.documents.tag_options import TagOptions
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.name_tables import NameTable
from genewire.lexicon.usage import Usage
from genewire.linking.candidates import CandidateFinder, retired_features
from genewire.linking.family_linker import FamilyLinker, Recognised
from genewire.linking.forms import Forms
from genewire.linking.senses import Thesaurus
from genewire.linking.species_priors import ANNOTATED, NAMED, SpeciesPrior
from genewire.mentions.crf import Crf, Posterior
from genewire.mentions.dictionary_tagger import dictionary_mentions
from genewire.mentions.false_friends import without_false_friends
from genewire.mentions.false_genes import without_false_genes
from genewire.mentions.fusions import fusions_parted
from genewire.mentions.homonyms import Homonyms
from genewire.mentions.member_lists import over_member_lists
from genewire.mentions.organisms import Organisms, find_organisms
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.second_pass import SecondPass
from genewire.mentions.spans import WEAKEST, Spans, crf_spans, plausible_spans, without_overlaps
from genewire.mentions.tag_scheme import labelled_spans
from genewire.mentions.vouching import with_vouched
from genewire.mentions.widening import widened
from genewire.numeric.arrays import Arrays
from genewire.numeric.hashing import HashTable
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, Groups, Hashes, Rows, positions
from genewire.relevance.findings import IN_TITLE, Findings

_LINKABLE = 0.08
"""A span less likely than this to be a single gene gets no candidates."""


class Selection(NamedTuple):
    """What a method makes of its spans."""

    spans: Spans
    family: Flags
    reported: Flags
    linkable: Flags
    genes: Rows | None = None
    """The dictionary tagger's gene for each span."""
    stand_ins: Sequence[str] = ()
    """For each span, any member's symbol that is looked up in place of its family's name."""


def _probability(spans: Spans, family: Flags) -> Array:
    return np.where(family, np.minimum(spans.either, 1), spans.own)


def _above(floor: float, spans: Spans, family: Flags) -> Selection:
    reported = _probability(spans, family) >= floor
    return Selection(spans, family, reported, linkable=reported & ~family)


def _confirmed(
    reading: Reading, selection: Selection, found: Recognised, threshold: float, floor: float | None
) -> Array:
    """The families' spans to report. Without a floor, a weak one counts if its article has a likely one."""
    likely = (selection.spans.either >= (threshold if floor is None else floor)) | selection.reported
    is_family = found.family >= 0
    if floor is None and np.count_nonzero(is_family & ~likely):
        likely = Groups(pair_keys(reading.tokens.text_of(selection.spans.first), found.family + 1)).own_sum(likely) > 0
    return np.asarray(likely & is_family)


def _as_families(selection: Selection, rows: Flags) -> Selection:
    """These spans are neither reported nor linked among the genes."""
    return selection._replace(
        family=selection.family | rows, reported=selection.reported & ~rows, linkable=selection.linkable & ~rows
    )


def _with_names(reading: Reading, selection: Selection, keys: Hashes) -> Selection:
    """The spans that have these names are tried against the lexicon too."""
    spans = selection.spans
    return selection._replace(
        linkable=selection.linkable | (positions(keys, reading.keys(spans.first, spans.last).key) >= 0)
    )


def _as_members(selection: Selection, named: Flags, stand_ins: list[str]) -> Selection:
    """The spans that name a family with members become genes' mentions."""
    rows, spans = named & np.array([bool(symbol) for symbol in stand_ins], bool), selection.spans
    own, kindred = np.where(rows, np.minimum(spans.either, 1), spans.own), np.where(rows, 0, spans.kindred)
    return Selection(
        spans._replace(own=own, kindred=kindred),
        family=selection.family & ~rows,
        reported=selection.reported | rows,
        linkable=selection.linkable | rows,
        stand_ins=stand_ins,
    )


def best_spans(reading: Reading, listed: Listed, spans: Spans) -> Spans:
    """The likeliest spans that do not overlap, after the rules have had their say. Weak ones too."""
    spans = widened(reading, listed, spans.at(spans.either >= WEAKEST))
    spans = over_member_lists(reading, listed.lexicon, spans)
    return without_overlaps(fusions_parted(reading, listed.lexicon, with_vouched(reading, listed, spans)))


def _priors(confidence: Arrays) -> tuple[SpeciesPrior, SpeciesPrior]:
    return SpeciesPrior(confidence, NAMED), SpeciesPrior(confidence, ANNOTATED)


@dataclass(frozen=True)
class GeneTagger:
    lexicon: Lexicon
    crf: Crf
    second_pass: SecondPass
    threshold: float
    """The probability above which a span is a mention."""
    finder: CandidateFinder
    cell_lines: NameTable | None = None
    homonyms: Homonyms | None = None
    families: FamilyLinker | None = None
    """None in training, where the forests learn from the corpora's own links to members."""
    curated_names: Hashes | None = None
    """The keys of the names that get candidates even as families or weak spans, for an adapter to judge."""

    @classmethod
    def of(cls, lexicon: Lexicon, clusters: Arrays, crf: Arrays, confidence: Arrays) -> "GeneTagger":
        finder = CandidateFinder(Thesaurus(lexicon, Usage(confidence)), _priors(confidence))
        finder = replace(finder, retired_features=retired_features(confidence))
        return cls(lexicon, Crf(crf, HashTable(clusters, "words")), SecondPass(crf), crf["threshold"].item(), finder)

    def knowing(self, confidence: Arrays) -> "GeneTagger":
        """The same tagger with another confidence part's usage and priors."""
        thesaurus = replace(self.finder.thesaurus, usage=Usage(confidence))
        return replace(self, finder=replace(self.finder, thesaurus=thesaurus, priors=_priors(confidence)))

    def with_short_forms(self, arrays: Arrays) -> "GeneTagger":
        """The same tagger, knowing what unlabelled articles mean by short forms."""
        homonyms = Homonyms(arrays)
        thesaurus = replace(self.finder.thesaurus, long_forms=homonyms.long_forms)
        return replace(self, homonyms=homonyms, finder=replace(self.finder, thesaurus=thesaurus))

    def tag(self, reading: Reading, options: TagOptions) -> Findings:
        floor = options.min_mention_probability
        if options.method == "best":
            selection = self.select(self.spans(reading), floor)
        elif options.method == "crf":
            selection = self._by_crf(reading, floor or 0)
        else:
            selection = self._by_dictionary(reading, options.tax_ids, floor or 0)
        return self.with_families(reading, selection, options)

    def with_families(self, reading: Reading, selection: Selection, options: TagOptions) -> Findings:
        """The findings, in which families' names are linked as the options say."""
        if self.families is None or (options.families == "member" and selection.genes is not None):
            return self.findings(reading, selection, options.tax_ids)
        organisms = self._organisms(reading, options.tax_ids, selection.spans)
        kindred = selection.family & (selection.spans.own < _LINKABLE)
        found = self.families.recognise(reading, self.lexicon, organisms, selection.spans, kindred)
        named = _confirmed(reading, selection, found, self.threshold, options.min_mention_probability)
        if options.families == "member":
            stand_ins = self.families.stand_ins(found)
            return self._findings(reading, _as_members(selection, named, stand_ins), organisms, options.tax_ids)
        selection = _as_families(selection, found.family >= 0)
        if self.curated_names is not None and options.method == "best" and options.min_mention_probability is None:
            selection = _with_names(reading, selection, self.curated_names)
        findings = self._findings(reading, selection, organisms, options.tax_ids)
        if not np.count_nonzero(named):
            return findings
        every_article = findings.mentions["article"][findings.reported | named]
        in_title = findings.place[named] == IN_TITLE
        families = self.families.annotations(
            findings.mentions.compress(named), found.at(named), in_title, every_article
        )
        return replace(findings, families=families.above(CONFIDENCE_FLOOR))

    def spans(self, reading: Reading) -> Spans:
        listed = reading.listed(self.lexicon)
        posterior = self._posterior(reading, listed)
        plausible = plausible_spans(reading, listed, posterior)
        best = best_spans(reading, listed, self.second_pass.rescored(reading, listed, posterior, plausible))
        best = without_false_genes(reading, listed, best, self.cell_lines)
        return without_false_friends(reading, listed, best, self.homonyms)

    def select(self, spans: Spans, floor: float | None = None) -> Selection:
        """Without a floor, weak spans are tried against the lexicon too."""
        family = (spans.kindred > spans.own) & (spans.own < self.threshold)
        if floor is not None:
            return _above(floor, spans, family)
        return Selection(spans, family, _probability(spans, family) >= self.threshold, spans.own >= _LINKABLE)

    def findings(self, reading: Reading, selection: Selection, tax_ids: tuple[int, ...] = ()) -> Findings:
        return self._findings(reading, selection, self._organisms(reading, tax_ids, selection.spans), tax_ids)

    def _findings(
        self, reading: Reading, selection: Selection, organisms: Organisms, tax_ids: tuple[int, ...]
    ) -> Findings:
        spans, family, reported, linkable, genes, stand_ins = selection
        article, start, end = reading.locate(spans.first, spans.last)
        mentions = np.empty(len(family), MENTION)
        mentions["article"], mentions["start"], mentions["end"] = article, start, end
        mentions["type"] = np.where(family, FAMILY.code, GENE.code)
        mentions["probability"] = _probability(spans, family)
        form, tentative, place = np.full(len(mentions), -1), family | ~reported, places(reading, article, start)
        if not len(rows := linkable.nonzero()[0]):
            return Findings(mentions, form, reported, tentative, place)
        forms = Forms(reading, spans.at(rows), [stand_ins[row] for row in rows.tolist()] if stand_ins else ())
        form[rows] = forms.mentions.of_row
        chosen = None if genes is None else genes[rows[forms.mentions.first]]
        candidates = self.finder.find(reading, organisms, forms, tax_ids, chosen)
        words = reading.citation_words(candidates.article)
        return Findings(mentions, form, reported, tentative, place, candidates, words)

    def _organisms(self, reading: Reading, tax_ids: tuple[int, ...], spans: Spans) -> Organisms:
        return find_organisms(reading, self.lexicon, presumed=tax_ids, wanted=reading.tokens.text_of(spans.first))

    def _posterior(self, reading: Reading, listed: Listed) -> Posterior:
        return self.crf.posterior(self.crf.emissions(reading, listed), reading.tokens.offsets)

    def _by_crf(self, reading: Reading, floor: float) -> Selection:
        offsets, emissions = reading.tokens.offsets, self.crf.emissions(reading, reading.listed(self.lexicon))
        first, last = labelled_spans(self.crf.labels(emissions, offsets), offsets)
        spans = crf_spans(self.crf.posterior(emissions, offsets), first, last)
        return _above(floor, spans, family=spans.kindred > spans.own)

    def _by_dictionary(self, reading: Reading, tax_ids: tuple[int, ...], floor: float) -> Selection:
        listed = reading.listed(self.lexicon)
        organisms = find_organisms(reading, self.lexicon, presumed=tax_ids)
        first, last, genes = dictionary_mentions(reading, listed, organisms, tax_ids)
        posterior = self._posterior(reading, listed)
        spans = self.second_pass.rescored(reading, listed, posterior, crf_spans(posterior, first, last))
        reported = spans.own >= floor
        return Selection(spans, np.zeros(len(first), bool), reported, reported & (genes >= 0), genes)


def places(reading: Reading, article: Rows, start: Array) -> Array:
    title_end, origins = reading.title_ends[article], reading.tokens.origins
    end = origins[article + 1] - origins[article] - 1
    return np.where(start < title_end, IN_TITLE, (start - title_end) / (end - title_end))
