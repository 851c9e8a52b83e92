"""Builds the starter model from starter.toml, and packs the parts that changed into the package."""

import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from msgspec.structs import replace

from genewire.models import starter
from genewire.models.manifest import MEASURED_BY, Manifest
from genewire.models.model import Model
from genewire.system.cache import cache_dir
from genewire.training.builder import Builder, copy_part
from genewire.training.recipe import Recipe
from genewire.training.recipe_file import read_recipe

RECIPE = Path(__file__).with_name("starter.toml")
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def with_only(recipe: Recipe, parts: tuple[str, ...]) -> Recipe:
    if unknown := set(parts) - recipe.parts.keys():
        raise click.UsageError(f"{RECIPE.name} has no section [parts.{min(unknown)}]")
    shared = Recipe(exclude=recipe.exclude, seed=recipe.seed, folds=recipe.folds, processes=recipe.processes)
    return replace(shared, parts={name: recipe.parts[name] for name in parts})


def replace_part(built: Builder, part: Path) -> None:
    """With the figures, the stamp and the record of inputs in the manifest beside it."""
    source = Manifest.read(part.parent)
    shutil.rmtree(built.folder / part.name, ignore_errors=True)
    copy_part(part, built.folder / part.name)
    built.inputs |= source.inputs
    built.stamps.pop(part.name, None)
    if part.name in source.stamps:
        built.stamps[part.name] = source.stamps[part.name]
    if (figures := MEASURED_BY.get(part.name, part.name)) in source.quality:
        built.quality[figures] = source.quality[figures]
    if part.name == "confidence":
        built.settings |= source.settings


@click.command(help=__doc__)
@click.argument("data", type=FOLDER)
@click.option("--only", multiple=True, metavar="PART", help="Build [parts.PART] alone, and keep every other part.")
@click.option("--adopt", multiple=True, type=FOLDER, help="Take this part of another model version as it is.")
def main(data: Path, only: tuple[str, ...], adopt: tuple[Path, ...]) -> None:
    recipe = with_only(read_recipe(RECIPE, data), only) if only or adopt else read_recipe(RECIPE, data)
    with TemporaryDirectory() as scratch:
        folder, report = Path(scratch), partial(click.echo, err=True)
        built = Builder(folder, recipe, lambda: Model(starter.unpacked()), report, cache_dir() / "crfs")
        if adopt and not only:
            built.keep_the_rest()
        else:
            built.build()
        for part in adopt:
            replace_part(built, part)
        new = Manifest.write(folder, built.inputs, built.quality, built.settings, stamps=built.stamps)
        is_news = (new.version, new.stamps) != (starter.version(), starter.manifest().stamps)
        changed = starter.pack(folder) if is_news else []
    click.echo(f"The starter is {starter.version()}. Packed again: {', '.join(changed) or 'nothing'}.")


if __name__ == "__main__":
    main()
