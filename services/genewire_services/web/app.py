"""Puts the routes together, with the limits, headers and errors that they share."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from genewire import limits
from genewire.curation.curating import ConflictError, NotIndexedError
from genewire.errors import GenewireError
from genewire.index.cursors import CursorError
from genewire.index.database import IndexUnavailableError
from genewire.search import Index
from genewire_services.web import (
    api,
    association_api,
    association_pages,
    curation_api,
    curation_pages,
    feed,
    finding,
    lists,
    pages,
    pubtator3,
)
from genewire_services.web.examples import example
from genewire_services.web.guard import check_parameters
from genewire_services.web.parameters import TheIndex

_SCHEMA = "/openapi.json"
_JSON_PATHS = ("/api/", "/healthz", _SCHEMA, "/publications", "/entity", "/search", "/relations", pubtator3.PREFIX)


def create_app(index: Index, *, curating: bool = False) -> FastAPI:
    """Unless `curating`, the routes that write refuse every request, and are not in the schema."""
    # FastAPI's own documentation pages load their scripts from elsewhere; `pages` renders the schema instead.
    app = FastAPI(
        title="genewire", version=version("genewire"), openapi_url=None, dependencies=[Depends(check_parameters)]
    )
    app.state.index, app.state.curating = index, curating
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=limits.REQUEST_BYTES)
    for router in (pages.router, finding.router, lists.router, association_pages.router, curation_pages.router):
        app.include_router(router, include_in_schema=False)
    app.include_router(api.router)
    app.include_router(association_api.router)
    app.include_router(curation_api.log_router)
    app.include_router(curation_api.router, include_in_schema=curating)
    app.include_router(feed.router)
    app.include_router(pubtator3.router)
    app.include_router(pubtator3.router, prefix=pubtator3.PREFIX, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.add_api_route("/healthz", health, tags=["Operations"], openapi_extra=example("/healthz"))
    app.add_api_route(_SCHEMA, lambda: JSONResponse(app.openapi()), include_in_schema=False)
    for kind in (GenewireError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _error)
    return app


def health(index: TheIndex) -> dict[str, str]:
    """200 while the database answers, otherwise 503."""
    index.coverage()
    return {"status": "ok"}


def _field(location: Sequence[str | int]) -> str:
    """Such as `names[3]`. A location starts with the request's part, and may end in the type that was tried."""
    match location:
        case (_, str(name), int(position), *_):
            return f"{name}[{position}]"
        case (_, str(name), *_):
            return name
    return str(location[0])


def _error(request: Request, error: Exception) -> Response:
    headers = None
    match error:
        case HTTPException():
            status, message, headers = error.status_code, error.detail, error.headers
        case RequestValidationError():
            status, message = 422, "; ".join(f"{_field(fault['loc'])}: {fault['msg']}" for fault in error.errors())
        case NotIndexedError():
            status, message = 404, str(error)
        case ConflictError():
            status, message = 409, str(error)
        case CursorError():
            status, message = 410, str(error)
        case IndexUnavailableError():  # its own message names the database's host or path
            status, message = 503, "The index cannot be reached just now."
        case _:
            status, message = 400, str(error)
    message = message.encode(errors="replace").decode()
    if status == 503 or request.url.path.startswith(_JSON_PATHS):
        return JSONResponse({"detail": message}, status, headers)
    try:
        return pages.error_page(request, status, message)
    except IndexUnavailableError as outage:  # even this page says what the index covers
        return _error(request, outage)
