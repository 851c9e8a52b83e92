"""Builds the starter model from starter.toml, and packs the parts that changed into the package."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from msgspec.structs import replace

from genewire.models import starter
from genewire.models.manifest import Manifest
from genewire.models.model import Model
from genewire.system.cache import cache_dir
from genewire.training.builder import Builder
from genewire.training.recipe import Recipe
from genewire.training.recipe_file import read_recipe

RECIPE = Path(__file__).with_name("starter.toml")


def with_only(recipe: Recipe, parts: tuple[str, ...]) -> Recipe:
    if unknown := set(parts) - recipe.parts.keys():
        raise click.UsageError(f"{RECIPE.name} has no section [parts.{min(unknown)}]")
    shared = Recipe(exclude=recipe.exclude, seed=recipe.seed, folds=recipe.folds, processes=recipe.processes)
    return replace(shared, parts={name: recipe.parts[name] for name in parts})


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", multiple=True, metavar="PART", help="Build [parts.PART] alone, and keep every other part.")
def main(data: Path, only: tuple[str, ...]) -> None:
    recipe = with_only(read_recipe(RECIPE, data), only) if only else read_recipe(RECIPE, data)
    with TemporaryDirectory() as scratch:
        folder, report = Path(scratch), partial(click.echo, err=True)
        built = Builder(folder, recipe, lambda: Model(starter.unpacked()), report, cache_dir() / "crfs")
        built.build()
        Manifest.write(folder, built.inputs, built.quality, built.settings, stamps=built.stamps)
        changed = starter.pack(folder)
    click.echo(f"The starter is {starter.version()}. Packed again: {', '.join(changed) or 'nothing'}.")


if __name__ == "__main__":
    main()
