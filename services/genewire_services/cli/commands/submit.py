import click

from genewire.documents.tag_options import ALL_TYPES, TagOptions
from genewire.text.wording import counted
from genewire_services.cli import loading
from genewire_services.cli.options import Command, tagging, types


@click.command(cls=Command)
@loading.inputs_argument
@loading.wait_option
@click.option(
    "--baseline", is_flag=True, help="Let updates go first. The default for NLM's files in a folder `baseline`."
)
@types(ALL_TYPES)
@tagging
def command(inputs: tuple[str, ...], wait: bool, baseline: bool, options: TagOptions) -> None:
    """Hand files or folders to the workers."""
    from genewire.formats.inputs import expand
    from genewire.index.database import open_index
    from genewire.index.held_types import mixed_notice
    from genewire.settings import Settings
    from genewire_services.workers.broker import require_broker
    from genewire_services.workers.shared_home import require_shared_home
    from genewire_services.workers.submitting import submit

    settings = Settings.from_env()
    require_broker(settings)
    paths = expand(inputs)
    if options.tax_ids:  # refuse here a species that the model lacks
        from genewire.models import stages
        from genewire.models.model_store import ModelStore

        stages.warm_up(ModelStore(settings.models).current(), options)
    engine = open_index(settings, create=True)
    require_shared_home(settings, engine)
    with engine.connect() as connection:
        if notice := mixed_notice(connection, options.types):
            click.echo(notice, err=True)
    file_ids = [submit(settings, engine, path, options, baseline=baseline) for path in paths]
    if not wait:
        click.echo(f"Submitted {counted(len(file_ids), 'file')}; `genewire status` shows the progress.")
    elif not loading.wait_for_files(settings, engine, file_ids):
        raise SystemExit(1)
