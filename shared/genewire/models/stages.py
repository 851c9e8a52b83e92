"""The tag and score stages, as plain functions from one batch to the next. Results never depend on the batching."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from genewire.documents.annotations import CONFIDENCE_FLOOR, Annotations
from genewire.documents.concepts import GENE, EntityType
from genewire.documents.contested_spans import yielding
from genewire.documents.document import Document
from genewire.documents.spacing import plainly_spaced
from genewire.documents.tag_options import TagOptions
from genewire.mentions.genetics_filter import is_genetics
from genewire.mentions.named_organisms import NamedOrganisms, named_organisms
from genewire.mentions.reading import Reading
from genewire.models.model import Model
from genewire.models.type_taggers import TypeTagger, type_modules, types_named
from genewire.numeric.arrays import from_bytes, to_bytes
from genewire.relevance.long_texts import whole_articles
from genewire.text.windows import Windows, cut, is_long

_DEFAULTS = TagOptions()
_WARM_UP = "Tumour necrosis factor (TNF) and zinc finger receptor kinase 2 of mice."
"""No gene is listed under the second name, so the search for similar names runs too."""


@dataclass(frozen=True)
class Tagged:
    """A batch between the stages."""

    codes: list[int]
    """Of the types that were asked for."""
    findings: dict[str, Any]
    """By the name of their module. That of the genes is always there, and first."""
    windows: Windows | None = None
    """If the batch has a long text, the findings are those of its windows."""
    floor: float = CONFIDENCE_FLOOR
    organisms: NamedOrganisms | None = None
    """Those of the windows."""

    @property
    def mentions(self) -> int:
        return sum(len(found.mentions) for found in self.findings.values())

    def to_bytes(self) -> bytes:
        return to_bytes((self.codes, self.findings, self.windows, self.floor, self.organisms))

    @classmethod
    def from_bytes(cls, model: Model, content: bytes) -> "Tagged":
        codes, parts, windows, floor, organisms = from_bytes(
            content, tuple[list[int], dict[str, msgspec.Raw], Windows | None, float, NamedOrganisms | None]
        )
        findings = {name: from_bytes(part, _tagger(model, name).findings) for name, part in parts.items()}
        return cls(codes, findings, windows, floor, organisms)


def _tagger(model: Model, module_name: str) -> TypeTagger[Any]:
    if module_name not in model.type_taggers:
        (module,) = (module for module in type_modules() if module.__name__ == module_name)
        model.type_taggers[module_name] = module.load(model)
    tagger: TypeTagger[Any] = model.type_taggers[module_name]
    return tagger


def _modules_of(kinds: Sequence[EntityType]) -> list[str]:
    wanted = {kind.code for kind in kinds}
    names = [module.__name__ for module in type_modules() for kind in module.TYPES if kind.code in wanted]
    return list(dict.fromkeys(names))


def _read(model: Model, documents: Sequence[Document], options: TagOptions) -> tuple[Reading, Windows | None]:
    if options.genetics_only:
        documents = [document if is_genetics(document) else Document(document.pmid, "") for document in documents]
    documents = list(map(plainly_spaced, documents))
    if not any(map(is_long, documents)):
        return Reading(documents, model.vocabulary), None
    citations, windows = cut(documents)
    return Reading(citations, model.vocabulary, windows.opening, windows.tables(documents)), windows


def tag(model: Model, documents: Sequence[Document], options: TagOptions = _DEFAULTS) -> Tagged:
    options = replace(options, tax_ids=model.grounder.taxa(options.tax_ids)) if options.tax_ids else options
    (reading, windows), wanted = _read(model, documents, options), types_named(options.types)
    stronger = [kind for name in _modules_of(wanted) for kind in _tagger(model, name).yields_to]
    modules = _modules_of([GENE, *wanted, *stronger])
    findings = {name: _tagger(model, name).tag(reading, options) for name in modules}
    floor = 0 if options.method == "dictionary" else CONFIDENCE_FLOOR
    organisms = None if windows is None else named_organisms(reading, model.lexicon)
    return Tagged([kind.code for kind in wanted], findings, windows, floor, organisms)


def score(model: Model, tagged: Tagged) -> Annotations:
    """All assignments down to the confidence floor; the dictionary method keeps even those below it."""
    found = score_windows(model, tagged)
    if tagged.windows is None or tagged.organisms is None:
        return found
    return whole_articles(found, tagged.windows, tagged.organisms, model.lexicon, tagged.floor)


def score_windows(model: Model, tagged: Tagged) -> Annotations:
    """With each window of a long text as an article of its own."""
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
