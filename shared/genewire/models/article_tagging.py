"""Tagging for those who want objects rather than arrays: the Python API, `genewire tag` and the web server."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isnan
from pathlib import Path
from typing import Any

from genewire import limits
from genewire.documents.article import Article
from genewire.documents.document import Document
from genewire.documents.records import Record, Skipped
from genewire.documents.tag_options import TagOptions
from genewire.errors import GenewireError
from genewire.formats import markup, pasted
from genewire.formats.article_lists import TaggedTexts
from genewire.models import stages
from genewire.models.assembly import assemble
from genewire.models.explanation import Explanation, explain
from genewire.models.model import Model

_PASTED, _PASTED_IN_PARTS = "text", "article"  # in place of a PMID
_BATCH_TEXTS = 1500
_BATCH_CHARACTERS = 2_000_000


def tag_text(
    model: Model,
    text: str | None = None,
    *,
    title: str | None = None,
    abstract: str | None = None,
    options: TagOptions | None = None,
    min_confidence: float | None = None,
) -> Article:
    """The genes that the same words give in a file. The article holds the strings as given, `text` as its title."""
    (article,) = _tag_given(model, [_given(text, title, abstract)], options or TagOptions(), min_confidence)
    return article


def tag_texts(model: Model, texts: Any, options: TagOptions, min_confidence: float | None = None) -> TaggedTexts:
    """As `tag_text` for each text, pair of a title and an abstract, or row of a data frame. A missing text is empty."""
    items, labels = _items_and_labels(texts)
    batches = _batches(_given_item(position, item) for position, item in enumerate(items))
    return TaggedTexts((one for batch in batches for one in _tag_given(model, batch, options, min_confidence)), labels)


def _items_and_labels(texts: Any) -> tuple[Iterable[object], Any]:
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(texts, pandas.Series):
        return texts, texts.index
    if pandas and isinstance(texts, pandas.DataFrame):
        if any(list(texts.columns).count(name) != 1 for name in ("title", "abstract")):
            raise GenewireError(
                "a data frame needs the columns title and abstract; or give one column, as frame['text']"
            )
        return zip(texts["title"], texts["abstract"], strict=True), texts.index
    if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
        raise GenewireError(f"the texts must be a list, a Series or the like, but are one {type(texts).__name__}")
    return texts, None


def _given_item(position: int, item: object) -> Document:
    try:
        match item:
            case (title, abstract):
                return _given(None, "" if _is_missing(title) else title, abstract)
            case _:
                return _given("" if _is_missing(item) else item, None, None)
    except GenewireError as error:
        raise GenewireError(f"at position {position}, {error}") from None


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, characters = [], 0
    for document in documents:
        batch.append(document)
        characters += len(document.title) + len(document.abstract)
        if len(batch) == _BATCH_TEXTS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    yield batch


def _tag_given(
    model: Model, documents: Sequence[Document], options: TagOptions, min_confidence: float | None
) -> list[Article]:
    articles = tag_citations(model, list(map(_as_in_a_file, documents)), options, min_confidence)
    for article, given in zip(articles, documents, strict=True):
        _restore(article, given)
    return articles


def _restore(article: Article, given: Document) -> None:
    """Puts back the strings as they were given, and moves the mentions to their places in them."""
    text = given.text
    is_shortened = len(article.text.rstrip()) != len(text.rstrip())
    if article.mentions and is_shortened:
        origins = pasted.origins(given.title, given.abstract)
        for mention in article.mentions:
            mention.start, mention.end = int(origins[mention.start, 0]), int(origins[mention.end - 1, 1])
    for mention in article.mentions:
        mention.text = markup.without_markup(text[mention.start : mention.end])
    article.title, article.abstract = given.title, given.abstract


def _is_missing(value: object) -> bool:
    """None, or a data frame's NaN or NA."""
    pandas = sys.modules.get("pandas")
    return value is None or (isinstance(value, float) and isnan(value)) or (pandas is not None and value is pandas.NA)


def _given(text: object, title: object, abstract: object) -> Document:
    """A title or an abstract may be missing."""
    title, abstract = (None if _is_missing(part) else part for part in (title, abstract))
    if title is None and abstract is None:
        citation = Document(_PASTED, _string("text", text))
    elif text is None:
        title, abstract = ("" if part is None else part for part in (title, abstract))
        citation = Document(_PASTED_IN_PARTS, _string("title", title), _string("abstract", abstract))
    else:
        raise GenewireError("give either a text, or a title and an abstract")
    if len(citation.title) + len(citation.abstract) > limits.TEXT_CHARACTERS:
        raise GenewireError(f"the text is over the limit of {limits.TEXT_CHARACTERS:,} characters")
    return citation


def _string(name: str, value: object) -> str:
    if isinstance(value, str):
        return str(value)
    found = value if value is None or isinstance(value, float) else f"of type {type(value).__name__}"
    raise GenewireError(f"the {name} must be one string, but is {found}")


def _as_in_a_file(given: Document) -> Document:
    if given.pmid == _PASTED:
        return Document(given.pmid, *pasted.title_and_abstract(given.title))
    return Document(given.pmid, pasted.clean(given.title), pasted.clean(given.abstract))


def tag_records(
    model: Model, file: Path, records: Sequence[Record], options: TagOptions, min_confidence: float | None
) -> tuple[list[Article], list[str]]:
    """The articles, and a message for each record that was skipped."""
    citations = [record for record in records if isinstance(record, Document)]
    skipped = [f"{file}: skipped {record.where}: {record.reason}" for record in records if isinstance(record, Skipped)]
    return tag_citations(model, citations, options, min_confidence), skipped


def tag_citations(
    model: Model, citations: Sequence[Document], options: TagOptions, min_confidence: float | None = None
) -> list[Article]:
    if not citations:
        return []
    annotations = stages.annotate(model, citations, options)
    kept = annotations.above(model.cutoff if min_confidence is None else min_confidence)
    return assemble(citations, kept, model.catalog, [model.version] * len(citations))


def explain_article(model: Model, article: Article, options: TagOptions | None = None) -> dict[int, Explanation]:
    """The reasons for each of the article's genes that `model` finds too, by gene ID."""
    body = tuple((passage.section, passage.text) for passage in article.passages[2:])
    citation = Document(
        *(article.pmid, article.title, article.abstract),
        mesh=article.mesh,
        body=body,
        substances=article.substances,
        keywords=article.keywords,
    )
    if article.pmid in (_PASTED, _PASTED_IN_PARTS):
        citation = _as_in_a_file(citation)
    reasons = explain(model, citation, options)
    return {gene.gene_id: reasons[gene.gene_id] for gene in article.genes if gene.gene_id in reasons}
