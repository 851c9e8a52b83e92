"""A query with its names resolved, and the same in SQL.

`column + 0` keeps both databases from using an index for that column, which is how a query chooses its index.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, FromClause, and_, exists, select, union_all

from genewire.documents.article import Article, Assignment, ConceptAssignment
from genewire.documents.concepts import DEFAULT_TYPES, NUMBERS_PER_TYPE, Concept, EntityType
from genewire.documents.sections import section_bits
from genewire.errors import GenewireError
from genewire.formats.output_names import ROW_FORMATS
from genewire.index import expressions, topics
from genewire.index.bulk import among
from genewire.index.expressions import AllOf, AnyOf, Expression, Phrase
from genewire.index.schema import NEVER_NEW, assignments, concept_assignments
from genewire.index.terms import concept_term, heading_term
from genewire.search.moments import as_moment
from genewire.search.query import Query
from genewire.search.remembering import remembered
from genewire.search.shared_articles import Group, number_in, shared_articles

Condition = ColumnElement[bool]
Pmids = NDArray[np.integer[Any]]
"""In ascending order."""

_NO_CONCEPT = 0
_SEARCHED = ("pmid", "confidence", "subject", "year", "review", "retracted", "first_indexed", "sections")
_GENES_AND_CONCEPTS = union_all(
    select(concept_assignments.c.concept, *concept_assignments.c[_SEARCHED]),
    select(assignments.c.gene_id, *assignments.c[_SEARCHED]),
).subquery("genes_and_concepts")


class DatedArticles(NamedTuple):
    """In no order."""

    pmids: NDArray[np.int64]
    years: NDArray[np.int16]
    is_published: NDArray[np.bool_]
    """Whether it meets the filters on years and reviews."""

    def published(self) -> "DatedArticles":
        return self if self.is_published.all() else self.taken(self.is_published)

    def ascending_pmids(self) -> Pmids:
        return np.sort(self.pmids, kind="stable")  # which is quick, since each layer's are in order

    def taken(self, flags: NDArray[np.bool_]) -> "DatedArticles":
        return DatedArticles(self.pmids.compress(flags), self.years.compress(flags), self.is_published.compress(flags))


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
    concept_numbers: Sequence[Sequence[int]] = ()
    """An article needs one of each group."""
    concepts: Mapping[int, Concept] = field(default_factory=dict)
    """Those of them that were named, or that the index knows."""
    narrower: Collection[int] = ()
    """Those of them that count only because they are below one that was named."""
    families: Sequence[Sequence[int]] = ()
    """With `with_families`, the numbers of the families of each of `groups`."""
    by_concept: bool = False
    """Whether the rows that match, and so give the order and the dates, are those of the concepts and not of genes."""
    type_codes: Sequence[int] = ()
    """With `by_concept`, in place of the query's concepts: any concept of these types."""
    from_digest: Callable[[Connection, "Selection"], DatedArticles | None] | None = None
    """Gives the articles that have something of each of `all_groups`, if a digest that can tell is at hand."""
    wider: "Selection | None" = None
    """One whose `candidates` include this one's. An article needs its words too, which are not looked up again."""

    @cached_property
    def titled(self) -> "Selection | None":
        """The part of the selection whose titles have the topic's words, if the order heeds that."""
        if not self.topic or self.query.order != "relevance" or not (title := expressions.in_title(self.topic)):
            return None
        return replace(self.part_of(self), topic=title)

    def part_of(self, wider: "Selection") -> "Selection":
        """The same, left to find its articles among those of a selection that has the same words."""
        return replace(self, topic=None, headings=(), wider=wider, from_digest=None) if self.has_words else self

    @property
    def has_words(self) -> bool:
        return bool(self.topic or self.headings or self.wider)

    @cached_property
    def gene_ids(self) -> list[int]:
        return sorted({gene_id for group in self.groups for gene_id in group})

    @cached_property
    def concept_groups(self) -> list[Sequence[int]]:
        return [group or [_NO_CONCEPT] for group in self.concept_numbers]

    @property
    def types(self) -> list[EntityType]:
        """Those of the concepts, and then the default ones."""
        named = (concept.type for concept in self.concepts.values())
        return list(dict.fromkeys((*named, *DEFAULT_TYPES)))

    def types_in(self, output: str) -> Sequence[EntityType]:
        """Those that a format needs to show the hits. A table is of genes wherever every match has one."""
        return DEFAULT_TYPES if output in ROW_FORMATS and self.needs_gene else self.types

    def of_genes(self) -> "Selection":
        """For an answer that is gene by gene, and so reads the genes' rows."""
        if self.families:
            raise GenewireError("a summary or a network is of genes alone, and cannot include their families")
        return replace(self, by_concept=False)

    @property
    def needs_gene(self) -> bool:
        return not self.by_concept and not self.families

    @property
    def rows(self) -> FromClause:
        if self.families:
            return _GENES_AND_CONCEPTS
        return concept_assignments if self.by_concept else assignments

    @cached_property
    def key(self) -> tuple[str, list[int]]:
        """The column that leads the indexes to read, and its values."""
        if self.type_codes:
            return "type", list(self.type_codes)
        if self.by_concept:
            return "concept", sorted({number for group in self.concept_groups for number in group})
        if self.families:
            return "concept", sorted({*self.gene_ids, *(number for group in self.families for number in group)})
        return ("gene_id", self.gene_ids) if self.groups else ("tax_id", self.tax_ids)

    @property
    def listed(self) -> bool:
        """Whether the key is of genes or concepts, and not of whole species or types."""
        return self.key[0] in ("gene_id", "concept")

    @property
    def since(self) -> float | None:
        since = self.query.since
        return None if since is None else max(as_moment(since).timestamp(), NEVER_NEW + 1)

    @cached_property
    def required(self) -> list[Group]:
        """The groups of which an article needs one each, beyond what `key` asks, and the table that holds each."""
        genes = self.groups if self.query.all_genes and len(self.groups) > 1 else []
        if genes and self.families:
            genes = [[*group, *families] for group, families in zip(genes, self.families, strict=True)]
        concepts = [] if self.by_concept and len(self.concept_groups) == 1 else self.concept_groups
        return [*((self.rows, group) for group in genes), *((concept_assignments, group) for group in concepts)]

    @property
    def intersects(self) -> bool:
        return bool(self.required)

    @property
    def has_topic(self) -> bool:
        """Whether to ask the index of terms, which also knows which concepts are in one article with a gene."""
        return self.has_words or bool(self.concept_groups and not self.by_concept)

    @property
    def led_by_groups(self) -> bool:
        """Whether it asks for concepts with genes or each other, and no words, so that the assignments can tell."""
        with_concepts = any(table is concept_assignments for table, _ in self.required)
        return with_concepts and self.listed and not self.has_words

    @property
    def led_by_topic(self) -> bool:
        """Whether the index of terms is the only way to read less than whole species."""
        return self.has_topic and not self.listed and self.since is None and self.query.order != "indexed"

    def matching(self, article: Article) -> list[Assignment]:
        name, values = self.key if self.needs_gene else ("gene_id", self.gene_ids)
        return [gene for gene in article.genes if getattr(gene, name) in values and self.is_placed(gene)]

    def matching_concepts(self, article: Article) -> list[ConceptAssignment]:
        asked = (found for found in article.concepts if (found.type, found.id) in self._concept_ids)
        return list(filter(self.is_placed, asked))

    def is_placed(self, found: Assignment | ConceptAssignment) -> bool:
        """Whether it is in one of the query's sections, if that has any."""
        return not self.query.section or not set(found.sections).isdisjoint(self.query.section)

    @cached_property
    def _concept_ids(self) -> set[tuple[str, str]]:
        return {(concept.type.name, concept.id) for concept in self.concepts.values()}

    def keyed(self, connection: Connection, table: FromClause | None = None, *, indexed: bool = True) -> Condition:
        """The rows of these genes, species or concepts. Unless `indexed`, the database cannot start from here."""
        name, values = self.key
        row = (self.rows if table is None else table).c
        own = row.concept // NUMBERS_PER_TYPE if self.type_codes else row[name]
        column = own if indexed else own + 0
        return column == values[0] if len(values) == 1 else among(connection, column, values)

    def confident(self, table: FromClause | None = None) -> Condition:
        """The rows that count at all: those that are confident enough, and in one of the query's sections."""
        row = (self.rows if table is None else table).c
        confident = row.confidence >= self._least_confidence
        if not self.query.section:
            return confident
        return and_(confident, row.sections.bitwise_and(section_bits(self.query.section)) != 0)

    @property
    def _least_confidence(self) -> float:
        return float(np.float32(self.min_confidence))

    def filters(self) -> list[Condition]:
        """The conditions that an index answers by itself."""
        query, row = self.query, self.rows.c
        conditions = [self.confident()]
        if query.year_from is not None or query.year_to is not None:
            year = row.year if query.order == "newest" else row.year + 0
            conditions.append(year.between(query.year_from or 1, 9999 if query.year_to is None else query.year_to))
        if query.reviews is not None:
            conditions.append(row.review == query.reviews)
        if query.retracted is not None:
            flagged = self.rows.alias("flagged").c  # they are few and have their own index; the others lack the flag
            retracted = select(flagged.pmid).where(flagged.retracted)
            conditions.append(row.pmid.in_(retracted) if query.retracted else row.pmid.not_in(retracted))
        if self.since is not None:
            conditions.append(row.first_indexed >= self.since)
        return conditions

    @property
    def is_unfiltered(self) -> bool:
        """Whether the confidence is all that `filters` ask of a row."""
        return len(self.filters()) == 1 and not self.query.section

    def probes(self, connection: Connection, cut: FromClause | None = None) -> list[Condition]:
        """The conditions that look at the other assignments of the article of each row, or of each in `cut`."""
        rows = self.rows if cut is None else cut

        def also(other: FromClause, *conditions: Condition) -> Condition:
            same = other.c.pmid == rows.c.pmid
            return exists().where(same, self.confident(other), *conditions).correlate(rows)

        found = []
        for table, group in self.required:
            other = table.alias("other")
            found.append(also(other, among(connection, number_in(other) + 0, group)))
        return found

    def probes_past_candidates(self, connection: Connection) -> list[Condition]:
        """Those of `probes` that the articles of `candidates` may still fail."""
        return [] if self.led_by_groups and not self.query.section else self.probes(connection)

    @property
    def single(self) -> bool:
        """Whether an article can have only one matching row."""
        return self.listed and len(self.key[1]) == 1

    def candidates(self, connection: Connection) -> Pmids:
        """The articles that have the words and something of every group, whatever the filters.

        Unless it is `led_by_groups`, some of them may lack a group, or have it with too little confidence.
        """
        return remembered(("candidates", self._sought), lambda: self._find_candidates(connection))

    def _find_candidates(self, connection: Connection) -> Pmids:
        if self.wider:
            found = self.wider.candidates(connection)
            return self.with_words(connection, within=found) if self.topic else found
        if digested := self._digested(connection):
            return digested.ascending_pmids()
        if self.led_by_groups:
            return shared_articles(connection, self.all_groups, self._least_confidence)
        return self.with_words(connection, [group for _, group in self.all_groups])

    def all_matches(self, connection: Connection) -> DatedArticles | None:
        """The matching articles, if the digest can tell without the assignments' tables."""
        undated = replace(self, query=replace(self.query, year_from=None, year_to=None, reviews=None))
        found = self._digested(connection) if self.listed and undated.is_unfiltered else None
        return found and found.published()

    def _digested(self, connection: Connection) -> DatedArticles | None:
        query = self.query
        key = "digested", self._sought, query.year_from, query.year_to, query.reviews
        return remembered(key, lambda: self._ask_digest(connection))

    def _ask_digest(self, connection: Connection) -> DatedArticles | None:
        found = self.from_digest(connection, self) if self.from_digest and self.all_groups else None
        if not found or not self.has_words:
            return found
        with_words = self.with_words(connection, within=found.ascending_pmids())
        return found.taken(topics.membership(with_words)(found.pmids))

    @cached_property
    def _sought(self) -> Hashable:
        """All that `candidates` depends on."""
        groups = tuple(tuple(group) for _, group in self.all_groups)
        return groups, self.topic, tuple(self.headings), self.min_confidence, self.wider and self.wider._sought

    @property
    def all_groups(self) -> list[Group]:
        """The required ones, and the key unless they imply it."""
        if self.listed and not any(table is self.rows for table, _ in self.required):
            return [*self.required, (self.rows, self.key[1])]
        return self.required

    def within(self, connection: Connection, pmids: Pmids, *, scan: bool) -> list[Condition]:
        """The key's rows in these articles: found by a `scan` of all its rows, or else article by article."""
        pmid = self.rows.c.pmid + 0 if scan else self.rows.c.pmid
        return [self.keyed(connection, indexed=scan), among(connection, pmid, pmids.tolist())]

    def with_words(
        self, connection: Connection, groups: Iterable[Sequence[int]] = (), within: Pmids | None = None
    ) -> Pmids:
        """Of all articles or of those `within`, those with the topic, a heading, and a concept of each of `groups`."""
        required = [self.topic] if self.topic else []
        required += [_any_term(map(heading_term, self.headings))] if self.headings else []
        required += [_any_term(map(concept_term, group)) for group in groups]
        return topics.matching(connection, AllOf(tuple(required)), within)

    def conditions(self, connection: Connection) -> list[Condition]:
        """All that a matching row meets. The first is the key's."""
        if self.led_by_groups:
            shared = self.within(connection, self.candidates(connection), scan=not self.by_concept)
            return [*shared, *self.filters(), *self.probes_past_candidates(connection)]
        pmid = self.rows.c.pmid if self.led_by_topic else self.rows.c.pmid + 0
        topic = [among(connection, pmid, self.candidates(connection).tolist())] if self.has_topic else []
        keyed = self.keyed(connection, indexed=not self.led_by_topic)
        return [keyed, *self.filters(), *self.probes(connection), *topic]


def _any_term(terms: Iterable[str]) -> Expression:
    return AnyOf(tuple(Phrase((term,)) for term in terms))
