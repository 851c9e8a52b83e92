"""The terms by which `topics` finds an article.

They are cut here rather than by the database, so that both give the same answers. Besides its words in order, an
article has a term for each word of its title, each MeSH heading and each concept. The last lets the database intersect
a common word with a much-cited gene inside one index. Terms are a stored format: a change needs a migration.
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

# These keep an article within PostgreSQL's limits: 16,383 positions, 2 kB in a term and 1 MB in all.
_MAX_ORDERED_WORDS = 16_000
_MAX_TERM_CHARACTERS = 100
_MAX_TITLE_WORDS = 200
_MAX_HEADINGS = 300
_MAX_BYTES = 400_000

_WORD_BYTES = bytes(byte if byte > 127 or chr(byte).isalnum() else ord(" ") for byte in range(256))
_WIDE = re.compile(r"[^\x00-\x7f]")


def words(text: str) -> list[str]:
    """Runs of letters and digits, in lower case and without accents."""
    plain = text if text.isascii() else _WIDE.sub(lambda found: _plain(found[0]), text)
    found = plain.encode().lower().translate(_WORD_BYTES).decode().split()
    if max(map(len, found), default=0) > _MAX_TERM_CHARACTERS:
        return [word[:_MAX_TERM_CHARACTERS] for word in found]
    return found


def article_terms(citation: Document, concepts: Iterable[int]) -> str:
    title = words(citation.title)
    in_order = [*title, GAP, *words(citation.abstract)]
    for _, passage in citation.body:
        in_order += [GAP, *words(passage)]
    text = " ".join(in_order[:_MAX_ORDERED_WORDS])
    for word in dict.fromkeys(in_order[_MAX_ORDERED_WORDS:]):
        text += f" {GAP} {word}"
    text = text.encode()[:_MAX_BYTES].decode(errors="ignore")
    title_terms = [TITLE_MARK + word for word in title[:_MAX_TITLE_WORDS]]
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
