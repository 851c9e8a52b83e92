"""A citation with the labels that a corpus, or another tagger, gives it."""

import re

import msgspec

from genewire.documents.document import Document


class Label(msgspec.Struct, frozen=True, gc=False):
    """A span as the file states it: `text` need not be what the offsets cover."""

    start: int
    end: int
    text: str
    type: str
    gene_ids: tuple[int, ...] = ()

    def misses(self, text: str) -> bool:
        """Whether the offsets cover something other than the label's own text."""
        return text[self.start : self.end].split() != self.text.split()


class Labelled(msgspec.Struct, frozen=True):
    citation: Document
    labels: tuple[Label, ...] = ()
    has_unread_labels: bool = False


def gene_ids(label_type: str, written: str) -> tuple[int, ...]:
    """The IDs in `1;2`, `1,2` or `1(Tax:9606)`. Those of diseases, species and other types are not genes'."""
    if not re.search("gene|famil|protein", label_type, re.IGNORECASE):
        return ()
    return tuple(map(int, re.findall(r"[0-9]{1,18}", re.sub(r"\([^()]*\)", "", written))))
