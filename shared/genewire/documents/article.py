"""A citation with what the model says of it, as plain objects: what users get from Python, JSON and every writer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date

from genewire.documents.concepts import EntityType
from genewire.documents.document import Passage


@dataclass(slots=True)
class Mention:
    """Offsets count code points over the article's `text`; the end is exclusive."""

    start: int
    end: int
    text: str
    type: str
    """As PubTator writes it: Gene, FamilyName."""
    gene_ids: list[int]
    probability: float
    concept_ids: list[str] = field(default_factory=list)


def _role(subject: float) -> str:
    return "subject" if subject >= 0.5 else "passing"


@dataclass(slots=True)
class Assignment:
    """One gene of one article. `ep` is None where the gene has no word profile."""

    gene_id: int
    symbol: str
    tax_id: int
    mentions: int
    ep: float | None
    confidence: float
    subject: float

    @property
    def role(self) -> str:
        return _role(self.subject)


@dataclass(slots=True)
class ConceptAssignment:
    """One concept of one article, of any type."""

    type: str
    """As `--types` takes it: gene, family."""
    id: str
    name: str
    mentions: int
    ep: float | None
    confidence: float
    subject: float
    accession: str = ""
    """PubTator3's name for it, such as @GENE_BRAF; empty for a type that has none."""

    @property
    def role(self) -> str:
        return _role(self.subject)


@dataclass(slots=True)
class Article:
    pmid: int | str
    version: int
    year: int | None
    entry_date: date | None
    journal: str
    first_author: str
    doi: str
    pmcid: str
    publication_types: tuple[str, ...]
    mesh: tuple[str, ...]
    retracted: bool
    title: str
    abstract: str
    model: str
    mentions: list[Mention]
    genes: list[Assignment]
    retraction_notice: bool = False
    concepts: list[ConceptAssignment] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    """Of a document with a body, from its title on. Empty for a citation."""
    substances: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        if self.passages:
            return " ".join(passage.text for passage in self.passages)
        return f"{self.title} {self.abstract}"

    def mentions_of(self, types: Sequence[EntityType]) -> list[tuple[Mention, EntityType]]:
        by_label = {kind.label: kind for kind in types}
        return [(mention, by_label[mention.type]) for mention in self.mentions if mention.type in by_label]

    def pieces(
        self, start: int, end: int, gene_ids: Iterable[int] | None = None, concept_ids: Iterable[str] = ()
    ) -> Iterator[tuple[str, Mention | None]]:
        """The text between two offsets, cut at its mentions, or at those of these genes and concepts."""
        text, wanted = self.text, None if gene_ids is None else {*gene_ids, *concept_ids}
        for mention in self.mentions:
            linked = (*mention.gene_ids, *mention.concept_ids)
            if start <= mention.start < end and (wanted is None or wanted.intersection(linked)):
                yield text[start : mention.start], None
                start = min(mention.end, end)
                yield text[mention.start : start], mention
        yield text[start:end], None
