"""Inline markup in titles and abstracts: what text is left without it, and where it stood for a space."""

import re
from collections.abc import Iterator
from html import unescape

_EMPHASIS = "i|b|u|em|strong|italic|bold|mark"
_INLINE = f"{_EMPHASIS}|sup|sub|inf|span|a|font|small|sc|scp|code|abbr|cite|var"
_BLOCK = "p|br|hr|div|h[1-6]|ul|ol|li|table|tbody|tr|td|th|blockquote|section|sec|title"
_ATTRIBUTES = r"""(?:\s++[\w:-]++=(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))*+"""
# Only known names make a tag: "a<b and c>d" and the allele in "Lepr<db>" are text. Europe PMC escapes its titles' tags.
_TAG = rf"</?(?:jats:)?(?:{_INLINE}|{_BLOCK}){_ATTRIBUTES}\s*+/?>|&lt;/?(?:{_EMPHASIS}|sup|sub)&gt;"
_SCRIPT = r"<(?:script|style)\b[^<>]*+>(?:[^<]++|<(?!/?(?:script|style)\b))*+</(?:script|style)>"
_COMMENT = r"<!--(?:[^<>-]++|-(?!->))*+-->"
_HTML = re.compile(
    rf"(?P<unseen>{_SCRIPT}|{_COMMENT})|(?P<tags>(?:{_TAG})++)"
    rf"|&(?:[a-z][a-z0-9]{{1,30}}|#[0-9]{{1,7}}|#x[0-9a-f]{{1,6}});",
    re.IGNORECASE,
)
_TAG_NAME = re.compile(r"(?:<|&lt;)(/?)(?:jats:)?(\w+)")
_BLOCKS = re.compile(rf"</?(?:jats:)?(?:{_BLOCK})\b", re.IGNORECASE)
_EMPHASES = frozenset(_EMPHASIS.split("|"))

_XML_TAG = re.compile(r"<[^>]*+>")
_XML_INLINE = r"/?(?:[ibu]|sup|italic|bold)(?: [^>]*+)?>"
_XML_TAGS_INSIDE_WORD = re.compile(rf"<(?<=\w<){_XML_INLINE}(?:<{_XML_INLINE})*+(?=\w)")

_CONTEXT = 20  # characters on each side of a tag
_ENDS_IN_SYMBOL = re.compile(r"[A-Za-z][\w-]+\w\Z")
_ENDS_IN_SHORT_SYMBOL = re.compile(r"[A-Za-z]\w\Z")
_PART_OF_NAME = re.compile("phox|ink4|[ck]ip[12]|waf1|shc", re.IGNORECASE)
_ALLELE = re.compile(r"\w+/[\w+-]|[Cc]re|flox|tm\d")
_ENDS_IN_LETTERED_SUPERSCRIPT = re.compile(r"(?<!\w)[^\W\d]\w+\Z")
_ENDS_IN_WORD = re.compile(r"(?:[a-z]{2}|\b[Aa])\Z")
_ENDS_IN_ACRONYM = re.compile(r"[A-Z][A-Z0-9]+\Z")
_ENDS_IN_NAME = re.compile(r"(?:[A-Za-z0-9][A-Za-z0-9-]\w|[A-Z][A-Z0-9])\Z")
_ENDS_IN_PREFIX = re.compile(r"\b(?:cis|trans)\Z", re.IGNORECASE)
_STARTS_WORD = re.compile(r"[A-Za-z][A-Za-z0-9.-]|a ")
_STARTS_SYMBOL = re.compile(r"[A-Z][A-Za-z][A-Za-z0-9]")
_STARTS_LOWER_WORD = re.compile(r"(?:and|or|in|of|is|was|genes?|mice|muta\w+|express\w+)\b")


def xml_text(xml: str) -> str:
    """The text of a serialised element."""
    spaced = _XML_TAGS_INSIDE_WORD.sub(lambda tags: " " if _parts_words(tags) else "", xml)
    return unescape(_XML_TAG.sub("", spaced))


def without_markup(text: str) -> str:
    """Text that may hold HTML, without its tags and with its entities resolved."""
    return _HTML.sub(_meaning, text) if "<" in text or "&" in text else text


def replacements(text: str) -> Iterator[tuple[int, int, str]]:
    """The start and end of each thing that `without_markup` replaces, and what it puts there."""
    return ((found.start(), found.end(), _meaning(found)) for found in _HTML.finditer(text))


def _meaning(found: re.Match[str]) -> str:
    if found["unseen"]:
        return " "
    if not found["tags"]:
        return unescape(found[0])
    if _BLOCKS.search(found[0]):
        return "\n"
    return " " if _parts_words(found) else ""


def _parts_words(tags: re.Match[str]) -> bool:
    """Whether a run of tags is all that parts two words (`in<i>MLH1`), rather than being inside one (`IL-1<i>β`)."""
    before = tags.string[max(tags.start() - _CONTEXT, 0) : tags.start()]
    after = tags.string[tags.end() : tags.end() + _CONTEXT]
    if not (before[-1:].isalnum() and after[:1].isalnum()):
        return False
    names = _TAG_NAME.findall(tags[0].lower())
    opened = {name for slash, name in names if not slash}
    closed = {name for slash, name in names if slash}
    if "sub" in opened | closed or opened == closed:
        return False
    if "sup" in opened:
        return _superscript_qualifies_symbol(before, after)
    if "sup" in closed:
        return bool(_ENDS_IN_LETTERED_SUPERSCRIPT.search(before) and _STARTS_WORD.match(after))
    if opened & _EMPHASES:
        return _emphasis_starts_word(before, after)
    return bool(closed & _EMPHASES) and _emphasis_ends_word(before, after)


def _superscript_qualifies_symbol(before: str, after: str) -> bool:
    """`Lepr<sup>db/db` and `Rb<sup>fl/fl`, but not `Ca<sup>2+`, `m<sup>6` or `p47<sup>phox`."""
    if _PART_OF_NAME.match(after):
        return False
    return bool(_ENDS_IN_SYMBOL.search(before) or (_ENDS_IN_SHORT_SYMBOL.search(before) and _ALLELE.match(after)))


def _emphasis_starts_word(before: str, after: str) -> bool:
    """`the<i>MSH2` and `NSCLC<i>EGFR`, but not `SCC<i>mec` or `Ass<b>e</b>ss`."""
    if _ENDS_IN_WORD.search(before):
        return bool(_STARTS_WORD.match(after))
    return bool(_ENDS_IN_ACRONYM.search(before) and _STARTS_SYMBOL.match(after))


def _emphasis_ends_word(before: str, after: str) -> bool:
    """`MSH2</i>gene` and `Rb</i>and`, but not `OBP</i>s`, `At</i>EDS1` or `trans</i>membrane`."""
    if _ENDS_IN_NAME.search(before) and not _ENDS_IN_PREFIX.search(before):
        return bool(_STARTS_WORD.match(after))
    return bool(_ENDS_IN_SHORT_SYMBOL.search(before) and _STARTS_LOWER_WORD.match(after))
