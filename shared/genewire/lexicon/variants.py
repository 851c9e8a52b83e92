"""The other ways to write a mention, by which it is looked up when authors do not use a listed name."""

import re
from collections.abc import Mapping
from enum import IntEnum
from functools import lru_cache


class Variant(IntEnum):
    """From the loosest reading to the closest."""

    FUZZY = 1
    ONE_WORD = 2
    ISOFORM = 3
    FIRST_MEMBER = 4
    SINGULAR = 5
    UNPREFIXED = 6
    REPHRASED = 7
    EXACT = 8


_CACHED_NAMES = 20_000
_DASHES = re.compile("[\u2010-\u2015\u2212]")
_PHOSPHORYLATED = re.compile(r"^p-(?=[A-Z]\w\w|p\d)|^P-(?=[A-Z]{3})")  # p-ERK is not PERK, but P-Rex1 is PREX1
GREEK = "alpha|beta|gamma|delta|epsilon|zeta|theta|kappa|[α-ω]"
_SPLIT = re.compile(r"\s*(?:,\s*(?:and |or )?| and/or |/| and | or |&)\s*")
# How the members of a list may end, each with the ending that it replaces in the first member.
_ENDINGS = [
    (re.compile(rf"-?({ending})( [a-z]+)?"), re.compile(rf"(.*?[^\W_].*?)(?:{replaced})"))
    for ending, replaced in (
        (rf"\d+(?:[A-Za-z]|{GREEK})?", rf"\d+(?:[A-Za-z]|{GREEK})?"),
        (rf"(?:{GREEK})\d?", rf"(?:{GREEK}|[a-z])\d?"),
        (r"\d+[A-Za-z]\d+", r"\d+[A-Za-z]\d+"),
        (r"[IVX]{2,4}", r"[IVX]{1,4}"),
        (r"[A-Za-z]\d+", r"[A-Za-z]\d+"),
        (r"[A-Za-z]", r"[A-Za-z]"),
    )
]
_RANGE = re.compile(r"(.+[^\W\d]-?)(\d\d?)(?:-| to -?| through -?)\1?(\d\d?)")
_SHARED_HEAD = re.compile(r"(.+?) ([a-z]{4,}(?: [a-z]{4,})*|MAPKs?)")
_TYPES = re.compile(r"types? ([IVX\d]+(?:(?:, |,? and |/)(?:type )?[IVX\d]+)+) (.+)")
_LONGEST_RANGE = 8
_PLURAL_STEM = re.compile(r"(?<=[a-z]{3})(?<![isu])s(?= (?:\d+|[IVX]+|[A-Z])$)")
_NO_LIST = re.compile(r"[A-Z]\d/\d\d")
"""The antigen F4/80 is not F4 and F80."""

_BRACKETED = re.compile(r"(.+?) ?\(([^()]+)\)(.*)")
_GENERIC = re.compile(
    r"^(?:(?:human|mouse|murine|rat|Drosophila|zebrafish|mammalian|recombinant|soluble|mutant|lncRNA)[- ])+"
    r"|(?:[- ](?:genes?|proteins?|mRNA|cDNA|subunit|isoform|precursor|antigen|enzyme|kinases?|chain))+$",
    re.IGNORECASE,
)
_PREFIX = re.compile(
    r"(?:[hmrdz]|hum?|Hs|[rR]h|rm|Dm|At|Sc|Ce|sh|si|[spc]|Ad)-?(?=[A-Z])|(?:pre)?pro-?|phospho-?|anti-?|[chkn]-"
)
_NAMED_AFTER_A_GENE = re.compile(r"(?:[Ll]i?nc|[Cc]irc)[-_]?(?!RNA)[A-Z]")
_MICRO_RNA = re.compile(
    r"(?:[a-z]{3}-)?(?:micro-?RNA|miRNA|miR|(let))[- ]?(\d+[a-z]?(?:-\d(?!p))?)(?:-[35]p|\*)?", re.I
)
_RECEPTOR = re.compile(r"[- ]receptors?\b[- ]?(?:type )?")
_ISOFORM = re.compile(rf"(.{{2,}}\d|.*[A-Z]{{2}})-?(?:[A-Za-z]|{GREEK})|(.*[^\W\d]{{3}})-?\d+")
_GLUED_SUFFIX = re.compile(
    r"(\w{3,}?)(?:[A-Z]\d{2,4}[A-Z]|fl|flox|lox[Pp]?|Cre\w*|c?KO|tm\d\w*|high|low|hi|lo|mut|wt|WT|Δ\w*)"
)
_SYMBOL = re.compile(r"[^\W_]*[A-Z\d][\w-]*")


@lru_cache(maxsize=_CACHED_NAMES)
def enumerated(mention: str) -> tuple[str, ...]:
    """The names in a mention: BRCA1 and BRCA2 in "BRCA1/2", or the mention itself."""
    if mention.isalnum():
        return (mention,)
    mention = _PHOSPHORYLATED.sub("", _DASHES.sub("-", mention))
    if (span := _RANGE.fullmatch(mention)) and 1 < int(span[3]) - int(span[2]) <= _LONGEST_RANGE:
        return (mention, *(f"{span[1]}{number}" for number in range(int(span[2]), int(span[3]) + 1)))
    if types := _TYPES.fullmatch(mention):
        return tuple(dict.fromkeys(f"type {kind} {types[2]}" for kind in re.findall(r"[IVX\d]+", types[1])))
    parts = _SPLIT.split(mention)
    if len(parts) == 1 or _NO_LIST.fullmatch(mention):
        return (mention,)
    parts[0] = _PLURAL_STEM.sub("", parts[0])
    for ending, stem in _ENDINGS:
        others = [found for part in parts[1:] if (found := ending.fullmatch(part))]
        if len(others) == len(parts) - 1 and (first := stem.fullmatch(parts[0])):
            tail = others[-1][2] or ""
            return tuple(dict.fromkeys((parts[0] + tail, *(first[1] + other[1] + tail for other in others))))
    head = ""
    if shared := _SHARED_HEAD.fullmatch(parts[-1]):  # ATM/ATR kinases
        parts[-1], head = shared[1], f" {shared[2]}"
    if all(len(part) > 2 and _SYMBOL.fullmatch(part) for part in parts):
        return tuple(dict.fromkeys(part + head for part in parts))
    return (mention,)


def micro_rna_symbol(name: str) -> str:
    """MIR21 for hsa-miR-21-5p; empty for what is no microRNA's name."""
    micro_rna = _MICRO_RNA.fullmatch(name)
    return f"MIR{micro_rna[1] or ''}{micro_rna[2]}" if micro_rna else ""


def _rephrased(name: str, has_parts: bool) -> list[str]:
    texts = [name]
    if symbol := micro_rna_symbol(name):
        texts.append(symbol)
    if "(" in name and (bracketed := _BRACKETED.fullmatch(name)):
        before, inside, after = bracketed.groups()
        texts += before + after, inside + after
    if has_parts:
        texts += [_GENERIC.sub("", text) for text in texts] + [_RECEPTOR.sub("R", text) for text in texts]
    return texts


@lru_cache(maxsize=_CACHED_NAMES)
def variants(name: str) -> Mapping[str, Variant]:
    """Each spelling as the closest kind of variant that gives it. The name itself is the first."""
    found = {name: Variant.EXACT}
    if _NAMED_AFTER_A_GENE.match(name):
        return found
    add, has_parts = found.setdefault, " " in name or "-" in name
    for text in _rephrased(name, has_parts):
        add(text, Variant.REPHRASED)
    texts = list(found)
    for text in texts:
        if prefix := _PREFIX.match(text):
            add(text[prefix.end() :], Variant.UNPREFIXED)
        if glued := _GLUED_SUFFIX.fullmatch(text):
            add(glued[1], Variant.UNPREFIXED)
    for text in texts:
        if text.endswith(("s", "p")):  # a plural, or a protein named after its gene
            add(text[:-1], Variant.SINGULAR)
    for text in texts:
        add(f"{text} 1", Variant.FIRST_MEMBER)
        add(f"{text} alpha", Variant.FIRST_MEMBER)
    if isoform := _ISOFORM.fullmatch(name):
        add(isoform[1] or isoform[2], Variant.ISOFORM)
    for word in name.split() + name.split("-"):
        if word not in found and len(word) > 2 and _SYMBOL.fullmatch(word):
            add(word, Variant.ONE_WORD)
    return found
