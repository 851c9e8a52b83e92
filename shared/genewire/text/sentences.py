"""Where a text's sentences begin."""

import re

_ABBREVIATIONS = ("al", "approx", "cv", "e.g", "Fig", "i.e", "sp", "spp", "St", "subsp", "vs")
_NO_ABBREVIATION = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS)
_BREAK = re.compile(
    rf"""[.?!] (?=["')\]\s]) {_NO_ABBREVIATION}
    (?: (?<!\b[A-Z]\.) | (?=\s[A-Z][A-Za-z]*\b(?!\.)) )  # vitamin D. We; but not C. elegans or J. R. Smith
    ["')\]]{{0,3}} \s++ (?=\S)
    (?! [(\[]?[a-z]+\b(?![-/]) )  # no plain word follows; mRNA, p53 and c-Myc may
    (?! \([A-Za-z]{{4,}}\) )  # nor an aside, as in Ziziphus jujuba Mill. (Rhamnaceae)
    """,
    re.VERBOSE,
)


def sentence_starts(text: str, start: int = 0, end: int | None = None) -> list[int]:
    """The offsets of the sentences of `text[start:end]`, the first included."""
    return [start, *(found.end() for found in _BREAK.finditer(text, start, len(text) if end is None else end))]
