from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from genewire.errors import GenewireError
from genewire_services.cli.endings import exit_on_sigterm
from genewire_services.cli.options import optional_types
from genewire_services.cli.strict import StrictCommand

if TYPE_CHECKING:
    from genewire.search.query import Query
    from genewire.settings import Settings

NLM = "https://ftp.ncbi.nlm.nih.gov/pubmed/"
PMC = "https://pmc-oa-opendata.s3.amazonaws.com/"
LATEST = 3


def _number(context: click.Context, parameter: click.Parameter, name: str | None) -> tuple[int, int] | None:
    if name is None:
        return None
    from genewire.index.files import nlm_number

    if number := nlm_number(name) or nlm_number(f"{name}.xml"):
        return number
    raise click.BadParameter("give a name such as pubmed26n1400")


def _full_text_choice(species: str, genes: str, gene_list: str | None, settings: "Settings") -> "Query | None":
    """The articles whose full texts are wanted; None for all."""
    from genewire.models.model_store import ModelStore
    from genewire.search.query import Query

    taxa, names = ([name.strip() for name in listed.split(",") if name.strip()] for listed in (species, genes))
    grounder = ModelStore(settings.models).current().grounder
    if not (names or gene_list):
        return Query(species=grounder.taxa(taxa)) if taxa else None
    found = [grounder.resolve(names, taxa), *([grounder.read(gene_list, taxa)] if gene_list else [])]
    if problems := [problem for listed in found for problem in listed.problems()]:
        raise GenewireError(" ".join(problems))
    for note in (note for listed in found for note in listed.notes()):
        click.echo(note, err=True)
    return Query(genes=[gene_id for listed in found for gene_id in listed.gene_ids])


@click.command(cls=StrictCommand)
@click.option("--source", envvar="GENEWIRE_SOURCE", default=NLM, show_default=True, metavar="URL|FOLDER")
@click.option("--once", is_flag=True, help="Catch up and exit, non-zero if something is wrong.")
@click.option(
    "--latest",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Begin a new source with its latest N updates.  [default: {LATEST}; all of a folder]",
)
@click.option("--since", callback=_number, metavar="FILE", help="From now on, want the updates from this one onwards.")
@click.option(
    "--baseline/--updates-only",
    envvar="GENEWIRE_BASELINE",
    default=None,
    help="Whether to keep the whole of Medline. It is remembered.  [default: updates-only]",
)
@click.option(
    "--interval",
    type=click.FloatRange(min=0, min_open=True, max=86400),
    metavar="SECONDS",
    help="Between looks at the source.  [default: 1800; 10 for a folder]",
)
@optional_types("The entity types to find in new files.  [default: those that most of the index has, or else all]")
@click.option("--confirm-removal", type=int, metavar="YEAR", help="Remove what this year's baseline lacks, and exit.")
@click.option("--metrics", envvar="GENEWIRE_METRICS", metavar="[HOST:]PORT", help="Serve metrics for Prometheus.")
@click.option(
    "--full-text", is_flag=True, envvar="GENEWIRE_FULL_TEXT", help="Also fetch the indexed articles' open full texts."
)
@click.option("--full-text-source", envvar="GENEWIRE_FULL_TEXT_SOURCE", default=PMC, show_default=True, metavar="URL")
@click.option(
    "--full-text-species",
    envvar="GENEWIRE_FULL_TEXT_SPECIES",
    default="",
    metavar="NAME,...",
    help="Only for articles with a gene of these species, or where to look up the genes' names.",
)
@click.option(
    "--full-text-genes", envvar="GENEWIRE_FULL_TEXT_GENES", default="", metavar="GENE,...", help="Only for these genes."
)
@click.option("--full-text-list", metavar="FILE", help="Only for the genes in this file.")
@click.option("--full-text-recheck", is_flag=True, help="Ask now for the full texts that are not yet due again.")
def command(
    source: str,
    once: bool,
    latest: int | None,
    since: tuple[int, int] | None,
    baseline: bool | None,
    interval: float | None,
    types: tuple[str, ...],
    confirm_removal: int | None,
    metrics: str | None,
    full_text: bool,
    full_text_source: str,
    full_text_species: str,
    full_text_genes: str,
    full_text_list: str | None,
    full_text_recheck: bool,
) -> None:
    """Keep the index up with NLM, a mirror or a folder.

    New files go to the workers if GENEWIRE_BROKER is set, and are otherwise indexed here.
    """
    from filelock import FileLock, Timeout

    from genewire.documents.tag_options import TagOptions
    from genewire.index.database import open_index, writing
    from genewire.index.fetches import make_all_due
    from genewire.ingest.mirror import FolderMirror, WebMirror, is_url
    from genewire.ingest.pmc_bucket import Bucket
    from genewire.models.type_taggers import type_names
    from genewire.settings import Settings
    from genewire.system.downloads import Downloader
    from genewire_services.feed.follower import Follower
    from genewire_services.feed.full_texts import OUTCOMES, FullTextFeed, package_folder
    from genewire_services.feed.watching import Watch
    from genewire_services.logs import configure_logging

    if not full_text and (full_text_species or full_text_genes or full_text_list or full_text_recheck):
        raise click.UsageError("the options that start with --full-text- go with --full-text")
    if full_text and not is_url(full_text_source):
        raise click.UsageError("--full-text-source takes a URL; give a folder of full texts to --source or `run`")
    exit_on_sigterm()
    settings = Settings.from_env()
    configure_logging(settings, "feed")
    with ExitStack() as stack:
        mirror: WebMirror | FolderMirror
        if is_url(source):
            mirror = WebMirror(source, stack.enter_context(Downloader()), settings.downloads)
            latest, interval = latest or LATEST, interval or 1800
        else:
            mirror = FolderMirror(Path(source).expanduser())
        settings.home.mkdir(parents=True, exist_ok=True)
        if not confirm_removal:
            try:
                stack.enter_context(FileLock(settings.home / "follow.lock", timeout=0))
            except Timeout:
                raise GenewireError(f"another `genewire follow` is running on {settings.home}") from None
        engine = open_index(settings, create=not confirm_removal)
        stack.callback(engine.dispose)
        if settings.broker:
            from genewire_services.workers.shared_home import require_shared_home

            require_shared_home(settings, engine)
        options = TagOptions(types=type_names(types)) if types else None
        follower = Follower(settings, engine, mirror, latest, options)
        if full_text:
            bucket = Bucket(full_text_source, stack.enter_context(Downloader()), package_folder(settings))
            choice = _full_text_choice(full_text_species, full_text_genes, full_text_list, settings)
            follower.full_texts = FullTextFeed(settings, engine, bucket, choice, options)
        if full_text_recheck:
            with writing(engine) as connection:
                make_all_due(connection)
        if baseline is not None:
            follower.state.choose_baseline(baseline)
        if since:
            follower.start_at(since)
        if confirm_removal:
            click.echo(f"Removed {follower.confirm_removal(confirm_removal):,} citations.")
        elif not once:
            Watch(follower).run(interval or 10, metrics)
        else:
            if not (problems := follower.catch_up().problems):
                verb = "Handed to the workers" if settings.broker else "Loaded"
                click.echo(f"{verb}: {follower.round.loaded}. Not searchable yet: {follower.behind}.")
            if texts := follower.full_texts:
                click.echo(f"Full texts: {', '.join(f'{texts.outcomes[name]:,} {name}' for name in OUTCOMES)}.")
            if problems:
                raise GenewireError("\nError: ".join(problems))
