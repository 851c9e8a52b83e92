"""What is new, for a feed reader."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import chain
from typing import Annotated, Literal
from uuid import NAMESPACE_URL, uuid5

from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import Field

from genewire.formats.bioc import xml_safe
from genewire.lexicon.species import species_name
from genewire.search import Index
from genewire.search import Query as IndexQuery
from genewire.search.concept_resolving import exact_concept
from genewire.search.moments import as_moment
from genewire.search.query import CONCEPT_FIELDS
from genewire.search.remembering import remembering
from genewire_services.web.examples import example
from genewire_services.web.links import FEED, GENE_FEED, feed_link
from genewire_services.web.parameters import MAX_OFFSET, ListFilters, TheIndex
from genewire_services.web.rendering import HEADERS, templates

FEWEST_ENTRIES = 100
MOST_ENTRIES = 20_000
WINDOW = timedelta(days=2)
"""Two days, so that a daily reader who comes late loses nothing either."""
_EVER = date(1970, 1, 2)
"""Any date leaves out what was never new, such as a baseline's articles."""
_NAMES_IN_TITLE = 5
GENE_WINDOW = "30d"
MOST_GENES = 2000

router = APIRouter(tags=["Feeds"])


class FeedFilters(ListFilters):
    order: Literal["indexed"] = "indexed"
    limit: int | None = Field(
        None, ge=1, le=MOST_ENTRIES, description="By default, all of the last two days that brought any, or 100."
    )
    offset: int = Field(0, ge=0, le=MAX_OFFSET)


class GeneFeedFilters(ListFilters):
    first_year_from: int | None = Field(None, ge=1, le=9999)


@router.get(FEED, response_class=Response, openapi_extra=example(f"{FEED}?genes=BRCA1,BRCA2"))
@remembering()
def feed(request: Request, index: TheIndex, filters: Annotated[FeedFilters, Query()]) -> Response:
    """The articles last indexed under these filters. A revision changes neither an entry's ID nor its date."""
    asked = filters.ask(index, filters.order)
    found = asked.found
    filters = filters.for_links(index, found.gene_ids)
    if not feed_link(filters, found):
        raise HTTPException(
            400, " ".join(found.problems()) or "A feed needs ?genes=A,B, ?species=NAME or another filter."
        )
    query = replace(asked.query, since=filters.since or _EVER)
    newest = next((hit.first_indexed for hit in index.search(query, limit=1).hits), None)
    wanted = filters.limit or max(_in_window(index, query, newest), FEWEST_ENTRIES)
    cut = f"More than {MOST_ENTRIES:,} articles came within {WINDOW.days} days, and these are the last of them."
    symbols = [match.gene.symbol for match in found.matches]
    genes = symbols or [f"{species_name(number)} genes" for number in filters.tax_ids(index)]
    coverage = index.coverage()
    text = templates.get_template("feed.xml").render(
        subject=_subject(genes, _concept_names(index, filters)),
        identifier=uuid5(NAMESPACE_URL, str(request.url)).urn,
        url=str(request.url),
        base=str(request.base_url),
        kept=filters.kept,
        updated=newest or coverage.last_loaded or datetime.now(UTC),
        notes=[*([cut] if wanted > MOST_ENTRIES else []), *found.problems(), *asked.notes, coverage.describe()],
        hits=chain.from_iterable(index.hits(query, limit=min(wanted, MOST_ENTRIES), offset=filters.offset)),
    )
    return _atom(text)


@router.get(GENE_FEED, response_class=Response, openapi_extra=example(f"{GENE_FEED}?topic=mutation"))
def gene_feed(request: Request, index: TheIndex, filters: Annotated[GeneFeedFilters, Query()]) -> Response:
    """The genes first reported with a concept or a topic in the last 30 days, or `since` a date; the latest first."""
    dated = filters.model_copy(update={"since": filters.since or GENE_WINDOW})
    asked = dated.ask(index, "indexed")
    found = index.genes(asked.query, limit=MOST_GENES, pmids=1, first_year_from=filters.first_year_from)
    cut = [f"These are the last {MOST_GENES:,} of {found.total:,}."] if found.total > MOST_GENES else []
    subject = _listed([*_concept_names(index, filters), *filter(None, (filters.topic, filters.mesh))])
    coverage, url = index.coverage(), str(request.url)
    text = templates.get_template("gene_feed.xml").render(
        subject=subject,
        identifier=uuid5(NAMESPACE_URL, url).urn,
        url=url,
        base=str(request.base_url),
        kept=filters.kept | {"since": None, "retracted": False},
        updated=found.rows[0].first_indexed if found.rows else coverage.last_loaded or datetime.now(UTC),
        notes=[*cut, *asked.found.problems(), *asked.notes, coverage.describe()],
        genes=[(uuid5(NAMESPACE_URL, f"{url}#{gene.gene_id}").urn, gene) for gene in found.rows],
    )
    return _atom(text)


def _atom(text: str) -> Response:
    return Response(xml_safe(text), headers=HEADERS, media_type="application/atom+xml; charset=utf-8")


def _in_window(index: Index, query: IndexQuery, newest: datetime | None) -> int:
    """How many articles came within the window that ends with the newest."""
    if newest is None:
        return 0
    start = newest - WINDOW
    return index.count(replace(query, since=max(start, as_moment(query.since or start))))


def _concept_names(index: Index, filters: ListFilters) -> list[str]:
    answers = (index.ground(getattr(filters, name), type_name) for name, type_name in CONCEPT_FIELDS.items())
    exact = [exact_concept(index.model, text).name for text in filters.exactly]
    return [*(answer.symbol or answer.name for answer in chain.from_iterable(answers)), *exact]


def _subject(genes: list[str], concepts: list[str]) -> str:
    return " with ".join(map(_listed, filter(None, (genes, concepts)))) or "any gene"


def _listed(names: list[str]) -> str:
    others = len(names) - _NAMES_IN_TITLE
    return ", ".join(names[:_NAMES_IN_TITLE]) + (f" and {others} more" if others > 0 else "")
