"""The rules for the spans of diseases and chemicals, before and after the second pass."""

import re
from collections.abc import Iterator

import numpy as np

from genewire.lexicon.mesh_keys import SALT
from genewire.lexicon.mesh_lexicon import Listing
from genewire.lexicon.name_tables import name_keys
from genewire.mentions.crf import Posterior, likely_spans
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.spans import KINDRED, OWN, WEAKEST, Spans, crf_spans, without_overlaps
from genewire.mentions.tag_scheme import begin_label
from genewire.numeric.pairs import pair_keys, unpair
from genewire.numeric.ragged import Array, Floats, among, distinct, positions, ranges, take

_PLAUSIBLE = 0.03
_LIKELY = 0.5
_CONTINUING = [begin_label(OWN) + 1, begin_label(KINDRED) + 1]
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
    starts = [(at, start) for at, document in enumerate(reading.documents) for start in (0, len(document.title) + 1)]
    starts += [
        (at, one.start) for at, document in enumerate(reading.documents) if document.body for one in document.passages
    ]
    article, start = np.array(starts, np.int64).reshape(-1, 2).T
    opening, _ = reading.touched(article, start, start)
    emissions[opening[opening < len(emissions), None], _CONTINUING] = _IMPOSSIBLE
    return emissions


def plausible_or_listed(reading: Reading, listed: Listed, posterior: Posterior) -> Spans:
    """The CRF's own, and every listed name but a protein's: the CRF has never seen most of them."""
    first, last, row = listed.matches
    named = pair_keys(first, last)[listed.lexicon.kind(row) != Listing.PROTEIN]
    return crf_spans(posterior, *unpair(distinct(np.append(pair_keys(*likely_spans(posterior, _PLAUSIBLE)), named))))


def _with_short_forms(reading: Reading, spans: Spans) -> Spans:
    """A defined abbreviation is of its long form's type, and as likely, wherever the article uses it."""
    found = reading.abbreviations
    long = positions(spans.last, found.long_last)
    is_span = (take(spans.either, long) >= _LIKELY) & (take(spans.first, long) <= found.long_first)
    use = is_span[found.use_definition]
    uses = spans.at(long[found.use_definition[use]])._replace(first=found.use_first[use], last=found.use_last[use])
    others = spans.at(~among(spans.keys, uses.keys))
    return without_overlaps(Spans._make(map(np.concatenate, zip(others, uses, strict=True))))


def _widened(listed: Listed, spans: Spans) -> Spans:
    """A likely span grows to the listed name around it: "chronic pancreatitis" is more than a pancreatitis."""
    first, last, row = listed.matches
    around = first.searchsorted(spans.first, "right") - 1
    listing = listed.lexicon.kind(take(row, around, -1))
    is_of_its_type = np.where(spans.own > spans.kindred, listing >= Listing.MONDO_DISEASE, listing == Listing.CHEMICAL)
    grows = (take(last, around) >= spans.last) & is_of_its_type
    grows &= spans.either >= _LIKELY
    first, last = np.where(grows, take(first, around), spans.first), np.where(grows, take(last, around), spans.last)
    return spans._replace(first=first, last=last)


def _with_whole_long_forms(reading: Reading, spans: Spans) -> Spans:
    """A disease of several words that ends a long form is all of that long form."""
    found = reading.abbreviations
    definition = found.with_long_form(spans.last)
    grows = (definition >= 0) & (spans.own > spans.kindred) & (spans.last - spans.first > 1)
    return spans._replace(
        first=np.where(grows, np.minimum(take(found.long_first, definition), spans.first), spans.first)
    )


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
    article, start, end = reading.locate(spans.first[rows], spans.last[rows])
    members = []
    for at, (text, opening) in enumerate(zip((reading.texts[one] for one in article), start.tolist(), strict=True)):
        _, _, shared = text[opening : end[at]].partition(" ")
        if shared:
            members += [(at, one.start(), one.end(), f"{one[1]} {shared}") for one in _members_before(text, opening)]
    listings = listed.lexicon.kind(listed.lexicon.names.find(name_keys([name for *_, name in members]).key))
    for (at, member_start, member_end, _), listing in zip(members, listings.tolist(), strict=True):
        if listing >= Listing.MONDO_DISEASE and member_end == start[at]:
            start[at] = member_start
    first = spans.first.copy()
    first[rows] = reading.touched(article, start, end)[0]
    return spans._replace(first=first)


def _with_salts(reading: Reading, spans: Spans) -> Spans:
    """The sodium of "diclofenac sodium" or of "sodium warfarin" is no chemical of its own."""
    tokens = reading.tokens
    is_chemical, is_word = spans.kindred >= _LIKELY, spans.last - spans.first == 1
    key = tokens.keys.key[tokens.word[spans.first]]
    is_next = (spans.last[:-1] == spans.first[1:]) & is_chemical[:-1] & is_chemical[1:]
    is_next &= (tokens.before(spans.first[1:]) == ord(" ")) & ~among(spans.first[1:], tokens.offsets)
    (rows,) = (is_next & ((is_word & among(key, _SALTS))[1:] | (is_word & among(key, _SODIUM))[:-1])).nonzero()
    rows = np.setdiff1d(rows, rows + 1)
    last, kept = spans.last.copy(), np.ones(len(spans.last), bool)
    last[rows], kept[rows + 1] = last[rows + 1], False
    return spans._replace(last=last).at(kept)


def _chosen(reading: Reading, listed: Listed, spans: Spans) -> Spans:
    """The likeliest of overlapping spans, favouring listed names. Doubt about its ends is not doubt that it is one."""
    is_listed = listed.lexicon.names.find(reading.keys(spans.first, spans.last).key) >= 0
    favour = np.where(is_listed, _LISTED_FAVOUR, 1)
    winners = without_overlaps(spans._replace(own=spans.own * favour, kindred=spans.kindred * favour))
    chosen, (span, token) = spans.at(among(spans.keys, winners.keys)), ranges(spans.first, spans.last)

    def pooled(every: Floats, own: Floats) -> Floats:
        over_last_token = np.bincount(token, every[span])[chosen.last - 1].clip(max=1)
        return np.asarray(own + _POOLED * (over_last_token - own), np.float32)

    return chosen._replace(own=pooled(spans.own, chosen.own), kindred=pooled(spans.kindred, chosen.kindred))


def settled_spans(reading: Reading, listed: Listed, spans: Spans) -> Spans:
    """The likeliest spans that do not overlap, after the rules have had their say. Weak ones too."""
    spans = _chosen(reading, listed, spans.at(spans.either >= _PLAUSIBLE))
    spans = without_overlaps(_with_whole_long_forms(reading, _widened(listed, spans.at(spans.either >= WEAKEST))))
    return _with_short_forms(
        reading, _with_salts(reading, without_overlaps(_with_list_members(reading, listed, spans)))
    )
