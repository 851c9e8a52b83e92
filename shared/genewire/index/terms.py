"""The terms by which `topics` finds an article.

Besides its words in order, an article has a term for each word of its title, each MeSH heading and each concept. The
last lets a search intersect a common word with a much-cited gene inside one index. Terms are a stored format: a change
needs a migration.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from genewire.documents.document import Document
from genewire.lexicon.headings import heading_key

GAP = "¦"
"""Ends each passage, so that no phrase runs on into the next. Every article has this term."""
TITLE_MARK, _HEADING_MARK, _CONCEPT_MARK = "¶", "§", "¤"
MARKS = (GAP, TITLE_MARK, _HEADING_MARK, _CONCEPT_MARK)
"""Every term but a word begins with one."""

# These keep a word's position within the bits that `postings` has for it, and a term short enough to be a key.
_MAX_ORDERED_WORDS = 16_000
_MAX_TERM_CHARACTERS = 100
_MAX_TITLE_WORDS = 200
_MAX_HEADINGS = 300
_MAX_BYTES = 400_000

_WORD_BYTES = bytes(byte if byte > 127 or chr(byte).isalnum() else ord(" ") for byte in range(256)).lower()
_X_FOR_WORD_BYTES = bytes(byte if byte == ord(" ") else ord("x") for byte in range(256))
_OVERLONG = b"x" * (_MAX_TERM_CHARACTERS + 1)
_WIDE = re.compile(r"[^\x00-\x7f]")


def words(text: str) -> list[str]:
    """Runs of letters and digits, in lower case and without accents."""
    return _spaced_words(text).split()


def _spaced_words(text: str) -> str:
    """The words, with one space or more between them. Most texts need not be cut into a list at all."""
    plain = text if text.isascii() else _WIDE.sub(lambda found: _plain(found[0]), text)
    spaced = plain.encode().translate(_WORD_BYTES)
    if _OVERLONG in spaced.translate(_X_FOR_WORD_BYTES):
        return " ".join(word[:_MAX_TERM_CHARACTERS] for word in spaced.decode().split())
    return spaced.decode()


def _within_limits(text: str) -> str:
    """The words past the limit lose their order and their repeats."""
    if len(text) <= _MAX_ORDERED_WORDS:
        return text
    in_order = text.split()
    unordered = dict.fromkeys(in_order[_MAX_ORDERED_WORDS:])
    text = f" {GAP} ".join((" ".join(in_order[:_MAX_ORDERED_WORDS]), *unordered))
    return text.encode()[:_MAX_BYTES].decode(errors="ignore")


def article_terms(citation: Document, concepts: Iterable[int]) -> str:
    """Of a full text too, only the title and the abstract: a word in its body does not make that its topic."""
    title = _spaced_words(citation.title)
    text = _within_limits(f"{title} {GAP} {_spaced_words(citation.abstract)}")
    title_terms = [TITLE_MARK + word for word in title.split()[:_MAX_TITLE_WORDS]]
    headings = map(heading_term, citation.mesh[:_MAX_HEADINGS])
    return " ".join((text, GAP, *title_terms, *headings, *map(concept_term, concepts)))


@lru_cache(maxsize=1 << 15)
def heading_term(name: str) -> str:
    return _HEADING_MARK + heading_key(name)[:_MAX_TERM_CHARACTERS]


def concept_term(number: int) -> str:
    return f"{_CONCEPT_MARK}{number}"


@lru_cache(maxsize=1 << 12)
def _plain(character: str) -> str:
    """An accent becomes nothing, and a sign a space."""
    if unicodedata.combining(character):
        return ""
    if not character.isalnum():
        return " "
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", character).casefold()))
