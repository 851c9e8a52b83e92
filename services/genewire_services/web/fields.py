"""Cuts an answer down to the fields that a request chose, such as `article.pmid,genes.symbol`."""

from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from genewire.errors import GenewireError

Choice = dict[str, "Choice | None"]
"""By a field's name: the choice among its own fields, or None for all of it."""

Kinds = tuple[type, ...]
"""The dataclasses of which a value may be one. A field that only another of them has is null."""

_SHOWN_CHARACTERS = 60


def chosen(value: object, kind: type, paths: str) -> Any:
    """`value` is a dataclass of this kind or a list of them. Without paths it stays whole."""
    named = [path.strip() for path in paths.split(",") if path.strip()]
    return _cut(value, _choice((kind,), named) if named else None)


def _choice(kinds: Kinds, paths: Iterable[str], prefix: str = "") -> Choice:
    known = {name: inner for kind in kinds for name, inner in _fields_of(kind).items()}
    below: dict[str, list[str]] = {}
    for path in paths:
        name, _, rest = path.partition(".")
        if name not in known:
            valid = ", ".join(prefix + field + ".…" * bool(inner) for field, inner in known.items())
            advice = f"choose from {valid}" if known else f"{prefix[:-1]} has no fields"
            raise GenewireError(f"Unknown field {(prefix + name)[:_SHOWN_CHARACTERS]!r}: {advice}.")
        below.setdefault(name, []).append(rest)
    parts = {name: _choice(known[name], filter(None, rests), f"{prefix}{name}.") for name, rests in below.items()}
    return {name: None if "" in below[name] else part for name, part in parts.items()}


@cache
def _fields_of(kind: Any) -> dict[str, Kinds]:
    """Each field and property, with the dataclasses that it may hold, alone or in a list."""
    hints = get_type_hints(kind)
    held = {field.name: hints[field.name] for field in fields(kind)}
    for name, member in vars(kind).items():
        if isinstance(member, property):
            held[name] = get_type_hints(member.fget).get("return")
    return {name: _dataclasses_in(hint) for name, hint in held.items()}


def _dataclasses_in(hint: Any) -> Kinds:
    options = get_args(hint) if get_origin(hint) in (list, UnionType) else (hint,)
    return tuple(option for option in options if isinstance(option, type) and is_dataclass(option))


def _cut(value: object, choice: Choice | None) -> Any:
    if choice is None or value is None:
        return value
    if isinstance(value, list):
        return [_cut(item, choice) for item in value]
    return {name: _cut(getattr(value, name, None), inner) for name, inner in choice.items()}
