"""The genes all of whose articles on a subject are new to the index. The digest has no dates, so this asks for them."""

from dataclasses import replace
from itertools import chain

import numpy as np
from sqlalchemy import Connection, select

from genewire.index.bulk import among
from genewire.index.schema import assignments
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Groups
from genewire.search.associations.evidence import Pairs
from genewire.search.associations.literature import Literature
from genewire.search.number_columns import numbers_of
from genewire.search.selection import Selection
from genewire.search.shared_articles import ROWS_PER_LOOKUP

_row = assignments.c


def first_arrivals(
    connection: Connection, literature: Literature, selection: Selection, found: Pairs, articles: Array
) -> Array:
    """For each concept, when the first of its pairs came if all are new, and else 0. `articles` counts its pairs."""
    least = max(selection.min_confidence, literature.model.cutoff)
    ever = replace(selection.query, year_from=None, year_to=None, reviews=None)
    genes = replace(selection, query=ever, by_concept=False, min_confidence=least)
    likely = _perhaps_new(connection, literature, genes, found, articles)
    these = among(connection, _row.pmid, np.unique(literature.digest.pmids[likely.article]).tolist())
    new = select(_row.pmid, _row.gene_id, _row.first_indexed).where(
        these, genes.confident(), _row.first_indexed + 0 >= genes.since
    )
    pmids, gene_ids, moments = np.fromiter(chain.from_iterable(connection.execute(new)), float).reshape(-1, 3).T
    gene = literature.find(literature.model.catalog.current_ids(gene_ids.astype(np.int32)))
    pmids, gene, moments = pmids[gene >= 0], gene[gene >= 0], moments[gene >= 0]
    distinct_pairs = Groups(pair_keys(Groups(pmids).of_row, gene)).first
    new_articles = np.bincount(gene[distinct_pairs], minlength=len(articles))
    first = np.full(len(articles), np.inf)
    np.minimum.at(first, gene, moments)
    return np.where((new_articles > 0) & (new_articles >= articles), first, 0)


def _perhaps_new(
    connection: Connection, literature: Literature, genes: Selection, found: Pairs, articles: Array
) -> Pairs:
    """The pairs of those genes whose every article has something new; all pairs, if to tell that would take longer."""
    worth_listing = ROWS_PER_LOOKUP * len(found.article)
    listing = select(_row.pmid).where(genes.keyed(connection), *genes.filters()).limit(worth_listing)
    if len(pmids := numbers_of(connection, listing)) == worth_listing:
        return found
    found = found.taken(literature.digest.with_pmids(pmids)[found.article].nonzero()[0])
    has_no_other = np.bincount(found.concept, minlength=len(articles)) == articles
    return found.taken(has_no_other[found.concept])
