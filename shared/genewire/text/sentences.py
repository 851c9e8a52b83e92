"""Where a text's sentences begin."""

import re
from functools import cache
from itertools import groupby

_ABBREVIATIONS = ("al", "approx", "cv", "e.g", "Fig", "i.e", "sp", "spp", "St", "subsp", "vs")
_OF_ONE_LENGTH = ["|".join(map(re.escape, words)) for _, words in groupby(sorted(_ABBREVIATIONS, key=len), len)]
_NO_ABBREVIATION = "".join(rf"(?<!\b(?:{words})\.)" for words in _OF_ONE_LENGTH)
_AFTER_THE_MARK = rf"""(?=["')\]\s]) {_NO_ABBREVIATION}
    (?: (?<!\b[A-Z]\.) | (?=\s[A-Z][A-Za-z]*\b(?!\.)) )  # vitamin D. We; but not C. elegans or J. R. Smith
    ["')\]]{{0,3}} \s++ (?=\S)
    (?! [(\[]?[a-z]+\b(?![-/]) )  # no plain word follows; mRNA, p53 and c-Myc may
    (?! \([A-Za-z]{{4,}}\) )  # nor an aside, as in Ziziphus jujuba Mill. (Rhamnaceae)
    """


@cache
def _break_at(mark: str) -> re.Pattern[str]:
    """A pattern for each mark, because the search for one character is several times quicker than that for a set."""
    return re.compile(re.escape(mark) + _AFTER_THE_MARK, re.VERBOSE)


def sentence_starts(text: str, start: int = 0, end: int | None = None) -> list[int]:
    """The offsets of the sentences of `text[start:end]`, the first included."""
    starts = [start]
    for mark in ".?!":
        if text.find(mark, start, end) >= 0:
            starts += map(re.Match.end, _break_at(mark).finditer(text, start, len(text) if end is None else end))
    return sorted(starts)
