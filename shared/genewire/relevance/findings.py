"""What the tag stage hands to the score stage."""

from dataclasses import dataclass

from genewire.documents.annotations import Annotations, Table
from genewire.linking.candidates import Candidates
from genewire.numeric.ragged import Flags, Floats, Rows
from genewire.text.word_sets import Words

IN_TITLE = -1


@dataclass(frozen=True)
class Findings:
    """The fields before `candidates` have a row for each span that may become a mention."""

    mentions: Table
    form: Rows
    """-1 if it is not to be linked."""
    reported: Flags
    """Whether it is reported even without a link."""
    tentative: Flags
    """Whether it is too unlikely to be reported, or to be called a gene, unless it is confidently linked."""
    place: Floats
    """`IN_TITLE`, or the share of the rest of the text that is before it."""
    candidates: Candidates | None = None
    words: Words | None = None
    """For EP: those of the articles that have candidates."""
    families: Annotations | None = None
    """The mentions that are linked to families, which are not `reported` among the others."""
