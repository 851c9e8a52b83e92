from pathlib import Path

import click

from genewire.text.wording import counted
from genewire_services.cli.options import Command


@click.command(cls=Command)
@click.argument("paths", nargs=-1, required=True, metavar="FILE...", type=click.Path(path_type=Path))
@click.option("--force", is_flag=True, help="Even if an earlier release let it replace NLM's records, which then go.")
def command(paths: tuple[Path, ...], force: bool) -> None:
    """Take your own files back out of the index.

    Their articles become what NLM's files and your other files say of them, or go. A folder stands for all the files
    that were loaded from it. If one FILE cannot be unloaded, none is.
    """
    from genewire.index.database import open_index, writing
    from genewire.index.files import name_some
    from genewire.index.unloading import unload
    from genewire.ingest.batch_commit import annotator_of
    from genewire.models.model_store import ModelStore
    from genewire.settings import Settings

    settings = Settings.from_env()
    engine = open_index(settings)
    annotator = annotator_of(ModelStore(settings.models).current())
    with writing(engine) as connection:
        results = [unload(connection, path, annotator, force=force) for path in dict.fromkeys(paths)]
    for done in results:
        name = done.paths[0] if len(done.paths) == 1 else counted(len(done.paths), "file")
        click.echo(f"Unloaded {name} from {counted(done.articles, 'article')}.{_balance(done.removed)}")
    if overwritten := max((done.overwritten for done in results), key=len):
        click.echo(f"To bring back NLM's records, `genewire run` these again: {name_some(overwritten)}.", err=True)


def _balance(removed: int) -> str:
    if not removed:
        return ""
    return f" The index holds {abs(removed):,} {'fewer' if removed > 0 else 'more'}."
