from pathlib import Path

import click

from genewire.errors import InputError
from genewire.text.wording import counted
from genewire_services.cli import loading
from genewire_services.cli.strict import StrictCommand


@click.command(cls=StrictCommand)
@loading.wait_option
@click.option("--forget", is_flag=True, help="Give up on them instead, and clear the lists.")
def command(wait: bool, forget: bool) -> None:
    """Try again the files that failed and the records that were set aside.

    The workers do it if a broker is set. A record that could not be parsed needs its file mended and loaded again.
    """
    from genewire.index.database import open_index, writing
    from genewire.index.files import decode_options
    from genewire.ingest import intake
    from genewire.ingest.rescore import retry_here
    from genewire.ingest.spool import Spool
    from genewire.models.model_store import ModelStore
    from genewire.settings import Settings
    from genewire_services.feed.recovery import recover

    settings = Settings.from_env()
    engine = open_index(settings)
    if forget:
        with writing(engine) as connection:
            forgotten, records = intake.forget_failures(connection)
        click.echo(f"Forgot {counted(forgotten, 'file')} and {counted(records, 'record')}.")
        return
    with engine.connect() as connection:
        failed = intake.failed_files(connection)
    files = []
    for file in failed:
        try:
            files.append((recover(settings, engine, Path(file.path)), file))
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
    sound = len(files) == len(failed)
    if settings.broker:
        from genewire_services.workers.shared_home import require_shared_home
        from genewire_services.workers.submitting import dispatch, submit

        require_shared_home(settings, engine)
        file_ids, records = intake.queue_set_aside(engine, Spool(settings.spool))
        file_ids |= {
            submit(settings, engine, path, decode_options(file.options), baseline=file.baseline) for path, file in files
        }
        dispatch(settings, engine)
        click.echo(f"Queued {counted(len(files), 'file')} and {counted(records, 'record')}.")
        if wait:
            sound &= loading.wait_for_files(settings, engine, file_ids)
    else:
        records = retry_here(engine, ModelStore(settings.models).current())
        for path, file in files:
            (outcome,) = loading.load_here(settings, [path], decode_options(file.options), baseline=file.baseline)
            sound &= not outcome.error
        click.echo(f"Tried {counted(len(files), 'file')} and {counted(records, 'record')}.")
    if wait or not settings.broker:
        with engine.connect() as connection:
            if left := sum(len(ids) for _, ids, _ in intake.set_aside_batches(connection)):
                raise click.ClickException(f"{counted(left, 'record')} failed again; `genewire status` says why")
    if not sound:
        raise SystemExit(1)
