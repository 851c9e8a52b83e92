import click

from genewire.wording import counted
from genewire_services.cli import loading


@click.command()
@loading.processes_option
def command(processes: int | None) -> None:
    """Bring the index up to the current model.

    The index answers meanwhile, and an interrupted run goes on where it stopped. The workers do it if a broker is set.
    """
    from genewire.index.database import open_index
    from genewire.models.store import ModelStore
    from genewire.pipeline import rescore
    from genewire.settings import Settings

    settings = Settings.from_env()
    engine = open_index(settings)
    model = ModelStore(settings.models).current()
    stale = rescore.count_stale(engine, model.version)
    if not stale:
        click.echo(f"The whole index is at model {model.version} already.")
        return
    if settings.broker:
        from genewire_services.workers.submitting import rescore_on_workers

        sizes = rescore_on_workers(settings, engine, model.version)
    else:
        sizes = rescore.rescore_here(engine, model, processes)
    done = 0
    with loading.Bar("waiting for the workers" if settings.broker else "loading the model", stale) as bar:
        for size in sizes:
            done += size
            bar.show(f"{done:,} of {counted(stale, 'citation')}", done)
    if left := rescore.count_stale(engine, model.version):
        raise click.ClickException(
            f"{counted(left, 'citation')} of {stale:,} did not reach model {model.version}: "
            "they were set aside (see `genewire status`), or the model changed meanwhile"
        )
    click.echo(f"Rescored {counted(stale, 'citation')} with model {model.version}.")
