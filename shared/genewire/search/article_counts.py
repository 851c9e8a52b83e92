"""Counts over a selection: by year, by gene, and by the genes that are named together."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Text, case, cast, func, not_, select

from genewire.index.bulk import among
from genewire.index.retired import current_id, former_ids
from genewire.index.schema import assignments
from genewire.lexicon.catalog import Catalog
from genewire.search.number_columns import sorted_numbers
from genewire.search.ranking import SORT_KEYS, TITLE_BONUS, article_count, each, is_tallied, tallies
from genewire.search.selection import Selection

_row = assignments.c
_RECOUNTED_PER_ARTICLE = 10
_YEARS = 10_000
"""More than any year, so that one number can hold a PMID and its year."""


def per_year(connection: Connection, selection: Selection) -> dict[int, int]:
    """Articles without a year are left out."""
    if matches := selection.all_matches(connection):
        return _tally_years(matches.years)
    row, conditions = selection.rows.c, selection.conditions(connection)
    if selection.listed and not selection.single:  # the databases are slow to count distinct articles in each year
        dated = sorted_numbers(connection, select(row.pmid * _YEARS + row.year).where(*conditions))
        return _tally_years(dated[np.diff(dated, prepend=-1) > 0] % _YEARS)
    statement = select(row.year, article_count(selection)).where(*conditions).group_by(row.year)
    return {year: articles for year, articles in sorted(connection.execute(statement)) if year}


def _tally_years(years: NDArray[np.integer[Any]]) -> dict[int, int]:
    return {year: articles for year, articles in enumerate(np.bincount(years).tolist()) if year and articles}


def per_gene(connection: Connection, selection: Selection) -> dict[int, int]:
    if is_tallied(selection) and not selection.intersects:
        return tallies(connection, selection)
    gene_id = current_id(_row.gene_id, selection.former)
    statement = select(gene_id, _articles(selection.former)).where(*selection.conditions(connection)).group_by(gene_id)
    return dict(connection.execute(statement).all())


def best_per_gene(connection: Connection, selection: Selection, limit: int | None) -> dict[int, str]:
    """The PMIDs of each gene's most relevant articles, joined by commas: far cheaper to fetch than a row each."""
    genes = each(connection, selection.gene_ids)
    keyed, *conditions = selection.conditions(connection)
    own = current_id(_row.gene_id, selection.former) == genes.c.value
    best = select(_row.pmid).where(own, *conditions)
    keys: list[Any] = list(_row[SORT_KEYS["relevance"]])
    if selection.titled:
        is_titled = among(connection, _row.pmid + 0, selection.titled.candidates(connection).tolist())
        keys[0] += case((is_titled, TITLE_BONUS), else_=0.0)
    if selection.former:  # an article may then have two rows for one gene
        best = best.where(keyed).group_by(_row.pmid)
        keys = [func.max(key) for key in keys]
    best = best.order_by(*(key.desc() for key in keys)).limit(limit).correlate(genes)
    joined = select(func.aggregate_strings(cast(best.subquery().c.pmid, Text), ",")).scalar_subquery()
    return {gene_id: pmids for gene_id, pmids in connection.execute(select(genes.c.value, joined)) if pmids}


def per_gene_limit(counts: Sequence[int], budget: int | None) -> int | None:
    """How many articles of each gene can be read within `budget` rows; None if all can."""
    if budget is None:
        return None
    for position, count in enumerate(sorted(counts)):
        share = budget // (len(counts) - position)
        if count > share:
            return max(share, 1)
        budget -= count
    return None


def covering(connection: Connection, selection: Selection, per_gene: int | None, limit: int) -> list[int]:
    """The articles that have the most of the genes, and at least two, among each gene's `per_gene` most relevant."""
    joined = ",".join(best_per_gene(connection, selection, per_gene).values())
    pmids, counts = np.unique(np.fromstring(joined, np.int64, sep=","), return_counts=True)
    likely = pmids[np.argsort(counts, kind="stable")[::-1][: _RECOUNTED_PER_ARTICLE * limit]].tolist()
    statement = select(_row.pmid, _row.gene_id).where(
        among(connection, _row.pmid, likely), selection.keyed(connection, indexed=False), selection.confident()
    )
    asked_as = {gene_id: group[0] for group in selection.groups for gene_id in group}
    covered = Counter(
        pmid for pmid, _ in {(pmid, asked_as[gene_id]) for pmid, gene_id in connection.execute(statement)}
    )
    return sorted((pmid for pmid in covered if covered[pmid] > 1), key=lambda pmid: (-covered[pmid], -pmid))[:limit]


def named_with(
    connection: Connection, catalog: Catalog, selection: Selection, pmids: list[int], limit: int
) -> list[tuple[int, int]]:
    """(gene ID, articles) for the commonest other genes in these articles."""
    these = among(connection, _row.pmid, pmids), selection.confident(assignments)
    rows = connection.execute(select(_row.pmid, _row.gene_id + 0).where(*these)).all()
    current = catalog.current_ids(np.array([gene_id for _, gene_id in rows], np.int32)).tolist()
    counts = Counter(gene_id for _, gene_id in set(zip((pmid for pmid, _ in rows), current, strict=True)))
    asked = set(selection.gene_ids)
    others = [item for item in counts.items() if item[0] not in asked]
    return sorted(others, key=lambda item: (-item[1], item[0]))[:limit]


def network(connection: Connection, catalog: Catalog, selection: Selection) -> Iterator[Sequence[Any]]:
    """Batches of (gene ID, gene ID, articles with both), each pair once, among the selected genes or species."""
    selection = selection.of_genes()
    other, former = assignments.alias("other"), former_ids(connection, catalog)
    source, target = current_id(_row.gene_id, former), current_id(other.c.gene_id, former)
    selected = selection.keyed(connection, other, indexed=False)
    if len(selection.groups) == 1:  # one gene has no network but that of its neighbours
        is_edge = (target > source) | not_(selected.self_group())
    else:
        is_edge = (target > source) & selected
    partner = (other.c.pmid == _row.pmid, selection.confident(other), is_edge)
    statement = select(source, target, _articles(former)).where(*selection.conditions(connection), *partner)
    statement = statement.group_by(source, target).order_by(source, target).execution_options(yield_per=20_000)
    return connection.execute(statement).partitions()


def _articles(former: Mapping[int, int]) -> ColumnElement[int]:
    """Counts one gene's articles. They have a row each, unless one is under a retired ID too."""
    return func.count(_row.pmid.distinct()) if former else func.count()
