"""`genewire curators`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from sqlalchemy import Connection

_TIME = "%Y-%m-%d %H:%M"


@click.group("curators")
def command() -> None:
    """Issue, list and revoke the tokens for `serve --curate`."""


@command.command()
@click.argument("name")
def add(name: str) -> None:
    """Issue a token, under which corrections are made in this NAME."""
    from genewire.index.curators import issue_token

    with _transaction() as connection:
        token = issue_token(connection, name)
    click.echo(token)
    click.echo(f"Give this token to {name}. The index keeps only its hash, so it cannot be shown again.", err=True)


@command.command("list")
def list_all() -> None:
    """Show who has or had a token, with the times in UTC."""
    from genewire.index.curators import all_curators
    from genewire.index.database import open_index
    from genewire.settings import Settings

    with open_index(Settings.from_env()).connect() as connection:
        found = all_curators(connection)
    click.echo("name\tissued\trevoked")
    for name, issued, revoked in found:
        click.echo(f"{name}\t{issued:{_TIME}}\t{revoked.strftime(_TIME) if revoked else ''}")


@command.command()
@click.argument("name")
def revoke(name: str) -> None:
    """End a curator's token at once. Their corrections stay."""
    from genewire.index.curators import revoke_token

    with _transaction() as connection:
        revoke_token(connection, name)
    click.echo(f"Revoked the token of {name}.")


@contextmanager
def _transaction() -> Iterator["Connection"]:
    from genewire.index.database import open_index, writing
    from genewire.settings import Settings

    with writing(open_index(Settings.from_env())) as connection:
        yield connection
