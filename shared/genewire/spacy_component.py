"""genewire as a component of a spaCy pipeline: `nlp.add_pipe("genewire")`.

spaCy imports this module whenever it makes a pipeline, so the tagger is imported only when a component is made.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import msgspec

import genewire
from genewire.system.batching import batched
from genewire.system.extras import needing

with needing("spacy", "the spaCy component"):
    from spacy.language import Language
    from spacy.tokens import Doc, Span, Token
    from spacy.util import filter_spans

if TYPE_CHECKING:
    from genewire.documents.article import Article, Mention

NAME = "genewire"
"""Of the component, its span group, its extensions and its entry in `Doc.user_data`."""


class Component:
    def __init__(self, options: dict[str, Any], *, ents: bool) -> None:
        """`options` are those of `genewire.tag_many`."""
        self._options = options
        self._ents = ents
        genewire.tag_many([], **options)  # so that a wrong option fails here

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for batch in batched(docs, batch_size):
            articles = genewire.tag_many([doc.text for doc in batch], **self._options)
            for doc, article in zip(batch, articles, strict=True):
                self._annotate(doc, article)
                yield doc

    def _annotate(self, doc: Doc, article: "Article") -> None:
        _split_tokens(doc, {offset for mention in article.mentions for offset in (mention.start, mention.end)})
        spans = [_span(doc, one.start, one.end, one.type, ";".join(one.concept_ids)) for one in article.mentions]
        doc.spans[NAME] = spans
        doc.user_data[NAME] = msgspec.to_builtins(article)  # plain values, which spaCy can serialise
        if self._ents:
            taken = {token.i for span in spans for token in span}
            others = [entity for entity in doc.ents if taken.isdisjoint(range(entity.start, entity.end))]
            doc.set_ents([*others, *filter_spans(spans)])


@Language.factory(
    NAME,
    assigns=["doc.spans", "doc.ents", f"doc._.{NAME}", f"span._.{NAME}"],
    retokenizes=True,
    default_config={
        "types": "gene,family",
        "species": [],
        "method": "best",
        "families": "family",
        "min_confidence": None,
        "min_mention_probability": None,
        "ents": True,
    },
)
def make_component(
    nlp: Language,
    name: str,
    types: str | list[str],
    species: str | int | list[str | int],
    method: str,
    families: str,
    min_confidence: float | None,
    min_mention_probability: float | None,
    ents: bool,
) -> Component:
    options = {
        "types": types,
        "species": species,
        "method": method,
        "families": families,
        "min_confidence": min_confidence,
        "min_mention_probability": min_mention_probability,
    }
    return Component(options, ents=ents)


def _span(doc: Doc, start: int, end: int, label: str, kb_id: str, span_id: str = "") -> Span:
    span = doc.char_span(start, end, label, kb_id, alignment_mode="expand", span_id=span_id)
    assert span is not None
    return span


def _split_tokens(doc: Doc, offsets: set[int]) -> None:
    """Cuts the tokens that have one of these offsets inside, as "BRCA1-deficient" has. The text stays the same."""
    cuts = defaultdict(list)
    for token in doc:
        for inside in range(1, len(token)):
            if token.idx + inside in offsets:
                cuts[token.i].append(inside)
    if not cuts:
        return
    # spaCy does not move its span groups when the tokens change.
    groups = {
        name: [(span.start_char, span.end_char, span.label_, span.kb_id_, span.id_) for span in group]
        for name, group in doc.spans.items()
    }
    with doc.retokenize() as retokenizer:
        for position, inside_token in cuts.items():
            token = doc[position]
            pieces = [token.text[start:end] for start, end in pairwise([0, *inside_token, len(token)])]
            retokenizer.split(token, pieces, _heads(token, len(pieces)), {"DEP": _relations(token, len(pieces))})
    for name, spans in groups.items():
        for position, span in enumerate(spans):
            doc.spans[name][position] = _span(doc, *span)


def _heads(token: Token, pieces: int) -> list[Token | tuple[Token, int]]:
    """In a parse, the first piece takes the token's place, and the others depend on it."""
    if not token.has_dep():
        return [(token, piece) for piece in range(pieces)]
    return [(token, 0) if token.head == token else token.head, *[(token, 0)] * (pieces - 1)]


def _relations(token: Token, pieces: int) -> list[str]:
    return [token.dep_, *["dep" if token.has_dep() else ""] * (pieces - 1)]


def _article_of(doc: Doc) -> "Article | None":
    return msgspec.convert(doc.user_data[NAME], genewire.Article) if NAME in doc.user_data else None


def _mention_of(span: Span) -> "Mention | None":
    for mention in span.doc.user_data.get(NAME, {}).get("mentions", ()):
        if (mention["start"], mention["end"], mention["type"]) == (span.start_char, span.end_char, span.label_):
            return msgspec.convert(mention, genewire.Mention)
    return None


Doc.set_extension(NAME, getter=_article_of, force=True)
Span.set_extension(NAME, getter=_mention_of, force=True)
