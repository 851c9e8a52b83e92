"""The sections of a BioC document's passages, as PMC, PubTator3 and genewire itself mark them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from genewire.documents.document import SECTIONS
from genewire.formats.sections import LEFT_OUT, section_of

_SECTION_TYPES = {
    "ABSTRACT": "abstract",
    "INTRO": "introduction",
    "METHODS": "methods",
    "RESULTS": "results",
    "CASE": "results",
    "DISCUSS": "discussion",
    "CONCL": "discussion",
    "FIG": "figure",
    "TABLE": "table",
    **dict.fromkeys(("REF", "ACK_FUND", "AUTH_CONT", "COMP_INT", "REVIEW_INFO"), LEFT_OUT),
}
_TYPE_OPENINGS = {"abstract": "abstract", "fig": "figure", "table": "table", "ref": LEFT_OUT}
_RUNNING_TEXT = ("paragraph", "title_", "footnote")


def sections(passages: Iterable[tuple[Mapping[str, Any], str]]) -> Iterator[str]:
    """For each passage's infons and text, its section or LEFT_OUT.

    The first is the title, and the abstract goes on until a passage is marked as something else.
    """
    headed: str | None = None
    in_body = has_title = False
    for infons, text in passages:
        kind = str(infons.get("type", "")).lower()
        if kind == "title_1":
            headed = section_of(text)
        section = _marked(str(infons.get("section_type") or "").upper(), kind, headed)
        if section == LEFT_OUT:
            yield LEFT_OUT
        elif not has_title:
            has_title = True
            yield "title"
        elif section in (None, "title", "abstract"):
            yield "other" if in_body else "abstract"
        else:
            in_body = True
            yield section


def _marked(section_type: str, kind: str, headed: str | None) -> str | None:
    """PMC's older files have no `section_type`. There, running text is in the section of the last main heading."""
    if section_type:
        return "title" if section_type == "TITLE" else _SECTION_TYPES.get(section_type, "other")
    if kind in SECTIONS:
        return kind
    if kind.startswith(_RUNNING_TEXT):
        return "other" if headed is None else headed
    return next((section for opening, section in _TYPE_OPENINGS.items() if kind.startswith(opening)), None)
