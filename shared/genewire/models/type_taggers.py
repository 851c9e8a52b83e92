"""The one interface behind which every entity type works, and the list of the types."""

import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Generic, TypeVar

from genewire.documents.annotations import Annotations
from genewire.documents.concepts import EntityType
from genewire.documents.tag_options import ALL_TYPES, TagOptions
from genewire.errors import GenewireError

if TYPE_CHECKING:
    from genewire.mentions.reading import Reading

Found = TypeVar("Found")
_PACKAGE = "genewire.models.entity_types"


@dataclass(frozen=True)
class TypeTagger(Generic[Found]):
    tag: Callable[["Reading", TagOptions], Found]
    score: Callable[[Found, Annotations], Annotations]
    """It is also given what the genes' module made of the batch, whichever types were asked for."""
    findings: type[Found]
    """What the tag stage hands to the score stage: dataclasses or named tuples of arrays and plain values."""
    yields_to: tuple[EntityType, ...] = ()
    """Types with lower codes whose mentions it never overlaps. They are tagged whenever it is."""


def by_rule(tag: Callable[["Reading", TagOptions], Annotations]) -> TypeTagger[Annotations]:
    """For types that have nothing left to score."""
    return TypeTagger(tag, score=lambda annotations, genes: annotations, findings=Annotations)


@cache
def type_modules() -> list[ModuleType]:
    """In the order of their first types' codes."""
    names = [module.name for module in pkgutil.iter_modules(import_module(_PACKAGE).__path__)]
    modules = [import_module(f"{_PACKAGE}.{name}") for name in names]
    taken: dict[int, EntityType] = {}
    for kind in (kind for module in modules for kind in module.TYPES):
        if taken.setdefault(kind.code, kind) is not kind:
            raise ValueError(f"the types {taken[kind.code].name} and {kind.name} both have the code {kind.code}")
    return sorted(modules, key=lambda module: module.TYPES[0].code)


@cache
def types_by_code() -> dict[int, EntityType]:
    return {kind.code: kind for module in type_modules() for kind in module.TYPES}


def type_named(name: str) -> EntityType:
    known = {kind.name: kind for kind in types_by_code().values()}
    if kind := known.get(name.strip().lower().replace("_", "-")):
        return kind
    raise GenewireError(f"unknown type {name!r}: choose from {', '.join(known)}")


def types_named(names: Iterable[str] | None) -> list[EntityType]:
    """All of them for None."""
    return list(types_by_code().values() if names is None else map(type_named, names))


def type_names(asked: str | Iterable[str] | None) -> tuple[str, ...] | None:
    """A user's choice, as "all", "gene,family" or a list, in the one form that `TagOptions.types` has for it."""
    if asked is None:
        return None
    listed = asked if isinstance(asked, str) else ",".join(map(str, asked))
    names = listed.lower().replace(",", " ").split() or [""]
    wanted = {type_named(name).code for name in names if name != ALL_TYPES}
    return None if ALL_TYPES in names else tuple(kind.name for kind in types_named(None) if kind.code in wanted)
