"""An article as people name it: by its PMID, its PMCID or its DOI."""

import re

from sqlalchemy import Connection, select

from genewire.documents.records import whole_number
from genewire.errors import GenewireError
from genewire.index.identifiers import doi_key, pmc_number
from genewire.index.schema import citations

_PMID = re.compile(r"(?:PMID[: ]*)?([+-]?[0-9]+)", re.IGNORECASE)
_PMCID = re.compile(r"(?:PMCID[: ]*|\S*/)?(PMC[0-9.]+)/?", re.IGNORECASE)


class NoArticleNameError(GenewireError):
    """A text is no PMID, PMCID or DOI."""


def pmids_called(connection: Connection, name: str) -> list[int]:
    """At most one. If several citations have the PMCID or the DOI, it is the latest."""
    name = name.strip()
    if written := _PMID.fullmatch(name):
        return [pmid] if (pmid := whole_number(written[1])) else []
    if doi := doi_key(name):
        having = citations.c.doi == doi
    elif (written := _PMCID.fullmatch(name)) and (number := pmc_number(written[1])):
        having = citations.c.pmcid == number
    else:
        raise NoArticleNameError(f"{name[:60]!r} is not a PMID, a PMCID or a DOI")
    return sorted(connection.scalars(select(citations.c.pmid).where(having, citations.c.live)))[-1:]


def labelled(name: int | str) -> str:
    """For a message: a bare number is called a PMID."""
    return f"PMID {name}" if str(name).isdecimal() else str(name)
