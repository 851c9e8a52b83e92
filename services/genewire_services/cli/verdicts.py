"""Telling what came of a new model."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from genewire.learning.round_outcome import Measure, Outcome
    from genewire.settings import Settings

REFUSED = 3
"""The exit status."""

force_option = click.option("--force", is_flag=True, help="Let the model serve without the check.")


def announce(settings: "Settings", outcome: "Outcome", *, err: bool = False) -> None:
    """Exits if the model was refused."""
    if outcome.measures:
        click.echo(_table(outcome.measures), err=err)
    if outcome.state == "refused":
        click.echo(f"Model {outcome.version} is refused: {outcome.reason}.", err=err)
        if "unpin" not in str(outcome.reason):
            click.echo(f"`genewire models switch --force {outcome.version}` lets it serve all the same.", err=err)
        raise SystemExit(REFUSED)
    click.echo(f"Model {outcome.version} is current.", err=err)

    from genewire.index.database import NoIndexError, open_index
    from genewire.index.staleness import stale_notice

    with suppress(NoIndexError):
        engine = open_index(settings)
        with engine.connect() as connection:
            if notice := stale_notice(connection, str(outcome.version), settings.lease_seconds):
                click.echo(notice, err=err)
        engine.dispose()


def _table(measures: Sequence["Measure"]) -> str:
    line = "{:<36}{:>10}{:>10}{:>11}".format
    lines = [line("", "articles", "current", "candidate")]
    for measure in measures:
        values = (f"{v:,}" if isinstance(v, int) else f"{v:.4f}" for v in (measure.current, measure.candidate))
        lines.append(line(measure.name, f"{measure.articles:,}" if measure.articles else "", *values))
    return "\n".join(lines)
