"""The articles of a digest that meet a selection's filters."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection

from genewire.documents.concepts import GENE
from genewire.errors import GenewireError
from genewire.numeric.ragged import Array
from genewire.search.associations.digest import Digest
from genewire.search.associations.layers import Layer
from genewire.search.associations.literature import Literature
from genewire.search.query import Query
from genewire.search.selection import Selection


def chosen(connection: Connection, literature: Literature, selection: Selection, *, needs_genes: bool) -> Array:
    """A flag for each article, of any date and kind. Unless `needs_genes`, genes count only under `all_genes`."""
    query, digest = selection.query, literature.digest
    if query.retracted:
        raise GenewireError("retracted articles do not count towards an association, so they cannot be asked for")
    if query.section:
        raise GenewireError("an association weighs the sections itself, so none can be asked for")
    flags = digest.everything()
    for group in (*selection.concept_groups, *(selection.groups if query.all_genes else ())):
        flags &= naming(literature, group, selection.min_confidence)
    if needs_genes and (query.genes is not None or query.species):
        flags &= naming(literature, digest.numbers[wanted_genes(literature, selection)], selection.min_confidence)
    if selection.topic or selection.headings:
        flags &= digest.with_pmids(selection.with_words(connection))
    return flags


def published(digest: Digest | Layer, query: Query) -> Array | None:
    """For each article, whether it meets the filters on years and reviews. None if there are none."""
    if query.year_from is None and query.year_to is None and query.reviews is None:
        return None
    flags = np.ones(len(digest.years), bool)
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
    digest = literature.digest
    flags = digest.naming(np.array(numbers, np.int64))
    if min_confidence > literature.model.cutoff:
        articles = flags.nonzero()[0]
        flags[articles] = digest.sure_of(articles, literature.flags(numbers), min_confidence)
    return flags
