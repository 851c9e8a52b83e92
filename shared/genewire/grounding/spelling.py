"""What can be told of a name from its characters alone."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from genewire.errors import GenewireError
from genewire.formats.cells import is_date, split_row, without_point
from genewire.lexicon.species import BY_NAME, FLY, HUMAN, MOUSE, RAT, ZEBRAFISH
from genewire.lexicon.variants import enumerated

LONGEST_NAME = 300
OTHER_SPECIES = 0
SMALL_WORDS = frozenset(("as", "at", "by", "for", "if", "in", "is", "not", "of", "on", "or", "to", "vs", "with"))
"""Of English. Many are symbols in flies."""

_DASHES = re.compile("[\u2010-\u2015\u2212]")
_QUOTED = re.compile(r"""["'“‘`]([^"'“”‘’`]*)["'”’`]""")
_DAY_AND_MONTH = re.compile(r"\d\d?/\d\d?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_DAYS_OF_THIS_CENTURY = range(36526, 55000)
_LAST_MEMBER_BY_MONTH = {3: 11, 9: 15}  # MARCH11 and SEPT15

_SPECIES = "|".join(sorted(map(re.escape, BY_NAME.keys() - {"cat"}), key=len, reverse=True))  # CAT is catalase
_SPECIES_FIRST = re.compile(rf"(?P<species>{_SPECIES}):? (?P<name>.+)", re.IGNORECASE)
_SPECIES_LAST = re.compile(rf"(?P<name>.+?)(?:,? \(?| in |_)(?P<species>{_SPECIES})\)?", re.IGNORECASE)
_MAY_NAME_SPECIES = re.compile(_SPECIES)  # much quicker than the two above
_TAXON_LAST = re.compile(r"(?P<name>.+) \(taxon (?P<taxon>[0-9]{1,9})\)")
_MIRBASE = re.compile(r"(?!pr[ei])(?P<species>[a-z]{3})[-.](?P<name>(?:mir|let)[-.].+)", re.IGNORECASE)
_MIRBASE_SPECIES = {"hsa": HUMAN, "mmu": MOUSE, "rno": RAT, "dre": ZEBRAFISH, "dme": FLY} | {
    code: BY_NAME[name]
    for code, name in {"cel": "worm", "ath": "arabidopsis", "gga": "chicken", "ssc": "pig", "bta": "cattle"}.items()
}
_HOLDS_ID = re.compile(r"^\d|[ ,/]\d{3}")  # "BRCA1/2" ends in a member's number, but "BRCA1, 7157" in an ID
_SEPARATOR = re.compile(r"[\t\n;,|]|///|::")
_PROTEIN_BY_MASS = re.compile(r"^(?!.*\b[pP]\d+[/,]).*(?:[,/&]| and| or) ?[pP]\d\d")  # MDM2/p53, not p50/p65
_CONJUNCTIONS = ("and", "or", "OR", "&", "vs", "vs.", "versus")
_SLASH = re.compile(r"(?<!\+)/")  # Na+/K+ is one word
_DECORATION = re.compile(
    r"""^(?: \d+[.)]\ | [-*•]\ | p-(?=\w{3}) | hs-(?=[A-Z]) | (?i:
        (?:cleaved|phospho|phosphorylated|total|active|activated|mutant|wild[-\ ]type|recombinant|anti)[-\ ] ))
    | (?i: \ (?:gene|protein|mRNA) )$
    | (?<=\w) \* \d[\w:]* $""",
    re.VERBOSE,
)
_HLA_SEROTYPE = re.compile(r"(HLA-[ABC])w?\d\d?")
_GREEK_LETTER = re.compile("[α-ρσ-ω]")
_BRACKETED = re.compile(r"([^()]+?) ?[(\[]([^()\[]+)[)\]]")
_HYPHENATED = re.compile(r"([A-Z][A-Z0-9]{2,})-([A-Z][A-Z0-9]{2,})")


def is_frame(given: object) -> bool:
    """Iterating over a data frame gives its headings, which is never what was meant."""
    return hasattr(given, "columns") and hasattr(given, "to_csv")


def given_names(names: object) -> Iterable[object]:
    """From one name or ID, from several, or from a data frame that has one column."""
    if isinstance(names, str | bytes) or not isinstance(names, Iterable):
        return [names]
    if not is_frame(names):
        return names
    frame: Any = names
    if len(frame.columns) != 1:
        raise GenewireError(f"give one column of the data frame, which has {len(frame.columns):,}")
    return list(frame.iloc[:, 0])


def as_text(value: object) -> str:
    """Empty for what Python, NumPy and pandas use for a missing value."""
    if isinstance(value, str):
        return value
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return "" if text in ("None", "nan", "<NA>", "NaT") else text


def tidied(name: str) -> str:
    """Without the invisible characters, typographic dashes, quotation marks and spaces that pasting brings."""
    if name.isascii() and name.isalnum():
        return name
    if not name.isascii():
        visible = (character for character in name if unicodedata.category(character) not in ("Cf", "Cs"))
        name = _DASHES.sub("-", unicodedata.normalize("NFKC", "".join(visible)))
    name = " ".join(name.replace("\t", ";").split()).strip(",;| ")
    if quoted := _QUOTED.fullmatch(name):
        name = quoted[1].strip()
    return without_point(name)


def reads_as_date(name: str) -> bool:
    return is_date(name) or bool(_DAY_AND_MONTH.fullmatch(name))


def is_day_number(name: str) -> bool:
    """Whether this is how a spreadsheet counts the date that it reads into MARCH1 to MARCH11 or SEPT1 to SEPT15."""
    if not (len(name) == 5 and name.isdecimal() and int(name) in _DAYS_OF_THIS_CENTURY):
        return False
    day = _SPREADSHEET_EPOCH + timedelta(int(name))
    return day.day <= _LAST_MEMBER_BY_MONTH.get(day.month, 0)


def looks_like_symbol(word: str) -> bool:
    return " " not in word and not word.isdecimal() and (word.isupper() or any(map(str.isdigit, word)))


def with_species(name: str) -> tuple[str, int] | None:
    """The name proper and the taxon, of such as "mouse p53", "p53 (mouse)" and "mmu-miR-155"."""
    if found := _MIRBASE.fullmatch(name):
        return found["name"], _MIRBASE_SPECIES.get(found["species"].lower(), OTHER_SPECIES)
    if found := _TAXON_LAST.fullmatch(name):
        return found["name"], int(found["taxon"])
    if not _MAY_NAME_SPECIES.search(name.casefold()):
        return None
    if found := _SPECIES_FIRST.fullmatch(name) or _SPECIES_LAST.fullmatch(name):
        return found["name"], BY_NAME.get(found["species"].casefold(), OTHER_SPECIES)
    return None


def plainer(name: str) -> str:
    """Without what says which form of the gene is meant, as in "cleaved PARP", "PD-1 protein" and "CYP2D6*4"."""
    serotype = _HLA_SEROTYPE.fullmatch(name)
    return serotype[1] if serotype else _DECORATION.sub("", name).strip()


def greek_in_words(name: str) -> str:
    """ROR-gamma-t for RORγt."""
    spelt = _GREEK_LETTER.sub(lambda letter: f"-{unicodedata.name(letter[0]).split()[-1].lower()}-", name)
    return name if spelt == name else spelt.replace("--", "-").strip("-")


def with_second_name(name: str) -> tuple[str, ...]:
    """Both names of such as "PD-1 (PDCD1)", or nothing."""
    found = _BRACKETED.fullmatch(name)
    return tuple(map(str.strip, found.groups())) if found else ()


def fusion_partners(name: str) -> tuple[str, ...]:
    """Both halves of what has the form of EML4-ALK, or nothing."""
    found = _HYPHENATED.fullmatch(name)
    return found.groups() if found and not _HLA_SEROTYPE.fullmatch(name) else ()


def is_separated(name: str) -> bool:
    return bool(_SEPARATOR.search(name))


def has_several_species(name: str) -> bool:
    """As "p53 (mouse), p53 (rat)" has."""
    return sum(bool(with_species(piece)) for piece in written_pieces(name)) > 1 if is_separated(name) else False


def pieces(name: str) -> list[str]:
    """The names that this would hold if it were several; nothing if it cannot be."""
    return _spelt_out(name) or written_pieces(name)


def _spelt_out(name: str) -> list[str]:
    """BRCA1 and BRCA2 for BRCA1/2; nothing if this is no such shorthand."""
    if len(name) > LONGEST_NAME or _HOLDS_ID.search(name) or _PROTEIN_BY_MASS.search(name):
        return []
    members = enumerated(name)
    return [member for member in members if member != name] if len(members) > 1 else []


def written_pieces(name: str) -> list[str]:
    """The same, with no piece read as the ending of the first."""
    if '"' in name and "," in name:
        found = split_row(name, ",")
    elif is_separated(name):
        found = _SEPARATOR.split(name)
    else:
        words = [word for word in name.split() if word not in _CONJUNCTIONS]
        found = [
            part for word in words for part in ([word] if word != name and _spelt_out(word) else _SLASH.split(word))
        ]
    found = list(filter(None, map(tidied, found)))
    return found if len(found) > 1 else []
