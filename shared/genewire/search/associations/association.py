"""What a selection's articles say of each concept: its counts, its score, and its best articles and sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from sqlalchemy import Connection

from genewire.documents.article import Mention
from genewire.documents.concepts import GENE, GENE_PREFIX, EntityType
from genewire.errors import GenewireError
from genewire.numeric.pairs import pair_keys, unpair
from genewire.numeric.ragged import Array, Groups
from genewire.search.associations import evidence
from genewire.search.associations.arrivals import first_arrivals
from genewire.search.associations.chosen_articles import chosen, published, wanted_genes
from genewire.search.associations.evidence import Scope, Weights
from genewire.search.associations.literature import Literature
from genewire.search.selection import Selection
from genewire.search.stored_articles import ArticleReader, best_sentence
from genewire.text.wording import counted

_READ_AT_ONCE = 500

Ids = Sequence[str]
"""Those of the concepts that one row stands for."""


class Association:
    """What the chosen articles say of each wanted concept and the anchors."""

    def __init__(
        self,
        connection: Connection,
        literature: Literature,
        selection: Selection,
        kinds: Sequence[EntityType] = (GENE,),
        weights: Weights = Weights(),  # noqa: B008
        *,
        pooled: bool = False,
    ) -> None:
        """If `pooled`, each group of the selection's genes counts as one, under its `lead`."""
        self.connection, self.literature, self.selection, self.kinds = connection, literature, selection, kinds
        self.pooled = pooled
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
        may_pair = articles
        if GENE in kinds and selection.query.genes is not None:
            may_pair = (self.is_chosen & literature.digest.naming(np.array(selection.gene_ids, np.int64))).nonzero()[0]
        self.scope = Scope(may_pair, is_anchor, is_narrower, is_wanted, least, weights)
        self.pairs = evidence.pairs(literature.digest, self.scope)
        self.totals = literature.totals(selection.min_confidence)
        if pooled:
            self._pool()
        self.pairs_ever = self.pairs
        self.ever = self.tally = evidence.tally(literature.digest, self.pairs)
        """`ever` heeds no filter on years or reviews, since what is first or new must be so among all articles."""
        if (is_published := published(literature.digest, selection.query)) is not None:
            articles, self.pairs = articles[is_published[articles]], self.pairs.taken(is_published[self.pairs.article])
            self.tally = evidence.tally(literature.digest, self.pairs)
        self.articles = articles
        self.scores = evidence.scores(self.tally.evidence, self.totals, len(articles), weights)

    def lead(self, gene_ids: Sequence[int]) -> int:
        """The concept under which these genes are counted, or -1 if none has an article."""
        return int(self.literature.find(gene_ids).max())

    def _pool(self) -> None:
        """Of an article's pairs with the genes of one group, the best stands for all."""
        literature, digest, least = self.literature, self.literature.digest, self.selection.min_confidence
        leads = np.arange(len(digest.numbers), dtype=np.int32)
        for group in self.selection.groups:
            genes = literature.find(group)
            if len(genes := genes[genes >= 0]) > 1:
                leads[genes] = lead = self.lead(group)
                articles = np.unique(np.concatenate(list(map(digest.articles_of, genes))))
                if least > literature.model.cutoff:
                    articles = articles[digest.sure_of(articles, literature.flags(group), least)]
                self.totals[lead] = len(articles)
        found = self.pairs._replace(concept=leads[self.pairs.concept])
        alike = Groups(pair_keys(found.article, found.concept))
        self.pairs = found.taken(alike.argmax(found.same_sentence + found.weight))

    @cached_property
    def at_cutoff(self) -> "Association":
        """The same without a higher minimum confidence."""
        literature, cutoff = self.literature, self.literature.model.cutoff
        if self.selection.min_confidence <= cutoff:
            return self
        selection = replace(self.selection, min_confidence=cutoff)
        return Association(self.connection, literature, selection, self.kinds, pooled=self.pooled)

    def ranked(self, first_year_from: int | None = None) -> Array:
        """The concepts that have an article, best first."""
        concepts = np.all([kept for _, kept in self._filters(first_year_from)], axis=0).nonzero()[0]
        best_first = concepts[np.argsort(-self.scores[concepts])]
        ties = (np.diff(self.scores[best_first], prepend=np.inf) < 0).cumsum()
        return unpair(np.sort(pair_keys(ties, best_first)))[1]  # as a stable sort would have it, but much sooner

    def _filters(self, first_year_from: int | None) -> Iterator[tuple[str, Array]]:
        """Each filter's name, and for each concept whether it lets it through."""
        yield f"the minimum confidence of {self.selection.min_confidence:g}", self.ever.articles > 0
        yield "the filter on years or reviews", self.tally.articles > 0
        if first_year_from is not None:
            yield f"the filter on a first year from {first_year_from}", self.ever.first_year >= first_year_from
        if self.selection.since is not None:
            yield "the filter on being new to the index", self.arrivals > 0

    def why_none(self, noun: str, first_year_from: int | None = None) -> list[str]:
        """For an empty ranking, a sentence on the filter that took its last rows."""
        left = self.at_cutoff.ever.articles > 0
        if not left.any():
            articles = int(np.count_nonzero(self.at_cutoff.is_chosen))
            if not articles:
                return ["No article that has a gene, and is not retracted, is on this."]
            return [f"No {noun} of those asked for is in the {counted(articles, 'article')} on this."]
        for name, kept in self._filters(first_year_from):
            if not (left & kept).any():
                return [f"The index has {counted(int(left.sum()), noun)} with this, but none meets {name}."]
            left &= kept
        return []

    def articles_with(self, concepts: Array) -> int:
        """How many articles have one of these concepts."""
        articles = self.pairs.article
        if len(concepts) < np.count_nonzero(self.tally.articles):
            articles = articles[self.pairs.with_concepts(concepts, len(self.scores))]
        return int(np.count_nonzero(articles[1:] != articles[:-1])) + bool(len(articles))

    @cached_property
    def arrivals(self) -> Array:
        """For each gene whose articles here are all new, when the first of them came; else 0."""
        return first_arrivals(self.connection, self.literature, self.selection, self.pairs_ever, self.ever.articles)

    def support(self, concepts: Sequence[int], ids: Sequence[Ids], pmids: int | None) -> Iterator[dict[str, Any]]:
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
                "first_year": int(self.ever.first_year[concept]) or None if concept >= 0 else None,
                "sentence": sentence,
                "mentions": mentions,
                "pmids": own,
            }

    def _best_pmids(self, concepts: Sequence[int], limit: int | None) -> Iterator[list[int]]:
        """For each concept. An article in which a sentence has both comes first, then the weightier."""
        digest, found = self.literature.digest, self.pairs
        shown = found.with_concepts([concept for concept in concepts if concept >= 0], len(digest.numbers))
        owners, shown = unpair(np.sort(pair_keys(found.concept[shown], shown)))
        for concept in concepts:
            own = shown[owners.searchsorted(concept) : owners.searchsorted(concept, "right")]
            merit = found.same_sentence[own] + found.weight[own]
            least = np.partition(merit, -limit)[-limit] if limit and limit < len(merit) else 0
            leading = (merit >= least).nonzero()[0]
            pmids = digest.pmids[found.article[own[leading]]]
            yield pmids[np.lexsort((pmids, merit[leading]))[::-1][:limit]].tolist()

    def _sentences(self, best: Sequence[list[int]], ids: Sequence[Ids]) -> Iterator[tuple[str, list[Mention]]]:
        selection, catalog = self.selection, self.literature.model.catalog
        reader = ArticleReader(self.connection, catalog, selection.min_confidence, {*selection.types, *self.kinds})
        anchors = {concept.id for concept in selection.concepts.values()}
        if GENE not in self.kinds and selection.gene_ids:
            anchors = {f"{GENE_PREFIX}{gene_id}" for gene_id in selection.gene_ids}
        for at in range(0, len(best), _READ_AT_ONCE):
            batch = slice(at, at + _READ_AT_ONCE)
            articles = {article.pmid: article for article in reader.fetch_whole([own[0] for own in best[batch] if own])}
            for own, own_ids in zip(best[batch], ids[batch], strict=True):
                if own and (article := articles.get(own[0])):
                    named = {concept.id for concept in article.concepts}
                    spans = [
                        best_sentence(article, anchors, selection.topic, about=concept_id)
                        for concept_id in [one for one in own_ids if one in named] or own_ids[:1]
                    ]
                    excerpts = [article.excerpt(start, end, {*anchors, *own_ids}) for start, end in spans]
                    yield max(excerpts, key=lambda excerpt: _has_any(excerpt[1], anchors))
                else:
                    yield "", []

    def gene_fields(self, groups: Sequence[Sequence[int]], pmids: int | None) -> Iterator[dict[str, Any]]:
        """Each group is a gene, followed by any that are pooled with it."""
        ids = [[f"{GENE_PREFIX}{gene_id}" for gene_id in group] for group in groups]
        support = self.support(list(map(self.lead, groups)), ids, pmids)
        for (gene_id, *_), fields in zip(groups, support, strict=True):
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


def _has_any(mentions: Sequence[Mention], ids: set[str]) -> bool:
    return any(ids.intersection(mention.concept_ids) for mention in mentions)
