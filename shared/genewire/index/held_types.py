"""Which entity types the index's files were loaded with."""

from collections import Counter
from collections.abc import Collection

from sqlalchemy import Connection, func, select

from genewire.documents.tag_options import ALL_TYPES
from genewire.index.files import baseline_year, decode_options, latest_loads
from genewire.index.schema import files
from genewire.text.wording import counted

Types = tuple[str, ...] | None
"""As in `TagOptions`: None for all."""


def records_by_types(connection: Connection) -> Counter[Types]:
    """How many records were loaded with each choice of types. Of equally common choices, the latest comes first."""
    is_current = files.c.year.is_(None) | (files.c.year >= baseline_year(connection))
    held = latest_loads, is_current, files.c.state.not_in(("failed", "unloaded"))
    loads = select(files.c.options, func.sum(files.c.records)).where(*held).group_by(files.c.options)
    counts: Counter[Types] = Counter()
    for options, records in connection.execute(loads.order_by(func.max(files.c.id).desc())):
        counts[decode_options(options).types] += int(records)
    return +counts


def usual_types(connection: Connection) -> Types:
    """Those that most records were loaded with, and all for an empty index."""
    return next((types for types, _ in records_by_types(connection).most_common(1)), None)


def written(types: Types) -> str:
    """As `--types` takes them."""
    return ALL_TYPES if types is None else ",".join(types)


def described(counts: Counter[Types]) -> str:
    return "; ".join(f"{written(types)} for {counted(records, 'record')}" for types, records in counts.most_common())


def mixed_notice(connection: Connection, types: Types) -> str:
    """What to tell a user who loads files with these types, if the index has others. Otherwise nothing."""
    others = records_by_types(connection)
    del others[types]
    if not others:
        return ""
    return (
        f"These files get --types {written(types)}, unlike others in the index ({described(others)}). "
        "`genewire rescore --types TYPES` makes them alike."
    )


def types_notice(connection: Connection, wanted: Collection[str]) -> str:
    """What to tell the user if some files were loaded without one of these types, and otherwise nothing."""
    counts = records_by_types(connection)
    lacking = {types: [name for name in wanted if name not in types] for types in counts if types is not None}
    if not (names := dict.fromkeys(name for names in lacking.values() for name in names)):
        return ""
    records = sum(counts[types] for types in lacking if lacking[types])
    share = "The index was" if records == counts.total() else f"{records:,} of {counts.total():,} records were"
    return f"{share} loaded without the type {' or '.join(names)}. `genewire rescore --types all` adds every type."
