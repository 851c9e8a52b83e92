"""The short forms and trade names that articles explain: "multiple sclerosis (MS)", "imatinib (Gleevec)"."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from genewire.documents.concepts import EntityType
from genewire.documents.document import Document
from genewire.lexicon.mesh_catalog import MeshCatalog
from genewire.lexicon.mesh_concepts import MeshConcepts, Use
from genewire.lexicon.mesh_types import CHEMICAL, MESH_TYPES, section
from genewire.lexicon.vocabulary import Vocabulary
from genewire.numeric.ragged import Array
from genewire.text.abbreviations import find_abbreviations
from genewire.text.tokens import tokenise

_BATCH = 2000
_FEWEST_ARTICLES = 2
_REGISTERED = r"(?: ?(?:®|™|\(R\)|\(\(R\)\)|\(TM\)|\(®\)))"
_TRADE_NAME = r"[A-Z][a-z]{4,}"
_BEFORE_THE_BRACKET = re.compile(rf"([A-Za-z]{{6,}})(?: (?:[a-z]+ate|hydrochloride|sodium))?{_REGISTERED}? $")
_IN_BRACKETS = re.compile(rf"\((?:[A-Z]+[- ]?[0-9]+[,;] )?([A-Za-z]{{5,}})(?:{_REGISTERED}| ?\)|[,;] [A-Z]+[- ]?[0-9])")
_AFTER_A_COMMA = re.compile(rf"\(([a-z]{{6,}})[,;] ({_TRADE_NAME}){_REGISTERED}")
_REACH = 50


def _short_forms(texts: Sequence[str]) -> Iterator[tuple[int, str, str]]:
    """Each with its text's position before it, and its long form after."""
    for origin in range(0, len(texts), _BATCH):
        tokens = tokenise(texts[origin : origin + _BATCH])
        found = find_abbreviations(tokens)
        text = tokens.text_of(found.short_first)
        bounds = [
            (offsets - tokens.origins[text]).tolist()
            for first, last in ((found.short_first, found.short_last), (found.long_first, found.long_last))
            for offsets in (tokens.start[first], tokens.end[last - 1])
        ]
        for at, short_start, short_end, long_start, long_end in zip((origin + text).tolist(), *bounds, strict=True):
            yield at, texts[at][short_start:short_end], texts[at][long_start:long_end]


def _trade_names(text: str) -> Iterator[tuple[str, str]]:
    """What may be one, and the generic name that stands in brackets after it or before its brackets."""
    yield from ((found[2], found[1]) for found in _AFTER_A_COMMA.finditer(text))
    for inner in _IN_BRACKETS.finditer(text):
        if outer := _BEFORE_THE_BRACKET.search(text, max(inner.start() - _REACH, 0), inner.start()):
            for name, generic in ((inner[1], outer[1]), (outer[1], inner[1])):
                if re.fullmatch(_TRADE_NAME, name) and not generic.lower().startswith(name.lower()[:-1]):
                    yield name, generic


def glossed_uses(articles: Sequence[Document], tables: Mapping[str, Array], vocabulary: Vocabulary) -> list[set[Use]]:
    """For each article that has any. The explanation is read as a user's name would be, by these tables."""
    catalogs = {kind: MeshCatalog(tables, kind) for kind in MESH_TYPES}
    concepts = MeshConcepts(section(tables, "concepts"))

    @cache
    def meant(kind: EntityType, name: str) -> tuple[int, ...]:
        named = catalogs[kind].by_whole_name(name)
        position = concepts.position(kind, named.concept.id) if named.concept else None
        return () if position is None or named.status == "ambiguous" else (position,)

    @cache
    def is_new_word(name: str) -> bool:
        return not meant(CHEMICAL, name) and vocabulary.english.find(tokenise([name]).keys.lowered)[0] < 0

    texts = [article.text for article in articles]
    uses = [set[Use]() for _ in texts]
    for at, short, long in _short_forms(texts):
        uses[at] |= {Use(kind, short, meant(kind, long)) for kind in MESH_TYPES if meant(kind, long)}
    registered = set[Use]()
    for text, own in zip(texts, uses, strict=True):
        for name, generic in _trade_names(text):
            is_a_class = any(concepts.names[at].endswith("s") for at in meant(CHEMICAL, generic))
            if meant(CHEMICAL, generic) and not is_a_class and is_new_word(name):
                own.add(use := Use(CHEMICAL, name, meant(CHEMICAL, generic)))
                registered |= {use} if re.search(name + _REGISTERED, text) else set()
    counts = Counter(use for own in uses for use in own)
    trusted = registered | {use for use, count in counts.items() if count >= _FEWEST_ARTICLES}
    return [own & trusted for own in uses if own & trusted]
