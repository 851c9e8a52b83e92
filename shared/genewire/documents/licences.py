"""A full text's licence, by the codes that PMC uses, and what it allows."""

import re

_OPEN_TO_ALL = frozenset({"CC0", "CC BY", "CC BY-SA", "CC BY-ND"})
_NON_COMMERCIAL = frozenset({"CC BY-NC", "CC BY-NC-SA", "CC BY-NC-ND"})
_MANUSCRIPT = "TDM"

_ATTRIBUTION = re.compile(
    r"creativecommons\.org/licenses/by(?:-nc|-nd|-sa)*\b|\bcc[ -]?by(?:[ -](?:nc|nd|sa)\b)*(?![a-z])"
    r"|creative commons[ -]attribution"
)
_PUBLIC_DOMAIN = re.compile(r"creativecommons\.org/publicdomain/(?:zero|mark)|\bcc0\b|creative commons public domain")
_CONDITIONS = {
    "NC": re.compile(r"(?<!even )(?<!including )(?<!including for )commercial"),
    "SA": re.compile(r"share[ -]?alike"),
    "ND": re.compile(r"no[ -]?deriv|no modifications"),
}
_RESERVATION = re.compile(
    r"(?<!some )rights (?:are )?reserved|accepted (?:manuscript|version)|\baam\b|embargo|no (?:reuse|re-use) allowed"
    r"|\b(?:after|first|for) \w+ (?:months?|years?)\b|\buntil\b|will (?:be|become) (?:made )?(?:available|licensed)"
)
_PART = r"\b(?:(?:meta)?data(?:sets?)?|abstracts?|figures?|images?|tables?|supplement\w*|software|source code)\b"
_DOUBT_BEFORE = re.compile(rf"\b(?:not|no longer|never|neither|cannot)\b|n['\u2019]t\b|{_PART}")
_DOUBT_AFTER = re.compile(rf"\bnot (?:apply|cover)|\b(?:applies|apply|covers|only)\b.{{0,30}}{_PART}")
_FOR_MINING = re.compile(r"\Atdm\Z|\Aauthor_manuscript\Z|available for text mining")


def allows_whole_text(licence: str, *, non_commercial: bool = False) -> bool:
    """Whether the text may be passed on whole. An unknown licence allows nothing.

    `non_commercial` is the word of whoever passes it on that they do so for no commercial purpose.
    """
    return licence in _OPEN_TO_ALL or (non_commercial and licence in _NON_COMMERCIAL)


def licence_code(statement: str) -> str:
    """The code of a licence that is given by its code, its address or in words.

    It is empty if that is none of PMC's, or if the statement leaves a doubt that it holds for the whole article today.
    A condition counts wherever the statement has it. A waiver beside a licence is that of the article's data.
    """
    statement = re.sub("[\u2010-\u2015]", "-", " ".join(statement.lower().split()))
    if _FOR_MINING.search(statement):
        return _MANUSCRIPT
    if _RESERVATION.search(statement):
        return ""
    if _ATTRIBUTION.search(statement):
        return _with_conditions(statement) if _is_granted(_ATTRIBUTION, statement) else ""
    is_unconditional = not any(words.search(statement) for words in _CONDITIONS.values())
    return "CC0" if is_unconditional and _is_granted(_PUBLIC_DOMAIN, statement) else ""


def _is_granted(licence: re.Pattern[str], statement: str) -> bool:
    """Whether it is named, and no sentence that names it denies it or gives it to a part of the article."""
    naming = [found for sentence in statement.split(". ") if (found := licence.search(sentence))]
    return bool(naming) and not any(
        _DOUBT_BEFORE.search(found.string[: found.start()]) or _DOUBT_AFTER.search(found.string[found.end() :])
        for found in naming
    )


def _with_conditions(statement: str) -> str:
    coded = " ".join(found[0] for found in _ATTRIBUTION.finditer(statement))
    conditions = [
        code
        for code, words in _CONDITIONS.items()
        if re.search(rf"[ -]{code.lower()}", coded) or words.search(statement)
    ]
    return "-".join(["CC BY", *conditions])
