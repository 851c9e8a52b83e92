"""The stored full texts that their owner should hear of: they wait for a citation, replace a text, or seem misfiled."""

from sqlalchemy import ColumnElement, Connection, FromClause, Label, Select, exists, func, or_, select, tuple_

from genewire.index.rows import NO_PMID
from genewire.index.schema import citations, full_texts

_TEXT = full_texts.c


def waiting_count() -> Select[int]:
    """Counts the full texts without a PMID that belong to no citation."""
    return select(func.count()).select_from(full_texts).where(_is_waiting())


def waiting_identifiers(connection: Connection, limit: int | None) -> list[str]:
    """The PMCID, or else the DOI, by which to fetch each one's citation."""
    waiting = select(_TEXT.pmcid, _TEXT.doi).where(_is_waiting()).order_by(_TEXT.file_id, _TEXT.position)
    return [f"PMC{pmcid}" if pmcid else doi for pmcid, doi in connection.execute(waiting.limit(limit))]


def misfiled_pmids(connection: Connection, limit: int | None) -> list[int]:
    misfiled = select(_TEXT.pmid).distinct().where(_is_misfiled()).order_by(_TEXT.pmid)
    return list(connection.scalars(misfiled.limit(limit)))


def counts_of_load(file_id: int | ColumnElement[int]) -> list[Label[int]]:
    """The columns `waiting`, `replacing` and `misfiled`, which count one load's texts."""
    kinds = {"waiting": _is_waiting(), "replacing": _is_replacing(), "misfiled": _is_misfiled()}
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


def _is_misfiled() -> ColumnElement[bool]:
    """Its PMID's citation, or another text with that PMID, is of another article."""
    return (_TEXT.pmid != NO_PMID) & (_contradicts(citations) | _contradicts(full_texts.alias("other")))


def _contradicts(table: FromClause) -> ColumnElement[bool]:
    """By the PMCID or, where either has none, by the DOI."""
    return exists().where(
        table.c.pmid == _TEXT.pmid, func.coalesce(table.c.pmcid != _TEXT.pmcid, table.c.doi != _TEXT.doi)
    )
