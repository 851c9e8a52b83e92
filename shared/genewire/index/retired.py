"""A row keeps a gene's retired ID until it is rescored. Readers see it under the ID that replaced it."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, case, select

from genewire.documents.annotations import Annotations, Table
from genewire.index.bulk import among
from genewire.index.schema import gene_counts
from genewire.lexicon.catalog import Catalog


def former_ids(connection: Connection, catalog: Catalog, gene_ids: Collection[int] | None = None) -> dict[int, int]:
    """The retired IDs that still have rows, each with its successor: those of these genes, or else of all."""
    retired = retired_ids(catalog, gene_ids)
    if not retired:
        return {}
    counted = gene_counts.c
    stored = select(counted.gene_id).where(among(connection, counted.gene_id, retired), counted.articles > 0)
    return {old: retired[old] for old in sorted(connection.scalars(stored.distinct()))}


def retired_ids(catalog: Catalog, gene_ids: Collection[int] | None = None) -> dict[int, int]:
    """Each with its successor: those of these genes, or else of all."""
    pairs = _retirements(catalog)
    if gene_ids is not None:
        pairs = pairs[np.isin(pairs[:, 1], list(gene_ids))]
    return dict(pairs.tolist())


def current_id(column: ColumnElement[Any], former: Mapping[int, int]) -> ColumnElement[Any]:
    return case(dict(former), value=column, else_=column) if former else column


def under_current_ids(annotations: Annotations, catalog: Catalog) -> Annotations:
    """Where two of an article's genes have become one, it has the scores of the more confident and all the mentions."""
    stored = set(annotations.assignments["concept"].tolist()) - annotations.concepts.keys()
    former = {gene_id: successor for gene_id in stored if (successor := catalog.successor(gene_id))}
    if not former:
        return annotations
    links = np.unique(_renamed(annotations.links, former))
    rows = _renamed(annotations.assignments, former)
    rows = rows[np.argsort(-rows["confidence"], kind="stable")]
    _, best, merged_into = np.unique(rows[["article", "concept"]], return_index=True, return_inverse=True)
    merged = rows[best]
    merged["mentions"] = np.bincount(merged_into, rows["mentions"])
    return Annotations(annotations.mentions, links, merged, annotations.concepts)


@lru_cache(maxsize=1)
def _retirements(catalog: Catalog) -> NDArray[np.int32]:
    """Shape (n, 2): a retired ID and its successor."""
    return np.array(list(catalog.retired.items()), np.int32).reshape(-1, 2)


def _renamed(table: Table, former: Mapping[int, int]) -> Table:
    renamed = table.copy()
    renamed["concept"] = [former.get(gene_id, gene_id) for gene_id in table["concept"].tolist()]
    return renamed
