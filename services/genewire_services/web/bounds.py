"""How much work pages and the API spend on a summary, so that they answer quickly on all of Medline."""

from genewire.search import Index, Query
from genewire.search.search_results import ListSummary

NAMED_WITH_SAMPLE = 500
LIST_BUDGET = 30_000
LONG_LIST = 50


def summarize(index: Index, query: Query, limit: int) -> ListSummary:
    top = 2 if len(query.genes or ()) > LONG_LIST else 3
    return index.summarize(query, top=top, limit=limit, budget=LIST_BUDGET)
