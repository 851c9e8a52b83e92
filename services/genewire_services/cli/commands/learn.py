"""`genewire learn`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from genewire_services.cli.endings import exit_on_sigterm
from genewire_services.cli.strict import StrictCommand
from genewire_services.cli.verdicts import announce

FILE = click.Path(exists=True, path_type=Path)


@click.command(cls=StrictCommand)
@click.option("--gold", type=FILE, help="Also check the candidate against these annotations.")
@click.option("--gene2pubmed", type=FILE, help="Links to learn from and check against, besides those of `sources`.")
@click.option(
    "--self-training/--no-self-training",
    default=None,
    help="Add the index's surest assignments to the profiles of little-known genes.  [default: yes]",
)
@click.option("--here", is_flag=True, help="In this process, even if a broker is set.")
def command(here: bool, **options: Any) -> None:
    """Update the model from the index now; the new one serves only if it is no worse.

    Runs on the train worker if a broker is set. Exits with status 3 if the new model is refused.
    """
    from genewire.learning.learning_plan import Plan
    from genewire.learning.schedule import learn
    from genewire.settings import Settings

    exit_on_sigterm()
    settings = Settings.from_env()
    given = {name: value for name, value in options.items() if value is not None}
    if here or not settings.broker:
        outcome = learn(settings, Plan.from_env(**given), partial(click.echo, err=True))
    elif given:
        raise click.UsageError("the train worker follows its own GENEWIRE_LEARN_* settings; add --here to use options")
    else:
        from genewire_services.train import learn_on_worker

        click.echo("waiting for the train worker", err=True)
        outcome = learn_on_worker(settings)
    if outcome.version:
        announce(settings, outcome)
    else:
        click.echo("There is nothing new to learn.")
