"""Addresses that keep a request's filters."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode

from genewire.grounding.groundings import GeneList
from genewire.search.association_results import EnrichedConcept, RankedConcept
from genewire_services.web.parameters import FILTER_OF_TYPE, ListFilters

FEED = "/feed.atom"
GENE_FEED = "/genes.atom"


def link(path: str, **parameters: Any) -> str:
    given = {
        name: str(value).lower() if isinstance(value, bool) else value
        for name, value in parameters.items()
        if value not in (None, "", [])
    }
    return f"{path}?{urlencode(given, doseq=True, safe=',')}" if given else path


def concept_link(type_name: str, concept_id: str, kept: Mapping[str, Any]) -> str:
    """The concept takes the place of a filter of its own type, and has no gene whose families could be included."""
    exactly = [other for other in kept.get("exactly", ()) if not other.startswith(exact_name(type_name, ""))]
    return link(
        f"/concepts/{type_name}/{quote(concept_id, safe=':')}",
        **{**kept, FILTER_OF_TYPE[type_name]: None, "exactly": exactly, "with_families": None},
    )


def exact_name(type_name: str, concept_id: str) -> str:
    """As the filter `exactly` takes it."""
    return f"{type_name}:{concept_id}"


def with_concept(kept: Mapping[str, Any], concept: RankedConcept | EnrichedConcept) -> dict[str, Any]:
    """The filters that list the articles behind a row's count."""
    return {**kept, "exactly": [*kept.get("exactly", ()), exact_name(concept.type, concept.id)], "retracted": False}


def list_link(path: str, filters: ListFilters, found: GeneList, **others: Any) -> str:
    """With one name for each row given, also those that did not resolve, and without a table's other columns."""
    genes = [row.name for row in found.rows]
    chosen = {"genes": genes, "species": filters.species, "all_genes": filters.all_genes or None}
    return link(path, **chosen | filters.kept | others)


def feed_link(filters: ListFilters, found: GeneList) -> str | None:
    """By ID, so that a later model cannot take a name for another gene. None if there is nothing to follow."""
    if not found.gene_ids and (filters.genes or not (filters.species or filters.kept)):
        return None
    return list_link(FEED, filters, found, genes=",".join(map(str, found.gene_ids)))
