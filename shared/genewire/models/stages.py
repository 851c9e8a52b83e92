"""The tag and score stages, as plain functions from one batch to the next. Results never depend on the batching."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from genewire.documents.annotations import Annotations
from genewire.documents.concepts import GENE, EntityType
from genewire.documents.contested_spans import yielding
from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.mentions.genetics_filter import is_genetics
from genewire.mentions.reading import Reading
from genewire.models.model import Model
from genewire.models.type_taggers import TypeTagger, type_modules, types_named
from genewire.numeric.arrays import from_bytes, to_bytes

_DEFAULTS = TagOptions()
_WARM_UP = "Tumour necrosis factor (TNF) and the zinc finger kinase protein of mice."


@dataclass(frozen=True)
class Tagged:
    """A batch between the stages."""

    codes: list[int]
    """Of the types that were asked for."""
    findings: dict[str, Any]
    """By the name of their module. That of the genes is always there, and first."""

    @property
    def mentions(self) -> int:
        return sum(len(found.mentions) for found in self.findings.values())

    def to_bytes(self) -> bytes:
        return to_bytes((self.codes, self.findings))

    @classmethod
    def from_bytes(cls, model: Model, content: bytes) -> "Tagged":
        codes, parts = from_bytes(content, tuple[list[int], dict[str, msgspec.Raw]])
        return cls(codes, {name: from_bytes(part, _tagger(model, name).findings) for name, part in parts.items()})


def _tagger(model: Model, module_name: str) -> TypeTagger[Any]:
    if module_name not in model.type_taggers:
        (module,) = (module for module in type_modules() if module.__name__ == module_name)
        model.type_taggers[module_name] = module.load(model)
    tagger: TypeTagger[Any] = model.type_taggers[module_name]
    return tagger


def _modules_of(kinds: Sequence[EntityType]) -> list[str]:
    return [module.__name__ for module in type_modules() if any(kind in kinds for kind in module.TYPES)]


def read(model: Model, documents: Sequence[Document], options: TagOptions = _DEFAULTS) -> Reading:
    if options.genetics_only:
        documents = [document if is_genetics(document) else Document(document.pmid, "") for document in documents]
    return Reading(documents, model.vocabulary)


def tag(model: Model, documents: Sequence[Document], options: TagOptions = _DEFAULTS) -> Tagged:
    options = replace(options, tax_ids=model.grounder.taxa(options.tax_ids)) if options.tax_ids else options
    reading, wanted = read(model, documents, options), types_named(options.types)
    stronger = [kind for name in _modules_of(wanted) for kind in _tagger(model, name).yields_to]
    modules = _modules_of([GENE, *wanted, *stronger])
    return Tagged(
        [kind.code for kind in wanted], {name: _tagger(model, name).tag(reading, options) for name in modules}
    )


def score(model: Model, tagged: Tagged) -> Annotations:
    """All assignments down to the confidence floor; the dictionary method keeps even those below it."""
    parts: dict[str, Annotations] = {}
    for name, findings in tagged.findings.items():
        tagger, genes = _tagger(model, name), next(iter(parts.values()), Annotations())
        parts[name] = tagger.score(findings, genes)
        for stronger in _modules_of(tagger.yields_to):
            parts[name] = yielding(parts[name], parts[stronger])
    return Annotations.joined(list(parts.values())).of_types(tagged.codes)


def annotate(model: Model, documents: Sequence[Document], options: TagOptions = _DEFAULTS) -> Annotations:
    return score(model, tag(model, documents, options))


def warm_up(model: Model, options: TagOptions = _DEFAULTS) -> None:
    """Load the model's parts and the compiled kernels, so that forked processes share them."""
    annotate(model, [Document(0, _WARM_UP)], options)
