"""Where in a text a variant may begin, and in which way. Most words are spared the whole grammar."""

import re
from enum import IntFlag, auto
from functools import cache
from itertools import groupby
from operator import itemgetter

AMINO_ACIDS = {
    "A": "Ala alanine", "R": "Arg arginine", "N": "Asn asparagine", "D": "Asp aspartate aspartic_acid",
    "C": "Cys cysteine", "Q": "Gln glutamine", "E": "Glu glutamate glutamic_acid", "G": "Gly glycine",
    "H": "His histidine", "I": "Ile isoleucine", "L": "Leu leucine", "K": "Lys lysine", "M": "Met methionine",
    "F": "Phe phenylalanine", "P": "Pro proline", "S": "Ser serine", "T": "Thr threonine", "W": "Trp tryptophan",
    "Y": "Tyr tyrosine", "V": "Val valine",
}  # fmt: skip
THREE_LETTERS = "|".join(names.split()[0] for names in AMINO_ACIDS.values())
AMINO_ACID_WORDS = "|".join(name.replace("_", " ") for names in AMINO_ACIDS.values() for name in names.split()[1:])


def _by_initial(words: str) -> list[str]:
    by_initial = groupby(sorted(words.lower().split("|")), itemgetter(0))
    return [f"[{initial}{initial.upper()}](?i:{'|'.join(word[1:] for word in some)})" for initial, some in by_initial]


def any_case(words: str) -> str:
    """Like `(?i:words)`, but `re` can pass over an alternative by its first letter."""
    return f"(?:{'|'.join(_by_initial(words))})"


class Opening(IntFlag):
    AMINO_ACID = auto()
    RS_NUMBER = auto()
    NUMBER = auto()
    DNA = auto()
    PROTEIN = auto()
    LETTER_AND_NUMBER = auto()
    LETTERS = auto()
    EDIT = auto()
    CODON = auto()
    COUNT = auto()


_RESIDUE_OR_STOP = f"{THREE_LETTERS}|{AMINO_ACID_WORDS}|ter|stop|premature|termination"
_REST_OF_A_PLACE = (
    rf"[-+*\d,._() ]*+(?:[A-Z]|[acgt][/>]|fs|b[ap]|kb|n[tu]|amino|{any_case(f'del|dup|ins|inv|{THREE_LETTERS}')})"
)
"""And the start of a base, a residue, an edit or a unit."""
_COUNTS = "one", "t(?:wo|hree|en)", "f(?:our|ive)", "s(?:ingle|ix|even)", "eight", "nine"

# Where two stand at one place, the first holds. Each pattern starts with a character or a set, which `re` tests fast.
_PATTERNS = {
    Opening.AMINO_ACID: [f"{words}(?![a-z])" for words in _by_initial(_RESIDUE_OR_STOP)],
    Opening.RS_NUMBER: [r"[Rr][Ss] ?\d"],
    Opening.NUMBER: [rf"[-+*] ?\d{_REST_OF_A_PLACE}", rf"[1-9](?![\d.]*[%)]){_REST_OF_A_PLACE}"],
    Opening.DNA: [r"[cgmrn](?:[.:]|-?\d{3})", "nt", "IVS", r"Ex\d"],
    Opening.PROTEIN: ["p[.A-Z]"],
    Opening.LETTER_AND_NUMBER: [r"[A-Z]\d"],
    Opening.LETTERS: [
        "[ACGT](?![BD-FH-SU-Za-z.,;:])",
        "[A-Z] ?(?:[->→⟶]|to|into)",
        r"\((?:[ACGT]|ade|cyt|gua|thy)",
        *("aden", "cyt[io]", "guan", "thym"),
    ],
    Opening.EDIT: ["Δ", "[Dd](?:el|ELTA|F508|up)", "ins"],
    Opening.CODON: ["codon "],
    Opening.COUNT: [f"{count}[- ]?(?:b[ap]|[kM]b|n[tu]|amino)" for count in _COUNTS],
}
_BY_GROUP = dict(enumerate((opening for opening, patterns in _PATTERNS.items() for _ in patterns), 1))
_BEGINS = r"(?<![^\W_]|\.)(?:(?<!\d{3}[-_])|(?=rs\d|[A-Z]\d+[A-Z]\b))"
_SIGN = re.compile(r"[-+](?=\d\d)(?:(?<![\d ]\+)(?=\d{2,5} ?[ACGT][ />])|(?<=-)(?=\d{3,5} ?[ACGT]))")
"""It begins a variant even at the end of a word: the dash of IL1B-511C/T is a minus."""


@cache
def _before_an_opening() -> re.Pattern[str]:
    """Each pattern ends in a group, so a match's `lastindex` tells which it is."""
    openings = "|".join(f"{pattern}()" for patterns in _PATTERNS.values() for pattern in patterns)
    return re.compile(f"[^a-zA-Z0-9](?={openings}){_BEGINS}")


def find_openings(text: str, start: int, end: int) -> list[tuple[int, Opening]]:
    """Those in `text[start:end]`, in order, each with its offset."""
    marks = _before_an_opening().finditer(f" {text}", start, end + 1)
    openings = [(mark.start(), _BY_GROUP[mark.lastindex or 1]) for mark in marks]
    signs = [(sign.start(), Opening.NUMBER) for sign in _SIGN.finditer(text, start, end)]
    return sorted(openings + signs) if signs else openings
