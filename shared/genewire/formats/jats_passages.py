"""The passages of a JATS article: headings, paragraphs, captions and table rows, each with its section."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree
from lxml.etree import _Element as Element

from genewire.documents.records import single_spaced
from genewire.documents.table_rows import CELL_BORDER
from genewire.formats import markup
from genewire.formats.sections import LEFT_OUT, section_of

_NOT_TEXT = (
    *("ref-list", "fn-group", "glossary", "bio", "sig-block", "permissions", "sec-meta", "contrib-group"),
    *("object-id", "alt-text", "tex-math", "element-citation", "mixed-citation", "{*}annotation", "{*}annotation-xml"),
)
_FLOATS = {
    "fig": "figure",
    "fig-group": "figure",
    "table-wrap": "table",
    "table-wrap-group": "table",
    "table": "table",
    "supplementary-material": "other",
    "media": "other",
    "boxed-text": "other",
}
_WHOLE_PASSAGES = frozenset({"p", "title", "def-item", "preformat", "attrib", "verse-group"})
_OF_PARAGRAPHS = frozenset({"sec", "caption", "list-item", "fn", "disp-quote", "table-wrap-foot", "app"})
"""Their text should be in paragraphs. Where it is not, it is one passage."""
_CITED_DATA = "datasets"
_OF_THE_BACK = ("sec", "ack", "app-group", "app")

# Each of these starts after its "<", since a pattern that opens with one fixed character is found much faster.
_MARK = r"""xref\b[^>]*?ref-type="(?:bibr|ref|fn|table-fn)"[^>]*+(?<!/)>"""
_RAISED_MARK = rf"sup\b[^>]*+>[\s(\[]*+<{_MARK}[^\0]{{0,2000}}?</sup>|{_MARK}\s*+<sup\b[^\0]{{0,2000}}?</xref>"
_NUMBER_MARK = rf"{_MARK}[0-9,\s\u2013-]++</xref>"
_CITATION_MARKS = re.compile(
    rf"<(?=su|xr)(?:{_RAISED_MARK}|(?<=[\w>]<){_NUMBER_MARK})"
    rf"(?:(?:[,\u2013-]|<sup>[,\u2013-]</sup>)?<(?:{_RAISED_MARK}|{_NUMBER_MARK}))*+(?P<word_follows>(?=\w))?"
)
_BREAKS = re.compile(r"<(?=/(?:p|title|label|term|list-item|td|th)>(?!\Z)|break\b|list\b|disp-|(?<=[\w>]<)xref\b)")
_PUBLISHERS_LINE = re.compile(r"DOI: ?\S+\Z|Click here (?:for|to)\b|\([0-9.]+ [KM]B \w+\)\.?\Z")


def text_of(element: Element | None) -> str:
    """Without markup, and without raised citation marks, which would join the symbol before them."""
    if element is None:
        return ""
    if not len(element):
        return single_spaced(element.text or "")
    xml = etree.tostring(element, encoding=str, with_tail=False)
    if "<xref" in xml:
        xml = _CITATION_MARKS.sub(lambda marks: "" if marks["word_follows"] is None else " ", xml)
    return single_spaced(markup.xml_text(_BREAKS.sub(" <", xml)))


def prepare(article: Element) -> None:
    """Drop what is not text, and move each figure or table that stands in a paragraph to behind it."""
    etree.strip_elements(article, *_NOT_TEXT, with_tail=False)
    for floating in reversed(list(article.iter(*_FLOATS))):
        parent = floating.getparent()
        if parent is not None and parent.tag == "p":
            gap = etree.Element("break")
            gap.tail, floating.tail = floating.tail, None
            floating.addprevious(gap)
            parent.addnext(floating)


def abstract_text(abstract: Element) -> str:
    """A structured abstract's parts as `Label: text`, as in Medline. Its own heading is left out."""
    if _has_bare_text(abstract):
        return text_of(abstract)
    texts = []
    for part in abstract:
        if part.tag == "sec":
            label, text = text_of(part.find("title")).rstrip(":. "), abstract_text(part)
            texts.append(f"{label}: {text}" if label and text else text)
        elif part.tag not in ("title", "label"):
            texts += [text for _, text in _readable(_passages(part, "abstract"))]
    return " ".join(filter(None, texts))


def body_passages(article: Element, other_abstracts: Iterable[Element]) -> list[tuple[str, str]]:
    """Of an article that `prepare` has been through. A record without a body has none."""
    body = article.find("body")
    if body is None:
        return []
    passages = [passage for abstract in other_abstracts for passage in _passages(abstract, "other")]
    unheaded = "introduction" if body.find("sec") is not None else "other"
    if _has_bare_text(body):
        passages.append(("other", text_of(body)))
    else:
        for part in body:
            passages += _passages(part, None if part.tag == "sec" else unheaded)
    for back in article.iterchildren("back"):
        passages += [passage for part in back.iterchildren(*_OF_THE_BACK) for passage in _passages(part, None)]
    for floats in article.iterchildren("floats-group", "floats-wrap"):
        passages += _passages(floats, "other")
    return _readable(passages)


def _readable(passages: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(section, text) for section, text in passages if text and not _PUBLISHERS_LINE.match(text)]


def _passages(element: Element, section: str | None) -> Iterator[tuple[str, str]]:
    """`section` is None until a heading has told it. From then on, it holds for the subsections too."""
    tag = str(element.tag)
    if tag in _WHOLE_PASSAGES or (tag in _OF_PARAGRAPHS and _has_bare_text(element)):
        yield section or "other", text_of(element)
        return
    if tag == "tr":
        yield "table", CELL_BORDER.join(filter(None, map(text_of, element)))
        return
    if tag in ("sec", "ack"):
        told = _section(element)
        if told == LEFT_OUT:
            yield from _figures_and_tables(element)
            return
        section = section or told
    elif section != "figure" or tag != "supplementary-material":
        section = _FLOATS.get(tag, section)
    for child in element:
        yield from _passages(child, section)


def _figures_and_tables(left_out: Element) -> Iterator[tuple[str, str]]:
    """Some publishers put them in an article's last section, whatever its subject."""
    for child in left_out:
        if _FLOATS.get(str(child.tag)) in ("figure", "table") and child.find(".//caption") is not None:
            yield from _passages(child, None)
        else:
            yield from _figures_and_tables(child)


def _has_bare_text(element: Element) -> bool:
    return bool(element.text and element.text.strip())


def _section(sec: Element) -> str | None:
    """By the heading, else by the publisher's type, which is the less often right."""
    if sec.tag == "ack" or sec.get("sec-type") == _CITED_DATA:
        return LEFT_OUT
    heading = next(sec.iterchildren("title"), None)
    told = None if heading is None else section_of("".join(heading.itertext()))
    return section_of(sec.get("sec-type", "")) if told is None else told
