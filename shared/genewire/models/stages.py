"""The tag and score stages, as plain functions from one batch to the next. Results never depend on the batching."""

from collections.abc import Sequence
from dataclasses import replace

from genewire.documents.annotations import Annotations
from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.errors import GenewireError
from genewire.lexicon.species import reference_taxon, species_name
from genewire.mentions.genetics_filter import is_genetics
from genewire.mentions.reading import Reading
from genewire.models.model import Model
from genewire.relevance.findings import Findings

__all__ = ["Findings", "annotate", "score", "tag", "warm_up"]

_DEFAULTS = TagOptions()


def _known_species(model: Model, tax_ids: tuple[int, ...]) -> tuple[int, ...]:
    known: list[int] = model.lexicon.species.tolist()
    wanted = {reference_taxon(number) for number in tax_ids}
    if missing := wanted - {reference_taxon(number) for number in known}:
        raise GenewireError(
            f"model {model.version} has no genes of {species_name(min(missing))}, only of "
            f"{', '.join(map(species_name, known))}; add a species with `genewire sources` and `genewire train`"
        )
    return tuple(number for number in known if reference_taxon(number) in wanted)


def tag(model: Model, citations: Sequence[Document], options: TagOptions = _DEFAULTS) -> Findings:
    if options.genetics_only:
        citations = [c if is_genetics(c) else Document(c.pmid, "") for c in citations]
    return model.tagger.tag(
        Reading(citations, model.vocabulary), replace(options, tax_ids=_known_species(model, options.tax_ids))
    )


def score(model: Model, findings: Findings) -> Annotations:
    """All assignments down to the confidence floor; the dictionary method keeps even those below it."""
    return model.scorer.score(findings)


def annotate(model: Model, citations: Sequence[Document], options: TagOptions = _DEFAULTS) -> Annotations:
    return score(model, tag(model, citations, options))


def warm_up(model: Model, options: TagOptions = _DEFAULTS) -> None:
    """Load the model's parts and the compiled kernels, so that forked processes share them."""
    annotate(model, [Document(0, "Tumour necrosis factor (TNF) in mice.")], options)
