"""Templates and JSON. Everything that a template inserts is escaped."""

from pathlib import Path
from typing import Any

import msgspec
from fastapi import Request, Response
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from genewire.documents.article import Article
from genewire.lexicon.species import species_name
from genewire_services.web.forms import Typed
from genewire_services.web.links import link
from genewire_services.web.parameters import TOO_DEEP

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def standing(article: Article) -> str:
    """What goes before a title where there can be no badge."""
    return "[Retracted] " if article.retracted else "[Retraction notice] " if article.retraction_notice else ""


templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= {"species": species_name, "count": "{:,}".format, "standing": standing}
templates.globals |= {"link": link, "too_deep": TOO_DEEP}


def render(request: Request, template: str, *, status: int = 200, **values: Any) -> Response:
    index = request.app.state.index
    on_every_page = {
        "path": request.url.path,
        "form": Typed(request),
        "coverage": index.coverage(),
        "cutoff": index.model.cutoff,
        "known_species": index.model.grounder.species,
        "feed": None,
        "error": None,
    }
    page = templates.get_template(template).render(on_every_page | values)
    return Response(page.encode(errors="replace"), status, HEADERS, "text/html")


def as_json(value: object) -> Response:
    """Many times faster than FastAPI's own encoding. A route's `response_model` still documents it."""
    return Response(msgspec.json.encode(value), headers=HEADERS, media_type="application/json")
