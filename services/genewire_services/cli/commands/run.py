import time

import click

from genewire.documents.tag_options import ALL_TYPES, TagOptions
from genewire.text.wording import counted
from genewire_services.cli import loading
from genewire_services.cli.options import Command, tagging, types


@click.command(cls=Command)
@loading.inputs_argument
@loading.baseline_option
@types(ALL_TYPES)
@tagging
@loading.processes_option
def command(inputs: tuple[str, ...], baseline: bool, options: TagOptions, processes: int | None) -> None:
    """Tag files or folders into the index, on this machine.

    A file is indexed whole or not at all, so an interrupted run can simply be repeated.
    """
    started = time.monotonic()
    from genewire.formats.inputs import expand
    from genewire.settings import Settings

    settings = Settings.from_env()
    outcomes = loading.load_here(settings, expand(inputs), options, processes, baseline=baseline)
    if loaded := [outcome for outcome in outcomes if not outcome.error]:
        from genewire.index.database import open_index
        from genewire.index.held_types import mixed_notice
        from genewire.index.status import holdings
        from genewire.models.model_store import ModelStore

        with open_index(settings).connect() as connection:
            held = holdings(connection, ModelStore(settings.models).current().cutoff)
            if notice := mixed_notice(connection, options.types):
                click.echo(notice, err=True)
        click.echo(
            f"Indexed {counted(sum(outcome.records for outcome in loaded), 'record')} in "
            f"{time.monotonic() - started:.1f} s. The index holds {counted(held.articles, 'article')}, with "
            f"{counted(held.assignments, 'assignment')} to {counted(held.genes, 'gene')}."
        )
    if len(loaded) < len(outcomes):
        raise SystemExit(1)
