"""Which of the index's rows another model than the current one made."""

from sqlalchemy import Connection, func, select

from genewire.index.jobs import versions_in_flight
from genewire.index.schema import citations
from genewire.wording import counted


def citations_by_model(connection: Connection) -> dict[str, int]:
    counts = select(citations.c.model, func.count()).where(~citations.c.deleted).group_by(citations.c.model)
    return dict(connection.execute(counts).tuples().all())


def stale_citations(connection: Connection, version: str) -> int:
    return sum(count for model, count in citations_by_model(connection).items() if model != version)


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
    return {*citations_by_model(connection), *versions_in_flight(connection)}
