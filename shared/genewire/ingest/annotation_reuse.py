"""Most revisions change nothing that the model reads, and need not be tagged again."""

from collections.abc import Sequence

from sqlalchemy import Engine, select

from genewire.index.bulk import among, use_indexes
from genewire.index.corrections.kept import uncorrected
from genewire.index.rows import Row
from genewire.index.schema import citations
from genewire.index.status import is_stale
from genewire.models.rules_stamp import rules_stamp


def reuse_annotations(engine: Engine, rows: Sequence[Row], model: str) -> None:
    """Copy to `rows` what this model and these rules have already said of the same inputs.

    A copy stays right whatever happens to the stored citation before the rows are written, and its concepts stay named.
    """
    columns = citations.c["pmid", "input_hash", "mentions", "links", "assignments", "corrected"]
    with engine.connect() as connection:
        use_indexes(connection)
        wanted = among(connection, citations.c.pmid, {row.pmid for row in rows})
        current = connection.execute(select(*columns).where(wanted, ~is_stale(citations, model)))
        stored = {row[:2]: uncorrected(row) for row in current}
    rules = rules_stamp()
    for row in rows:
        if packed := stored.get((row.pmid, row.input_hash)):
            row.mentions, row.links, row.assignments = packed
            row.model, row.rules = model, rules
