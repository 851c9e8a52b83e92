import click

from genewire_services.cli.strict import StrictCommand


@click.command(cls=StrictCommand)
@click.argument("stage", type=click.Choice(["parse", "tag", "score", "train"]))
@click.option(
    "--processes",
    "--concurrency",
    type=click.IntRange(1, 256),
    default=1,
    show_default=True,
    help="How many jobs to work on at once.",
)
@click.option(
    "--metrics", envvar="GENEWIRE_METRICS", show_envvar=True, metavar="[HOST:]PORT", help="Serve metrics here."
)
@click.option(
    "--adopt-home", is_flag=True, help="Make this GENEWIRE_HOME the index's, in place of the one it has used."
)
def command(stage: str, processes: int, metrics: str | None, adopt_home: bool) -> None:
    """Run one of the four services, until it is stopped."""
    from genewire.settings import Settings
    from genewire_services.workers.serving import serve

    settings = Settings.from_env()
    raise SystemExit(serve(settings, stage, processes, metrics, adopt_home=adopt_home))
