from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from genewire_services.cli.endings import exit_on_sigterm
from genewire_services.cli.options import Callback
from genewire_services.cli.strict import StrictCommand
from genewire_services.cli.verdicts import announce, force_option

_PATH = click.Path(exists=True, resolve_path=True, path_type=Path)


def _files(flag: str, name: str, purpose: str) -> Callback:
    return click.option(flag, name, multiple=True, type=_PATH, metavar="FILE", help=purpose)


@click.command(cls=StrictCommand)
@click.option("--recipe", "recipe_file", type=_PATH, metavar="FILE", help="A TOML file of inputs and settings.")
@click.option(
    "--sources", is_flag=True, help="The tables that `genewire sources` downloaded, and the index's articles."
)
@_files("--genes", "genes", "A gene_info, HGNC or OMIM table, or your own TSV of names.")
@_files("--orthologs", "orthologs", "NCBI's gene_orthologs.")
@_files("--history", "history", "NCBI's gene_history.")
@_files("--gene2pubmed", "gene2pubmed", "NCBI's links from genes to articles.")
@_files("--gene2accession", "gene2accession", "NCBI's links from genes to sequences.")
@click.option("--english", type=_PATH, metavar="FILE", help="English words, one to a line.")
@click.option("--mesh", type=_PATH, metavar="FILE", help="MeSH descriptors.")
@_files("--articles", "articles", "Citations to count into the word profiles.")
@click.option("--index", is_flag=True, help="Count the index's citations too.")
@_files("--corpus", "corpora", "Annotated mentions for the CRF: PubTator, BioC or a BC2GM folder.")
@_files("--other-corpus", "other_corpora", "The same, under conventions that the CRF is not to follow.")
@_files("--unlabelled", "unlabelled", "Abstracts for word clusters and gene-free examples.")
@_files("--linked-corpus", "linked_corpora", "Mentions with gene IDs, for the confidence model.")
@_files("--partial-corpus", "partial_corpora", "The same, with only some genes marked.")
@_files("--exclude", "exclude", "PMIDs never to learn from, one to a line.")
@click.option(
    "--fresh", multiple=True, type=click.Choice(["genes", "profiles"]), help="Replace these; do not add to them."
)
@click.option("--features", type=click.Choice(["full", "paper"]), default="full", help="paper: only Talreja et al.'s.")
@click.option("--folds", default=4, show_default=True, help="To fit the second pass; 0 trains the CRF alone.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True)
@click.option("--processes", type=click.IntRange(1), default=1, show_default=True, help="CRFs to train at once.")
@click.option("--activate/--no-activate", default=True, help="Make the new version the current one.  [default: yes]")
@force_option
def command(recipe_file: Path | None, sources: bool, activate: bool, force: bool, **given: Any) -> None:
    """Build a model version from your files.

    Only the parts that you give inputs for are rebuilt. Each file option can be repeated. Prints the new version,
    which serves only if it is no worse than the current one. Exits with status 3 if it is refused.
    """
    from genewire.learning.home_training import train, with_sources
    from genewire.settings import Settings
    from genewire.training.recipe import Recipe
    from genewire.training.recipe_file import read_recipe

    exit_on_sigterm()
    settings, recipe = Settings.from_env(), Recipe(**given)
    if recipe_file:
        source = click.get_current_context().get_parameter_source
        typed = {name: value for name, value in given.items() if source(name) is not ParameterSource.DEFAULT}
        recipe = read_recipe(recipe_file).with_options(typed)
    if sources:
        recipe = with_sources(settings, recipe)
    recipe.check()
    if settings.broker:
        from genewire_services.train import train_on_worker

        click.echo("waiting for the train worker", err=True)
        outcome = train_on_worker(settings, recipe, activate=activate, force=force)
    else:
        outcome = train(settings, recipe, activate=activate, force=force, progress=partial(click.echo, err=True))
    click.echo(outcome.version)
    if activate:
        announce(settings, outcome, err=True)
