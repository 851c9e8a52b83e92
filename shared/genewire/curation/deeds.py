"""A correction in words, as the command line and the pages confirm it."""

from genewire.curation.naming import describe
from genewire.index.corrections.log import Correction
from genewire.lexicon.species import species_name
from genewire.models.model import Model

_PAST = {"accept": "accepted", "reject": "rejected", "add": "added", "replace": "replaced"}


def deed(model: Model, correction: Correction, undone: Correction | None = None) -> str:
    """An undoing says more if it is given the correction that it has `undone`."""
    if correction.undoes:
        which = f", by {undone.curator}: {deed(model, undone)}" if undone else ""
        return f"undid correction {correction.undoes}{which}"
    if not correction.concept:
        scope = f" for {species_name(correction.tax_id)}" if correction.tax_id else ""
        return f"marked PMID {correction.pmid} as seen{scope}"
    concept = describe(model, correction.concept)
    right = describe(model, correction.replacement) if correction.replacement else ""
    if correction.name:
        return f"{correction.name} is {f'{right}, and ' if right else ''}never {concept}"
    return f"{_PAST[correction.action]} {concept}{f' by {right}' if right else ''} on PMID {correction.pmid}"
