"""How an entity type declares a part of the model, which the section `[parts.NAME]` of a recipe builds."""

import pkgutil
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from genewire.numeric.arrays import Arrays, load_arrays

_PACKAGE = "genewire.training.type_parts"


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The base of a part's settings. Every `Path` in them is an input file or folder."""


SomeSection = TypeVar("SomeSection", bound=Section)


@dataclass(frozen=True)
class Workshop:
    """What a part is built with, besides its section."""

    folder: Path
    """Where its files go."""
    excluded: Collection[int]
    """The PMIDs never to learn from."""
    seed: int
    folds: int
    processes: int
    progress: Callable[[str], None]
    needed: Mapping[str, Path]
    """The folders of the parts that it needs."""
    crf_cache: Path
    """Where its CRFs are kept between trainings."""

    def part(self, name: str) -> Arrays:
        return load_arrays(self.needed[name])


@dataclass(frozen=True)
class PartBuilder(Generic[SomeSection]):
    name: str
    section: type[SomeSection]
    build: Callable[[SomeSection, Workshop], Mapping[str, Any] | None]
    """Fills the workshop's folder, and returns any figures for the manifest."""
    needs: tuple[str, ...] = ()
    """The parts that it reads. A change in one of them rebuilds it."""


@cache
def part_builders() -> dict[str, PartBuilder[Any]]:
    names = [module.name for module in pkgutil.iter_modules(import_module(_PACKAGE).__path__)]
    return {builder.name: builder for name in names for builder in import_module(f"{_PACKAGE}.{name}").BUILDERS}
