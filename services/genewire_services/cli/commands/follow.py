from contextlib import ExitStack
from pathlib import Path

import click

from genewire.errors import GenewireError
from genewire_services.cli.endings import exit_on_sigterm

NLM = "https://ftp.ncbi.nlm.nih.gov/pubmed/"
LATEST = 3


def _number(context: click.Context, parameter: click.Parameter, name: str | None) -> tuple[int, int] | None:
    if name is None:
        return None
    from genewire.index.files import nlm_number

    if number := nlm_number(name) or nlm_number(f"{name}.xml"):
        return number
    raise click.BadParameter("give a name such as pubmed26n1400")


@click.command()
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
@click.option("--confirm-removal", type=int, metavar="YEAR", help="Remove what this year's baseline lacks, and exit.")
@click.option("--metrics", envvar="GENEWIRE_METRICS", metavar="[HOST:]PORT", help="Serve metrics for Prometheus.")
def command(
    source: str,
    once: bool,
    latest: int | None,
    since: tuple[int, int] | None,
    baseline: bool | None,
    interval: float | None,
    confirm_removal: int | None,
    metrics: str | None,
) -> None:
    """Keep the index up with NLM, a mirror or a folder.

    New files go to the workers if GENEWIRE_BROKER is set, and are otherwise indexed here.
    """
    from filelock import FileLock, Timeout

    from genewire.index.database import open_index
    from genewire.ingest.mirror import FolderMirror, WebMirror, is_url
    from genewire.settings import Settings
    from genewire.system.downloads import Downloader
    from genewire_services.feed.follower import Follower
    from genewire_services.feed.watching import Watch
    from genewire_services.logs import configure_logging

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
        follower = Follower(settings, engine, mirror, latest)
        if baseline is not None:
            follower.state.choose_baseline(baseline)
        if since:
            follower.start_at(since)
        if confirm_removal:
            click.echo(f"Removed {follower.confirm_removal(confirm_removal):,} citations.")
        elif not once:
            Watch(follower).run(interval or 10, metrics)
        elif problems := follower.catch_up().problems:
            raise GenewireError("\nError: ".join(problems))
        else:
            verb = "Handed to the workers" if settings.broker else "Loaded"
            click.echo(f"{verb}: {follower.round.loaded}. Not searchable yet: {follower.behind}.")
