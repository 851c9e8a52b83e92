"""Text as people paste it: read as the title and abstract that a file would give, with the way back to its offsets."""

import re

import numpy as np
from numpy.typing import NDArray

from genewire.documents.records import single_spaced
from genewire.formats import markup
from genewire.text.sentences import sentence_starts

_LONGEST_TITLE = 500  # characters; a longer first line is a paragraph
_WORD = re.compile(r"\S+")


def title_and_abstract(text: str) -> tuple[str, str]:
    """The title is the first line. In a text of one line, or with a long first line, it is the first sentence."""
    first, *rest = markup.without_markup(text).strip().splitlines() or [""]
    title, abstract = single_spaced(first), single_spaced(" ".join(rest))
    if (not abstract or len(title) > _LONGEST_TITLE) and (later := sentence_starts(title)[1:]):
        return title[: later[0]].strip(), f"{title[later[0] :]} {abstract}".strip()
    return title, abstract


def clean(text: str) -> str:
    """A title or an abstract, without HTML and on one line."""
    return single_spaced(markup.without_markup(text))


def origins(title: str, abstract: str) -> NDArray[np.int64]:
    """(characters, [start, end]): where each character of the clean title, a space and the clean abstract came from."""
    space = np.array([[len(title), len(title) + 1]])
    return np.concatenate((_origins(title), space, _origins(abstract) + len(title) + 1))


def _origins(text: str) -> NDArray[np.int64]:
    spans: NDArray[np.int64] = np.arange(len(text))[:, None] + np.array([0, 1])
    kept = np.ones(len(text), bool)
    for start, end, replacement in markup.replacements(text):
        kept[start + len(replacement) : end] = False
        if replacement != text[start:end]:
            spans[start:end] = start, end
    plain = markup.without_markup(text)
    in_word_or_next_space = np.zeros(len(plain), bool)
    for word in _WORD.finditer(plain):
        in_word_or_next_space[word.start() : word.end() + 1] = True
    in_word_or_next_space[len(plain.rstrip()) :] = False
    return spans[kept][in_word_or_next_space]
