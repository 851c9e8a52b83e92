"""Reading the index. The command line, the pages and the API all ask through `Index`."""

from genewire.search.index_reader import Index
from genewire.search.query import Query

__all__ = ["Index", "Query"]
