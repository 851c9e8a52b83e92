"""The genes that go with a disease, a chemical or a topic, and the concepts that go with a gene."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import numpy as np
from sqlalchemy import Connection, select

from genewire.documents.article import Mention
from genewire.documents.concepts import GENE, GENE_PREFIX, EntityType
from genewire.errors import GenewireError
from genewire.index import stored_concepts
from genewire.index.bulk import among
from genewire.index.schema import assignments
from genewire.numeric.pairs import pair_keys, unpair
from genewire.numeric.ragged import Array, Groups, positions, take
from genewire.search.association_results import (
    ConceptRanking,
    GeneRanking,
    KnownGene,
    KnownGenes,
    RankedConcept,
    RankedGene,
)
from genewire.search.associations import evidence
from genewire.search.associations.chosen_articles import chosen, wanted_genes
from genewire.search.associations.digest_keeper import Literature
from genewire.search.associations.evidence import Scope, Weights
from genewire.search.query import Selection
from genewire.search.stored_articles import ArticleReader, best_sentence

_FEW_ARTICLES = 20_000
"""For so many, it is quicker to look each up than to read all that is new."""
_READ_AT_ONCE = 500


class Association:
    """What the chosen articles say of each wanted concept and the anchors."""

    def __init__(
        self,
        connection: Connection,
        literature: Literature,
        selection: Selection,
        kinds: Sequence[EntityType] = (GENE,),
        weights: Weights = Weights(),  # noqa: B008
    ) -> None:
        self.connection, self.literature, self.selection, self.kinds = connection, literature, selection, kinds
        self.is_chosen = chosen(connection, literature, selection, needs_genes=GENE not in kinds)
        anchors = asked = [number for group in selection.concept_groups for number in group]
        if GENE in kinds:
            is_wanted = wanted_genes(literature, selection)
        else:
            is_wanted = literature.of_types(*kinds) & ~literature.flags(asked)
            anchors = selection.gene_ids or asked
        self.has_anchor = bool(anchors)
        articles, least = self.is_chosen.nonzero()[0], np.float32(selection.min_confidence)
        is_anchor, is_narrower = literature.flags(anchors), literature.flags(list(selection.narrower))
        self.scope = Scope(articles, is_anchor, is_narrower, is_wanted, least, weights)
        self.pairs = evidence.pairs(literature.digest, self.scope)
        self.tally = evidence.tally(literature.digest, self.pairs)
        self.totals = literature.totals(selection.min_confidence)
        self.scores = evidence.scores(self.tally.evidence, self.totals, len(articles), weights)

    def ranked(self, first_year_from: int | None = None) -> Array:
        """The concepts that have an article, best first."""
        found = self.tally.articles > 0
        if first_year_from is not None:
            found &= self.tally.first_year >= first_year_from
        if self.selection.since is not None:
            found &= self.arrivals > 0
        concepts = found.nonzero()[0]
        ranked: Array = concepts[np.argsort(-self.scores[concepts], kind="stable")]
        return ranked

    @cached_property
    def arrivals(self) -> Array:
        """For each gene whose articles here are all new, when the first of them came; else 0."""
        connection, literature, row = self.connection, self.literature, assignments.c
        digest, articles = literature.digest, self.scope.articles
        least = max(self.selection.min_confidence, literature.model.cutoff)
        genes = replace(self.selection, by_concept=False, min_confidence=least)
        if len(articles) <= _FEW_ARTICLES:
            these = among(connection, row.pmid, digest.pmids[articles].tolist())
            conditions = [these, genes.confident(), row.first_indexed + 0 >= genes.since]
        else:
            conditions = [genes.keyed(connection), *genes.filters()]
        found = connection.execute(select(row.pmid, row.gene_id, row.first_indexed).where(*conditions)).all()
        pmids, gene_ids, moments = np.array(list(map(tuple, found)), float).reshape(-1, 3).T
        article = positions(digest.pmids, pmids.astype(np.int64))
        gene = literature.find(literature.model.catalog.current_ids(gene_ids.astype(np.int32)))
        counted = take(self.is_chosen, article) & (gene >= 0)
        article, gene, moments = article[counted], gene[counted], moments[counted]
        new_articles = np.bincount(gene[Groups(pair_keys(article, gene)).first], minlength=len(digest.numbers))
        first = np.full(len(digest.numbers), np.inf)
        np.minimum.at(first, gene, moments)
        return np.where((new_articles > 0) & (new_articles >= self.tally.articles), first, 0)

    def support(self, concepts: Sequence[int], ids: Sequence[str], pmids: int | None) -> Iterator[dict[str, Any]]:
        """The fields that every row has, for each of these concepts. That of -1 has no article."""
        if pmids is not None and pmids < 0:
            raise GenewireError("the number of PMIDs cannot be negative")
        tally = self.tally
        best = [[] for _ in concepts] if pmids == 0 else list(self._best_pmids(concepts, pmids))
        for concept, own, (sentence, mentions) in zip(concepts, best, self._sentences(best, ids), strict=True):
            articles = int(tally.articles[concept]) if concept >= 0 else 0
            yield {
                "articles": articles,
                "total": int(self.totals[concept]) if concept >= 0 else 0,
                "same_sentence": (int(tally.same_sentence[concept]) if articles else 0) if self.has_anchor else None,
                "score": float(f"{self.scores[concept]:.4g}") if articles else 0.0,
                "first_year": int(tally.first_year[concept]) or None if articles else None,
                "sentence": sentence,
                "mentions": mentions,
                "pmids": own,
            }

    def _best_pmids(self, concepts: Sequence[int], limit: int | None) -> Iterator[list[int]]:
        """For each concept. An article in which a sentence has both comes first, then the weightier."""
        digest, found = self.literature.digest, self.pairs
        is_shown = np.zeros(len(digest.numbers), bool)
        is_shown[[concept for concept in concepts if concept >= 0]] = True
        shown = is_shown.take(found.concept).nonzero()[0]
        owners, shown = unpair(np.sort(pair_keys(found.concept[shown], shown)))
        for concept in concepts:
            own = shown[owners.searchsorted(concept) : owners.searchsorted(concept, "right")]
            merit = found.same_sentence[own] + found.weight[own]
            least = np.partition(merit, -limit)[-limit] if limit and limit < len(merit) else 0
            leading = (merit >= least).nonzero()[0]
            best = own[leading[merit[leading].argsort(kind="stable")[::-1][:limit]]]
            yield digest.pmids[found.article[best]].tolist()

    def _sentences(self, best: Sequence[list[int]], ids: Sequence[str]) -> Iterator[tuple[str, list[Mention]]]:
        selection, catalog = self.selection, self.literature.model.catalog
        reader = ArticleReader(self.connection, catalog, selection.min_confidence, {*selection.types, *self.kinds})
        anchors = {concept.id for concept in selection.concepts.values()}
        if GENE not in self.kinds and selection.gene_ids:
            anchors = {f"{GENE_PREFIX}{gene_id}" for gene_id in selection.gene_ids}
        for at in range(0, len(best), _READ_AT_ONCE):
            batch = slice(at, at + _READ_AT_ONCE)
            articles = {article.pmid: article for article in reader.fetch([own[0] for own in best[batch] if own])}
            for own, concept_id in zip(best[batch], ids[batch], strict=True):
                if own and (article := articles.get(own[0])):
                    start, end = best_sentence(article, anchors, selection.topic, about=concept_id)
                    yield article.excerpt(start, end, {*anchors, concept_id})
                else:
                    yield "", []

    def gene_fields(self, gene_ids: Sequence[int], pmids: int | None) -> Iterator[dict[str, Any]]:
        ids = [f"{GENE_PREFIX}{gene_id}" for gene_id in gene_ids]
        support = self.support(self.literature.find(gene_ids).tolist(), ids, pmids)
        for gene_id, fields in zip(gene_ids, support, strict=True):
            gene = self.literature.model.catalog.get(gene_id)
            yield {
                "gene_id": gene_id,
                "symbol": gene.symbol if gene else "",
                "tax_id": gene.tax_id if gene else 0,
            } | fields

    @property
    def notes(self) -> list[str]:
        cutoff = self.literature.model.cutoff
        too_low = f"Associations count only the assignments from the model's cutoff up, which is {cutoff:.2f}."
        return [*self.selection.notes, *([too_low] if self.selection.min_confidence < cutoff else [])]


def rank_genes(association: Association, page: slice, pmids: int | None, first_year_from: int | None) -> GeneRanking:
    selection, ranked = association.selection, association.ranked(first_year_from)
    is_news = selection.since is not None
    if is_news and selection.query.order == "indexed":
        ranked = ranked[np.argsort(-association.arrivals[ranked], kind="stable")]
    gene_ids = association.literature.digest.numbers[ranked[page]].tolist()
    genes = [RankedGene(**fields) for fields in association.gene_fields(gene_ids, pmids)]
    notes = association.notes
    if is_news:
        notes.append("These genes are new to this index with it. Their first year says when they were published.")
        for gene, moment in zip(genes, association.arrivals[ranked[page]].tolist(), strict=True):
            gene.first_indexed = datetime.fromtimestamp(moment, UTC)
    return GeneRanking(genes, len(ranked), len(association.scope.articles), notes)


def known_genes(association: Association, pmids: int | None) -> KnownGenes:
    selection = association.selection
    listed = dict.fromkeys(gene for group in selection.groups for gene in group if gene not in selection.former)
    genes = [
        KnownGene(status="known" if row["articles"] else "studied elsewhere" if row["total"] else "unstudied", **row)
        for row in association.gene_fields(list(listed), pmids)
    ]
    return KnownGenes(genes, len(association.scope.articles), association.notes)


def rank_concepts(association: Association, page: slice, pmids: int | None) -> ConceptRanking:
    literature, ranked = association.literature, association.ranked()
    shown = [at for kind in association.kinds for at in ranked[literature.of_types(kind)[ranked]][page].tolist()]
    numbers = literature.digest.numbers[shown].tolist()
    named = stored_concepts.by_number(association.connection, numbers)
    concepts = [named[number] for number in numbers]
    support = association.support(shown, [concept.id for concept in concepts], pmids)
    rows = [
        RankedConcept(type=concept.type.name, id=concept.id, name=concept.name, **fields)
        for concept, fields in zip(concepts, support, strict=True)
    ]
    return ConceptRanking(rows, len(ranked), len(association.scope.articles), association.notes)
