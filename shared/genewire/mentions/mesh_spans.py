"""The rules for the spans of diseases and chemicals, before and after the second pass."""

import numpy as np

from genewire.lexicon.mesh_lexicon import Listing
from genewire.mentions.crf import Posterior, likely_spans
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.spans import WEAKEST, Spans, crf_spans, without_overlaps
from genewire.numeric.pairs import pair_keys, unpair
from genewire.numeric.ragged import among, distinct, positions, take

_PLAUSIBLE = 0.03
_LIKELY = 0.5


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
    """A likely span grows to the MeSH name around it: "chronic pancreatitis" is more than a pancreatitis."""
    first, last, row = listed.matches
    around = first.searchsorted(spans.first, "right") - 1
    own_listing = np.where(spans.own > spans.kindred, Listing.MESH_DISEASE, Listing.CHEMICAL)
    grows = (take(last, around) >= spans.last) & (listed.lexicon.kind(take(row, around, -1)) == own_listing)
    grows &= spans.either >= _LIKELY
    first, last = np.where(grows, take(first, around), spans.first), np.where(grows, take(last, around), spans.last)
    return spans._replace(first=first, last=last)


def settled_spans(reading: Reading, listed: Listed, spans: Spans) -> Spans:
    """The likeliest spans that do not overlap, after the rules have had their say. Weak ones too."""
    return _with_short_forms(reading, without_overlaps(_widened(listed, spans.at(spans.either >= WEAKEST))))
