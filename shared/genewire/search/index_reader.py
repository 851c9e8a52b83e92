"""The typed way in to an index."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from sqlalchemy import Connection, Engine, event, func, select

from genewire.documents.article import Article, Assignment, ConceptAssignment
from genewire.documents.concepts import GENE_PREFIX, Concept, EntityType
from genewire.documents.tag_options import ALL_TYPES, DEFAULT_TYPE_NAMES
from genewire.errors import GenewireError
from genewire.formats.article_lists import Articles
from genewire.grounding.concept_groundings import ConceptGroundings
from genewire.grounding.groundings import GeneList
from genewire.index import stored_concepts
from genewire.index.bulk import among
from genewire.index.corrections import log
from genewire.index.database import open_index
from genewire.index.full_text_notices import waiting_count
from genewire.index.identifiers import pmc_number
from genewire.index.rows import unpack_citations
from genewire.index.schema import NEVER_NEW, citations
from genewire.index.staleness import lost_notice, stale_notice
from genewire.index.status import rows_by_model
from genewire.lexicon.species import Wanted
from genewire.models.concept_names import complete_concepts, ground_concepts
from genewire.models.manifest import FORMAT, ModelError
from genewire.models.model import Model
from genewire.models.model_store import ModelStore
from genewire.models.type_taggers import type_named, type_names, types_named
from genewire.search import article_counts, index_history, ranking
from genewire.search.article_names import pmids_called
from genewire.search.association_questions import AssociationQuestions
from genewire.search.excerpts import moved
from genewire.search.query import Query
from genewire.search.query_resolving import selection_of
from genewire.search.remembering import remembered, remembering
from genewire.search.search_results import (
    ConceptCount,
    ConceptCounts,
    Concepts,
    Counts,
    Explanations,
    GeneCount,
    GeneSummary,
    Hit,
    Hits,
    ListSummary,
    Overview,
    Paper,
    Results,
)
from genewire.search.selection import Selection
from genewire.search.stored_articles import ArticleReader, best_sentence
from genewire.settings import Settings
from genewire.text.wording import counted

Asked = Query | str | int
"""A query, or one gene's name or ID."""
Types = str | Iterable[str]
"""The names of entity types: "all", "gene,family" or a list."""


class Index(AssociationQuestions):
    """A read-only view of the index, which threads may share. The defaults are GENEWIRE_HOME and GENEWIRE_DB."""

    def __init__(self, home: str | os.PathLike[str] | None = None, db: str | None = None) -> None:
        settings = Settings.from_env()
        if home is not None:
            settings = replace(settings, home=Path(home).expanduser(), db="")
        settings = replace(settings, db=db or settings.db)
        self._engine = open_index(settings)
        if self._engine.name == "postgresql":
            self._engine.dispose()
            event.listen(self._engine, "connect", _without_jit)
        self._non_commercial = settings.non_commercial
        self._lease_seconds = settings.lease_seconds
        self._store = ModelStore(settings.models)
        self._earlier: Model | None = None
        self._serving: Model | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    @property
    def engine(self) -> Engine:
        """The database, for the parts of genewire that write to it, such as `Curation`."""
        return self._engine

    @property
    def model(self) -> Model:
        """The current model, whose catalog gives genes their names and whose cutoff is the default."""
        model = self._store.current()
        if model is not self._serving:
            self._take_back_retirements(model)
            self._serving = model
        return model

    def _take_back_retirements(self, model: Model) -> None:
        """After a rollback, rows may have gene IDs that only the model which made them knows."""
        if not (others := set(self._store.versions()) - {model.version}):
            return
        with self._engine.connect() as connection:
            in_use = others.intersection(rows_by_model(connection))
        for version in sorted(in_use):
            with suppress(ModelError):
                other = self._store.open(version)
                if other.manifest.format == FORMAT:  # converting an older one would hold up the search
                    model.catalog.take_back(other.catalog)

    def species(self) -> list[int]:
        """The taxonomy IDs of the model's genes."""
        return self.model.grounder.species

    def resolve(self, names: str | Iterable[object], species: Wanted = ()) -> GeneList:
        """Look up names and IDs, or a list as it was typed or pasted."""
        return self.model.grounder.resolve(names, species)

    def ground(self, names: str | Iterable[object], type: str) -> ConceptGroundings:
        """The concept that each name or ID means, for a type other than genes."""
        return ConceptGroundings(ground_concepts(self.model, type_named(type), names))

    def complete(self, prefix: str, *, types: Types = ALL_TYPES, limit: int = 10) -> Concepts:
        """The model's concepts, other than genes, with a name that starts so, likeliest first."""
        return Concepts(complete_concepts(self.model, _kinds(types), prefix, limit))

    def concepts(self, numbers: Iterable[int]) -> dict[int, Concept]:
        """By number: those of these concepts, other than genes, that the index has ever held."""
        with self._engine.connect() as connection:
            return stored_concepts.by_number(connection, set(map(int, numbers)))

    def find_concepts(self, text: str, *, types: Types = ALL_TYPES, limit: int = 20) -> list[Concept]:
        """The articles' concepts, other than genes, that have this ID or else a name that starts so."""
        with self._engine.connect() as connection:
            return stored_concepts.matching(connection, text, _kinds(types), limit)

    def search(self, query: Asked, *, limit: int = 20, offset: int = 0) -> Results:
        selection = self._select(query)
        with self._engine.connect() as connection:
            pmids, total = ranking.rank(connection, selection, offset + limit + 1)
            hits = self.hits_of(connection, selection, pmids[offset : offset + limit])
        more = len(pmids) > offset + limit
        return Results(hits, total if more else len(pmids), more, list(selection.notes))

    def hits(self, query: Asked, *, limit: int | None = None, offset: int = 0) -> Iterator[Hits]:
        """As `search`, but in batches and by default to the end."""
        selection = self._select(query)
        with self._engine.connect() as connection:
            end = 2**40 if limit is None else offset + limit
            pmids = ranking.rank(connection, selection, end).pmids[offset:end]
            for start in range(0, len(pmids), 500):
                yield self.hits_of(connection, selection, pmids[start : start + 500])

    def count(self, query: Asked) -> int:
        with self._engine.connect() as connection:
            return ranking.count(connection, self._select(query))

    def counts(self, gene_ids: Sequence[int], filters: Query | None = None) -> Counts:
        """Each gene's number of articles, if it has any. Of `filters`, those that choose genes are passed over."""
        alone = {"species": (), "all_genes": False, "orthologs": False, "order": "relevance"}
        selection = self._select(filters or Query(), genes=gene_ids, with_families=False, **alone).of_genes()
        with self._engine.connect() as connection:
            return Counts(article_counts.per_gene(connection, selection))

    @remembering()
    def families(self, query: Asked) -> ConceptCounts:
        """Those families of the query's genes that have articles under its other filters, the narrowest first."""
        selection = self._select(query, with_families=True)
        numbers = list(dict.fromkeys(number for group in selection.families for number in group))

        def of_any(families: list[int]) -> Selection:
            groups = [*selection.concept_numbers, families]
            return replace(selection, groups=[], families=[], concept_numbers=groups, by_concept=True)

        counts = ConceptCounts()
        with self._engine.connect() as connection:
            for number in numbers:
                if articles := ranking.count(connection, of_any([number]).part_of(of_any(numbers))):
                    counts.append(ConceptCount(selection.concepts[number], articles))
        return counts

    def notes(self, query: Asked) -> list[str]:
        """Sentences that say how the query was read, wherever that is not just as it was written."""
        return list(self._select(query).notes)

    def types(self, query: Asked, output: str) -> Sequence[EntityType]:
        """The types that a format needs to show this query's hits."""
        return self._select(query).types_in(output)

    def is_small(self, query: Asked) -> bool:
        """Whether the query has few enough rows to be put in any order quickly."""
        with self._engine.connect() as connection:
            return ranking.is_small(connection, self._select(query))

    def articles(
        self, pmids: Sequence[int], *, min_confidence: float | None = None, types: Types = DEFAULT_TYPE_NAMES
    ) -> Articles:
        """Those of the articles that the index has, in the order given."""
        model = self.model
        with self._engine.connect() as connection:
            cutoff = model.cutoff if min_confidence is None else min_confidence
            return Articles(self._reader(connection, cutoff, _kinds(types)).fetch(pmids))

    def latest_pmcid(self) -> str | None:
        """The highest that an article of the index has."""
        having = select(citations.c.pmcid).where(citations.c.pmcid.is_not(None), citations.c.live)
        with self._engine.connect() as connection:
            number = connection.scalar(having.order_by(citations.c.pmcid.desc()).limit(1))
        return f"PMC{number}" if number else None

    def pmids_of(self, pmcids: Iterable[str]) -> dict[str, int]:
        """For those of these PMCIDs that an article of the index has."""
        numbers = {pmcid: number for pmcid in pmcids if (number := pmc_number(pmcid))}
        with self._engine.connect() as connection:
            having = among(connection, citations.c.pmcid, set(numbers.values())), citations.c.live
            rows = connection.execute(select(citations.c.pmcid, citations.c.pmid).where(*having))
            found = dict(sorted(rows.tuples()))
        return {pmcid: found[number] for pmcid, number in numbers.items() if number in found}

    def article(
        self, pmid: int | str, *, min_confidence: float | None = None, types: Types = DEFAULT_TYPE_NAMES
    ) -> Article | None:
        """By its PMID, or by a text that is its PMID, PMCID or DOI."""
        if isinstance(pmid, str):
            with self._engine.connect() as connection:
                pmids = pmids_called(connection, pmid)
        else:
            pmids = [pmid]
        return next(iter(self.articles(pmids, min_confidence=min_confidence, types=types)), None)

    def waiting_notice(self) -> str:
        """What to tell a user who finds nothing, if some full texts cannot be found yet; else empty."""
        with self._engine.connect() as connection:
            waiting = connection.execute(waiting_count()).scalar_one()
        advice = "cannot be found for want of a citation; `genewire status` lists what to load."
        return f"{counted(waiting, 'full text')} {advice}" if waiting else ""

    def explain(self, article: Article) -> Explanations:
        """The reasons for each gene, by ID: from the version that tagged the article, else from the current one."""
        if not article.genes:
            return Explanations()
        from genewire.models.article_tagging import explain_article

        if article.excerpted:  # the reasons lie in all of the text
            with self._engine.connect() as connection:
                whole = self._reader(connection, 0, []).fetch_whole([int(article.pmid)])
            article = replace(whole[0], genes=article.genes) if whole else article
        model = self.model
        if article.model != model.version:
            with suppress(ModelError):
                if not self._earlier or self._earlier.version != article.model:
                    self._earlier = self._store.open(article.model)
                model = self._earlier
        reasons = explain_article(model, article)
        if model is not self.model and any(gene.gene_id not in reasons for gene in article.genes):
            reasons = explain_article(self.model, article) | reasons  # a gene's ID has been retired since
        return Explanations(reasons)

    @remembering()
    def overview(self, query: Asked, *, limit: int = 15, sample: int | None = None) -> Overview:
        """Articles per year, and the other genes most often named in them, or in the `sample` newest of them."""
        selection = self._select(query, order="newest")
        with self._engine.connect() as connection:
            pmids = ranking.rank(connection, selection, sample + 1 if sample else 2**40).pmids
            others = article_counts.named_with(connection, self.model.catalog, selection, pmids[:sample], limit)
            years = article_counts.per_year(connection, selection)
        counts = [GeneCount(*self._named(gene_id), count) for gene_id, count in others]
        return Overview(years, counts, sample if sample and len(pmids) > sample else None)

    @remembering()
    def summarize(self, query: Query, *, top: int = 3, limit: int = 10, budget: int | None = None) -> ListSummary:
        """Each gene's count and `top` articles, and the `limit` articles that cover most of the list.

        With a `budget` of rows, the latter are sought only among the most relevant articles of much-cited genes.
        """
        if query.genes is None:
            raise GenewireError("a summary needs at least one gene")
        selection = self._select(query, order="relevance").of_genes()
        with self._engine.connect() as connection:
            counts = article_counts.per_gene(connection, selection)
            best = article_counts.best_per_gene(connection, selection, top)
            tops = {gene_id: list(map(int, pmids.split(","))) for gene_id, pmids in best.items()}
            papers = _papers(connection, {pmid for pmids in tops.values() for pmid in pmids})
            sample = article_counts.per_gene_limit(list(counts.values()), budget)
            most_genes = article_counts.covering(connection, selection, sample, limit)
            covering = self.hits_of(connection, selection, most_genes)
        genes = [
            GeneSummary(*self._named(gene), counts.get(gene, 0), [papers[p] for p in tops.get(gene, []) if p in papers])
            for gene in dict.fromkeys(gene_id for group in selection.groups for gene_id in group)
            if gene not in selection.former
        ]
        return ListSummary(genes, covering, sample)

    def changes(self, cursor: int = 0, *, limit: int = 1000) -> index_history.Changes:
        """The genes' assignments, of any confidence, added, changed or removed after `cursor`, in commit order."""
        with self._engine.connect() as connection:
            return index_history.changes(connection, self.model.catalog, cursor, limit)

    def concept_changes(self, types: Types, cursor: int = 0, *, limit: int = 1000) -> index_history.ConceptChanges:
        """As `changes`, for the assignments of these types."""
        with self._engine.connect() as connection:
            return index_history.concept_changes(connection, self.model.catalog, _kinds(types), cursor, limit)

    def coverage(self) -> index_history.Coverage:
        with self._engine.connect() as connection:
            return index_history.coverage(connection)

    def is_curated(self) -> bool:
        """Whether a correction has ever been made, after which tables have the column `curated`."""
        with self._engine.connect() as connection:
            return log.has_any(connection)

    def stale_notice(self) -> str:
        """What to tell the user if some rows are not from the current model and rules; else empty."""
        with self._engine.connect() as connection:
            lost = lost_notice(connection, self._store)
            return lost or stale_notice(connection, self.model.version, self._lease_seconds)

    def export(self, output: str, query: Query | None = None, *, types: Types = DEFAULT_TYPE_NAMES) -> Iterator[bytes]:
        """A file in one of `genewire export`'s formats, in pieces and in flat memory."""
        from genewire.search.exports import export

        selection = self._select(query or Query())
        if output == "associations":
            yield from self._scored_edges(selection, _kinds(types))
            return
        with self._engine.connect() as connection:
            yield from export(
                connection, self.model.catalog, selection, output, _kinds(types), non_commercial=self._non_commercial
            )

    def _reader(self, connection: Connection, min_confidence: float, kinds: Sequence[EntityType]) -> ArticleReader:
        return ArticleReader(connection, self.model.catalog, min_confidence, kinds, non_commercial=self._non_commercial)

    def _select(self, asked: Asked, **changed: object) -> Selection:
        query = replace(asked if isinstance(asked, Query) else Query(genes=[asked]), **changed)  # type: ignore[arg-type]
        in_any_order = replace(query, order="relevance")
        return replace(remembered(repr(in_any_order), lambda: self._resolved(in_any_order)), query=query)

    def _resolved(self, query: Query) -> Selection:
        with self._engine.connect() as connection:
            return replace(selection_of(connection, self.model, query), from_digest=self._from_digest)

    def hits_of(self, connection: Connection, selection: Selection, pmids: list[int]) -> Hits:
        """These of the selection's articles, in this order."""
        row = selection.rows.c
        matching = among(connection, row.pmid, pmids), selection.keyed(connection, indexed=False), selection.confident()
        arrivals = select(row.pmid, func.max(row.first_indexed)).where(*matching).group_by(row.pmid)
        first = {
            pmid: None if moment == NEVER_NEW else datetime.fromtimestamp(moment, UTC)
            for pmid, moment in connection.execute(arrivals)
        }
        reader = self._reader(connection, selection.min_confidence, selection.types)
        hits = Hits()
        for article in reader.fetch_whole(pmids):
            genes = sorted(selection.matching(article), key=_relevance, reverse=True)
            concepts = sorted(selection.matching_concepts(article), key=_relevance, reverse=True)
            # It may have been revised a moment ago.
            if (
                concepts if selection.by_concept else genes or (selection.families and concepts)
            ) and article.pmid in first:
                shown = {*(f"{GENE_PREFIX}{gene.gene_id}" for gene in genes), *(found.id for found in concepts)}
                sentence = best_sentence(article, shown, selection.topic, sections=selection.query.section)
                licensed = reader.licensed(article, [sentence])
                hits.append(Hit(licensed, genes, moved(sentence, article, licensed), first[article.pmid], concepts))
        return hits

    def _named(self, gene_id: int) -> tuple[int, str, int]:
        gene = self.model.catalog.get(gene_id)
        return (gene_id, gene.symbol, gene.tax_id) if gene else (gene_id, "", 0)


def _kinds(types: Types) -> list[EntityType]:
    return types_named(type_names(types))


def _relevance(found: Assignment | ConceptAssignment) -> tuple[float, float]:
    return found.subject, found.confidence


def _without_jit(connection: Any, _: object) -> None:
    """PostgreSQL would spend longer compiling a query over many genes than running it."""
    connection.execute("SET jit = off")
    connection.commit()


def _papers(connection: Connection, pmids: set[int]) -> dict[int | str, Paper]:
    records = select(citations.c.record).where(among(connection, citations.c.pmid, pmids), citations.c.live)
    found = unpack_citations(connection.scalars(records).all())
    return {c.pmid: Paper(int(c.pmid), c.year, c.title, c.retracted, c.retraction_notice) for c in found}
