"""Refuses, on every route, a parameter that would otherwise be dropped in silence."""

from collections.abc import Iterable
from typing import get_origin

from fastapi import HTTPException, Request
from fastapi.routing import APIRoute
from pydantic import BaseModel
from pydantic.fields import FieldInfo
from starlette.datastructures import FormData, ImmutableMultiDict

_FORM_TYPES = ("application/x-www-form-urlencoded", "multipart/form-data")


async def check_parameters(request: Request) -> None:
    route: APIRoute = request.scope["route"]
    is_form = request.method == "POST" and request.headers.get("content-type", "").startswith(_FORM_TYPES)
    posted = await request.form() if is_form else FormData()
    request.state.posted = posted
    _check(request.query_params, _fields((field.alias, field.field_info) for field in route.dependant.query_params))
    _check(posted, _fields((field.alias, field.field_info) for field in route.dependant.body_params))


def _fields(declared: Iterable[tuple[str, FieldInfo]]) -> dict[str, FieldInfo]:
    """By name, with a model's fields in place of the model."""
    fields: dict[str, FieldInfo] = {}
    for name, field in declared:
        kind = field.annotation
        fields |= kind.model_fields if isinstance(kind, type) and issubclass(kind, BaseModel) else {name: field}
    return fields


def _check(given: ImmutableMultiDict[str, object] | FormData, fields: dict[str, FieldInfo]) -> None:
    for name in given:
        if name not in fields:
            choices = f"choose from {', '.join(sorted(fields))}" if fields else "none is taken here"
            raise HTTPException(422, f"Unknown parameter {name[:60]!r}: {choices}.")
        values = given.getlist(name)
        if get_origin(fields[name].annotation) is not list and any(value != values[0] for value in values):
            raise HTTPException(422, f"The parameter {name!r} is given more than once, and takes one value.")
