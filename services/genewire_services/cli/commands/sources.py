"""`genewire sources`."""

import click

from genewire.text.wording import counted
from genewire_services.cli import options

_TYPES = ("gene", "disease", "chemical", "species", "cell-line")


def _types(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str]:
    names = [name.strip().lower() for value in values for name in value.split(",")]
    if unknown := [name for name in names if name not in (*_TYPES, "all")]:
        raise click.BadParameter(f"{unknown[0]!r} has nothing to download; choose all, or from {', '.join(_TYPES)}")
    return [name for name in _TYPES if name in names or "all" in names]


def _mirror(name: str, files: str) -> options.Callback:
    return click.option(f"--{name}-source", name, metavar="URL", help=f"Download {files} from this folder.")


@click.command(cls=options.Command)
@click.option(
    "--types",
    multiple=True,
    metavar="all|TYPE,...",
    callback=_types,
    help=f"Add these to the types downloaded before (at first, without it: gene): {', '.join(_TYPES)}.",
)
@options.species(
    "Add these to the species downloaded before (at first, without it: the model's and all well-studied ones)"
)
@click.option("--accessions/--no-accessions", default=None, help="Also gene2accession, a download of about 4 GB.")
@click.option("--source", metavar="URL", help="A mirror of NCBI's gene/DATA folder. [default: the last used, or NCBI]")
@_mirror("mesh", "MeSH's descYEAR.gz and suppYEAR.gz")
@_mirror("mondo", "mondo.obo")
@_mirror("cellosaurus", "cellosaurus.obo")
@_mirror("taxonomy", "taxdump.tar.gz and its .md5")
def command(
    types: list[str], species: tuple[int, ...], accessions: bool | None, source: str | None, **urls: str | None
) -> None:
    """Download the current gene tables and vocabularies, for `genewire train --sources`."""
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TaskID, TimeRemainingColumn

    from genewire.lexicon.gene_sources import Sources, well_studied_species
    from genewire.lexicon.species import species_name
    from genewire.lexicon.vocabulary_sources import OF_TYPE, VocabularySources
    from genewire.models.model_store import ModelStore
    from genewire.settings import Settings
    from genewire.system.downloads import Downloader

    settings = Settings.from_env()
    sources = Sources(settings.home / "sources")
    vocabularies, mirrors = VocabularySources(sources.folder), {name: url for name, url in urls.items() if url}
    wanted = [name for kind in types for name in OF_TYPE.get(kind, ())]
    with_others = bool(wanted or mirrors or vocabularies.chosen)
    with_genes = "gene" in types or species or accessions or source or sources.exists() or not with_others
    tax_ids = set(species)
    console = Console(stderr=True)
    columns = "{task.description}", BarColumn(), DownloadColumn(), TimeRemainingColumn()
    bars: dict[str, TaskID] = {}
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with Downloader() as downloader, progress:

        def advance(name: str, done: int, total: int | None) -> None:
            if name not in bars:
                bars[name] = progress.add_task(name)
            progress.update(bars[name], completed=done, total=total)

        rows: dict[str, int] = {}
        if with_genes and not tax_ids and not sources.exists():
            tax_ids = set(ModelStore(settings.models).current().catalog.tax_ids.tolist())
            tax_ids |= well_studied_species(downloader, source, advance)
        if with_genes:
            rows |= sources.download(downloader, tax_ids, url=source, accessions=accessions, progress=advance)
        if with_others:
            rows |= vocabularies.download(downloader, wanted, mirrors, advance)
    for name, count in rows.items():
        click.echo(f"{counted(count, 'row'):>17}  {name}")
    if with_others:
        click.echo(f"The vocabularies {', '.join(vocabularies.chosen)} are in {sources.folder}.")
    if sources.choice:
        click.echo(f"The tables for {', '.join(map(species_name, sources.choice.tax_ids))} are in {sources.folder}.")
    click.echo("`genewire train --sources` builds a model with them.")
