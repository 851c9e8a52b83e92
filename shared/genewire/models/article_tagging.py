"""Tagging for those who want objects rather than arrays: the Python API, `genewire tag` and the web server."""

from collections.abc import Sequence
from math import isnan
from pathlib import Path

from genewire import limits
from genewire.documents.article import Article
from genewire.documents.document import Document
from genewire.documents.records import Record, Skipped
from genewire.documents.tag_options import TagOptions
from genewire.errors import GenewireError
from genewire.formats import markup, pasted
from genewire.models import stages
from genewire.models.assembly import assemble
from genewire.models.explanation import Explanation, explain
from genewire.models.model import Model

_PASTED, _PASTED_IN_PARTS = "text", "article"  # in place of a PMID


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
    given = _given(text, title, abstract)
    (article,) = tag_citations(model, [_as_in_a_file(given)], options or TagOptions(), min_confidence)
    origins = pasted.origins(given.title, given.abstract)
    for mention in article.mentions:
        mention.start, mention.end = int(origins[mention.start, 0]), int(origins[mention.end - 1, 1])
        mention.text = markup.without_markup(given.text[mention.start : mention.end])
    article.title, article.abstract = given.title, given.abstract
    return article


def _given(text: object, title: object, abstract: object) -> Document:
    """A title or an abstract may be missing, as None or as the NaN of a data frame."""
    title, abstract = (None if isinstance(part, float) and isnan(part) else part for part in (title, abstract))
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
        return value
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
