"""What a user asks of the index, and the same in SQL.

`column + 0` keeps both databases from using an index for that column, which is how a query chooses its index.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
from sqlalchemy import ColumnElement, Connection, FromClause, exists, select

from genewire.documents.article import Article, Assignment
from genewire.errors import GenewireError
from genewire.index import expressions, topics
from genewire.index.bulk import among
from genewire.index.expressions import AllOf, AnyOf, Expression, Phrase
from genewire.index.schema import NEVER_NEW, assignments
from genewire.index.terms import concept_term, heading_term

Order = Literal["relevance", "newest", "indexed"]
Condition = ColumnElement[bool]

# They are few and have their own index, while the indexes by gene lack the flag.
_flagged = assignments.alias("flagged")
_RETRACTED = select(_flagged.c.pmid).where(_flagged.c.retracted)


@dataclass(frozen=True, kw_only=True)
class Query:
    """Articles with any of the genes; without genes, those with any gene of the species."""

    genes: Sequence[str | int] | None = None
    """Symbols, synonyms or IDs. An empty list matches nothing."""
    species: Sequence[str | int] = ()
    """Where to look up the genes' names."""
    all_genes: bool = False
    orthologs: bool = False
    min_confidence: float | None = None
    """None for the model's cutoff."""
    year_from: int | None = None
    year_to: int | None = None
    reviews: bool | None = None
    """True for reviews only, False for none."""
    retracted: bool | None = None
    """True for retracted articles only, False for none."""
    topic: str = ""
    """Words of the title or abstract, with "phrases", OR, NOT, brackets and a trailing *."""
    mesh: str = ""
    """A MeSH heading, or one of its entry terms."""
    since: date | None = None
    """Only articles that became new on or after this day (UTC), or datetime."""
    order: Order = "relevance"

    def __post_init__(self) -> None:
        for name in ("genes", "species"):
            if (value := getattr(self, name)) is not None:  # it may be one name, a column or a generator
                several = isinstance(value, Iterable) and not isinstance(value, str)
                object.__setattr__(self, name, tuple(value) if several else (value,))
        if self.order not in get_args(Order):
            raise GenewireError(f"unknown order {self.order!r}: choose from {', '.join(get_args(Order))}")
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise GenewireError("the minimum confidence must be between 0 and 1")
        if self.topic.strip():
            expressions.parse(self.topic)


@dataclass(frozen=True)
class Selection:
    """A query with its names resolved. Each group is a gene that was asked for, with its orthologs if they were."""

    query: Query
    groups: list[list[int]]
    tax_ids: list[int]
    min_confidence: float
    topic: Expression | None = None
    headings: Sequence[str] = ()
    """An article needs one of them."""
    former: Mapping[int, int] = field(default_factory=dict)
    """The retired IDs in `groups`, under which rows are still stored, each with its successor."""
    notes: Sequence[str] = ()

    @cached_property
    def titled(self) -> "Selection | None":
        """The part of the selection whose titles have the topic's words, if the order heeds that."""
        if not self.topic or self.query.order != "relevance" or not (title := expressions.in_title(self.topic)):
            return None
        return replace(self, topic=AllOf((title, self.topic)))

    @cached_property
    def gene_ids(self) -> list[int]:
        return sorted({gene_id for group in self.groups for gene_id in group})

    @property
    def key(self) -> tuple[str, list[int]]:
        """The column that leads the indexes to read, and its values."""
        return ("gene_id", self.gene_ids) if self.groups else ("tax_id", self.tax_ids)

    @property
    def since(self) -> float | None:
        moment = self.query.since
        if moment is None:
            return None
        moment = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
        return max(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), NEVER_NEW + 1)

    @property
    def intersects(self) -> bool:
        return self.query.all_genes and len(self.groups) > 1

    @property
    def has_topic(self) -> bool:
        return bool(self.topic or self.headings)

    @property
    def has_wildcard(self) -> bool:
        phrases = expressions.phrases(self.topic, unwanted=True) if self.topic else ()
        return any(term.endswith("*") for phrase in phrases for term in phrase.terms)

    @property
    def led_by_topic(self) -> bool:
        """Whether the full-text index is the only way to read less than whole species."""
        return self.has_topic and not self.groups and self.since is None and self.query.order != "indexed"

    def matching(self, article: Article) -> list[Assignment]:
        name, values = self.key
        return [gene for gene in article.genes if getattr(gene, name) in values]

    def keyed(self, connection: Connection, table: FromClause = assignments, *, indexed: bool = True) -> Condition:
        """The rows of these genes or species. Unless `indexed`, the database cannot start from this condition."""
        name, values = self.key
        column = table.c[name] if indexed else table.c[name] + 0
        return column == values[0] if len(values) == 1 else among(connection, column, values)

    def confident(self, table: FromClause = assignments) -> Condition:
        return table.c.confidence >= float(np.float32(self.min_confidence))

    def filters(self) -> list[Condition]:
        """The conditions that an index answers by itself."""
        query, row = self.query, assignments.c
        conditions = [self.confident()]
        if query.year_from is not None or query.year_to is not None:
            year = row.year if query.order == "newest" else row.year + 0
            conditions.append(year.between(query.year_from or 1, 9999 if query.year_to is None else query.year_to))
        if query.reviews is not None:
            conditions.append(row.review == query.reviews)
        if query.retracted is not None:
            conditions.append(row.pmid.in_(_RETRACTED) if query.retracted else row.pmid.not_in(_RETRACTED))
        if self.since is not None:
            conditions.append(row.first_indexed >= self.since)
        return conditions

    def probes(self, connection: Connection, rows: FromClause = assignments) -> list[Condition]:
        """The conditions that look at the other assignments of the article of each of `rows`."""
        other = assignments.alias("other")

        def also(*conditions: Condition) -> Condition:
            same = other.c.pmid == rows.c.pmid
            return exists().where(same, self.confident(other), *conditions).correlate(rows)

        found = []
        if self.intersects:
            found += [also(among(connection, other.c.gene_id + 0, group)) for group in self.groups]
        if (self.query.order == "indexed" or self.since is not None) and not self.single:
            # An article is new once: a revision that adds a second matching gene does not bring it back.
            before: Any = rows.c.first_indexed if self.query.order == "indexed" else self.since
            found.append(~also(self.keyed(connection, other, indexed=False), other.c.first_indexed + 0 < before))
        return found

    @property
    def single(self) -> bool:
        """Whether an article can have only one matching row."""
        return len(self.gene_ids) == 1

    def full_text(self, connection: Connection, *, genes: bool = True) -> Any:
        """A statement for the PMIDs that the full-text index lets through."""
        groups = self.groups if self.intersects else [self.gene_ids] if self.groups and genes else []
        required = [self.topic] if self.topic else []
        required += [_any_term(map(heading_term, self.headings))] if self.headings else []
        required += [_any_term(map(concept_term, group)) for group in groups]
        return topics.matching(connection, AllOf(tuple(required)))

    def conditions(self, connection: Connection) -> list[Condition]:
        """All that a matching row of `assignments` meets."""
        pmid = assignments.c.pmid if self.led_by_topic else assignments.c.pmid + 0
        topic = [pmid.in_(self.full_text(connection))] if self.has_topic else []
        keyed = self.keyed(connection, indexed=not self.led_by_topic)
        return [keyed, *self.filters(), *self.probes(connection), *topic]


def _any_term(terms: Iterable[str]) -> Expression:
    return AnyOf(tuple(Phrase((term,)) for term in terms))
