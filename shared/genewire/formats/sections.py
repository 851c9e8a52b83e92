"""Which section of a full text a heading opens. JATS and BioC share this."""

import re
from functools import lru_cache

from genewire.documents.document import SECTIONS

LEFT_OUT = ""
"""In place of a section: what is about the authors or about other articles."""

_NUMBERING = re.compile(r"(?:[0-9.]+|[ivx]+\.|[a-z]\.)?[\s|:]*")
_HEADINGS = {
    LEFT_OUT: r"(?:acknowledge?ments?|references?(?: and notes| cited)?|literature cited|bibliography|funding"
    r"(?: \w+)?|financial (?:support|disclosures?)|(?:credit )?author\S* (?:contributions?|information|details)"
    r"(?: statement)?|contributions|contributor information|(?:declaration of )?(?:competing|conflicts? of) "
    r"(?:financial )?interests?(?: statement)?|declarations?(?: of interests?)?|disclosures?|coi-statement"
    r"|additional[ -]information|pre-publication history|peer review|publisher.s note|affiliations?)\W*\Z",
    "other": r"supp(?:lement\w+|orting)[ -](?:material|information|data|file)s?\Z",
    "results": r"results?\b|findings\b|case (?:reports?|presentation|description)|cases\Z",
    "methods": r"(?:[\w★*]+\W+){0,3}?(?:star.?)?(?:methods?|methodology)\W*\Z|methods?\b"
    r"|materials?(?:\Z|\W+(?:and|method))|experimental(?:\Z| (?:procedures?|section|design|details))",
    "discussion": r"(?:general )?(?:discussions?|conclusions?)\b|concluding remarks|summary and conclusions?",
    "introduction": r"intro(?:duction)?\b|background\b",
}
_ANY_HEADING = re.compile("|".join(f"({pattern})" for pattern in _HEADINGS.values()))


@lru_cache(maxsize=1024)
def section_of(heading: str) -> str | None:
    """The section, or LEFT_OUT; None if the heading does not say. "Results and discussion" is results."""
    heading = heading.strip().lower()
    heading = _NUMBERING.sub("", heading, count=1)
    found = _ANY_HEADING.match(heading)
    return list(_HEADINGS)[found.lastindex - 1] if found and found.lastindex else None


def section_called(name: str) -> str | None:
    """The section that a user means: by its name, in the singular or the plural, or by a usual heading."""
    name = name.strip().lower()
    return next((one for one in SECTIONS if one.removesuffix("s") == name.removesuffix("s")), section_of(name) or None)
