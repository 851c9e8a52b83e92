"""Where a text's sentences begin."""

import re

_BREAK = re.compile(
    r"""[.?!][ ]
    (?<!\b[A-Z]\.[ ]) (?<!\bal\.[ ]) (?<!\bvs\.[ ]) (?<!\.[eg]\.[ ])  # C. elegans, et al., vs., i.e., e.g.
    (?=[(\[]?\w{0,40}[A-Z0-9])  # the next word has a capital or a digit: The, mRNA, p53""",
    re.VERBOSE,
)


def sentence_starts(text: str, start: int = 0, end: int | None = None) -> list[int]:
    """The offsets of the sentences of `text[start:end]`, the first included."""
    return [start, *(found.end() for found in _BREAK.finditer(text, start, len(text) if end is None else end))]
