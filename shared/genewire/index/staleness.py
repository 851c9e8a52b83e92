"""Which of the index's rows another model than the current one made, or other rules than this release's."""

from sqlalchemy import Connection, func, select

from genewire.index.database import now
from genewire.index.jobs import versions_in_flight
from genewire.index.schema import model_counts, workers
from genewire.index.status import rows_by_model, stale_citations
from genewire.models.model_store import ModelStore
from genewire.models.origin import EARLIER_STARTERS
from genewire.models.rules_stamp import rules_stamp
from genewire.text.wording import counted


def stale_notice(connection: Connection, version: str, lease_seconds: float) -> str:
    """What to tell the user, or nothing if the whole index is at this version."""
    if not (stale := stale_citations(connection, version)):
        return ""
    staffed = connection.scalars(select(workers.c.stage).where(workers.c.seen_at > now(connection) - lease_seconds))
    if {"tag", "score"} <= set(staffed):
        remedy = "The services rescore them by themselves."
    else:
        remedy = "Run `genewire rescore`, or leave it to the services or `genewire follow`."
    return (
        f"The index is stale: {counted(stale, 'citation')} came from another release, "
        f"or from another model than {version}. {remedy}"
    )


def lost_notice(connection: Connection, store: ModelStore) -> str:
    """What to say if rows name trained versions though the store is empty. The starter would drop what they knew."""
    if store.history() or store.versions():
        return ""
    if not (lost := rows_by_model(connection).keys() - {"", store.current().version, *EARLIER_STARTERS}):
        return ""
    return (
        f"The model store {store.folder} lacks {', '.join(sorted(lost))}, which tagged this index, so the starter "
        "serves and nothing is rescored or learnt. Restore the store, or check GENEWIRE_HOME. "
        "To give that model up for the starter, run `genewire rescore`."
    )


def own_and_later_rules(connection: Connection) -> list[str]:
    """The stamps that this release leaves alone unless asked, so that two releases never undo each other's work.

    The later of two is the one that first wrote to the index later.
    """
    row = model_counts.c
    arrival = select(func.min(row.first_written)).where(row.rules == rules_stamp()).correlate(None).scalar_subquery()
    later = select(row.rules).group_by(row.rules).having(func.min(row.first_written) > arrival)
    return [rules_stamp(), *connection.scalars(later)]


def versions_in_use(connection: Connection) -> set[str]:
    """The model versions that rows name, or that tagged a batch which has yet to be scored."""
    return {*rows_by_model(connection), *versions_in_flight(connection)}
