"""What a file holds besides citations, and the rules for fields that every reader shares."""

import re
from datetime import date

import msgspec

from genewire import limits
from genewire.documents.document import Document

MAX_PMID = 2**31 - 1
MAX_VERSION = 2**15 - 1
_PMCID = re.compile(r"(?:PMC)?([0-9]{1,10})(?:\.[0-9]+)?")
_YEAR = re.compile(r"[12][0-9]{3}")


class Deletion(msgspec.Struct, frozen=True, gc=False):
    """NLM's withdrawal of one version of a citation."""

    pmid: int
    version: int = 1


class Skipped(msgspec.Struct, frozen=True, gc=False):
    """An unusable record in a usable file."""

    where: str
    reason: str


Record = Document | Deletion | Skipped


def whole_number(text: str, maximum: int = MAX_PMID) -> int | None:
    """`text` as a number from 1 to `maximum`, or None."""
    text = text.strip()
    if len(text) <= 20 and text.isascii() and text.isdigit() and 0 < (number := int(text)) <= maximum:
        return number
    return None


def identifier(text: str) -> int | str:
    """A PMID as a number. Any other identifier, 007 included, stays as written."""
    text = text.strip()
    return text if text.startswith("0") else whole_number(text) or text


def pmcid(text: str) -> str:
    """As in PMC123, from that, its number or one of its versions; empty for anything else."""
    found = _PMCID.fullmatch(text.strip())
    return f"PMC{found[1]}" if found else ""


def best_title(english: str, vernacular: str) -> str:
    """NLM writes "[Not Available]." for a title that was not translated."""
    return vernacular if vernacular and english.lower().strip("[]. ") in ("", "not available") else english


def first_year(text: str) -> int | None:
    found = _YEAR.search(text)
    return int(found[0]) if found else None


def calendar_date(year: str, month: str, day: str) -> date | None:
    try:
        return date(int(year), int(month), int(day))
    except (ValueError, OverflowError):
        return None


def single_spaced(text: str) -> str:
    """Each run of white space, of any kind, as one space."""
    if text.isprintable() and "  " not in text:  # true of most text, and several times cheaper than splitting
        return text.strip()
    return " ".join(text.split())


def within_limit(citation: Document) -> Document | Skipped:
    if len(citation.text) > limits.TEXT_CHARACTERS:
        return Skipped(f"PMID {citation.pmid}", f"its text is over the limit of {limits.TEXT_CHARACTERS:,} characters")
    return citation
