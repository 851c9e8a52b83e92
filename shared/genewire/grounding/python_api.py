"""Grounding with the current model, for the Python API."""

from collections.abc import Iterable

from genewire.grounding.groundings import Grounding
from genewire.lexicon.species import Wanted
from genewire.models.current_model import current_model


def ground(names: str | Iterable[object], *, species: Wanted = ()) -> list[Grounding]:
    """The gene that each name or ID means: one answer for each, in order. A single string is one name."""
    return current_model().grounder.ground([names] if isinstance(names, str) else names, species)
