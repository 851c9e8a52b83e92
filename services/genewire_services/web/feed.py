"""What is new, for a feed reader."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Literal
from uuid import NAMESPACE_URL, uuid5

from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import Field

from genewire.formats.bioc import xml_safe
from genewire.index import queries
from genewire.index.queries import Index
from genewire.index.queries.results import Hit
from genewire.lexicon.species import species_name
from genewire_services.web.examples import example
from genewire_services.web.links import FEED, feed_link
from genewire_services.web.parameters import MAX_OFFSET, ListFilters, TheIndex
from genewire_services.web.rendering import HEADERS, templates

FEWEST_ENTRIES = 100
MOST_ENTRIES = 20_000
WINDOW = timedelta(days=2)
"""Two days, so that a daily reader who comes late loses nothing either."""
_EVER = date(1970, 1, 2)
"""Any date leaves out what was never new, such as a baseline's articles."""
_NAMES_IN_TITLE = 5

router = APIRouter(tags=["Feeds"])


class FeedFilters(ListFilters):
    order: Literal["indexed"] = "indexed"
    limit: int | None = Field(
        None, ge=1, le=MOST_ENTRIES, description="By default, all of the last two days that brought any, or 100."
    )
    offset: int = Field(0, ge=0, le=MAX_OFFSET)


@router.get(FEED, response_class=Response, openapi_extra=example(f"{FEED}?genes=BRCA1,BRCA2"))
def feed(request: Request, index: TheIndex, filters: Annotated[FeedFilters, Query()]) -> Response:
    """The articles last indexed for `genes` or a `species`. A revision changes neither an entry's ID nor its date."""
    asked = filters.ask(index, filters.order)
    found = asked.found
    if not feed_link(filters, found):
        raise HTTPException(400, " ".join(found.problems()) or "A feed needs ?genes=A,B or ?species=NAME.")
    query = replace(asked.query, since=filters.since or _EVER)
    warnings: list[str] = []
    if filters.limit:
        hits = index.search(query, limit=filters.limit, offset=filters.offset).hits
    else:
        hits, warnings = _recent(index, query, filters.offset)
    symbols = [match.gene.symbol for match in found.matches]
    coverage = index.coverage()
    text = templates.get_template("feed.xml").render(
        subject=_subject(symbols or [f"{species_name(number)} genes" for number in filters.tax_ids(index)]),
        identifier=uuid5(NAMESPACE_URL, str(request.url)).urn,
        url=str(request.url),
        base=str(request.base_url),
        kept=filters.kept,
        updated=hits[0].first_indexed if hits else coverage.last_loaded or datetime.now(UTC),
        notes=[*warnings, *found.problems(), *asked.notes, coverage.describe()],
        hits=hits,
    )
    return Response(xml_safe(text), headers=HEADERS, media_type="application/atom+xml; charset=utf-8")


def _recent(index: Index, query: queries.Query, offset: int) -> tuple[list[Hit], list[str]]:
    """All that came within the window that ends with the newest, or else the fewest; and a warning if it was cut."""
    first = index.search(query, limit=FEWEST_ENTRIES, offset=offset)
    arrivals = [hit.first_indexed for hit in first.hits if hit.first_indexed]
    if not (first.more and arrivals) or arrivals[0] - arrivals[-1] > WINDOW:
        return first.hits, []
    start = arrivals[0] - WINDOW
    if query.since is None or query.since <= start.date():
        query = replace(query, since=start)
    window = index.search(query, limit=MOST_ENTRIES, offset=offset)
    cut = f"More than {MOST_ENTRIES:,} articles came within {WINDOW.days} days, and these are the last of them."
    return window.hits, [cut] if window.more else []


def _subject(names: list[str]) -> str:
    others = len(names) - _NAMES_IN_TITLE
    return ", ".join(names[:_NAMES_IN_TITLE]) + (f" and {others} more" if others > 0 else "")
