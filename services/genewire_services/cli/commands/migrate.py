import click


@click.command()
def command() -> None:
    """Create the index, or bring its schema up to date. So too a model of an earlier release.

    Other commands also do this when they need to.
    """
    from genewire.index.database import open_index
    from genewire.index.schema import REVISION
    from genewire.settings import Settings

    open_index(Settings.from_env(), create=True).dispose()
    click.echo(f"The index is at schema {REVISION}.")
