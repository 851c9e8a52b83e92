"""Keeps a general diagnosis from being taken for one numbered subtype, as some corpora take it."""

import re
from functools import cache

from genewire.lexicon.mesh_concepts import MeshConcepts, Senses, Standing
from genewire.lexicon.mesh_entries import Source
from genewire.lexicon.mesh_keys import spelling_key
from genewire.lexicon.mesh_types import DISEASE

NO_CONCEPT = -1
_CLOSING_NUMBER = re.compile(r" \d+[A-Za-z]?$")
_ANY_NUMBER = re.compile(r"\d|\b[IVX]+[A-Za-z]?\b")


class Subtypes:
    def __init__(self, concepts: MeshConcepts, senses: Senses) -> None:
        self._concepts, self._senses = concepts, senses
        self._unnumbered = cache(self._without_number)

    def meant(self, name: str, concept: int) -> int:
        """Without a number in the name, "Deafness, Autosomal Recessive 4" becomes "Deafness, Autosomal Recessive"."""
        general = self._unnumbered(concept)
        return concept if general == concept or _ANY_NUMBER.search(name) else general

    def _without_number(self, position: int) -> int:
        concept, senses = self._concepts[position], self._senses
        general = _CLOSING_NUMBER.sub("", concept.name)
        if (
            general == concept.name
            or concept.type != DISEASE
            or self._concepts.standing[position] == Standing.DESCRIPTOR
        ):
            return position
        rows = senses.rows(spelling_key(DISEASE.code, general))
        listed = senses.concept[rows][senses.source[rows] >= Source.ENTRY_TERM]
        return listed.item(0) if len(listed) else NO_CONCEPT
