"""A citation with the labels that a corpus, or another tagger, gives it."""

import msgspec

from genewire.documents.concepts import FAMILY, GENE, concept_number
from genewire.documents.document import Document


class Label(msgspec.Struct, frozen=True, gc=False):
    """A span as the file states it: `text` need not be what the offsets cover."""

    start: int
    end: int
    text: str
    type: str
    ids: str = ""
    """As written. `EntityType.concept_ids` reads them."""

    @property
    def gene_ids(self) -> tuple[int, ...]:
        """Of a gene, or of the members of a family."""
        if not (GENE.is_called(self.type) or FAMILY.is_called(self.type)):
            return ()
        return tuple(concept_number(GENE.code, one) for one in GENE.concept_ids(self.ids))

    @property
    def is_placeless(self) -> bool:
        """Whether it says only that the article has the concept, as for one that a curator has added."""
        return self.start == self.end == 0 and not self.text

    def misses(self, text: str) -> bool:
        """Whether the offsets cover something other than the label's own text."""
        return text[self.start : self.end].split() != self.text.split()


class Labelled(msgspec.Struct, frozen=True):
    citation: Document
    labels: tuple[Label, ...] = ()
    has_unread_labels: bool = False
