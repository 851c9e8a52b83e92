"""Adding corrections to the log, and making the index obey them in the same transaction."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from sqlalchemy import Connection, Engine, select, union

from genewire.documents.concepts import GENE, GENE_PREFIX
from genewire.errors import GenewireError
from genewire.index.annotator import Annotator
from genewire.index.assignments import GENES, OTHERS
from genewire.index.bulk import among
from genewire.index.corrections import log
from genewire.index.corrections.draft import Draft, spelling
from genewire.index.corrections.kept import uncorrected
from genewire.index.corrections.log import ANY_ARTICLE, Correction
from genewire.index.corrections.overlay import correct
from genewire.index.database import writing
from genewire.index.rows import unpack_citations
from genewire.index.schema import corrections, name_matches
from genewire.index.stored_concepts import store_concepts
from genewire.index.turns import lock_articles, lock_index
from genewire.index.writes import live_rows, rewrite
from genewire.system.batching import batched

_BATCH = 2000


@contextmanager
def locked(engine: Engine, pmids: Collection[int]) -> Iterator[Connection]:
    """A transaction in which no revision, rescore or other curator comes between reading and correcting."""
    with writing(engine) as connection:
        lock(connection, pmids)
        yield connection


def lock(connection: Connection, pmids: Collection[int]) -> None:
    """Keep other writers from these articles until the transaction ends, or from all if ANY_ARTICLE is among them."""
    if ANY_ARTICLE in pmids:
        lock_index(connection)
    lock_articles(connection, pmids)


def record(connection: Connection, made: Sequence[Correction], annotator: Annotator) -> list[Correction]:
    """Returns them with their IDs. What a curator adds by hand is news to the feeds; what is imported is not."""
    lock(connection, {correction.pmid for correction in made})
    pmids = {correction.pmid for correction in made} - {ANY_ARTICLE}
    for correction in made:
        if correction.name and correction.undoes:
            pmids.update(_matched_by(connection, correction.undoes))
        elif correction.name:
            pmids.update(articles_touched(connection, correction, annotator))
    recorded = log.append(connection, made)
    affirmed = (verdict.concept for verdict in log.verdicts_of(made) if verdict.is_right)
    store_concepts(connection, {concept.number: concept for concept in affirmed if concept.type != GENE})
    by_hand = {correction.pmid for correction in made if correction.verdicts and not correction.source}
    for batch in batched(sorted(pmids), _BATCH):
        rewrite(connection, batch, annotator, news=by_hand.intersection(batch))
    return recorded


def undo(connection: Connection, ids: Collection[int], undoing: Correction, annotator: Annotator) -> list[Correction]:
    """Take back these corrections. `undoing` has the curator and the note."""
    these = among(connection, corrections.c.id, ids)
    lock(connection, set(connection.scalars(select(corrections.c.pmid).where(these))))
    found = {correction.id: correction for correction in log.read(connection, these)}
    for id in ids:
        _check_undoable(id, found.get(id))
    made = [
        replace(undoing, pmid=one.pmid, name=one.name, concept=one.concept, replacement=one.replacement, undoes=one.id)
        for one in found.values()
    ]
    return record(connection, made, annotator)


def articles_touched(connection: Connection, correction: Correction, annotator: Annotator) -> list[int]:
    """The PMIDs of the articles that a correction of a name would change."""
    touched, name = [], spelling(correction.name)
    for batch in batched(sorted(_with_concept(connection, correction)), _BATCH):
        own = log.by_article(connection, batch)
        rows = live_rows(connection, batch)
        for row, citation in zip(rows, unpack_citations([row.record for row in rows]), strict=True):
            may_have_name = name in spelling(citation.text)  # far quicker to tell than to correct it
            if may_have_name and correct(row, own.get(row.pmid, []), [correction], annotator).matched:
                touched.append(row.pmid)
    return touched


def other_cases(connection: Connection, correction: Correction) -> list[str]:
    """The names that articles give the correction's concept, and that differ from its name in letter case alone."""
    assert correction.concept
    covered, found = spelling(correction.name), set()
    newest = sorted(_with_concept(connection, correction))[-_BATCH:]
    for row in live_rows(connection, newest):
        found.update(Draft(row.citation.text, uncorrected(row)).names_of(correction.concept.number))
    return sorted(name for name in found if spelling(name) != covered and spelling(name).lower() == covered.lower())


def _with_concept(connection: Connection, correction: Correction) -> set[int]:
    """The articles that have its concept, and those from which a curator has removed it."""
    assert correction.concept
    table = (GENES if correction.concept.type == GENE else OTHERS).assignments
    pmid, number = table.primary_key
    numbers = [correction.concept.number, *correction.former_ids]
    ids = [correction.concept.id, *(f"{GENE_PREFIX}{gene_id}" for gene_id in correction.former_ids)]
    assigned = select(pmid).where(among(connection, number, numbers))
    rejected = select(corrections.c.pmid).where(corrections.c.action == "reject", corrections.c.concept_id.in_(ids))
    return set(connection.scalars(union(assigned, rejected))) - {ANY_ARTICLE}


def _matched_by(connection: Connection, id: int) -> Sequence[int]:
    return connection.scalars(select(name_matches.c.pmid).where(name_matches.c.correction == id)).all()


def _check_undoable(id: int, correction: Correction | None) -> None:
    if correction is None:
        raise GenewireError(f"there is no correction {id}")
    if correction.undoes:
        raise GenewireError(f"correction {id} is itself an undoing; make correction {correction.undoes} again instead")
    if correction.undone_by:
        raise GenewireError(f"correction {id} has been undone already")
