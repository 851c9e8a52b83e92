"""Writing the index of terms. Each write adds a segment, and segments of a like size are merged into one.

Segments are never changed and can be combined in any order, so no writer waits for another here.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from genewire.index.bulk import among, insert_rows
from genewire.index.database import Found
from genewire.index.inversion import inverted
from genewire.index.postings import Postings, TermRange
from genewire.index.rows import Row, unpack_citations
from genewire.index.schema import citations, topic_blocks, topic_segments
from genewire.index.topics import read_postings


class Tier(NamedTuple):
    """Segments of a like size."""

    places: range
    merged_at_once: int


TIERS = Tier(range(1 << 16), 16), Tier(range(1 << 16, 1 << 24), 128)
"""Those of a few articles, and those of batches. A larger segment stays as it is, so that no merge takes long."""
_ENOUGH_PLACES = 1 << 26
"""So many are merged even if they are in fewer segments."""
_BLOCKS_IN_MEMORY = 400


def replace_terms(connection: Connection, old: Collection[int], new: Sequence[tuple[int, str]]) -> None:
    """Drop the PMIDs in `old`, and add (PMID, terms).

    The live citations of `old` must still be those whose terms were added, since the terms are made again from them.
    """
    if articles := [*_stored_terms(connection, old), *new]:
        places = _add_segment(connection, [inverted(articles)])
        while due := _due_for_merging(connection, places):
            places = _merge(connection, due)


def _stored_terms(connection: Connection, pmids: Collection[int]) -> Iterator[tuple[int, str]]:
    if not pmids:
        return
    live = select(citations).where(among(connection, citations.c.pmid, pmids), citations.c.live)
    rows = [Row(*columns) for columns in connection.execute(live)]
    for row, citation in zip(rows, unpack_citations([row.record for row in rows]), strict=True):
        row.add_terms(citation)
        if row.terms:
            yield row.pmid, row.terms


def _add_segment(connection: Connection, parts: Iterable[Postings]) -> int:
    """Returns its number of places."""
    segment = connection.execute(insert(topic_segments).values(places=0).returning(topic_segments.c.id)).scalar_one()
    places = 0
    for part in parts:
        insert_rows(connection, topic_blocks, [(segment, *block) for block in part.blocks()])
        places += len(part.places)
    connection.execute(update(topic_segments).where(topic_segments.c.id == segment).values(places=places))
    return places


def _due_for_merging(connection: Connection, places: int) -> list[int]:
    """The segments of about this size, if there are enough of them that no other writer is merging."""
    tier = next((tier for tier in TIERS if places in tier.places), None)
    if not tier:
        return []
    alike = select(topic_segments).where(topic_segments.c.places.between(tier.places[0], tier.places[-1]))
    if not _are_enough(connection.execute(alike).all(), tier):
        return []
    free = connection.execute(alike.with_for_update(skip_locked=True)).all()
    return [segment.id for segment in free] if _are_enough(free, tier) else []


def _are_enough(segments: Sequence[Found], tier: Tier) -> bool:
    return len(segments) >= tier.merged_at_once or sum(segment.places for segment in segments) >= _ENOUGH_PLACES


def _merge(connection: Connection, segments: list[int]) -> int:
    own_blocks = among(connection, topic_blocks.c.segment, segments)
    spans = _spans(sorted(connection.scalars(select(topic_blocks.c.last_term).where(own_blocks))))
    parts = (list(read_postings(connection, [span], with_positions=True, segments=segments)) for span in spans)
    places = _add_segment(connection, map(Postings.merged, parts))
    connection.execute(delete(topic_blocks).where(own_blocks))
    connection.execute(delete(topic_segments).where(among(connection, topic_segments.c.id, segments)))
    return places


def _spans(last_terms: list[bytes]) -> Iterator[TermRange]:
    """Ranges that together cover the blocks with these ascending ends, a few blocks each."""
    first = b""
    for last in sorted(set(last_terms[::-_BLOCKS_IN_MEMORY])):
        yield TermRange(first, last)
        first = last + b"\0"
