"""A topic as it is typed, such as `"long QT" (child* OR infant*) NOT acquired`, read into a tree."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from genewire.errors import GenewireError
from genewire.index.term_variants import variants
from genewire.index.terms import TITLE_MARK, words

MAX_CHARACTERS = 2000
MAX_DEPTH = 10
MIN_STEM = 2
"""Letters and digits before a `*`."""

_QUOTES = str.maketrans(dict.fromkeys("“”„‟«»", '"'))
_WORD = r'[^\s"(),;/]+'
_WORD_WITH_BRACKETS = rf'(?!(?i:and|or|not|&+)\(){_WORD}(?:\([^\s"()]+\)(?:{_WORD})?)+'  # t(9;22), poly(A)
_TOKEN = re.compile(rf'"[^"]*"\*?|["()]|{_WORD_WITH_BRACKETS}|{_WORD}')
_PHRASE = re.compile(r'"[^"]*"')
_IN_SINGLE_QUOTES = re.compile(r"(?<![^\s(])['‘]\w[^'’]* [^'’]*['’](?!\w)")
_WILDCARD = re.compile(r"\*+(?![\d*])")  # before a digit it is part of an allele's name, as in CYP2D6*4
_OPERATORS = {"AND": "AND", "&": "AND", "&&": "AND", "OR": "OR", "NOT": "NOT"}
_FOREIGN_OPERATORS = {
    re.compile(r"^[-!](?![-\d])(?!$)|^!$"): "write NOT to leave a word out",
    re.compile(r"\|"): "write OR between alternatives",
    re.compile(r"\[[a-z]{2,}(?:\]|$)|^(?:title|abstract|ti|ab|tiab):", re.IGNORECASE): "there are no field tags",
    re.compile(r"^(?:NEAR|ADJ\d*|XOR)$|^~\d*$"): "the operators are AND, OR and NOT",
    re.compile(r"^(?:adj\d+|near\d+)$", re.IGNORECASE): "there is no search for words near each other",
    re.compile(r"\w[?#]\w|[^\W\d]{3}\$\d*$"): "the only wildcard is a * at the end of a word",
    re.compile(r"^(?:not|Not)$"): "write NOT to leave out what follows",
}


@dataclass(frozen=True)
class Phrase:
    """One term, or several in a row. A term that ends in `*` stands for all that begin so."""

    terms: tuple[str, ...]

    def is_in(self, sentence: Sequence[str]) -> bool:
        starts = range(len(sentence) - len(self.terms) + 1)
        return any(all(_fits(sentence[at], term) for at, term in enumerate(self.terms, start)) for start in starts)


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Expression", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Expression", ...]


@dataclass(frozen=True)
class Not:
    part: "Expression"


Expression = Phrase | AllOf | AnyOf | Not


def parse(topic: str) -> Expression:
    """NOT binds tightest, then AND, which may be left out, and then OR."""
    if len(topic) > MAX_CHARACTERS:
        raise GenewireError(f"the topic is longer than {MAX_CHARACTERS:,} characters")
    try:
        tokens = deque(_tokens(topic))
        if not tokens:
            raise ValueError("it has no word that can be searched for")
        expression = _alternatives(tokens, depth=0)
        if tokens:
            raise ValueError("a ) has no ( before it")
    except ValueError as error:
        raise GenewireError(f"the topic {topic!r} cannot be read: {error}") from None
    return expression


def phrases(expression: Expression) -> Iterator[Phrase]:
    """Those that an article should have."""
    if isinstance(expression, Phrase):
        yield expression
    elif not isinstance(expression, Not):
        for part in expression.parts:
            yield from phrases(part)


def in_title(expression: Expression) -> Expression | None:
    """Asks for the wanted words in the title, in any order. None if words are only left out."""
    if isinstance(expression, Not):
        return None
    if isinstance(expression, Phrase):
        return AllOf(tuple(Phrase((TITLE_MARK + term,)) for term in expression.terms))
    parts = tuple(filter(None, map(in_title, expression.parts)))
    return type(expression)(parts) if parts else None


def _fits(word: str, term: str) -> bool:
    return word.startswith(term[:-1]) if term.endswith("*") else word == term


def _tokens(topic: str) -> Iterator[str | Phrase]:
    """Operators, brackets and phrases. Punctuation that stands alone means nothing, here as in an article."""
    if _IN_SINGLE_QUOTES.search(_PHRASE.sub("", topic.translate(_QUOTES))):
        raise ValueError('a phrase needs double quotation marks, as in "long QT"')
    for text in _TOKEN.findall(topic.translate(_QUOTES)):
        if text == '"':
            raise ValueError("a quotation mark is not closed")
        if text.startswith('"'):
            if not (terms := _terms(text.replace('"', ""))):
                raise ValueError(f"{text} has no word that can be searched for")
            yield Phrase(terms)
            continue
        for pattern, advice in _FOREIGN_OPERATORS.items():
            if pattern.search(text):
                raise ValueError(f"{text!r} is not understood: {advice}; put it in quotation marks to search for it")
        if text in ("(", ")") or text.upper() in _OPERATORS:
            yield _OPERATORS.get(text.upper(), text)
        elif terms := _terms(text):
            yield Phrase(terms)


def _terms(text: str) -> tuple[str, ...]:
    *stems, rest = _WILDCARD.split(text)
    terms: list[str] = []
    for stem, after in zip(stems, [*stems, rest][1:], strict=True):
        found = words(stem)
        if not stem[-1:].isalnum() or after[:1].isalnum() or not found:
            raise ValueError(f"in {text!r}, a * can only end a word")
        terms += found
        if len("".join(terms)) < MIN_STEM:
            raise ValueError(f"in {text!r}, a * needs at least {MIN_STEM} letters before it")
        terms[-1] += "*"
    return (*terms, *words(rest))


def _alternatives(tokens: deque[str | Phrase], depth: int) -> Expression:
    if depth > MAX_DEPTH:
        raise ValueError(f"it has more than {MAX_DEPTH} levels of brackets")
    parts = [_conjunction(tokens, depth)]
    while _take(tokens, "OR"):
        parts.append(_conjunction(tokens, depth))
    return AnyOf(tuple(parts)) if len(parts) > 1 else parts[0]


def _conjunction(tokens: deque[str | Phrase], depth: int) -> Expression:
    parts: list[Expression] = []
    while not parts or _take(tokens, "AND") or (tokens and tokens[0] not in ("OR", ")")):
        parts.append(Not(_operand(tokens, depth)) if _take(tokens, "NOT") else _operand(tokens, depth))
    return AllOf(tuple(parts)) if len(parts) > 1 else parts[0]


def _operand(tokens: deque[str | Phrase], depth: int) -> Expression:
    if _take(tokens, "("):
        inner = _alternatives(tokens, depth + 1)
        if not _take(tokens, ")"):
            raise ValueError("a ( is not closed")
        return inner
    if not tokens:
        raise ValueError("a word is missing at its end")
    if isinstance(token := tokens.popleft(), str):
        raise ValueError(f"a word is missing before {token}")
    ways = tuple(map(Phrase, variants(token.terms)))
    return AnyOf(ways) if len(ways) > 1 else token


def _take(tokens: deque[str | Phrase], wanted: str) -> bool:
    found = bool(tokens) and tokens[0] == wanted
    if found:
        tokens.popleft()
    return found
