"""Templates and JSON. Everything that a template inserts is escaped."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

import msgspec
from fastapi import Request, Response
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from genewire.curation.naming import describe
from genewire.curation.queueing import DEFAULT_DAYS
from genewire.documents.article import Article, Mention, text_pieces
from genewire.documents.concepts import GENE_PREFIX
from genewire.documents.document import SECTIONS
from genewire.formats import markup
from genewire.lexicon.species import species_name
from genewire.models.type_taggers import types_named
from genewire.search.association_results import ConceptRanking, RankedConcept
from genewire.search.excerpts import by_section, licence_note
from genewire.search.search_results import Hit
from genewire_services.web.forms import Typed
from genewire_services.web.links import concept_link, link, with_concept
from genewire_services.web.parameters import FILTER_OF_TYPE, TOO_DEEP

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
TYPES_BY_LABEL = {kind.label: kind for kind in types_named(None)}


def standing(article: Article) -> str:
    """What goes before a title where there can be no badge."""
    return "[Retracted] " if article.retracted else "[Retraction notice] " if article.retraction_notice else ""


def as_matched(hit: Hit) -> Article:
    """The article with only the genes and concepts that were asked for, and their mentions."""
    ids = {*(f"{GENE_PREFIX}{gene.gene_id}" for gene in hit.genes), *(concept.id for concept in hit.concepts)}
    mentions = [mention for mention in hit.article.mentions if not ids.isdisjoint(mention.concept_ids)]
    concepts = [concept for concept in hit.article.concepts if concept.id in ids]
    return replace(hit.article, mentions=mentions, concepts=concepts)


def matched_names(hit: Hit) -> list[str]:
    """For where there can be no badge."""
    named = [*((gene.symbol, gene.curated) for gene in hit.genes), *((one.name, one.curated) for one in hit.concepts)]
    return [f"{name} (curated)" if curated else name for name, curated in named]


def by_type(ranking: ConceptRanking) -> list[tuple[str, list[RankedConcept]]]:
    return [(type_name, list(rows)) for type_name, rows in groupby(ranking.rows, attrgetter("type"))]


def type_title(type_name: str) -> str:
    return type_name.replace("-", " ").replace("_", " ").capitalize()


def pasted_pieces(article: Article, start: int, end: int) -> Iterator[tuple[str, Mention | None]]:
    """As `Article.pieces`, without the HTML that pasted text may hold."""
    whole = article.text[start:end]
    replacements = deque(markup.replacements(whole))
    piece_end = position = 0
    for text, mention in article.pieces(start, end):
        piece_end += len(text)
        shown = []
        while replacements and replacements[0][0] < piece_end:
            first, last, replacement = replacements.popleft()
            shown += [whole[position:first], replacement]
            position = last
        yield "".join([*shown, whole[position:piece_end]]), mention
        position = max(position, piece_end)


templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= {
    "by_section": by_section,
    "licence_note": licence_note,
    "species": species_name,
    "count": "{:,}".format,
    "standing": standing,
    "as_matched": as_matched,
    "matched_names": matched_names,
    "by_type": by_type,
    "type_title": type_title,
}
templates.globals |= {
    "sections": SECTIONS,
    "link": link,
    "text_pieces": text_pieces,
    "pasted_pieces": pasted_pieces,
    "queue_days": DEFAULT_DAYS,
    "too_deep": TOO_DEEP,
    "filter_of_type": FILTER_OF_TYPE,
    "with_concept": with_concept,
    "concept_link": concept_link,
    "types_by_label": TYPES_BY_LABEL,
}


def render(request: Request, template: str, *, status: int = 200, **values: Any) -> Response:
    index = request.app.state.index
    on_every_page = {
        "path": request.url.path,
        "form": Typed(request),
        "coverage": index.coverage(),
        "stale_notice": index.stale_notice(),
        "kept": values["filters"].kept if "filters" in values else {},
        "cutoff": index.model.cutoff,
        "known_species": index.model.grounder.species,
        "curating": request.app.state.curating,
        "describe": partial(describe, index.model),
        "feed": None,
        "error": None,
    }
    page = templates.get_template(template).render(on_every_page | values)
    return Response(page.encode(errors="replace"), status, HEADERS, "text/html")


def as_download(text: str, name: str) -> Response:
    """Without a byte order mark, Excel would read TNF-α in the system's own encoding."""
    headers = HEADERS | {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(text.encode("utf-8-sig", errors="replace"), headers=headers, media_type="text/tab-separated-values")


def as_json(value: object) -> Response:
    """Many times faster than FastAPI's own encoding. A route's `response_model` still documents it."""
    return Response(msgspec.json.encode(value), headers=HEADERS, media_type="application/json")
