"""The keys under which names of diseases and chemicals are looked up, by the tagger and the catalog alike."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b

_CACHED = 1 << 14
_KEY_BYTES = 6
_HASHER = blake2b(digest_size=_KEY_BYTES)
KEYS: int = 256**_KEY_BYTES
NO_KEY = 0
"""One that no name has."""
_LONGEST_CASED = 3
_SHORTEST_STEM = 4

SALT = (
    "hydrochloride|dihydrochloride|trihydrochloride|hydrobromide|dihydrobromide|hcl|sodium|disodium|calcium|potassium"
    "|bromide|acetate|besylate|citrate|fumarate|maleate|mesylate|succinate|sulfate|tartrate|tosylate"
)
"""What a drug's name may have beside it."""

_GREEK = str.maketrans(
    {"ß": "beta", "’": "'"}
    | {chr(code): unicodedata.name(chr(code)).split()[-1].lower() for code in range(ord("α"), ord("ω") + 1)}
)
_UNREAD = re.compile(r"'s\b|[\u0300-\u036f®]|-(?<=\b[Nn]on-)")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_BRITISH = re.compile(r"[aou](?:(?<!u)(?=e[a-z])|(?<=tumou)|(?<=behaviou))")
_ENDINGS = "ation ical ally ities ity tic sis ses ous ism ing ies ive ion ia ias ic al ed es us um a e i s y"
_BACKWARDS = [(ending + plural)[::-1] for ending in _ENDINGS.split() for plural in ("", "s")]
_ENDING_BACKWARDS = re.compile(f"(?:{'|'.join(sorted(_BACKWARDS, key=len, reverse=True))})(?=.{{{_SHORTEST_STEM}}})")
"""The longest ending, perhaps in the plural. A word is read from its end, which spares trying each of its letters."""

_FILLERS = {"of", "the", "and", "or", "in", "to", "with", "type", "due", "by", "for", "form", "an"}
_SAME_MEANING = [
    "neoplasm cancer cancerous tumor tumoral malignancy neoplasia neoplastic",
    "disease disorder condition illness",
    "abnormality anomaly malformation defect",
    "injury damage",
    "deficiency deficient",
    "hemorrhage bleeding",
    "hereditary inherited familial heritable",
    "kidney renal",
    "liver hepatic",
    "heart cardiac",
    "lung pulmonary",
    "stomach gastric",
    "brain cerebral",
    "eye ocular",
    "skin cutaneous",
    "mouth oral",
    "breast mammary",
    "muscle muscular",
    "ovary ovarian",
    "pancreas pancreatic",
    "prostate prostatic",
    "uterus uterine",
    "cervix cervical",
    "larynx laryngeal",
    "testis testicular",
    "tooth teeth dental",
    "bone skeletal osseous",
    "artery arterial",
    "vein venous",
    "nose nasal",
    "esophagus esophageal",
    "pharynx pharyngeal",
    "intestine bowel",
    "congenital congenita",
    "hypoplasia hypoplastic",
    "dysplasia dysplastic",
    "virus viral",
    "metastasis metastatic",
    "inflammation inflammatory",
    "diabetes diabetic",
    "epilepsy epileptic",
    *("1 i", "2 ii", "3 iii", "4 iv", "6 vi", "7 vii", "8 viii"),
]


def _american(word: str) -> str:
    """Of a word in small letters."""
    if "ae" in word or "oe" in word or "ou" in word:
        word = _BRITISH.sub("", word)
    return word.replace("sulph", "sulf")


def _without_ending(word: str) -> str:
    ending = _ENDING_BACKWARDS.match(word[::-1])
    return word[: -ending.end()] if ending else word


_STANDS_FOR = {
    _without_ending(_american(word)): _without_ending(words[0])
    for words in map(str.split, _SAME_MEANING)
    for word in words
}


def text_key(text: str) -> int:
    hasher = _HASHER.copy()
    hasher.update(text.encode())
    return int.from_bytes(hasher.digest())


_Read = tuple[str, str, tuple[str, ...], tuple[int, ...]]
"""Letters and digits as they are written and as they are compared, their stems, and the stems' keys."""


def _read_word(written: str) -> _Read:
    word = _american(written.lower())
    if word in _FILLERS:
        return written, word, (), ()
    stem = _without_ending(word)
    stem = _STANDS_FOR.get(stem, stem)
    return written, word, (stem,), (text_key(stem),)


@lru_cache(maxsize=_CACHED)
def _read(unspaced: str) -> _Read:
    if not unspaced.isascii():
        unspaced = unicodedata.normalize("NFKD", unspaced).translate(_GREEK)
    if unspaced.isalpha() or _WORD.fullmatch(unspaced):
        return _read_word(unspaced)
    written = compared = ""
    own: tuple[str, ...] = ()
    keys: tuple[int, ...] = ()
    for word in _WORD.findall(_UNREAD.sub("", unspaced)):
        _, as_compared, its_stems, its_keys = _read(word)
        written += word
        compared += as_compared
        own += its_stems
        keys += its_keys
    return written, compared, own, keys


def read_name(name: str) -> tuple[str, tuple[int, ...]]:
    """Its spelling, and the keys of its stems, with any repeats."""
    written = compared = ""
    keys: tuple[int, ...] = ()
    for unspaced in name.split():
        as_written, as_compared, _, its_keys = _read(unspaced)
        written += as_written
        compared += as_compared
        keys += its_keys
    return written if len(written) <= _LONGEST_CASED else compared, keys


def spelling(name: str) -> str:
    """Without punctuation, possessives or British spellings. Case counts only in the shortest: CO is not Co."""
    return read_name(name)[0]


def keyed_stems(name: str) -> dict[str, int]:
    """Those of the words that carry meaning, in order, each with its key."""
    keyed = {}
    for unspaced in name.split():
        _, _, own, keys = _read(unspaced)
        for at, stem in enumerate(own):
            keyed[stem] = keys[at]
    return keyed


def stems(name: str) -> list[str]:
    return list(keyed_stems(name))


def key_of_spelling(type_code: int, spelt: str) -> int:
    return text_key(f"{type_code} {spelt}")


def spelling_key(type_code: int, name: str) -> int:
    return key_of_spelling(type_code, spelling(name))


def key_of_stems(type_code: int, stem_keys: Iterable[int]) -> int:
    """Their order does not count, so that "renal tumours" and "Neoplasm of the kidney" have one key: a sum."""
    return sum(stem_keys, type_code) % KEYS


def meaning_key(type_code: int, some_stems: Iterable[str]) -> int:
    return key_of_stems(type_code, map(text_key, some_stems))
