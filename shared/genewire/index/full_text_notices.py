"""The stored full texts that their owner should hear of: they wait for a citation, replace a text, or seem misfiled."""

import re

from sqlalchemy import ColumnElement, Connection, FromClause, Label, Select, exists, func, or_, select, true, tuple_

from genewire.index.rows import NO_PMID, unpack_citations
from genewire.index.schema import citations, full_texts

_TEXT = full_texts.c


def waiting_count() -> Select[int]:
    """Counts the full texts without a PMID that belong to no citation."""
    return select(func.count()).select_from(full_texts).where(_is_waiting())


def waiting_identifiers(connection: Connection, limit: int | None) -> list[str]:
    """The PMCID, or else the DOI, by which to fetch each one's citation."""
    waiting = select(_TEXT.pmcid, _TEXT.doi).where(_is_waiting()).order_by(_TEXT.file_id, _TEXT.position)
    return [f"PMC{pmcid}" if pmcid else doi for pmcid, doi in connection.execute(waiting.limit(limit))]


def misfiled_pmids(connection: Connection, file_id: int | None = None) -> list[int]:
    """Those with a text, of one load or of any, that is of another article than their citation or their other texts.

    The PMCID tells, or else the DOI. Between two texts that have neither in common, the title does.
    """
    chosen = select(_TEXT.pmid).where(_TEXT.pmid != NO_PMID, true() if file_id is None else _TEXT.file_id == file_id)
    other = full_texts.alias("other")
    contradicted = (exists().where(one.c.pmid == _TEXT.pmid, _differs(one)) for one in (citations, other))
    pmids = set(connection.scalars(chosen.where(or_(*contradicted))))
    is_another = tuple_(other.c.file_id, other.c.position) != tuple_(_TEXT.file_id, _TEXT.position)
    pairs = chosen.add_columns(_TEXT.record, other.c.record).join(other, other.c.pmid == _TEXT.pmid)
    for pmid, *records in connection.execute(pairs.where(is_another, _differs(other).is_(None))):
        if not _are_alike(*(text.title for text in unpack_citations(records))):
            pmids.add(pmid)
    return sorted(pmids)


def counts_of_load(file_id: int | ColumnElement[int]) -> list[Label[int]]:
    """The columns `waiting` and `replacing`, which count one load's texts."""
    kinds = {"waiting": _is_waiting(), "replacing": _is_replacing()}
    of_load = select(func.count()).select_from(full_texts).where(_TEXT.file_id == file_id)
    return [of_load.where(condition).scalar_subquery().label(name) for name, condition in kinds.items()]


def _is_waiting() -> ColumnElement[bool]:
    cited = citations.c
    by_pmcid = exists().where(cited.pmcid == _TEXT.pmcid)
    by_doi = exists().where(cited.doi == _TEXT.doi, _TEXT.pmcid.is_(None) | (cited.pmcid + 0).is_(None))
    return (_TEXT.pmid == NO_PMID) & ~by_pmcid & ~by_doi


def _is_replacing() -> ColumnElement[bool]:
    other = full_texts.alias("earlier").c
    origin = "rank", "file_id", "position"
    is_earlier = tuple_(*(other[name] for name in origin)) < tuple_(*(_TEXT[name] for name in origin))
    shared = (other.pmid == _TEXT.pmid) & (_TEXT.pmid != NO_PMID), other.pmcid == _TEXT.pmcid, other.doi == _TEXT.doi
    of_its_citation = exists().where(citations.c.pmid == _TEXT.pmid, other.pmcid == citations.c.pmcid, is_earlier)
    return or_(*(exists().where(same, is_earlier) for same in shared), of_its_citation)


def _differs(table: FromClause) -> ColumnElement[bool]:
    """By the PMCID or, where either has none, by the DOI. It is null if neither can be compared."""
    return func.coalesce(table.c.pmcid != _TEXT.pmcid, table.c.doi != _TEXT.doi)


def _are_alike(title: str, other: str) -> bool:
    """Whether half the words of the shorter are in the longer."""
    words, others = (set(re.findall(r"\w+", text.casefold())) for text in (title, other))
    return 2 * len(words & others) >= min(len(words), len(others))
