"""A citation with what the model says of it, as plain objects: what users get from Python, JSON and every writer."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import date

from genewire.documents.concepts import GENE_PREFIX, EntityType
from genewire.documents.document import Passage
from genewire.documents.results import Result, first_of, shortened
from genewire.documents.tables import Highlight, Marked, Table

CONCEPT_COLUMNS = ("type", "id", "name", "gene_id", "tax_id", "mentions", "ep", "confidence", "subject", "sections")
MENTION_COLUMNS = ("start", "end", "text", "type", "concept_ids", "probability")
_COLOURS = {
    "Gene": "#ffeaa0",
    "FamilyName": "#e6efb4",
    "Disease": "#ffd3cc",
    "Chemical": "#c6efd5",
    "Variant": "#e6d5fb",
    "Species": "#cde5fc",
}
_OTHER_COLOUR = "#e3ddd5"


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
    curated: bool = False
    """Whether a curator's correction puts it here."""
    sections: tuple[str, ...] = ()
    """Those that name it, such as title, abstract or methods."""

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
    curated: bool = False
    sections: tuple[str, ...] = ()

    @property
    def role(self) -> str:
        return _role(self.subject)


@dataclass(slots=True, repr=False)
class Article(Result):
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
    licence: str = ""
    """A full text's, by PMC's code, such as CC BY; empty if it is unknown."""
    excerpted: bool = False
    """Whether the index has given only single sentences of the body, since the licence allows no more."""

    @property
    def body(self) -> list[Passage]:
        """The passages after the abstract."""
        return self.passages[2:]

    @property
    def abstract_end(self) -> int:
        return len(self.title) + 1 + len(self.abstract)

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
        mentions = self.mentions
        if gene_ids is not None:
            wanted = {*gene_ids, *concept_ids}
            mentions = [one for one in mentions if wanted.intersection((*one.gene_ids, *one.concept_ids))]
        return text_pieces(self.text, mentions, start, end)

    def excerpt(self, start: int, end: int, concept_ids: Set[str]) -> tuple[str, list[Mention]]:
        """The text between two offsets, and these concepts' mentions in it, with offsets that count over it."""
        mentions = [
            replace(mention, start=mention.start - start, end=min(mention.end, end) - start)
            for mention in self.mentions
            if start <= mention.start < end and not concept_ids.isdisjoint(mention.concept_ids)
        ]
        return self.text[start:end], mentions

    def marked(self) -> Marked:
        return marked(self.text.rstrip(), self.mentions)

    def caption(self) -> str:
        pmid = f"PMID {self.pmid} " if isinstance(self.pmid, int) else ""
        standing = "[retracted] " if self.retracted else ""
        names = [concept.name for concept in sorted(self.concepts, key=lambda concept: -concept.subject)]
        return f"{pmid}{standing}{shortened(self.title or self.abstract)!r}{first_of(names)}"

    def tables(self) -> dict[str, Table]:
        return article_tables([self])

    def concept_rows(self) -> Iterator[tuple[object, ...]]:
        """The CONCEPT_COLUMNS."""
        genes = {f"{GENE_PREFIX}{gene.gene_id}": (gene.gene_id, gene.tax_id) for gene in self.genes}
        for one in self.concepts:
            scores = one.mentions, one.ep, one.confidence, one.subject, list(one.sections)
            yield one.type, one.id, one.name, *genes.get(one.id, (None, None)), *scores

    def mention_rows(self) -> Iterable[Sequence[object]]:
        return Table.of(self.mentions, *MENTION_COLUMNS).rows

    def _body_html(self) -> str:
        return f"<p>{self.marked().html()}</p>{Table(CONCEPT_COLUMNS, self.concept_rows()).html()}"


def article_tables(articles: Iterable[Article]) -> dict[str, Table]:
    """Only the table that is read goes through the articles."""
    concepts = (
        (article.pmid, *row, article.year, article.retracted, article.title)
        for article in articles
        for row in article.concept_rows()
    )
    mentions = ((article.pmid, *row) for article in articles for row in article.mention_rows())
    return {
        "concepts": Table(("pmid", *CONCEPT_COLUMNS, "year", "retracted", "title"), concepts),
        "mentions": Table(("pmid", *MENTION_COLUMNS), mentions),
    }


def marked(text: str, mentions: Iterable[Mention]) -> Marked:
    pieces = text_pieces(text, mentions, 0, len(text))
    return Marked([_highlight(piece, mention) if mention else piece for piece, mention in pieces])


def text_pieces(text: str, mentions: Iterable[Mention], start: int, end: int) -> Iterator[tuple[str, Mention | None]]:
    for mention in mentions:
        if start <= mention.start < end:
            yield text[start : mention.start], None
            start = min(mention.end, end)
            yield text[mention.start : start], mention
    yield text[start:end], None


def _highlight(text: str, mention: Mention) -> Highlight:
    return Highlight(text, _COLOURS.get(mention.type, _OTHER_COLOUR), " ".join([mention.type, *mention.concept_ids]))
