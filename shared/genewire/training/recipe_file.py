"""Reads a recipe from a TOML file. Its keys are the fields of `Recipe`, but each corpus has a table of its own."""

import tomllib
from pathlib import Path
from typing import Any, Literal

import msgspec

from genewire.errors import InputError
from genewire.training.part_builders import part_builders
from genewire.training.recipe import Count, Recipe

_BY_CORPUS_TABLES = ("corpora", "other_corpora", "linked_corpora", "partial_corpora", "corpus_limits")


class Corpus(msgspec.Struct, forbid_unknown_fields=True):
    path: Path
    mentions: Literal["own", "other", "none"] = "own"
    """Whether the CRF follows its conventions, learns from it without following them, or does not see it."""
    links: Literal["complete", "partial", "none"] = "none"
    """Whether it gives the ID of every gene or of some, or does not train the confidence model."""
    limit: Count | None = None
    """The most of its documents that the CRF learns from."""


def read_recipe(path: Path, data: Path | None = None) -> Recipe:
    """Paths in it are relative to `data`, or else to its own folder."""

    def located(_: type, name: Any) -> Path:
        return ((data or path.parent) / Path(name).expanduser()).resolve()

    def converted(value: Any, kind: Any, where: str = "") -> Any:
        try:
            return msgspec.convert(value, kind, dec_hook=located)
        except msgspec.ValidationError as error:
            raise InputError(path, f"{where}{error}") from error

    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(path, f"is not TOML in UTF-8: {error}") from error
    if misplaced := [key for key in _BY_CORPUS_TABLES if key in table]:
        raise InputError(path, f"has no key `{misplaced[0]}`; give each corpus a [[corpus]] table")
    corpora: list[Corpus] = converted(table.pop("corpus", []), list[Corpus], "in [[corpus]]: ")
    recipe: Recipe = converted(table, Recipe)
    sections = {}
    for name, section in recipe.parts.items():
        if name not in part_builders():
            raise InputError(path, f"[parts.{name}] is unknown; the parts are: {', '.join(part_builders())}")
        settings = converted(section, part_builders()[name].section, f"in [parts.{name}]: ")
        sections[name] = msgspec.to_builtins(settings, enc_hook=str)
    for corpus in corpora:
        if corpus.mentions == "none" and (corpus.links == "none" or corpus.limit):
            raise InputError(path, f"{corpus.path.name} does not train the CRF, so it needs `links` and no `limit`")
    return msgspec.structs.replace(
        recipe,
        parts=sections,
        corpora=tuple(corpus.path for corpus in corpora if corpus.mentions == "own"),
        other_corpora=tuple(corpus.path for corpus in corpora if corpus.mentions == "other"),
        linked_corpora=tuple(corpus.path for corpus in corpora if corpus.links == "complete"),
        partial_corpora=tuple(corpus.path for corpus in corpora if corpus.links == "partial"),
        corpus_limits={str(corpus.path): corpus.limit for corpus in corpora if corpus.limit},
    )
