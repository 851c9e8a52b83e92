"""How a window of a long text is read otherwise than an abstract: with its article's species, and among figures."""

import numpy as np

from genewire.lexicon.name_tables import Matches
from genewire.mentions.cue_words import CueWords
from genewire.mentions.reading import Reading
from genewire.numeric.ragged import Array, Rows, among
from genewire.text.keys import HAS_DIGIT

_LEAST_SHARE = 0.15
"""Of an article's evidence for species. One that has less counts only in the windows that name it."""
_AFTER_A_SOURCE = CueWords(
    "anti antibody antibodies antiserum antisera polyclonal monoclonal mAb pAb IgG IgM Ig secondary serum sera "
    "albumin HRP Alexa two extract reticulocyte tRNA"
)
_BEFORE_A_SOURCE = CueWords("anti polyclonal monoclonal fetal foetal α")
_PANEL_CHARACTERS = 2
_AFTER_A_PANEL, _BEFORE_A_PANEL = list(b"),;."), list(b"(-,")


def without_reagents(reading: Reading, found: Matches) -> Matches:
    """In a long text, these name no article's species: rabbit anti-mouse IgG, bovine serum, yeast two-hybrid."""
    tokens = reading.tokens
    window = tokens.text_of(found.first)
    before = found.first - 1 - (tokens.before(found.first) == ord("-"))
    is_source = _BEFORE_A_SOURCE.are_at(tokens, before) & (before >= tokens.offsets[window])
    is_source |= _AFTER_A_SOURCE.are_at(tokens, found.last) & (found.last < tokens.offsets[window + 1])
    kept = ~(is_source & reading.in_body[window])
    return Matches(found.first[kept], found.last[kept], found.row[kept])


def with_context(reading: Reading, counts: Array) -> Array:
    """(windows, species): each window's own counts, its abstract's, and an average window's for the main species."""
    if not reading.has_windows:
        return counts
    opening = reading.opening
    total = np.zeros(counts.shape)
    np.add.at(total, opening[reading.in_body], counts[reading.in_body])
    is_main = total >= _LEAST_SHARE * total.sum(axis=1, keepdims=True)
    average = total * is_main / np.bincount(opening, minlength=len(opening)).clip(1)[:, None]
    return np.asarray(counts + counts[opening] * reading.in_body[:, None] + average[opening])


def without_panels(reading: Reading, token: Rows) -> Rows:
    """In a body, the 2A of "Figure 2A" and the C of "(A–C)" are not worth the variants' grammar."""
    if not reading.has_windows:
        return token
    tokens = reading.tokens
    is_short = tokens.end[token] - tokens.start[token] <= _PANEL_CHARACTERS
    is_numbered = tokens.keys.traits[tokens.word[token]] & HAS_DIGIT > 0
    is_panel = among(tokens.after(token), _AFTER_A_PANEL) & (is_numbered | among(tokens.before(token), _BEFORE_A_PANEL))
    return token[~(is_short & is_panel & reading.in_body[tokens.text_of(token)])]
