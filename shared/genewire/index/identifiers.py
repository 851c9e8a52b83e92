"""A PMCID and a DOI in the one form in which the index compares them."""

import re

from genewire.documents.document import Document
from genewire.documents.records import pmcid, whole_number

_DOI = re.compile(r"10\.[0-9.]+/.+")
_LONGEST_DOI = 300
"""Real ones stay far below this, which keeps a key within PostgreSQL's limit."""


def pmc_number(text: str) -> int | None:
    """123 for PMC123, and for its version PMC123.1."""
    return whole_number(pmcid(text.upper()).removeprefix("PMC")) if text else None


def pmc_number_of(document: Document) -> int | None:
    """A document without a PMID may have its PMCID in that place."""
    if isinstance(document.pmid, str) and document.pmid.startswith("PMC"):
        return pmc_number(document.pmcid or document.pmid)
    return pmc_number(document.pmcid)


def doi_key(doi: str) -> str | None:
    """In lower case, and without doi: or a resolver's address."""
    found = _DOI.search(doi)
    if not found or len(found[0]) > _LONGEST_DOI or not found[0].isprintable():
        return None
    return found[0].rstrip().lower()
