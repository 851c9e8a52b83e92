"""The order in which a name is tried: as an ID or symbol, as one name, with something added, and as several names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from genewire.formats.cells import is_missing, is_number
from genewire.grounding import spelling
from genewire.grounding.groundings import LISTED_AS, UNKNOWN, Grounding
from genewire.grounding.official_names import Officials, lists_mitochondrial_genes
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.species import FLY, HUMAN, filed_under, species_name, species_rank, tax_id

if TYPE_CHECKING:
    from genewire.grounding.sense_choice import SenseChooser

Answers = dict[str, Grounding]

_SEPARATOR = re.compile("[ /,;|]|::")
_PLAIN_WORD = re.compile(r"\b[a-z]{3,}\b")
_OPERATOR = re.compile(" (AND|NOT|not) ")
_NO_OPERATORS = {
    "AND": "a query with AND: list the genes without it, and ask for all of them",
    "NOT": "a query with NOT, and genes cannot be left out of a search",
}
_FUSED = re.compile("fusion|chimer|oncogene", re.IGNORECASE)
_SHORTEST_SURE_SYMBOL = 3
"""A shorter word or number may end a name, as in "Fas L" and "connexin 26"."""


def date_answer(name: str) -> Grounding:
    return Grounding(name, "date", "a spreadsheet seems to have turned a symbol into this date or number")


class Answerer:
    """Works on tidied names, a batch at a time. `meanings` is called only if some name is no ID or official symbol."""

    def __init__(self, catalog: Catalog, species: Sequence[int], meanings: Callable[[], "SenseChooser"]) -> None:
        self._catalog, self._species, self._meanings = catalog, species, meanings

    def answers(self, names: Iterable[str], tax_ids: tuple[int, ...]) -> Answers:
        names = dict.fromkeys(names)
        officials = Officials(self._catalog, tax_ids, mitochondrial=lists_mitochondrial_genes(names))
        found: Answers = {}
        others = []
        for name in names:
            if answer := _plain(name, officials, tax_ids) or _all_official(name, officials):
                found[name] = answer
            else:
                others.append(name)
        return found | self._by_meaning(others, tax_ids) if others else found

    def _as_allele(self, name: str, whole: Grounding, tax_ids: tuple[int, ...]) -> Grounding | None:
        """Trp53-/- has the key of a human synonym, but Trp53 is the mouse's own symbol."""
        from genewire.grounding import alleles

        has_marks = "/" in name or not name.isascii()
        if (whole.gene and not has_marks) or self._catalog.named(name):
            return None
        if not tax_ids and alleles.is_yeast_deletion(name):
            tax_ids = tuple(number for number in self._species if number in filed_under(tax_id("yeast")))
        for stem in alleles.stems(name):
            found = Officials(self._catalog, tax_ids).answer(stem)
            if found and found.symbol and found.symbol.casefold() == stem.casefold():
                return _read_as(name, found)
        return None

    def _by_meaning(self, names: list[str], tax_ids: tuple[int, ...]) -> Answers:
        from genewire.grounding.sense_choice import Closeness

        single = dict.fromkeys(filter(self._may_be_one_name, names))
        whole = self._meanings().of(list(single), tax_ids)
        found: Answers = {}
        by_species: dict[int, dict[str, str]] = defaultdict(dict)
        pieces: dict[str, list[str]] = {}
        inner: dict[str, tuple[str, ...]] = {}
        first_species = min(tax_ids, key=species_rank, default=HUMAN)
        for name in names:
            found[name], closeness = whole.get(name) or (Grounding(name, "unresolved", UNKNOWN), Closeness.NONE)
            # ERK1/2 has the key of ERK1.2, and is used for either, but is a list.
            may_be_list = "/" in name and all(gene.tax_id != HUMAN for gene in self._catalog.named(name))
            if closeness < Closeness.LISTED and (operator := _OPERATOR.search(name)):
                found[name] = Grounding(name, "unresolved", _NO_OPERATORS[operator[1].upper()])
                continue
            if name in single and (allele := self._as_allele(name, found[name], tax_ids)):
                found[name] = allele
                continue
            qualified = spelling.with_species(name) if name in single else None
            if qualified and spelling.has_several_species(name):
                pieces[name] = spelling.written_pieces(name)
                found[name] = Grounding(name, "unresolved", UNKNOWN)
                continue
            if qualified and not (closeness == Closeness.LISTED and _stands_with_species(found[name], *qualified)):
                by_species[qualified[1]][name] = qualified[0]
                continue
            if closeness < Closeness.SOUND or may_be_list:
                pieces[name] = spelling.pieces(name)
            if name in single:
                is_listed = closeness == Closeness.LISTED and found[name].tax_id == first_species
                inner[name] = _names_within(found[name], is_listed)
        for taxon, proper_names in by_species.items():
            found |= self._in_species(proper_names, taxon, tax_ids)
        parts = self.answers(chain(*pieces.values(), *inner.values()), tax_ids)
        for name in (name for name in names if inner.get(name) or pieces.get(name)):
            whole_answer = found[name]
            within, listed = ([parts[part] for part in some.get(name, ())] for some in (inner, pieces))
            if not all(part.name in name or (part.gene and part.tax_id == listed[0].tax_id) for part in listed):
                listed = self._as_written(name, tax_ids) or listed
            if within and (better := _from_within(whole_answer, within, first_species)):
                found[name] = better
            elif listed and _is_list(whole_answer, listed):
                found[name] = _joined(name, listed)
        return found

    def _as_written(self, name: str, tax_ids: tuple[int, ...]) -> list[Grounding]:
        """The parts of what only looks like shorthand, as "IL6,C3" does; nothing unless each is a symbol."""
        officials = Officials(self._catalog, tax_ids)
        first, *others = spelling.written_pieces(name) or [name]
        symbols = [found for other in others if other[0].isupper() and (found := officials.answer(other))]
        return [self.answers([first], tax_ids)[first], *symbols] if others and len(symbols) == len(others) else []

    def _may_be_one_name(self, name: str) -> bool:
        """14-3-3 is a name, but 1.1 is not, though it has the key of I-1."""
        if len(name) > spelling.LONGEST_NAME or is_number(name):
            return False
        return any(map(str.isalpha, name)) or bool(self._catalog.named(name))

    def _in_species(self, proper_names: dict[str, str], taxon: int, tax_ids: tuple[int, ...]) -> Answers:
        known = tuple(number for number in self._species if number in filed_under(taxon))
        if not known or (tax_ids and set(known).isdisjoint(tax_ids)):
            which = "is not among the species asked for" if known else "the model lacks"
            is_unknown = taxon == spelling.OTHER_SPECIES
            why = (
                "a name for a species that is not recognised"
                if is_unknown
                else f"a name for {species_name(taxon)}, which {which}"
            )
            return {name: Grounding(name, "unresolved", why) for name in proper_names}
        found = self.answers(proper_names.values(), known)
        return {name: replace(found[proper], name=name) for name, proper in proper_names.items()}


def _plain(name: str, officials: Officials, tax_ids: tuple[int, ...]) -> Grounding | None:
    if is_missing(name):
        symbol = officials.answer(name) if name and tax_ids else None  # the fly has a gene called nan
        return symbol if symbol and symbol.symbol == name else Grounding(name, "blank", "no name was given")
    if len(name) > spelling.LONGEST_NAME:
        return None
    return date_answer(name) if spelling.reads_as_date(name) else officials.answer(name)


def _names_within(whole: Grounding, is_listed: bool) -> tuple[str, ...]:
    """The names that may tell more than the whole does."""
    name = whole.name
    if (partners := spelling.fusion_partners(name)) or is_listed:
        return partners
    if both := spelling.with_second_name(name):
        return both
    other = spelling.plainer(name)
    if other == name and not whole.gene:
        other = spelling.greek_in_words(name)
    return () if other == name else (other,)


def _from_within(whole: Grounding, within: Sequence[Grounding], first_species: int) -> Grounding | None:
    """None if the answer for the whole name stands."""
    if spelling.fusion_partners(whole.name):
        return _joined(whole.name, within) if _is_fusion(whole, within) else None
    if whole.gene and whole.why in LISTED_AS and all(part.tax_id != first_species for part in within):
        return None
    found = within[0] if len(within) == 1 else _settled(*within)
    if not found or not (found.gene or found.parts):
        return None
    return _read_as(whole.name, found)


def _read_as(name: str, found: Grounding) -> Grounding:
    status = "inferred" if found.status == "exact" else found.status
    return replace(found, name=name, status=status, why=f"read as {found.name}: {found.why}")


def _is_fusion(whole: Grounding, halves: Sequence[Grounding]) -> bool:
    """BCR-ABL is, though it is listed for ABL1. GPI-PLD is not, for none of GPLD1's names speaks of a fusion."""
    genes = {half.gene for half in halves}
    if len(genes) == 1 or None in genes:
        return False
    if whole.gene and not (whole.gene in genes and any(map(_FUSED.search, whole.gene.designations))):
        return False
    return any(half.status == "exact" for half in halves if half.gene != whole.gene)


def _settled(before: Grounding, inside: Grounding) -> Grounding | None:
    """Of a name and another in brackets: the gene that both can mean, an official symbol first."""
    if not (before.gene and inside.gene):
        return before if before.gene else inside if inside.status == "exact" and _is_symbolic(inside) else None
    surest_first = sorted([(before, inside), (inside, before)], key=lambda pair: pair[0].status != "exact")
    for one, other in surest_first:
        if one.gene in (other.gene, *other.rivals):
            return replace(one, status="inferred") if one.status == "ambiguous" and one.gene != other.gene else one
    if not _is_symbolic(inside):  # a remark, as in "p53 (up)"
        return before
    taken, other = surest_first[0]
    return replace(taken, status="ambiguous", rivals=tuple(filter(None, (other.gene, *taken.rivals))))


def _is_symbolic(part: Grounding) -> bool:
    return _stands_alone(part) and not part.name.islower() and not part.name.isdecimal()


def _all_official(name: str, officials: Officials) -> Grounding | None:
    if not _SEPARATOR.search(name) or _PLAIN_WORD.search(name):
        return None
    parts = []
    for piece in spelling.pieces(name):
        part = officials.answer(piece) if _SHORTEST_SURE_SYMBOL <= len(piece) <= spelling.LONGEST_NAME else None
        if not part or part.status != "exact":
            return None
        parts.append(part)
    return _joined(name, parts) if parts and not spelling.with_species(name[: spelling.LONGEST_NAME]) else None


def _stands_with_species(listed: Grounding, proper: str, taxon: int) -> bool:
    """Whether the species is part of a listed name, as in "mouse double minute 2"."""
    return listed.tax_id == taxon or " " in proper


def _is_list(whole: Grounding, parts: Sequence[Grounding]) -> bool:
    """Whether the parts are names in their own right, rather than the words of a phrase."""
    numbers = [part for part in parts if part.name.isdecimal()]
    words = [part for part in parts if not part.name.isdecimal()]
    if not words:
        return spelling.is_separated(whole.name) or not whole.gene
    if whole.gene:
        return not numbers and all(part.gene for part in parts) and all(map(_stands_alone, parts))
    if spelling.is_separated(whole.name):
        prose = sum(part.status == "unresolved" and not spelling.looks_like_symbol(part.name) for part in words)
        named = sum(bool(part.gene or part.parts) + (part.status == "exact") for part in words)
        return not prose or named > prose
    if has_small_word(words):
        return False
    if any(len(number.name) < _SHORTEST_SURE_SYMBOL for number in numbers):
        return False
    if numbers and any(part.status != "exact" for part in words):
        return False
    return any(part.gene for part in words) and (
        all(part.status == "exact" for part in words) or all(map(_stands_alone, words))
    )


def has_small_word(words: Sequence[Grounding]) -> bool:
    """Whether one is just English, as in "KRAS in CRC", rather than a fly's gene among others."""
    others = [word for word in words if word.name not in spelling.SMALL_WORDS]
    return len(others) < len(words) and any(word.tax_id != FLY for word in others)


def _stands_alone(part: Grounding) -> bool:
    if part.parts:
        return True
    is_symbol = part.symbol is not None and part.symbol.casefold() == part.name.casefold()
    has_symbol_form = spelling.looks_like_symbol(part.name) or not part.name.islower()
    long_enough = len(part.name) >= _SHORTEST_SURE_SYMBOL or (part.status == "exact" and len(part.name) > 1)
    title_word = part.name.isalpha() and part.name.istitle() and not part.gene
    return long_enough and (is_symbol or has_symbol_form) and not title_word


def _joined(name: str, parts: Sequence[Grounding]) -> Grounding:
    """Names that all mean one gene, as in "HER2/ERBB2", are one name."""
    flat = tuple(entry for part in parts for entry in part.parts or (part,))
    if flat[0].gene and all(entry.gene == flat[0].gene for entry in flat):
        return replace(next((entry for entry in flat if entry.status != "exact"), flat[0]), name=name)
    listed = ", ".join(entry.symbol or f"{entry.name} ({entry.status})" for entry in flat)
    return Grounding(name, "several", f"it names {listed}", parts=flat)
