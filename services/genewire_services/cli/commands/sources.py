"""`genewire sources`."""

import click

from genewire_services.cli import options


@click.command(cls=options.Command)
@options.species("Add these to the species downloaded before (at first, without it: the model's)")
@click.option("--accessions/--no-accessions", default=None, help="Also gene2accession, a download of about 4 GB.")
@click.option("--source", metavar="URL", help="A mirror of NCBI's gene/DATA folder. [default: the last used, or NCBI]")
def command(species: tuple[int, ...], accessions: bool | None, source: str | None) -> None:
    """Download NCBI's current gene tables, for `genewire train --sources`."""
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TaskID, TimeRemainingColumn

    from genewire.lexicon.gene_sources import Sources
    from genewire.lexicon.species import species_name
    from genewire.models.model_store import ModelStore
    from genewire.settings import Settings
    from genewire.system.downloads import Downloader

    settings = Settings.from_env()
    sources = Sources(settings.home / "sources")
    tax_ids = set(species)
    if not tax_ids and not sources.exists():
        tax_ids = set(ModelStore(settings.models).current().catalog.tax_ids.tolist())
    console = Console(stderr=True)
    columns = "{task.description}", BarColumn(), DownloadColumn(), TimeRemainingColumn()
    bars: dict[str, TaskID] = {}
    with Downloader() as downloader, Progress(*columns, console=console, transient=True) as progress:

        def advance(name: str, done: int, total: int | None) -> None:
            if name not in bars:
                bars[name] = progress.add_task(name)
            progress.update(bars[name], completed=done, total=total)

        rows = sources.download(downloader, tax_ids, url=source, accessions=accessions, progress=advance)
    for name, count in rows.items():
        click.echo(f"{count:>12,} rows  {name}")
    assert sources.choice
    click.echo(f"The tables for {', '.join(map(species_name, sources.choice.tax_ids))} are in {sources.folder}.")
    click.echo("`genewire train --sources` builds a model with them.")
