"""The tables of what the feed and the services remember between runs."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, Table, Text

from genewire.index.schema import metadata

ONLY_ROW = 1

feed = Table(
    "feed",  # at most one row
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("baseline", Boolean),  # whether to keep the whole of Medline; NULL until the user has chosen
    Column("gaps_from_year", Integer),  # under --baseline, the gaps before this file were given up
    Column("gaps_from_number", Integer),
)

feed_starts = Table(
    "feed_starts",  # the first update that is wanted of each source
    metadata,
    Column("source", Text, primary_key=True),
    Column("year", Integer, nullable=False),
    Column("number", Integer, nullable=False),
)

feed_files = Table(
    "feed_files",  # each file of each source, as it was when it was loaded
    metadata,
    Column("location", Text, primary_key=True),
    Column("stamp", Text, nullable=False),  # its md5, or in a folder its size and time
    Column("mark", Text, nullable=False),  # what the listing showed of it
)

full_text_fetches = Table(
    "full_text_fetches",  # one row for each PMCID that the feed has asked for
    metadata,
    Column("pmcid", Integer, primary_key=True, autoincrement=False),
    Column("stamp", Text),  # the md5 and the licence of what was last fetched; NULL if nothing was
    Column("file_id", BigInteger),  # the load that it went into
    Column("misses", Integer, nullable=False),  # how often in a row it could not be had
    Column("due_at", Double, nullable=False),  # when to ask again
    sqlite_with_rowid=False,
)

home = Table(
    "home",  # at most one row: the GENEWIRE_HOME that the services share
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("identity", Text, nullable=False),
    Column("path", Text, nullable=False),
)

submissions = Table(
    "submissions",  # one row for each row of `files` that went through the spool
    metadata,
    Column("file_id", BigInteger, primary_key=True, autoincrement=False),
    Column("md5", Text),  # of what was submitted; NULL if it is not known
    Column("losses", Integer, nullable=False),  # how often its batches have gone from the spool
)
