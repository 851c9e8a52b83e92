"""Tagging for those who want objects rather than arrays: the Python API, `genewire tag` and the web server."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import get_args

from genewire import limits, stages
from genewire.article import Article, assemble
from genewire.citation import Citation
from genewire.errors import GenewireError
from genewire.formats.source import StrPath
from genewire.lexicon.species import taxa
from genewire.medline.records import Record, Skipped
from genewire.models.model import Model
from genewire.models.store import ModelStore
from genewire.options import Method, TagOptions
from genewire.scoring.explanation import Explanation, explain
from genewire.settings import Settings

log = logging.getLogger(__name__)


def tag(
    text: str,
    *,
    species: str | Iterable[str | int] = (),
    method: Method = "best",
    min_confidence: float | None = None,
    min_mention_probability: float | None = None,
) -> Article:
    """Find the genes in a text. It becomes the article's title, so offsets count over the text as given."""
    options = _options(species, method, min_mention_probability, genetics_only=False)
    if len(text) > limits.TEXT_CHARACTERS:
        raise GenewireError(f"the text is over the limit of {limits.TEXT_CHARACTERS:,} characters")
    return tag_citations(current_model(), [Citation("text", text)], options, min_confidence)[0]


def tag_file(
    path: StrPath,
    *,
    species: str | Iterable[str | int] = (),
    method: Method = "best",
    min_confidence: float | None = None,
    min_mention_probability: float | None = None,
    genetics_only: bool = False,
) -> Iterator[Article]:
    """Find the genes in every article of a file or a folder, in order and in flat memory."""
    from genewire.formats.inputs import expand, split

    options = _options(species, method, min_mention_probability, genetics_only)
    model = current_model()
    for file in expand([path]):
        for chunk in split(file):
            articles, skipped = tag_records(model, file, chunk.records(), options, min_confidence)
            for message in skipped:
                log.warning("%s", message)
            yield from articles


def tag_records(
    model: Model, file: Path, records: Sequence[Record], options: TagOptions, min_confidence: float | None
) -> tuple[list[Article], list[str]]:
    """The articles, and a message for each record that was skipped."""
    citations = [record for record in records if isinstance(record, Citation)]
    skipped = [f"{file}: skipped {record.where}: {record.reason}" for record in records if isinstance(record, Skipped)]
    return tag_citations(model, citations, options, min_confidence), skipped


def tag_citations(
    model: Model, citations: Sequence[Citation], options: TagOptions, min_confidence: float | None = None
) -> list[Article]:
    if not citations:
        return []
    annotations = stages.annotate(model, citations, options)
    kept = annotations.above(model.cutoff if min_confidence is None else min_confidence)
    return assemble(citations, kept, model.catalog, [model.version] * len(citations))


def explain_article(model: Model, article: Article, options: TagOptions | None = None) -> dict[int, Explanation]:
    """The reasons for each of the article's genes that `model` finds too, by gene ID."""
    citation = Citation(article.pmid, article.title, article.abstract, mesh=article.mesh)
    reasons = explain(model, citation, options)
    return {gene.gene_id: reasons[gene.gene_id] for gene in article.genes if gene.gene_id in reasons}


def current_model() -> Model:
    return _store(Settings.from_env().models).current()


@cache
def _store(folder: Path) -> ModelStore:
    return ModelStore(folder)


def _options(
    species: str | Iterable[str | int], method: Method, probability: float | None, genetics_only: bool
) -> TagOptions:
    if method not in get_args(Method):
        raise GenewireError(f"unknown method {method!r}: choose from {', '.join(get_args(Method))}")
    return TagOptions(
        method=method, tax_ids=taxa(species), min_mention_probability=probability, genetics_only=genetics_only
    )
