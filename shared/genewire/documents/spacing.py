"""The model has learnt from texts whose words are parted by plain spaces, but BioC, PubTator and JSON keep others."""

import re

from msgspec.structs import replace

from genewire.documents.document import Document

_BEYOND_ASCII = "\xa0\u2002\u2003\u2005\u2006\u2009\u200a\u202f"
"""The no-break, wide and thin spaces of typeset text."""
_OTHER_SPACE = re.compile(f"[\r\n{_BEYOND_ASCII}]")


def plainly_spaced(document: Document) -> Document:
    """With a space for each line break and each space of another kind, so offsets hold. Tabs stay, for tables."""
    if not (document.body or _has_other_space(document.title) or _has_other_space(document.abstract)):
        return document
    body = tuple((section, _plain(text)) for section, text in document.body)
    return replace(document, title=_plain(document.title), abstract=_plain(document.abstract), body=body)


def _has_other_space(text: str) -> bool:
    """Many times faster than the pattern's search."""
    return "\n" in text or "\r" in text or (not text.isascii() and any(map(text.__contains__, _BEYOND_ASCII)))


def _plain(text: str) -> str:
    return _OTHER_SPACE.sub(" ", text) if _has_other_space(text) else text
