import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from genewire.text.wording import counted
from genewire_services.cli import loading
from genewire_services.cli.options import optional_types
from genewire_services.cli.strict import StrictCommand

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from genewire.models.model import Model
    from genewire.settings import Settings

_POLL_SECONDS = 0.5


@click.command(cls=StrictCommand)
@optional_types("Give the whole index these types.  [default: each file keeps its own]")
@loading.processes_option
def command(types: tuple[str, ...], processes: int | None) -> None:
    """Bring the index up to the current model, or change its types.

    The index answers meanwhile, and an interrupted run goes on where it stopped. The workers do it if a broker is set.
    """
    from genewire.index.database import open_index
    from genewire.ingest import rescore
    from genewire.ingest.retyping import retype
    from genewire.models.model_store import ModelStore
    from genewire.models.type_taggers import type_names
    from genewire.settings import Settings

    settings = Settings.from_env()
    engine = open_index(settings)
    model = ModelStore(settings.models).current()
    if types:
        retype(engine, type_names(types))
    stale = rescore.count_stale(engine, model.version)
    if not stale:
        click.echo(f"The whole index is at model {model.version} already.")
        return
    done = 0
    with loading.Bar("waiting for the workers" if settings.broker else "loading the model", stale) as bar:
        for size in _rescore(settings, engine, model, processes):
            done += size
            bar.show(f"{done:,} of {counted(stale, 'citation')}", done)
    if left := rescore.count_stale(engine, model.version):
        raise click.ClickException(
            f"{counted(left, 'citation')} of {stale:,} did not reach model {model.version}: "
            "they were set aside (see `genewire status`), or the model changed meanwhile"
        )
    click.echo(f"Rescored {counted(stale, 'citation')} with model {model.version}.")


def _rescore(settings: "Settings", engine: "Engine", model: "Model", processes: int | None) -> Iterator[int]:
    """Yields how many citations each step has done. If another process is at it already, this takes what it leaves."""
    from filelock import Timeout

    from genewire.ingest import rescore
    from genewire.ingest.convergence import rescoring_lock

    left = rescore.count_stale(engine, model.version)
    while True:
        try:
            turn = rescoring_lock(settings).acquire()
            break
        except Timeout:
            time.sleep(_POLL_SECONDS)
            before, left = left, rescore.count_stale(engine, model.version)
            yield before - left
    with turn:
        if settings.broker:
            from genewire_services.workers.submitting import rescore_on_workers

            yield from rescore_on_workers(settings, engine, model.version)
        else:
            yield from rescore.rescore_here(engine, model, processes)
