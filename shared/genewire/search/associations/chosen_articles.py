"""The articles of a digest that meet a selection's filters."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection, Select

from genewire.documents.concepts import GENE
from genewire.errors import GenewireError
from genewire.numeric.ragged import Array, members, positions
from genewire.search.associations.digest import Digest
from genewire.search.associations.digest_keeper import Literature
from genewire.search.number_columns import sorted_numbers
from genewire.search.query import Query, Selection

_FEW_GENES = 50
"""So many make the full-text index quicker to ask, since it then gives only their articles."""


def chosen(connection: Connection, literature: Literature, selection: Selection, *, needs_genes: bool) -> Array:
    """A flag for each article, of any date and kind. Unless `needs_genes`, genes count only under `all_genes`."""
    query, digest = selection.query, literature.digest
    if query.retracted:
        raise GenewireError("retracted articles do not count towards an association, so they cannot be asked for")
    if query.section:
        raise GenewireError("an association weighs the sections itself, so none can be asked for")
    flags = np.ones(len(digest.pmids), bool)
    for group in (*selection.concept_groups, *(selection.groups if query.all_genes else ())):
        flags &= naming(literature, group, selection.min_confidence)
    if needs_genes and (query.genes is not None or query.species):
        flags &= naming(literature, digest.numbers[wanted_genes(literature, selection)], selection.min_confidence)
    if selection.topic or selection.headings:
        few_genes = needs_genes and 0 < len(selection.gene_ids) <= _FEW_GENES
        flags &= _listed(connection, literature, selection.with_words(connection, [selection.gene_ids] * few_genes))
    return flags


def published(digest: Digest, query: Query) -> Array | None:
    """For each article, whether it meets the filters on years and reviews. None if there are none."""
    if query.year_from is None and query.year_to is None and query.reviews is None:
        return None
    flags = np.ones(len(digest.pmids), bool)
    if query.year_from is not None or query.year_to is not None:
        flags &= digest.years >= (query.year_from or 1)
    if query.year_to is not None:
        flags &= digest.years <= query.year_to
    if query.reviews is not None:
        flags &= digest.reviews == query.reviews
    return flags


def wanted_genes(literature: Literature, selection: Selection) -> Array:
    """A flag for each concept."""
    if selection.families:
        raise GenewireError("an association is of single genes, and cannot include their families")
    if selection.query.genes is not None:
        return literature.flags(selection.gene_ids)
    return np.isin(literature.tax_ids, selection.tax_ids) if selection.query.species else literature.of_types(GENE)


def naming(literature: Literature, numbers: Sequence[int] | Array, min_confidence: float) -> Array:
    """For each article, whether it has any of these concepts."""
    digest, concepts = literature.digest, literature.find(numbers)
    flags = np.zeros(len(digest.pmids), bool)
    for concept in concepts[concepts >= 0].tolist():
        flags[digest.articles_of(concept)] = True
    if min_confidence > literature.model.cutoff:
        articles = flags.nonzero()[0]
        flags[articles] = sure_of(digest, articles, literature.flags(numbers), min_confidence)
    return flags


def sure_of(digest: Digest, articles: Array, is_asked: Array, min_confidence: float) -> Array:
    """For each of these articles, whether it has one of the flagged concepts with this confidence."""
    owner, rows = members(digest.starts, articles)
    sure = is_asked[digest.concept[rows]] & (digest.confidence[rows] >= np.float32(min_confidence))
    return np.bincount(owner[sure], minlength=len(articles)) > 0


def _listed(connection: Connection, literature: Literature, pmids: Select[int]) -> Array:
    found = positions(literature.digest.pmids, sorted_numbers(connection, pmids))
    flags = np.zeros(len(literature.digest.pmids), bool)
    flags[found[found >= 0]] = True
    return flags
