"""Who may correct the index over HTTP, and which article of the queue each of them has open."""

import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import Connection, select, update

from genewire.errors import GenewireError
from genewire.index.bulk import put
from genewire.index.database import now, take_lock
from genewire.index.schema import curators

TOKEN_PREFIX = "gw_"
LONGEST_NAME = 100
OPEN_SECONDS = 15 * 60
"""For so long, an article that one curator has open is offered to no other."""
_TOKEN_BYTES = 32

_row = curators.c


class Curator(NamedTuple):
    name: str
    issued: datetime
    revoked: datetime | None


def issue_token(connection: Connection, name: str) -> str:
    """The token cannot be had again, since only its hash is kept."""
    if not (name.isprintable() and name == name.strip() and 0 < len(name) <= LONGEST_NAME):
        raise GenewireError(f"a curator's name has 1 to {LONGEST_NAME} printable characters, and no space at its ends")
    take_lock(connection, "curators")
    if name in _names_with_tokens(connection):
        raise GenewireError(f"{name} already has a token; to replace it, revoke it first")
    token = TOKEN_PREFIX + secrets.token_urlsafe(_TOKEN_BYTES)
    put(connection, curators, name=name, token_hash=_hash(token), issued_at=now(connection), revoked_at=None)
    return token


def revoke_token(connection: Connection, name: str) -> None:
    if name not in (names := _names_with_tokens(connection)):
        raise GenewireError(f"{name!r} has no token; " + (f"these do: {', '.join(names)}" if names else "nobody does"))
    revoked = {"token_hash": None, "revoked_at": now(connection), "open_pmid": None}
    connection.execute(update(curators).where(_row.name == name).values(revoked))


def all_curators(connection: Connection) -> list[Curator]:
    return [
        Curator(name, datetime.fromtimestamp(issued, UTC), revoked and datetime.fromtimestamp(revoked, UTC))
        for name, issued, revoked in sorted(connection.execute(select(*_row["name", "issued_at", "revoked_at"])))
    ]


def holder_of(connection: Connection, token: str) -> str | None:
    """The curator's name, or None if the token is unknown or revoked."""
    name: str | None = connection.scalar(select(_row.name).where(_row.token_hash == _hash(token)))
    return name


def open_first_free(connection: Connection, name: str, pmids: Iterable[int]) -> int | None:
    """The first of these articles that no other curator has open. It becomes the one that this curator has."""
    take_lock(connection, "curators")
    moment = now(connection)
    of_others = select(_row.open_pmid).where(_row.name != name, _row.opened_at > moment - OPEN_SECONDS)
    taken = set(connection.scalars(of_others))
    free = next((pmid for pmid in pmids if pmid not in taken), None)
    connection.execute(update(curators).where(_row.name == name).values(open_pmid=free, opened_at=moment))
    return free


def _names_with_tokens(connection: Connection) -> list[str]:
    return sorted(connection.scalars(select(_row.name).where(_row.token_hash.is_not(None))))


def _hash(token: str) -> str:
    """A token is too random to be guessed, so it needs neither a salt nor a slow hash."""
    return sha256(token.encode()).hexdigest()
