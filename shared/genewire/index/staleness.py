"""Which of the index's rows another model than the current one made."""

from sqlalchemy import Connection

from genewire.index.jobs import versions_in_flight
from genewire.index.status import rows_by_model, stale_citations
from genewire.text.wording import counted


def stale_notice(connection: Connection, version: str) -> str:
    """What to tell the user, or nothing if the whole index is at this version."""
    if not (stale := stale_citations(connection, version)):
        return ""
    return (
        f"The index is stale: {counted(stale, 'citation')} did not come from model {version}. "
        "Run `genewire rescore`, unless the services or `genewire follow` are running, which do it by themselves."
    )


def versions_in_use(connection: Connection) -> set[str]:
    """The model versions that rows name, or that tagged a batch which has yet to be scored."""
    return {*rows_by_model(connection), *versions_in_flight(connection)}
