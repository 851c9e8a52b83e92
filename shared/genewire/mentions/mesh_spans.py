"""The rules for the spans of diseases and chemicals, before and after the second pass."""

import re
from collections.abc import Iterator

import numpy as np

from genewire.lexicon.mesh_keys import SALT
from genewire.lexicon.mesh_lexicon import Listing
from genewire.lexicon.name_tables import name_keys
from genewire.mentions.crf import Posterior, likely_spans
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.spans import KINDRED, OWN, WEAKEST, Spans, crf_spans, likeliest, without_overlaps
from genewire.mentions.tag_scheme import begin_label
from genewire.numeric.pairs import pair_keys, unpair
from genewire.numeric.ragged import Array, Flags, Floats, Rows, among, distinct, positions, ranges

_PLAUSIBLE = 0.03
_LIKELY = 0.5
_CONTINUING = np.array([begin_label(OWN) + 1, begin_label(KINDRED) + 1])
_IMPOSSIBLE = -30
_POOLED = 0.5
"""How much of the probability of its rival spans a chosen span gains."""
_LISTED_FAVOUR = 1.5
_CONJUNCTIONS = name_keys(["and", "or"]).key
_SALTS, _SODIUM = name_keys(SALT.split("|")).key, name_keys(["sodium"]).key
_MEMBER_BEFORE = re.compile(r"(?<![\w-])([A-Za-z]{3,})(?:,|,? (?:and/or|and|or)) $")
_MEMBER_REACH = 40


def within_passages(reading: Reading, emissions: Array) -> Array:
    """Rules out that a mention goes on into the next passage, as it might after a title without a full stop."""
    article, start = np.arange(len(reading.texts)), reading.title_ends + 1
    with_body = [(at, document) for at, document in enumerate(reading.documents) if document.body]
    if passages := [(at, one.start) for at, document in with_body for one in document.passages]:
        article, start = np.concatenate(((article, start), np.array(passages).T), axis=1)
    opening = np.concatenate((reading.tokens.offsets, reading.touched(article, start, start)[0]))
    emissions[opening[opening < len(emissions), None], _CONTINUING] = _IMPOSSIBLE
    return emissions


def plausible_or_listed(reading: Reading, listed: Listed, posterior: Posterior) -> Spans:
    """The CRF's own, and every listed name but a protein's: the CRF has never seen most of them."""
    first, last, row = listed.matches
    likely = pair_keys(*likely_spans(posterior, _PLAUSIBLE))
    named = pair_keys(first, last)[listed.lexicon.kind(row) != Listing.PROTEIN.value]
    return crf_spans(posterior, *unpair(distinct(np.concatenate((likely, named)))))


def _with_short_forms(reading: Reading, spans: Spans) -> Spans:
    """A defined abbreviation is of its long form's type, and as likely, wherever the article uses it."""
    found = reading.abbreviations
    if not len(spans.last) or not len(found.long_last):
        return spans
    long = positions(spans.last, found.long_last)
    is_span = (long >= 0) & (spans.either[long] >= _LIKELY) & (spans.first[long] <= found.long_first)
    (use,) = is_span[found.use_definition].nonzero()
    if not len(use):
        return spans
    uses = spans.at(long[found.use_definition[use]])._replace(first=found.use_first[use], last=found.use_last[use])
    return without_overlaps(spans.at(~among(spans.keys, uses.keys)).joined(uses))


def _widened(listed: Listed, spans: Spans) -> Spans:
    """A likely span grows to the listed name around it: "chronic pancreatitis" is more than a pancreatitis."""
    first, last, row = listed.matches
    if not len(row):
        return spans
    around = first.searchsorted(spans.first, "right") - 1
    is_longer = last[around] - first[around] > spans.last - spans.first
    (rows,) = ((around >= 0) & (last[around] >= spans.last) & is_longer & (spans.either >= _LIKELY)).nonzero()
    if not len(rows):
        return spans
    listing, is_disease = listed.lexicon.kind(row[around[rows]]), spans.own[rows] > spans.kindred[rows]
    rows = rows[np.where(is_disease, listing >= Listing.MONDO_DISEASE.value, listing == Listing.CHEMICAL.value)]
    wider = spans._replace(first=spans.first.copy(), last=spans.last.copy())
    wider.first[rows], wider.last[rows] = first[around[rows]], last[around[rows]]
    return wider


def _with_whole_long_forms(reading: Reading, spans: Spans) -> Spans:
    """A disease of several words that ends a long form is all of that long form."""
    found = reading.abbreviations
    if not len(found.long_last):
        return spans
    definition = found.with_long_form(spans.last)
    grows = (definition >= 0) & (spans.own > spans.kindred) & (spans.last - spans.first > 1)
    return spans._replace(first=np.where(grows, np.minimum(found.long_first[definition], spans.first), spans.first))


def _members_before(text: str, start: int) -> Iterator[re.Match[str]]:
    """The single words of a list that goes on at `start`, from the nearest."""
    while member := _MEMBER_BEFORE.search(text, max(start - _MEMBER_REACH, 0), start):
        yield member
        start = member.start()


def _with_list_members(reading: Reading, listed: Listed, spans: Spans) -> Spans:
    """The span "ovarian cancer" grows to "lung and ovarian cancer", since "lung cancer" is a disease too."""
    tokens = reading.tokens
    ends_a_list = among(tokens.keys.key[tokens.word.take(spans.first - 1)], _CONJUNCTIONS)
    (rows,) = (ends_a_list & (spans.own >= _LIKELY) & (spans.last - spans.first > 1)).nonzero()
    if not len(rows):
        return spans
    article, start, end = reading.locate(spans.first[rows], spans.last[rows])
    members = []
    for at, (text, opening) in enumerate(zip((reading.texts[one] for one in article), start.tolist(), strict=True)):
        _, _, shared = text[opening : end[at]].partition(" ")
        if shared:
            members += [(at, one.start(), one.end(), f"{one[1]} {shared}") for one in _members_before(text, opening)]
    if not members:
        return spans
    listings = listed.lexicon.kind(listed.lexicon.names.find(name_keys([name for *_, name in members]).key))
    for (at, member_start, member_end, _), listing in zip(members, listings.tolist(), strict=True):
        if listing >= Listing.MONDO_DISEASE and member_end == start[at]:
            start[at] = member_start
    first = spans.first.copy()
    first[rows] = reading.touched(article, start, end)[0]
    return without_overlaps(spans._replace(first=first))


def _with_salts(reading: Reading, spans: Spans) -> Spans:
    """The sodium of "diclofenac sodium" or of "sodium warfarin" is no chemical of its own."""
    tokens = reading.tokens
    (rows,) = (spans.last[:-1] == spans.first[1:]).nonzero()
    rows = rows[(spans.kindred[rows] >= _LIKELY) & (spans.kindred[rows + 1] >= _LIKELY)]
    if not len(rows):
        return spans

    def is_one_of(words: Array, some: Rows) -> Flags:
        first = spans.first[some]
        return np.asarray((spans.last[some] - first == 1) & among(tokens.keys.key[tokens.word[first]], words))

    second = spans.first[rows + 1]
    is_next = (tokens.before(second) == ord(" ")) & ~among(second, tokens.offsets)
    rows = rows[is_next & (is_one_of(_SALTS, rows + 1) | is_one_of(_SODIUM, rows))]
    rows = rows[~among(rows, rows + 1)]
    last, kept = spans.last.copy(), np.ones(len(spans.last), bool)
    last[rows], kept[rows + 1] = last[rows + 1], False
    return spans._replace(last=last).at(kept)


def _chosen(reading: Reading, listed: Listed, spans: Spans) -> Spans:
    """The likeliest of overlapping spans, favouring listed names. Doubt about its ends is not doubt that it is one."""
    is_listed = listed.lexicon.names.find(reading.keys(spans.first, spans.last).key) >= 0
    favour = np.where(is_listed, _LISTED_FAVOUR, 1)
    chosen = spans.at(likeliest(spans.first, spans.last, spans.own * favour + spans.kindred * favour))
    span, token = ranges(spans.first, spans.last)

    def pooled(every: Floats, own: Floats) -> Floats:
        over_last_token = np.minimum(np.bincount(token, every[span])[chosen.last - 1], 1)
        return np.asarray(own + _POOLED * (over_last_token - own), np.float32)

    return chosen._replace(own=pooled(spans.own, chosen.own), kindred=pooled(spans.kindred, chosen.kindred))


def settled_spans(reading: Reading, listed: Listed, spans: Spans) -> Spans:
    """The likeliest spans that do not overlap, after the rules have had their say. Weak ones too."""
    spans = _chosen(reading, listed, spans.at(spans.either >= _PLAUSIBLE))
    spans = _widened(listed, spans.at(spans.either >= WEAKEST))
    spans = without_overlaps(_with_whole_long_forms(reading, spans))
    return _with_short_forms(reading, _with_salts(reading, _with_list_members(reading, listed, spans)))
