"""The ways in which people write a sequence variant, and its short HGVS form: ΔF508 and p.Phe508del are p.F508del."""

import re
from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from genewire.lexicon.variant_openings import (
    AMINO_ACID_WORDS,
    AMINO_ACIDS,
    THREE_LETTERS,
    Opening,
    any_case,
    find_openings,
)

_BASES = {"A": "adenine adenosine", "C": "cytosine cytidine", "G": "guanine guanosine", "T": "thymine thymidine"}
_LETTERS = {
    name.replace("_", " ").lower(): letter
    for table in (AMINO_ACIDS, _BASES, {"*": "Ter stop stop_codon termination_codon X"})
    for letter, names in table.items()
    for name in names.split()
}
_LOOK_ALIKES = (
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-") | dict.fromkeys("\xa0\u2009\u202f", " ") | {"∆": "Δ"}
)
_LEAST_DNA_POSITION = 100
"""From here on, a change between two of the letters A, C, G and T is taken for DNA: C677T, but G12C and A53T."""
_LEAST_DNA_POSITION_OF_A_AND_T = 1000
"""Alanine and threonine often replace each other, and adenine and thymine seldom: A146T, but T1799A."""

_ALLELE_REACH = 40

_ONE = f"[{''.join(AMINO_ACIDS)}]"
_THREE = f"(?:{THREE_LETTERS})"
_ANY_CASE_THREE = any_case(THREE_LETTERS)
_RESIDUE = f"(?:{_THREE}|{_ONE})"
_STOP = r"(?:Ter|[Ss]top|STOP|X|\*)"
_WORD = f"(?:{any_case(AMINO_ACID_WORDS)}|{_THREE})"
_NEW_WORD = f"(?:{_WORD}|(?:premature )?(?:stop|termination) codon|[Ss]top)"
_BASE_NAME = f"(?:{'|'.join(' '.join(_BASES.values()).split())})"
_BASE_WORD = f"(?:[ACGT]|{_BASE_NAME})"
_BASES_IN_WORDS = f"(?:[ACGT]{{2,12}}|{_BASE_WORD})"
_NOTE = r"(?: residue| codon)?(?: ?\(\w{1,4}\))?(?: residue)?"
_NUMBER = r"[1-9]\d{0,4}"
_ARROW = r" ?(?:-{0,3}>|-{3,4}|→|⟶) ?"
_TO = rf"(?:{_ARROW}|[- ](?:to|into)[- ])"
_REPLACED = r"(?: (?:was |is )?(?:replaced|substituted|changed|mutated|converted))?"
_BY = rf"(?:{_TO}|{_REPLACED} (?:by|with|to|into) )(?:an? )?"
_FOR = r"(?:-for-| (?:(?:substitution|substituted|is substituted) for|for|instead of|in place of) )(?:an? |the )?"
_INTRON = r"IVS[- ]?(?:\d\d?|[IVX]{1,4})"
_OFFSET = r" ?[-+] ?\d{1,5}|\([-+]\d{1,4}\)"
_PLACE = rf"(?:{_INTRON}(?:{_OFFSET}|nt[-+]?\d{{1,4}})|(?:[-+]|\* ?)?(?:\d\d?,\d{{3}}|\d{{1,9}})(?:{_OFFSET})?)"
_LEVEL = r"(?P<level>[cgmr]|n(?!t))(?:\. ?|:|(?=-?\d{3}))"
_PROTEIN = r"p\. ?"
_EDIT = r"(?:del ?ins|del|ins|dup|inv)"
_INSERTED = r"(?: ?[ACGT]{1,60}(?!(?!ins)[a-z])|\([ACGT]{1,60}\)|[acgt]{1,30}|\d{1,5}(?: ?bp)?)?"
_BASES_OF_AN_EDIT = rf"{_INSERTED}(?:/?ins[ACGT]{{1,30}})?"
_NEW_END = rf" ?{_STOP} ?(?:\d{{1,4}}|\?)?|[/+]?\d{{1,4}}{_STOP}?|(?:del|ins)[ACGT]{{1,30}}"
_EXTENSION = rf"(?:ext{_STOP}(?:\d{{1,3}}|\?))?"
_FRAMESHIFT = rf"(?P<fs>{_RESIDUE}? ?fs(?:{_NEW_END})?)"
_CHANGE = (
    r"(?: (?:(?:single[- ])?(?:base|base[- ]pair|nucleotide) |missense |nonsense |point |amino[- ]acid )?"
    r"(?:substitution|mutation|change|exchange|replacement|transition|transversion|polymorphism|SNP|variant)"
    r"(?: (?:was |were )?(?:found|identified|detected|located))?)?"
)
_AT_RESIDUE = (
    r"(?:at|in|of) (?:the )?(?:(?:amino[- ]acid|peptide|codon|residue) )?(?:amino[- ]acid|codon|residue|position) "
)
_AT_BASE = (
    r"(?:at|in) (?:the )?(?:(?:nucleotide|cDNA|base|nt) )?(?:nucleotide|position|base pair|base|bp|nt|np) ?(?:c\.)?"
)
_COUNT = r"(?:\d{1,5}(?:\.\d)?|single|one|two|three|four|five|six|seven|eight|nine|ten)"
_UNIT = r"(?:[- ]?(?:bp|kb|Mb|nt)|[- ](?:base[- ]?pairs?|nucleotides?|bases?|amino[- ]acids?))"
_GAIN_OR_LOSS = "(?:insertion/deletion|deletion/insertion|deletion|insertion|duplication)"
_AT_PLACE = rf" (?:starting |beginning )?(?:{_AT_BASE}|{_AT_RESIDUE}|at (?=-|\d{{3}})){_PLACE}"
_FROM_TO = r"(?:amino acids?|residues|codons|nucleotides|bases|nt) \d{1,5}(?:-| to | through )\d{1,5}"
_DNA_OR_PROTEIN = re.compile(rf"(?P<old>[ACGT])(?P<place>{_NUMBER})(?P<new>[ACGT])")
_EDIT_WORD = "(?P<edit>del|ins|dup)(?:etion|ertion|lication)"


class Certainty(IntEnum):
    """How far the notation alone shows a variant."""

    BARE = 0
    """Cell lines, strains and genes look the same: T47D, S100P."""
    VAGUE = 1
    """A variant where the text is about variants, but with no place, or only one allele: "C to T", -511T."""
    PLAIN = 2


class Written(NamedTuple):
    start: int
    end: int
    form: str
    """An rs number or short HGVS; empty if the words do not say enough."""
    certainty: Certainty


Parts = dict[str, str]


def _letter(name: str) -> str:
    return _LETTERS.get(name.lower().removeprefix("premature ")) or name.strip().upper()


def _letters(names: str) -> str:
    return "".join(map(_letter, re.findall(f"{_THREE}|{_STOP}|{_ONE}", names)))


def _dna(parts: Parts, edit: str) -> str:
    place = parts["place"]
    if not place.isdigit():
        place = re.sub(r"[ ,()]|(?<=IVS)-", "", re.sub(r"nt(?=\d)", "+", place)).replace("nt", "").removeprefix("+")
    if parts.get("last"):
        place += "_" + parts["last"].replace(" ", "")
    return f"{parts.get('level') or 'c'}.{place}{edit}"


def _dna_substitution(parts: Parts) -> str:
    return _dna(parts, f"{_letter(parts['old'])}>{_letter(parts['new'])}")


def _dna_edit(parts: Parts) -> str:
    """A lone base is kept, as in c.35delG. What a range deletes or duplicates follows from it, and is not."""
    edit, bases = parts["edit"].replace(" ", "").lower(), re.sub(r"[ ()/]|bp", "", parts["bases"]).upper()
    if "INS" in bases:
        edit, bases = "delins", bases.partition("INS")[2]
    elif edit == "delta":
        edit = "del"
    return _dna(parts, edit if parts.get("last") and edit in ("del", "dup") else edit + bases)


def _dna_edit_in_words(parts: Parts) -> str:
    return _dna(parts, parts["edit"] + _letter(parts["bases"]))


def _substitution(parts: Parts) -> str:
    old, new = _letter(parts["old"]), _letter(parts["new"])
    return f"p.{old}{parts['place']}{'=' if new == old else new}"


def _either_substitution(parts: Parts) -> str:
    letters = {parts["old"], parts["new"]}
    least = _LEAST_DNA_POSITION_OF_A_AND_T if letters == {"A", "T"} else _LEAST_DNA_POSITION
    is_dna = letters <= set(_BASES) and int(parts["place"]) >= least
    return _dna_substitution(parts) if is_dna else _substitution(parts)


def both_readings(words: str) -> tuple[str, ...]:
    """The forms of words that may be DNA or protein, as G380A may. None for other words."""
    found = _DNA_OR_PROTEIN.fullmatch(words)
    return (_dna_substitution(found.groupdict()), _substitution(found.groupdict())) if found else ()


def _protein_edit(parts: Parts) -> str:
    last = f"_{_letter(parts['last_old'])}{parts['last']}" if parts.get("last") else ""
    edit = "fs" if parts.get("fs") else (parts.get("edit") or "del").replace(" ", "").lower().removesuffix("ta")
    inserted = _letters(parts.get("new", "")) if "ins" in edit else ""
    return f"p.{_letter(parts['old'])}{parts['place']}{last}{edit}{inserted}"


def _unplaced(parts: Parts) -> str:
    return ""


class _Notation(NamedTuple):
    openings: Opening
    """It is tried only where one of these stands."""
    pattern: str
    form: Callable[[Parts], str]
    certainty: Certainty = Certainty.PLAIN


_OLD, _AT = f"(?P<old>{_RESIDUE})", f"(?P<place>{_NUMBER})"
_RANGE = rf"(?:[_-](?P<last_old>{_RESIDUE})(?P<last>{_NUMBER}))?"
_DNA_PLACE = f"(?P<place>{_PLACE})"
_P = rf"(?:{_PROTEIN}\(?|p(?={_THREE}))"

# Where two begin at one place, the first that matches holds.
_NOTATIONS = (
    _Notation(
        Opening.RS_NUMBER,
        r"(?:rs|RS|Rs) ?(?P<number>[1-9]\d{2,9})(?:[ACGT](?:[/>][ACGT])?)?",
        lambda parts: f"rs{parts['number']}",
    ),
    # p.Arg58fs, p.N102DfsX4, F508del, p.Asp46_Gln48delinsGlu, ΔF508, DF508, delE746
    _Notation(
        Opening.PROTEIN | Opening.LETTER_AND_NUMBER | Opening.AMINO_ACID,
        rf"{_P}?{_OLD}{_AT} ?{_FRAMESHIFT}",
        _protein_edit,
    ),
    _Notation(
        Opening.PROTEIN | Opening.LETTER_AND_NUMBER | Opening.AMINO_ACID,
        rf"{_P}?{_OLD}{_AT}{_RANGE} ?(?P<edit>{_EDIT}|Del(?:ta)?)(?:(?P<new>{_RESIDUE}{{1,12}})|\d\d?)?",
        _protein_edit,
    ),
    _Notation(
        Opening.EDIT,
        rf"(?:Δ|[Dd]elta|DELTA|[Dd]el)[- ]?\(?{_OLD}[- (]?(?P<place>[1-9]\d{{1,3}}){_RANGE}",
        _protein_edit,
    ),
    _Notation(
        Opening.LETTER_AND_NUMBER | Opening.AMINO_ACID, rf"{_OLD}(?P<place>[1-9]\d{{1,3}}) deletion", _protein_edit
    ),
    _Notation(Opening.EDIT, r"[Dd](?P<old>F)(?P<place>508)", _protein_edit),
    # c.35delG, 5382insC, c.429_452dup, 125-126insAA
    _Notation(
        Opening.NUMBER | Opening.DNA,
        rf"(?:{_LEVEL})?(?P<place>\d{{1,9}})-(?P<last>\d{{2,9}})(?<!-\d\d) ?(?P<edit>{_EDIT})"
        rf"(?P<bases>{_BASES_OF_AN_EDIT})",
        _dna_edit,
    ),
    _Notation(
        Opening.NUMBER | Opening.DNA,
        rf"(?<!xon )(?:{_LEVEL})?{_DNA_PLACE}(?:_(?P<last>{_PLACE}))?[- ]?"
        rf"(?P<edit>delta(?=[ACGT])|(?i:{_EDIT}))"
        rf"(?P<bases>{_BASES_OF_AN_EDIT})",
        _dna_edit,
    ),
    # c.1138G>A, IVS3+1G>A, -511C/T, c.G1714C, G-395A
    _Notation(
        Opening.NUMBER | Opening.DNA,
        rf"(?:{_LEVEL}|nt ?)?{_DNA_PLACE}(?:_(?P<last>{_PLACE}))?(?: |(?<=\d{{3}}),)?"
        rf"(?P<old>[ACGT]{{1,9}})(?:{_ARROW}| ?to ?)(?P<new>[ACGT]{{1,9}})",
        _dna_substitution,
    ),
    _Notation(
        Opening.DNA,
        rf"(?=IVS|[cg]\.)(?:{_LEVEL})?{_DNA_PLACE}[ ,]?(?P<old>(?i:[acgt]))(?:{_ARROW}|-)(?P<new>(?i:[acgt]))",
        _dna_substitution,
    ),
    _Notation(
        Opening.NUMBER | Opening.DNA,
        rf"(?:{_LEVEL})?(?!\d\D){_DNA_PLACE}(?:,? | ?\()?(?P<old>[ACGT])/(?P<new>[ACGT])",
        _dna_substitution,
    ),
    _Notation(Opening.DNA, rf"{_LEVEL}(?P<old>[ACGT]){_DNA_PLACE}(?:{_ARROW})?(?P<new>[ACGT])", _dna_substitution),
    _Notation(Opening.LETTERS, r"(?P<old>[ACGT])\(?(?P<place>[-+]\d{2,5})\)? ?(?P<new>[ACGT])", _dna_substitution),
    # -491a/t, -87 (C-A), T/G(-13915), G6410 by T; and c.850C4T and c.4600A_G, whose ">" was lost in typesetting
    _Notation(Opening.NUMBER, r"(?P<place>[-+]?\d{3,5})(?P<old>[acgt])[/>](?P<new>[acgt])", _dna_substitution),
    _Notation(
        Opening.NUMBER | Opening.DNA,
        rf"(?!\d\D){_DNA_PLACE} ?\((?P<old>[ACGT])(?:{_ARROW}|-)(?P<new>[ACGT])",
        _dna_substitution,
    ),
    _Notation(
        Opening.LETTERS,
        rf"(?P<old>[ACGT])(?:{_ARROW}|/)(?P<new>[ACGT]) ?\((?P<place>[-+]\d{{2,5}})\)",
        _dna_substitution,
    ),
    _Notation(
        Opening.LETTER_AND_NUMBER,
        rf"(?P<old>[ACGT])(?P<place>\d{{3,5}})(?:{_TO}| by )(?P<new>[ACGT])",
        _dna_substitution,
    ),
    _Notation(Opening.DNA, rf"{_LEVEL}{_DNA_PLACE} ?(?P<old>[ACGT])[4_-](?P<new>[ACGT])", _dna_substitution),
    # A lost stop codon: p.Ter423Leu, p.*423Leuext*14, X423L
    _Notation(
        Opening.PROTEIN | Opening.AMINO_ACID,
        rf"(?:{_PROTEIN}\(?|(?=Ter))(?P<old>{_STOP}){_AT}(?P<new>{_RESIDUE}){_EXTENSION}",
        _substitution,
    ),
    _Notation(
        Opening.LETTER_AND_NUMBER,
        rf"(?P<old>X)(?P<place>[1-9]\d{{2,3}})(?P<new>{_ONE}){_EXTENSION}",
        _substitution,
        Certainty.BARE,
    ),
    # p.V600E, Arg399Gln, Gly(388)Arg, Cys 23 Ser, valine-539-aspartic acid, leucine 269 to phenylalanine, V600E
    _Notation(
        Opening.PROTEIN,
        rf"{_P}(?P<old>{_ANY_CASE_THREE}|{_ONE}) ?{_AT}(?P<new>{_ANY_CASE_THREE}|{_STOP}| ?{_ONE}|=|\?)",
        _substitution,
    ),
    _Notation(
        Opening.NUMBER | Opening.PROTEIN,
        rf"(?:{_PROTEIN})?{_AT} ?(?P<old>{_ANY_CASE_THREE}){_ARROW}(?P<new>{_ANY_CASE_THREE}|{_STOP})",
        _substitution,
    ),
    _Notation(
        Opening.AMINO_ACID,
        rf"(?P<old>{_WORD}|{_ANY_CASE_THREE}(?=\d))[- ]?\(?{_AT}\)?(?:(?: ?\([ACGT]{{3}}\))?{_BY}|[- ])?"
        rf"(?P<new>{_NEW_WORD}|{_STOP}|(?<=[\d>]){_ANY_CASE_THREE})(?:\([ACGT]{{3}}\))?(?![- (]?\d)",
        _substitution,
    ),
    _Notation(
        Opening.LETTER_AND_NUMBER,
        rf"(?P<old>{_ONE}){_AT}(?:{_ARROW})?(?P<new>{_STOP}|{_ONE})(?:/{_ONE}(?![^\W_]))*",
        _either_substitution,
        Certainty.BARE,
    ),
    _Notation(
        Opening.NUMBER,
        rf"(?!\d\d )(?P<place>[1-9]\d{{1,3}}) ?(?P<old>{_RESIDUE})[/>](?P<new>{_RESIDUE})",
        _substitution,
        Certainty.BARE,
    ),
    # In words
    _Notation(
        Opening.AMINO_ACID,
        rf"(?P<old>{_WORD}){_NOTE}(?:{_BY}|/)(?P<new>{_NEW_WORD}){_NOTE}{_CHANGE} "
        rf"{_AT_RESIDUE}{_AT}",
        _substitution,
    ),
    _Notation(
        Opening.AMINO_ACID,
        rf"(?P<new>{_NEW_WORD}){_NOTE}{_FOR}(?P<old>{_WORD})(?:{_NOTE}{_CHANGE} {_AT_RESIDUE}|[- ]?){_AT}",
        _substitution,
    ),
    _Notation(Opening.CODON, rf"codon {_AT}(?:,| from) (?P<old>{_WORD}){_TO}(?P<new>{_NEW_WORD})", _substitution),
    _Notation(
        Opening.LETTERS,
        rf"\(?(?P<old>{_BASE_WORD})(?:{_BY}|/)(?P<new>{_BASE_WORD})\)?{_CHANGE} (?:{_AT_BASE}|at ){_DNA_PLACE}",
        _dna_substitution,
    ),
    _Notation(
        Opening.LETTERS,
        rf"(?P<old>{_ONE}){_TO}(?P<new>{_ONE}){_CHANGE} (?!at codon)(?:{_AT_RESIDUE}){_AT}",
        _substitution,
    ),
    _Notation(
        Opening.EDIT,
        rf"{_EDIT_WORD} of (?:an? )?(?P<bases>{_BASES_IN_WORDS}) {_AT_BASE}{_DNA_PLACE}",
        _dna_edit_in_words,
    ),
    _Notation(
        Opening.LETTERS,
        rf"(?P<bases>{_BASES_IN_WORDS}) {_EDIT_WORD}{_CHANGE} (?:{_AT_BASE}|at ){_DNA_PLACE}",
        _dna_edit_in_words,
    ),
    _Notation(
        Opening.AMINO_ACID,
        rf"(?P<old>{_WORD}){_NOTE} {_AT_RESIDUE}{_AT}{_BY}(?P<new>{_NEW_WORD})",
        _substitution,
    ),
    # Too little to tell which variant it is
    _Notation(
        Opening.LETTERS,
        rf"\(?{_BASES_IN_WORDS}(?:{_BY}|/){_BASES_IN_WORDS}\)?{_CHANGE} (?:at|in|of) codon \d+",
        _unplaced,
        Certainty.VAGUE,
    ),
    _Notation(
        Opening.CODON, rf"codon \d+,? \(?{_BASES_IN_WORDS}(?:{_TO}|/){_BASES_IN_WORDS}", _unplaced, Certainty.VAGUE
    ),
    _Notation(
        Opening.NUMBER | Opening.LETTERS, rf"(?:\d{{2,5}} )?[ACGT]{{3}}{_TO}[ACGT]{{2,3}}", _unplaced, Certainty.VAGUE
    ),
    _Notation(
        Opening.AMINO_ACID,
        rf"{_WORD}{_NOTE}(?:{_TO}(?:an? )?|{_REPLACED} by (?:an? )?| with an? |-for-){_NEW_WORD}(?: \(\w{{1,4}}\))?",
        _unplaced,
        Certainty.VAGUE,
    ),
    _Notation(Opening.AMINO_ACID, rf"{_THREE}-?\d{{1,4}}{_ARROW}{_THREE}-?\d{{1,4}}", _unplaced, Certainty.VAGUE),
    _Notation(
        Opening.DNA, rf"{_INTRON}(?:nt[-+]?\d{{1,4}}|(?:{_OFFSET})(?: ?[ACGT]{{1,2}})?)", _unplaced, Certainty.VAGUE
    ),
    _Notation(
        Opening.EDIT,
        rf"(?:Δ|[Dd]el(?:ta)?)\d{{2,4}}-\d{{2,4}}|(?:del|ins)(?:[ACGT]{{1,20}}|{_RESIDUE}\d{{2,4}})",
        _unplaced,
        Certainty.VAGUE,
    ),
    _Notation(Opening.LETTERS, rf"{_BASE_NAME}{_NOTE}{_BY}{_BASE_NAME}{_NOTE}", _unplaced, Certainty.VAGUE),
    _Notation(
        Opening.LETTERS, rf"(?:[ACGT]{{1,12}}|{_BASE_NAME}) {_GAIN_OR_LOSS}{_AT_PLACE}", _unplaced, Certainty.VAGUE
    ),
    _Notation(Opening.LETTERS, rf"(?:[ACGT]{{3,12}}|{_BASE_NAME}) {_GAIN_OR_LOSS}", _unplaced, Certainty.VAGUE),
    _Notation(
        Opening.EDIT, rf"{_GAIN_OR_LOSS} of (?:{_FROM_TO}|{_WORD}[- ]?\d+|[ACGT]{{3,20}})", _unplaced, Certainty.VAGUE
    ),
    _Notation(
        Opening.NUMBER | Opening.PROTEIN,
        rf"(?:{_PROTEIN})?\d{{2,4}}(?:del|ins|dup){_RESIDUE}{{1,12}}|\d{{2,4}}fs(?:{_NEW_END})?",
        _unplaced,
        Certainty.VAGUE,
    ),
    _Notation(Opening.LETTERS, r"(?:CAG|CGG|CTG|GAA) repeat|\([ACGT]{2,8}\)\d\d?", _unplaced, Certainty.VAGUE),
    _Notation(Opening.LETTERS, rf"[ACGT] allele at (?:position )?{_PLACE}", _unplaced, Certainty.VAGUE),
    _Notation(Opening.DNA, rf"Ex\d\d?[-+]\d{{1,4}} ?[ACGT]{_ARROW}[ACGT]", _unplaced, Certainty.VAGUE),
    _Notation(Opening.EDIT, rf"{_GAIN_OR_LOSS} of {_COUNT}{_UNIT}(?:{_AT_PLACE})?", _unplaced, Certainty.VAGUE),
    _Notation(
        Opening.LETTERS,
        rf"[ACGT]{{1,2}}{_TO}[ACGT]{{1,2}}|(?!A/A|C/C|G/G|T/T)[ACGT]/[ACGT]",
        _unplaced,
        Certainty.VAGUE,
    ),
    _Notation(
        Opening.NUMBER | Opening.COUNT,
        rf"{_COUNT}{_UNIT}(?: [a-z-]{{4,10}})?(?: \(\w+\))? {_GAIN_OR_LOSS}(?:{_AT_PLACE})?",
        _unplaced,
        Certainty.VAGUE,
    ),
    _Notation(
        Opening.EDIT, r"(?:del|dup|ins)\d{1,4}(?:bp|[A-Z]{1,9})|(?:Δ|[Dd]elta)[1-9]\d", _unplaced, Certainty.VAGUE
    ),
    _Notation(
        Opening.NUMBER | Opening.PROTEIN,
        rf"{_PROTEIN}{_RESIDUE}{_NUMBER}|[1-9]\d{{1,3}}{_THREE}",
        _unplaced,
        Certainty.VAGUE,
    ),
    _Notation(
        Opening.NUMBER | Opening.DNA,
        r"(?!-?293T)(?:c\.)?(?:[-+]\d{2,5} ?|[1-9]\d{2,4})[ACGT]{1,2}",
        _unplaced,
        Certainty.VAGUE,
    ),
)
_ENDS = r"(?![^\W_]|\.\d|(?<!>[ACGT])_\d)"


@cache
def _compiled(number: int) -> re.Pattern[str]:
    return re.compile(f"(?:{_NOTATIONS[number].pattern}){_ENDS}")


@cache
def _tried_at(opening: Opening) -> list[tuple[int, re.Pattern[str]]]:
    return [(number, _compiled(number)) for number, one in enumerate(_NOTATIONS) if opening in one.openings]


@lru_cache(maxsize=1 << 14)
def _form(number: int, words: str) -> str:
    found = _compiled(number).fullmatch(words)
    return _NOTATIONS[number].form(found.groupdict("")) if found else ""


def plain_marks(text: str) -> str:
    """With one kind of dash, space and delta, and every offset as it was."""
    for mark, plain in () if text.isascii() else _LOOK_ALIKES.items():
        text = text.replace(mark, plain)
    return text


def find_variants(text: str, start: int = 0, end: int | None = None) -> Iterator[Written]:
    """Those in `text[start:end]`, which has been through `plain_marks`."""
    end = len(text) if end is None else end
    for at, opening in find_openings(text, start, end):
        for number, notation in _tried_at(opening) if at >= start else ():
            if found := notation.match(text, at, end):
                words, start = found[0], found.end()
                closes = text.startswith(")", start) and words.count("(") > words.count(")")
                yield Written(at, start + closes, _form(number, words), _NOTATIONS[number].certainty)
                break


@cache
def _allele() -> re.Pattern[str]:
    before = rf"(?:{_WORD}|[ACGT] allele|\(?{_ONE}\)? allele|[ACGT]) at (?:the )?(?:codon|residue|position|nucleotide) "
    return re.compile(
        rf"(?<![\w-])(?:(?:{_WORD}[- ]?|{_ONE}|{before}[-+]?)(?P<after>\d+)"
        rf"|[-+]?(?P<before>\d+) ?(?:{_THREE}|[ACGT]{{2}}|(?<! ){_ONE}|[ACGT](?= allele)))(?![\w/>]|[.-]\d)"
    )


def find_alleles(text: str, place: str) -> Iterator[Written]:
    """One residue or base at a place where the text has a variant: Cys326, 399 Gln, 196R."""
    at = text.find(place)
    while at >= 0:
        end = at + len(place)
        is_whole_number = not text[at - 1 : at].isdecimal() and not text[end : end + 1].isdecimal()
        for found in (
            _allele().finditer(text, max(at - _ALLELE_REACH, 0), at + _ALLELE_REACH) if is_whole_number else ()
        ):
            if found.span("after" if found["after"] else "before") == (at, end):
                yield Written(*found.span(), "", Certainty.VAGUE)
        at = text.find(place, at + 1)


def short_form(name: str) -> str | None:
    """Of a name that is one variant and nothing more, in any letter case."""
    typed = " ".join(plain_marks(name).split())
    recased = re.sub(f"(?i){THREE_LETTERS}", lambda found: found[0].title(), typed.upper())
    recased = re.sub(r"^[CGMPR]\.|^RS|DELTA|DEL|INS|DUP|FS", lambda found: found[0].lower(), recased)
    for spelling in (typed, recased):
        found = next(find_variants(spelling), None)
        if found and found.form and (found.start, found.end) == (0, len(spelling)):
            return found.form
    return None
