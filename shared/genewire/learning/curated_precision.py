"""How many of the genes that the model showed the curators have kept. Reading it imports nothing heavy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, or_, select

from genewire.documents.concepts import GENE, NUMBERS_PER_TYPE
from genewire.index.corrections import log
from genewire.index.corrections.log import ANY_ARTICLE, STANDS, Correction
from genewire.index.schema import corrections

LATEST = 2000
"""The articles of so many corrections are counted, so that the figure follows the model that serves."""


class CuratedPrecision(NamedTuple):
    """In (article, gene) pairs, by what the model said when the curators decided. It had learnt none of them yet."""

    articles: int = 0
    kept: int = 0
    rejected: int = 0
    missed: int = 0

    @property
    def precision(self) -> float | None:
        return round(self.kept / shown, 4) if (shown := self.kept + self.rejected) else None


def curated_precision(connection: Connection, cutoff: float) -> CuratedPrecision:
    """An imported list of right pairs does not count, as it says nothing of the wrong ones."""
    row = corrections.c
    telling = or_(row.action == "seen", (row.source == "") & (row.type == GENE.name))
    latest = select(row.pmid).where(STANDS, telling, row.pmid != ANY_ARTICLE).order_by(row.id.desc()).limit(LATEST)
    articles = log.by_article(connection, set(connection.scalars(latest))).values()
    return CuratedPrecision(*map(sum, zip(*(_of_article(standing, cutoff) for standing in articles), strict=True)))


def _of_article(standing: Sequence[Correction], cutoff: float) -> CuratedPrecision:
    shown = {number for correction in standing for number in correction.shown}
    shown |= {
        one.concept.number for one in standing if one.concept and np.float32(one.confidence or 0) >= np.float32(cutoff)
    }
    is_right = dict.fromkeys(shown, True) | {one.concept.number: one.is_right for one in log.verdicts_of(standing)}
    genes = {number for number in is_right if number < NUMBERS_PER_TYPE}
    right = {number for number in genes if is_right[number]}
    return CuratedPrecision(1, len(right & shown), len((genes & shown) - right), len(right - shown))
