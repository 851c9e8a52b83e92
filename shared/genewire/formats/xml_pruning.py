"""Cuts what the reader never looks at out of PubMed XML, so that lxml builds a much smaller tree.

An element is cut only once it is proved well-formed. From the first thing that the scanner does not know (a comment,
CDATA, an error), the rest of the chunk is passed on untouched: lxml alone accepts or refuses a file.
"""

import numpy as np
from numpy.typing import NDArray

from genewire.numeric.kernels import inlined, kernel

Bytes = NDArray[np.uint8]
Layout = dict[str, "Layout | None"]
"""By the beginning of a child's start tag: its own layout, or None to cut it. Other children are kept whole."""


def _cut(names: str) -> Layout:
    return dict.fromkeys(names.split())


_AUTHORS: Layout = {"Author": _cut("ForeName AffiliationInfo Identifier")}  # and only the first child is kept
_ARTICLE: Layout = {
    "Journal": {"JournalIssue": {"PubDate": {}, **_cut("Volume Issue")}, **_cut("ISSN ISOAbbreviation")},
    "Abstract": _cut("CopyrightInformation"),
    "AuthorList": _AUTHORS,
    "PublicationTypeList": {},
    'ELocationID EIdType="pii"': None,
    **_cut("Pagination Language GrantList ArticleDate"),
}
_CITATION: Layout = {
    "Article": _ARTICLE,
    "MeshHeadingList": {"MeshHeading": _cut("QualifierName")},
    "ChemicalList": {"Chemical": _cut("RegistryNumber")},
    **_cut("DateCompleted DateRevised MedlineJournalInfo SupplMeshList CitationSubset"),
    **_cut("CommentsCorrectionsList CoiStatement InvestigatorList OtherID NumberOfReferences GeneralNote"),
}
_OTHER_EVENTS = "received revised accepted medline pmc-release aheadofprint ecollection"
_HISTORY: Layout = {
    **dict.fromkeys(f'PubMedPubDate PubStatus="{event}"' for event in _OTHER_EVENTS.split()),
    "PubMedPubDate": _cut("Hour Minute"),
}
_IDS: Layout = dict.fromkeys(['ArticleId IdType="pubmed"', 'ArticleId IdType="pii"'])
_DATA: Layout = {"History": _HISTORY, "ArticleIdList": _IDS, **_cut("PublicationStatus ReferenceList")}
_DOCUMENT: Layout = {
    "PubmedArticleSet": {"PubmedArticle": {"MedlineCitation": _CITATION, "PubmedData": _DATA}},
    "MedlineCitationSet": {"MedlineCitation": _CITATION},
}

_CUT, _KEEP = -1, -2
_MAX_DEPTH, _MAX_ATTRIBUTES, _MAX_NAME, _MAX_CUT = 32, 8, 100, 8_000_000  # all under libxml2's limits
_LT, _GT, _SLASH, _AMP, _QUOTE, _EQUALS, _SPACE, _BRACKET, _COLON, _HASH, _SEMICOLON, _X = b'<>/&"= ]:#;x'
_QUESTION = ord("?")


def _byte_set(members: bytes) -> NDArray[np.bool_]:
    return np.isin(np.arange(256), list(members))


_LETTERS = bytes(range(ord("A"), ord("Z") + 1)) + bytes(range(ord("a"), ord("z") + 1))
_LETTER = _byte_set(_LETTERS)
_NAME = _byte_set(_LETTERS + b"0123456789-:")
_BLANK = _byte_set(b" \t\r\n")
_ORDINARY = _byte_set(b"\t\r\n" + bytes(range(32, 128)).translate(None, b'<&]"'))
_DIGIT_VALUE = np.array([int(chr(b), 16) if b in b"0123456789abcdefABCDEF" else 99 for b in range(256)])
_ENTITIES = tuple(int.from_bytes(name) for name in (b"amp", b"lt", b"gt", b"quot", b"apos"))


def _tables() -> tuple[Bytes, NDArray[np.int64], NDArray[np.int64]]:
    """patterns (rule, byte); rules (rule, [length, action]); states (state, [first rule, end rule, children kept])."""
    layouts, patterns, states = [_DOCUMENT], [], []
    rules: list[tuple[int, int]] = []
    for layout in layouts:  # grows as it goes
        states.append((len(rules), len(rules) + len(layout), 1 if layout is _AUTHORS else 1 << 60))
        for pattern, child in layout.items():
            patterns.append(list(pattern.encode().ljust(48)))
            rules.append((len(pattern), _CUT if child is None else len(layouts)))
            layouts += [] if child is None else [child]
    return np.array(patterns, np.uint8), np.array(rules), np.array(states)


_TABLES = _tables()


def prune(document: bytes, root: int = 0) -> bytes:
    """What is kept of a UTF-8 document from its root's start tag, which is at `root`."""
    out = np.empty(len(document), np.uint8)
    return out[: _prune(np.frombuffer(document, np.uint8, offset=root), out, *_TABLES)].tobytes()


@kernel
def _prune(data: Bytes, out: Bytes, patterns: Bytes, rules: NDArray[np.int64], states: NDArray[np.int64]) -> int:
    """Copy what is kept of `data` to `out`, of the same size, and return its length."""
    open_states = np.zeros((_MAX_DEPTH, 2), np.int64)  # state, children seen
    names = np.zeros((_MAX_DEPTH + _MAX_ATTRIBUTES, 2), np.int64)
    at = size = depth = 0
    while True:
        at = _skip(data, at, _BLANK)
        if _byte(data, at) != _LT:
            break
        if _byte(data, at + 1) == _SLASH:
            end = _skip(data, at + 2, _NAME) + 1
            depth -= 1
            if depth <= 0 or _byte(data, end - 1) != _GT:
                break
        elif _byte(data, at + 1) == _QUESTION:  # NLM's files hold the odd <?pmcsd ?>
            end = _skip(data, _skip(data, at + 2, _NAME), _BLANK) + 2
            if _byte(data, end - 2) != _QUESTION or _byte(data, end - 1) != _GT:
                break
        else:
            first_rule, end_rule, children_kept = states[open_states[depth, 0]]
            open_states[depth, 1] += 1
            action = _CUT if open_states[depth, 1] > children_kept else _KEEP
            for rule in range(first_rule, end_rule):
                if action == _KEEP and _matches(data, at + 1, patterns, rule, rules[rule, 0]):
                    action = rules[rule, 1]
            end, namespaced = _scan(data, at, names, action >= 0)
            if end < 0:
                break
            if action == _CUT and not namespaced and end - at < _MAX_CUT:
                at = end
            elif action >= 0 and _byte(data, end - 2) != _SLASH:
                depth += 1
                open_states[depth, 0], open_states[depth, 1] = action, 0
        size = _copy(data, at, end, out, size)
        at = end
    return _copy(data, at, len(data), out, size)


@kernel
def _scan(data: Bytes, at: int, names: NDArray[np.int64], start_tag_only: bool) -> tuple[int, bool]:
    """The end of the element or start tag at `at`, or -1 unless it is surely well-formed; and if it has namespaces.

    `names` is scratch space, (start, length): the open elements' names, then the current tag's attributes'.
    """
    depth, namespaced = 0, False
    while True:
        if _byte(data, at + 1) == _SLASH:
            depth -= 1
            length = names[depth, 1]
            if not _same(data, names[depth, 0], at + 2, length) or _byte(data, at + 2 + length) != _GT:
                return -1, False
            at += length + 3
        else:
            row = depth  # the element's name first, then its attributes' from _MAX_DEPTH on
            while True:
                start = at + 1
                at = _skip(data, start, _NAME)
                length = at - start
                if not _LETTER[_byte(data, start)] or length > _MAX_NAME or row == len(names):
                    return -1, False
                names[row, 0], names[row, 1] = start, length
                namespaced |= _byte(data, start) == _X  # xmlns
                for place in range(start, at):
                    namespaced |= data[np.uint64(place)] == _COLON
                for other in range(_MAX_DEPTH, row):
                    if names[other, 1] == length and _same(data, names[other, 0], start, length):
                        return -1, False
                if row >= _MAX_DEPTH:
                    if _byte(data, at) != _EQUALS or _byte(data, at + 1) != _QUOTE:
                        return -1, False
                    at = _text_end(data, at + 2, _QUOTE) + 1
                    if at == 0:
                        return -1, False
                row = max(row + 1, _MAX_DEPTH)
                if _byte(data, at) != _SPACE or _byte(data, at + 1) == _SLASH:
                    break
            if _byte(data, at) == _GT:
                depth += 1
            else:
                at += 2 if _byte(data, at) == _SPACE else 1
                if _byte(data, at - 1) != _SLASH or _byte(data, at) != _GT:
                    return -1, False
            at += 1
        if depth == 0 or start_tag_only:
            return at, namespaced
        at = _text_end(data, at, _LT)
        if at < 0 or depth == _MAX_DEPTH:
            return -1, False


@inlined
def _text_end(data: Bytes, at: int, stop: int) -> int:
    """Where `stop` next occurs, or -1 unless all before it is character data."""
    while at >= 0:
        at = _skip(data, at, _ORDINARY)
        byte = _byte(data, at)
        if byte == stop:
            break
        if byte == _QUOTE or (byte == _BRACKET and (_byte(data, at + 1) != _BRACKET or _byte(data, at + 2) != _GT)):
            at += 1
        else:
            at = _character_end(data, at)
    return at


@kernel
def _character_end(data: Bytes, at: int) -> int:
    """The end of the reference or multi-byte character at `at`, or -1 unless XML allows it."""
    byte, code, least = _byte(data, at), 0, 32
    if byte == _AMP and _byte(data, at + 1) != _HASH:
        end = _skip(data, at + 1, _LETTER)
        for place in range(at + 1, min(end, at + 6)):
            code = code << 8 | _byte(data, place)
        return end + 1 if code in _ENTITIES and _byte(data, end) == _SEMICOLON else -1
    if byte == _AMP:
        base, end = (16, at + 3) if _byte(data, at + 2) == _X else (10, at + 2)
        while end < at + 10 and _DIGIT_VALUE[_byte(data, end)] < base:
            code = code * base + _DIGIT_VALUE[_byte(data, end)]
            end += 1
        if _byte(data, end) != _SEMICOLON:
            return -1
    elif 0xC0 <= byte < 0xF8:
        more, least = (1, 0x80) if byte < 0xE0 else (2, 0x800) if byte < 0xF0 else (3, 0x10000)
        code, end = byte & 0x3F >> more, at + more
        for place in range(at + 1, end + 1):
            if _byte(data, place) & 0xC0 != 0x80:
                return -1
            code = code << 6 | _byte(data, place) & 0x3F
    else:
        return -1
    return end + 1 if least <= code <= 0x10FFFF and not 0xD800 <= code < 0xE000 and code | 1 != 0xFFFF else -1


# Unsigned indices spare numba its test for negative ones.


@inlined
def _byte(data: Bytes, at: int) -> int:
    """0, which XML never allows, past the end."""
    return np.int64(data[np.uint64(at)]) if at < len(data) else 0  # type: ignore[return-value]


@inlined
def _skip(data: Bytes, at: int, members: NDArray[np.bool_]) -> int:
    while at < len(data) and members[data[np.uint64(at)]]:
        at += 1
    return at


@inlined
def _same(data: Bytes, earlier: int, later: int, length: int) -> bool:
    if later + length > len(data):
        return False
    equal = True
    for offset in range(length):
        equal &= data[np.uint64(earlier + offset)] == data[np.uint64(later + offset)]
    return equal


@inlined
def _matches(data: Bytes, at: int, patterns: Bytes, rule: int, length: int) -> bool:
    offset = 0
    while offset < length and _byte(data, at + offset) == patterns[rule, offset]:
        offset += 1
    return offset == length and not _NAME[_byte(data, at + length)]


@inlined
def _copy(data: Bytes, start: int, end: int, out: Bytes, size: int) -> int:
    for offset in range(end - start):
        out[np.uint64(size + offset)] = data[np.uint64(start + offset)]
    return size + end - start
