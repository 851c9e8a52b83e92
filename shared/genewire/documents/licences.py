"""A full text's licence, by the codes that PMC uses, and what it allows."""

import re

_OPEN_TO_ALL = frozenset({"CC0", "CC BY", "CC BY-SA", "CC BY-ND"})
_NON_COMMERCIAL = frozenset({"CC BY-NC", "CC BY-NC-SA", "CC BY-NC-ND"})
_MANUSCRIPT = "TDM"

_ADDRESS = re.compile(r"creativecommons\.org/(?:licenses/by((?:-nc|-nd|-sa)*)\b|publicdomain/(?:zero|mark))")
_CODE = re.compile(r"\bcc[ -]?by((?:[ -](?:nc|nd|sa)\b)*)(?![a-z])")
_PUBLIC_DOMAIN = re.compile(r"\bcc0\b|creative commons public domain")
_ATTRIBUTION = re.compile(r"creative commons[ -]attribution")
_CONDITIONS = {
    "NC": re.compile(r"non[ -]?commercial|not used for commercial"),
    "SA": re.compile(r"share[ -]?alike"),
    "ND": re.compile(r"no[ -]?deriv"),
}
_FOR_MINING = re.compile(r"\Atdm\Z|\Aauthor_manuscript\Z|available for text mining")


def allows_whole_text(licence: str, *, non_commercial: bool = False) -> bool:
    """Whether the text may be passed on whole. An unknown licence allows nothing.

    `non_commercial` is the word of whoever passes it on that they do so for no commercial purpose.
    """
    return licence in _OPEN_TO_ALL or (non_commercial and licence in _NON_COMMERCIAL)


def licence_code(statement: str) -> str:
    """The code of a licence that is given by its code, its address or in words; empty if it is none of PMC's.

    A condition counts wherever the statement has it. A waiver beside a licence is that of the article's data.
    """
    statement = re.sub("[\u2010-\u2015]", "-", " ".join(statement.lower().split()))
    addresses = list(_ADDRESS.finditer(statement))
    endings = [found[1] for found in (*addresses, *_CODE.finditer(statement)) if found[1] is not None]
    if endings or _ATTRIBUTION.search(statement):
        coded = " ".join(endings).upper()
        conditions = [code for code, words in _CONDITIONS.items() if code in coded or words.search(statement)]
        return "-".join(["CC BY", *conditions])
    if addresses or _PUBLIC_DOMAIN.search(statement):
        return "CC0"
    return _MANUSCRIPT if _FOR_MINING.search(statement) else ""
