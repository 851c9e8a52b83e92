"""What can be asked of an entity type's concepts without any text to tag."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from genewire.documents.concepts import Concept


class Named(NamedTuple):
    """What a name or an ID was taken for."""

    status: Literal["exact", "inferred", "ambiguous", "unresolved"]
    """Exact: an ID, or its own name. Inferred: by usage or rewording. Ambiguous: a rival is about as likely."""
    why: str
    concept: Concept | None = None
    """None only if unresolved."""
    rivals: tuple[Concept, ...] = ()
    """The other concepts that it could mean, likeliest first."""


class TypeCatalog(Protocol):
    def get(self, concept_id: str) -> Concept | None:
        """By the ID that `Concept.id` has."""

    def ground(self, name: str) -> Named:
        """A name or an ID, as people type it."""

    def complete(self, prefix: str, limit: int) -> Sequence[Concept]:
        """Those with a name that starts so, likeliest first."""

    def below(self, concept: Concept) -> Sequence[Concept]:
        """The narrower concepts at any depth, without the concept itself."""
