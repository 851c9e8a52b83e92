"""Chooses among the tagger's senses of names that stand alone, with no article around them to tell."""

import re
from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from genewire.grounding.groundings import LISTED_AS, NEAR_MISS, UNKNOWN, Grounding
from genewire.grounding.official_names import has_weak_symbol, is_mitochondrial
from genewire.grounding.spelling import greek_in_words
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.gene import Gene
from genewire.lexicon.name_index import Kind, Lexicon
from genewire.lexicon.species import FLY, HUMAN, MOUSE, RAT, species_rank
from genewire.lexicon.usage import Usage
from genewire.lexicon.variants import Variant, enumerated
from genewire.linking.senses import Route, Senses, Strings, Thesaurus, fit_of
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Groups, positions, take

_MOST_RIVALS = 8
_WORDS_OF_A_LONG_NAME = 3
_NUMBER = re.compile("[0-9]+")
_SYMBOL = float(fit_of(Variant.EXACT, Kind.SYMBOL))
_FULL_NAME = float(fit_of(Variant.EXACT, Kind.FULL_NAME))
_SYNONYM = float(fit_of(Variant.EXACT, Kind.SYNONYM))
_SYMBOLS_STEM = float(fit_of(Variant.FIRST_MEMBER, Kind.SYMBOL))
_LISTED_AS = dict(zip((_SYMBOL, _FULL_NAME, _SYNONYM), LISTED_AS, strict=False))
_RODENT_FORM = re.compile(r"[A-Z][a-z][a-z0-9.-]*")
_WORM_FORM = re.compile(r"[a-z]{3}-[0-9]+")
_ABBREVIATION = re.compile(r"[A-Za-z]{1,3}")

# A meaning's promise is its fit, plus these. The first two are the tagger's own weights for its shortlist.
_PER_LOG_USE = 3
_PER_LOG_CITATION = 1 / 3
_FOR_FIRST_SPECIES = 3
_FOR_OFFICIAL_NAME = 2
_FOR_LETTER_CASE = 0.5
_CLOSE = 1.5
"""A rival whose promise is within this of the best makes a name ambiguous."""
_CONTESTING_SHARE = 0.6
"""So does one that lists the name, and is meant by it this often for each time that the best is."""
_SYMBOLS_SHARE = 0.5
"""The same, for a rival whose official symbol it is."""

_FEWEST_USES = 2
_LEAST_SHARE_OF_USES = 0.3
_STRAY_SHARE = 0.01
"""A gene that a name means less often than this is not counted as meant by it at all."""
_USES_AGAINST_A_SYMBOL = 5
"""So many articles must use a fly's or fish's official symbol for a human gene, for it to mean that gene."""


class Closeness(IntEnum):
    NONE = 0
    LOOSE = 1
    """With a prefix or ending taken off, or with nearly the words of a listed name."""
    SOUND = 2
    """Rephrased, or so used in articles."""
    LISTED = 3


class _Meaning(NamedTuple):
    """One gene that a name may mean. `fit` and `same_case` are the gene's own; the rest hold for its orthologs too."""

    name: int
    gene: int
    lead: int
    tax_id: int
    fit: float
    same_case: bool
    uses: float
    promise: float
    closeness: int


class SenseChooser:
    def __init__(self, catalog: Catalog, lexicon: Lexicon, usage: Usage) -> None:
        self._lexicon, self._thesaurus = lexicon, Thesaurus(lexicon, usage)
        self._without_variants = Thesaurus(lexicon, usage, Route.LISTS)
        self._gene_at = catalog.at
        candidates = np.unique(catalog.starting_with("MT-")[0]).tolist()
        self._mitochondrial = [at for at in candidates if is_mitochondrial(catalog.at(at))]
        self._species_ranks = np.array([species_rank(number) for number in lexicon.species.tolist()])

    def of(self, names: Sequence[str], tax_ids: Collection[int]) -> dict[str, tuple[Grounding, Closeness]]:
        """The best meaning of each name that has any, and how closely it fits.

        Rewriting is the slow part, and a long name that the first species lists does without it.
        """
        long_names = [name for name in names if name.count(" ") + 1 >= _WORDS_OF_A_LONG_NAME]
        first_species = min(tax_ids, key=species_rank, default=HUMAN)
        listed = {
            name: (answer, closeness)
            for name, (answer, closeness) in self._looked_up(self._without_variants, long_names, tax_ids)
            if answer.tax_id == first_species and answer.status == "inferred" and answer.why in LISTED_AS
        }
        return listed | dict(self._looked_up(self._thesaurus, [name for name in names if name not in listed], tax_ids))

    def _looked_up(
        self, thesaurus: Thesaurus, names: Sequence[str], tax_ids: Collection[int]
    ) -> Iterator[tuple[str, tuple[Grounding, Closeness]]]:
        if not names:
            return
        strings, senses = thesaurus.look_up(list(map(_unphosphorylated, names)))
        if len(senses.gene):
            for at, meanings in groupby(self._ranked(strings, senses, tax_ids), attrgetter("name")):
                yield names[at], self._chosen(names[at], list(meanings), tax_ids)

    def _ranked(self, strings: Strings, senses: Senses, tax_ids: Collection[int]) -> Iterator[_Meaning]:
        """By name; then by group of orthologs, the most promising first; then by species."""
        lexicon = self._lexicon
        groups = Groups(pair_keys(senses.string, lexicon.lead[senses.gene]))
        name, lead = senses.string[groups.first], lexicon.lead[senses.gene[groups.first]]
        first_species = lexicon.tax_id[senses.gene] == min(tax_ids, key=species_rank, default=HUMAN)
        fit, first_fit = groups.max(senses.fit), groups.max(senses.fit * first_species)
        uses = groups.max(senses.annotated + senses.linked)
        seen = (strings.annotated + strings.linked)[name]
        uses = uses * (uses >= _STRAY_SHARE * seen)
        closeness = _closeness(fit, uses, seen)
        annotated = groups.max(senses.annotated)
        as_good_as_listed = (annotated > _FEWEST_USES) & (2 * annotated > strings.annotated[name])
        fit, first_fit = (np.maximum(values, as_good_as_listed * Variant.EXACT) for values in (fit, first_fit))
        promise = fit + _PER_LOG_USE * np.log1p(uses) + _PER_LOG_CITATION * np.log2(1 + lexicon.citations[lead])
        promise += _FOR_FIRST_SPECIES * (first_fit >= Variant.REPHRASED)
        promise += _FOR_OFFICIAL_NAME * ((first_fit >= _FULL_NAME) & ~np.isin(lead, self._mitochondrial))
        promise += _FOR_LETTER_CASE * groups.max(senses.same_case)
        if not tax_ids:  # "the" is a synonym in rats, and "protein" a designation in flies
            own_name = (fit >= _FULL_NAME) | (groups.max(senses.same_case) & (fit >= _SYNONYM))
            closeness[(first_fit == 0) & (uses == 0) & (strings.words[name] == 1) & ~own_name] = Closeness.NONE

        group, gene = lexicon.led_by(lead)
        sense = positions(pair_keys(senses.string, senses.gene), pair_keys(name[group], gene))
        own_fit, same_case, tax_id = take(senses.fit, sense), take(senses.same_case, sense), lexicon.tax_id[gene]
        wanted = np.isin(tax_id, list(tax_ids)) if tax_ids else (sense >= 0) | (gene == lead[group])
        rank = self._species_ranks[lexicon.species.searchsorted(tax_id)]
        order = np.lexsort((gene, -own_fit, rank, group, -promise[group], closeness[group] == 0, name[group]))
        order = order[wanted[order]]
        columns = name[group], gene, lead[group], tax_id, own_fit, same_case, uses[group], promise[group]
        return map(_Meaning, *(column[order].tolist() for column in (*columns, closeness[group])))

    def _chosen(self, name: str, meanings: list[_Meaning], tax_ids: Collection[int]) -> tuple[Grounding, Closeness]:
        sound = [meaning for meaning in meanings if meaning.closeness]
        if sound and sound[0].closeness == Closeness.LOOSE:
            numbered = {meaning.lead for meaning in sound if _has_numbers(self._gene_at(meaning.gene), name)}
            sound = [meaning for meaning in sound if meaning.lead in numbered]
        if _WORM_FORM.fullmatch(name) and not tax_ids:  # daf-2 is not the mouse's Daf2
            known = {each.lead for each in sound if each.same_case or each.uses or _is_human_name(each)}
            sound = [meaning for meaning in sound if meaning.lead in known]
        if not sound:
            similar = tuple(self._gene_at(meaning.gene) for meaning in meanings[:_MOST_RIVALS])
            return Grounding(name, "unresolved", UNKNOWN, rivals=similar), Closeness.NONE
        lead = sound[0].lead
        if sound[-1].lead != lead:
            lead = self._ligand(name, sound) or self._listing_just_so(name, sound) or lead
        best = _member(name, [meaning for meaning in sound if meaning.lead == lead], tax_ids)
        symbols = (meaning for meaning in sound if meaning.fit == _SYMBOL and meaning.same_case)
        official = next((meaning for meaning in symbols if self._gene_at(meaning.gene).symbol == name), None)
        gives_way = official and official.lead != lead and best.uses and has_weak_symbol(self._gene_at(official.gene))
        if official and not gives_way and not _is_used_for_human(name, sound[0], official):
            best = official
        elif not tax_ids and (family := _first_of_human_family(best, meanings)):
            return self._of_family(name, family, sound), Closeness.SOUND
        others = [meaning for meaning in meanings if meaning is not best and _is_rival(meaning, best)]
        gene, *rivals = (self._gene_at(meaning.gene) for meaning in (best, *others[:_MOST_RIVALS]))
        closeness = Closeness(best.closeness)
        if best is official:
            return Grounding(name, "exact", "the official symbol", gene, tuple(rivals)), closeness
        overruled = gives_way or lead != sound[0].lead
        contested = overruled or _is_unproven(name, best, others) or any(_contests(other, best) for other in others)
        return Grounding(name, "ambiguous" if contested else "inferred", _why(best), gene, tuple(rivals)), closeness

    def _ligand(self, name: str, sound: list[_Meaning]) -> int | None:
        """The lead of another gene that lists the name, if the likeliest is its receptor: GLP-1 is not GLP1R."""
        if self._gene_at(sound[0].gene).symbol != f"{name.replace('-', '').upper()}R":
            return None
        return next((each.lead for each in sound if each.lead != sound[0].lead and _is_human_name(each)), None)

    def _listing_just_so(self, name: str, sound: list[_Meaning]) -> int | None:
        """The lead of a well-used gene with this very name, if the likeliest has it in another case: Sca-1, SCA-1."""
        first = sound[0]
        if first.same_case or first.fit < Variant.EXACT or name.isupper():
            return None
        used = (meaning for meaning in sound if meaning.same_case and _is_well_used(meaning, first))
        return next((meaning.lead for meaning in used if _lists(self._gene_at(meaning.gene), name)), None)

    def _of_family(self, name: str, first: _Meaning, sound: list[_Meaning]) -> Grounding:
        rivals = (self._gene_at(meaning.gene) for meaning in sound[:_MOST_RIVALS] if meaning is not first)
        return Grounding(name, "ambiguous", "the first of a family", self._gene_at(first.gene), tuple(rivals))


def _is_human_name(meaning: _Meaning) -> bool:
    return meaning.tax_id == HUMAN and meaning.fit >= Variant.REPHRASED


def _lists(gene: Gene, name: str) -> bool:
    spellings = {name, greek_in_words(name), greek_in_words(name).replace("-", "")}
    return gene.symbol in spellings or not spellings.isdisjoint(gene.synonyms)


def _is_well_used(other: _Meaning, best: _Meaning) -> bool:
    return other.fit >= Variant.EXACT and other.uses >= max(_FEWEST_USES, _CONTESTING_SHARE * best.uses)


def _first_of_human_family(best: _Meaning, meanings: list[_Meaning]) -> _Meaning | None:
    """WNT1 for Wnt, which only flies list, and as a mere synonym of several genes."""
    if best.tax_id != FLY or best.fit != _SYNONYM or best.uses:
        return None
    if sum(meaning.tax_id == FLY and meaning.fit == _SYNONYM for meaning in meanings) == 1:
        return None
    return next((meaning for meaning in meanings if meaning.tax_id == HUMAN and meaning.fit == _SYMBOLS_STEM), None)


def _is_unproven(name: str, best: _Meaning, others: list[_Meaning]) -> bool:
    """Whether this is an abbreviation that several genes list and no article uses for this one, as LPS and ATP are."""
    if best.uses or best.fit == _SYMBOL or not _ABBREVIATION.fullmatch(name):
        return False
    return any(other.lead != best.lead for other in others)


def _unphosphorylated(name: str) -> str:
    """p-ERK has the key of PERK."""
    return members[0] if name[:2] in ("p-", "P-") and len(members := enumerated(name)) == 1 else name


def _closeness(fit: Array, uses: Array, seen: Array) -> Array:
    """The tagger's loosest variants need an article to bear them out: here, only usage can."""
    customary = (uses >= _LEAST_SHARE_OF_USES * seen) & (uses + (fit > 0) >= _FEWEST_USES)
    conditions = [fit >= Variant.EXACT, (fit >= Variant.REPHRASED) | customary, fit >= Variant.SINGULAR]
    return np.select(conditions, [Closeness.LISTED, Closeness.SOUND, Closeness.LOOSE], Closeness.NONE)


def _has_numbers(gene: Gene, name: str) -> bool:
    """Whether the name's numbers are all in the gene's names: a near miss in a number is another gene."""
    known = " ".join((gene.symbol, gene.name, *gene.synonyms, *gene.designations))
    return set(_NUMBER.findall(name)) <= set(_NUMBER.findall(known))


def _member(name: str, orthologs: list[_Meaning], tax_ids: Collection[int]) -> _Meaning:
    """The first species' gene, unless the name is plainly another's own, as wingless is the fly's."""
    first = orthologs[0]
    closest = max(orthologs, key=attrgetter("fit"))
    # Emr1 was the mouse's symbol, and EMR1 the human one.
    if not (first.same_case or first.uses) and (_RODENT_FORM.fullmatch(name) or name.islower()):
        first = next((other for other in orthologs if other.same_case and other.fit == first.fit == _SYNONYM), first)
    if first.fit >= min(int(closest.fit), Variant.REPHRASED):
        return first
    own_name = _SYMBOL if closest.tax_id in (MOUSE, RAT) else _FULL_NAME
    only_its_name = not first.uses and closest.fit in (_SYMBOL, _SYNONYM)
    return closest if tax_ids or closest.fit == own_name or only_its_name else first


def _is_used_for_human(name: str, best: _Meaning, official: _Meaning) -> bool:
    """Whether people write another species' official symbol, just so, for a human gene, as they do p53."""
    if best.tax_id != HUMAN or best is official:
        return False
    if name.isupper() or (best.fit == _SYMBOL and official.tax_id not in (MOUSE, RAT, FLY)):
        return True
    return best.uses >= (1 if best.same_case else _USES_AGAINST_A_SYMBOL) and best.fit >= Variant.FIRST_MEMBER


def _is_rival(other: _Meaning, best: _Meaning) -> bool:
    return other.closeness >= min(best.closeness, Closeness.SOUND) or _shares_stem(other, best)


def _shares_stem(other: _Meaning, best: _Meaning) -> bool:
    """Whether only usage gives the name to the best, while it is the stem of the other's: BRCA, to BRCA2 and BRCA1."""
    return best.fit < Variant.SINGULAR and other.fit == _SYMBOLS_STEM


def _contests(other: _Meaning, best: _Meaning) -> bool:
    if other.lead == best.lead:
        return other.tax_id == best.tax_id and other.fit >= best.fit
    is_symbol = other.fit == _SYMBOL and other.same_case and other.uses >= _SYMBOLS_SHARE * best.uses > 0
    close = (
        other.promise > best.promise - _CLOSE or is_symbol or _is_well_used(other, best) or _shares_stem(other, best)
    )
    return close and species_rank(other.tax_id) <= species_rank(best.tax_id)


def _why(meaning: _Meaning) -> str:
    if meaning.fit >= Variant.EXACT:
        return _LISTED_AS.get(meaning.fit, LISTED_AS[-1])
    if meaning.fit >= Variant.REPHRASED:
        return "a rephrasing of one of its names"
    if meaning.uses:
        return "how articles use the name"
    return NEAR_MISS if meaning.fit else "the name of an ortholog"
