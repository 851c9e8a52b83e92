"""The functions of the Python API, which use the current model."""

import logging
from collections.abc import Generator, Iterable
from functools import cache, partial
from numbers import Real
from typing import get_args, overload

from genewire.documents.article import Article
from genewire.documents.concepts import GENE
from genewire.documents.tag_options import DEFAULT_TYPE_NAMES, FamilyConvention, Method, TagOptions
from genewire.errors import GenewireError, InputError
from genewire.formats.article_lists import ArticleStream, TaggedTexts
from genewire.formats.input_source import StrPath
from genewire.grounding.concept_groundings import ConceptGroundings
from genewire.grounding.groundings import Groundings
from genewire.learning.first_use import upgrade_if_due
from genewire.lexicon.species import Wanted, taxa
from genewire.models.concept_names import ground_concepts
from genewire.models.current_model import current_store
from genewire.models.model import Model
from genewire.models.type_taggers import type_named, type_names

log = logging.getLogger(__name__)
_upgrade_once = cache(upgrade_if_due)


def _model() -> Model:
    _upgrade_once(store := current_store())
    return store.current()


def tag(
    text: str | None = None,
    *,
    title: str | None = None,
    abstract: str | None = None,
    types: str | Iterable[str] = DEFAULT_TYPE_NAMES,
    species: str | Iterable[str | int] = (),
    method: Method = "best",
    families: FamilyConvention = "family",
    min_confidence: float | None = None,
    min_mention_probability: float | None = None,
) -> Article:
    """Find the genes, or other types, in a text, or a title and an abstract. Offsets count over them as given."""
    from genewire.models.article_tagging import tag_text

    options = _options(types, species, method, families, min_confidence, min_mention_probability, genetics_only=False)
    return tag_text(_model(), text, title=title, abstract=abstract, options=options, min_confidence=min_confidence)


def tag_many(
    texts: Iterable[object],
    *,
    types: str | Iterable[str] = DEFAULT_TYPE_NAMES,
    species: str | Iterable[str | int] = (),
    method: Method = "best",
    families: FamilyConvention = "family",
    min_confidence: float | None = None,
    min_mention_probability: float | None = None,
) -> TaggedTexts:
    """A list of what `tag` gives for each text, or pair of a title and an abstract, but many times faster.

    It also takes a Series, or a data frame with the columns title and abstract. A missing text gets an empty article.
    """
    from genewire.models.article_tagging import tag_texts

    options = _options(types, species, method, families, min_confidence, min_mention_probability, genetics_only=False)
    return tag_texts(_model(), texts, options, min_confidence)


def tag_file(
    path: StrPath,
    *,
    types: str | Iterable[str] = DEFAULT_TYPE_NAMES,
    species: str | Iterable[str | int] = (),
    method: Method = "best",
    families: FamilyConvention = "family",
    min_confidence: float | None = None,
    min_mention_probability: float | None = None,
    genetics_only: bool = False,
) -> ArticleStream:
    """Find the genes, or other types, in every article of a file or a folder, in order and in flat memory."""
    options = _options(types, species, method, families, min_confidence, min_mention_probability, genetics_only)
    return ArticleStream(str(path), _articles_of(path, options, min_confidence))


def _articles_of(path: StrPath, options: TagOptions, min_confidence: float | None) -> Generator[Article, None, None]:
    from genewire.formats import file_runs
    from genewire.formats.inputs import expand
    from genewire.models.article_tagging import tag_records

    model = _model()
    run = file_runs.BadFiles(expand([path]), partial(log.warning, "%s"))
    for file, part in file_runs.parts(run.files):
        if isinstance(records := file_runs.records(part), InputError):
            run.note(file, records)
        elif file not in run.failed:
            articles, skipped = tag_records(model, file, records, options, min_confidence)
            for message in skipped:
                run.report(message)
            yield from articles
    run.raise_if_any()


@overload
def ground(names: str | Iterable[object], *, species: Wanted = ()) -> Groundings: ...
@overload
def ground(names: str | Iterable[object], *, type: str, species: Wanted = ()) -> Groundings | ConceptGroundings: ...
def ground(
    names: str | Iterable[object], *, type: str = GENE.name, species: Wanted = ()
) -> Groundings | ConceptGroundings:
    """The gene, or concept of another type, that each name or ID means, in order. A single string is one name."""
    if (kind := type_named(type)) == GENE:
        return Groundings(_model().grounder.ground(names, species))
    if taxa(species):
        raise GenewireError(f"species applies to genes, and not to the type {kind.name}")
    return ConceptGroundings(ground_concepts(_model(), kind, names))


def _options(
    types: str | Iterable[str],
    species: str | Iterable[str | int],
    method: Method,
    families: FamilyConvention,
    min_confidence: float | None,
    min_mention_probability: float | None,
    genetics_only: bool,
) -> TagOptions:
    if method not in get_args(Method):
        raise GenewireError(f"unknown method {method!r}: choose from {', '.join(get_args(Method))}")
    if families not in get_args(FamilyConvention):
        raise GenewireError(f"unknown families {families!r}: choose from {', '.join(get_args(FamilyConvention))}")
    _check_probability("min_confidence", min_confidence)
    _check_probability("min_mention_probability", min_mention_probability)
    return TagOptions(
        families=families,
        method=method,
        tax_ids=taxa(species),
        min_mention_probability=min_mention_probability,
        genetics_only=genetics_only,
        types=type_names(types),
    )


def _check_probability(name: str, value: object) -> None:
    if value is not None and not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise GenewireError(f"{name} must be a number from 0 to 1, not {value!r}")
