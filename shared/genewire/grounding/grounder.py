"""The one way from a name to a gene."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from genewire import limits
from genewire.errors import GenewireError, InputError
from genewire.formats.input_source import StrPath
from genewire.formats.list_layouts import read_text
from genewire.grounding import spelling
from genewire.grounding.answerer import Answerer, date_answer
from genewire.grounding.groundings import LISTED_AS, SHOWN_RIVALS, UNKNOWN, GeneList, Grounding
from genewire.grounding.list_reading import read_list
from genewire.grounding.orthology import Orthology
from genewire.lexicon import short_forms
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.famplex import FamilyCatalog
from genewire.lexicon.gene import Gene
from genewire.lexicon.species import HUMAN, MOUSE, RAT, SPECIES, Wanted, filed_under, species_name, taxa
from genewire.numeric.arrays import Arrays

if TYPE_CHECKING:
    from genewire.grounding.sense_choice import SenseChooser

_TO_ADD = "Add a species with `genewire sources` and `genewire train --sources`."
_MERE_SYNONYMS = LISTED_AS[2:]

# A completion is ranked by the base-2 logarithm of its gene's citations, plus these.
_FOR_SYMBOL = 6
_FOR_HUMAN = 8
_OVERSHADOWING = 10
"""A gene with this many times the citations comes before the fly's or fish's that the text itself names."""
_BEFORE_AN_OBSCURE_GENE = 3


class Grounder:
    def __init__(self, catalog: Catalog, part: Callable[[str], Arrays], families: Callable[[], FamilyCatalog]) -> None:
        """`part` loads one of the model's parts, and `families` its families."""
        self._catalog, self._part, self._families = catalog, part, families

    @cached_property
    def species(self) -> list[int]:
        """The taxonomy IDs of the model's genes, the best known first."""
        tax_ids = np.sort(self._catalog.tax_ids)  # `np.unique` would take as long as this only to import `np.ma`
        present = set(tax_ids[np.diff(tax_ids, prepend=0) != 0].tolist())
        return [number for number in SPECIES if number in present] + sorted(present - SPECIES.keys())

    def taxa(self, species: Wanted) -> tuple[int, ...]:
        """The taxonomy IDs of one species or several. A species that the model lacks is an error."""
        wanted = taxa(species)
        if lacking := [number for number in wanted if filed_under(number).isdisjoint(self.species)]:
            missing, present = (", ".join(map(species_name, numbers)) for numbers in (lacking, self.species))
            raise GenewireError(f"the model has no genes of {missing}; it has those of {present}. {_TO_ADD}")
        return tuple(known for number in wanted for known in self.species if known in filed_under(number))

    def ground(self, names: Iterable[object], species: Wanted = ()) -> list[Grounding]:
        """One answer for each name, in order."""
        tax_ids = self.taxa(species)
        given = list(map(spelling.as_text, islice(spelling.given_names(names), limits.GROUND_NAMES + 1)))
        if len(given) > limits.GROUND_NAMES or sum(map(_most_names, given)) > limits.GROUND_NAMES:
            raise GenewireError(f"the list is over the limit of {limits.GROUND_NAMES:,} names")
        tidy = list(map(spelling.tidied, given))
        answers = Answerer(self._catalog, self.species, lambda: self._meanings).answers(tidy, tax_ids)
        if 2 * sum(map(str.isdecimal, answers)) < len(answers):  # among symbols, 45352 is a date and not an ID
            answers |= {name: date_answer(name) for name in answers if spelling.is_day_number(name)}
        answers = {name: self._as_family(self._as_used(answer)) for name, answer in answers.items()}
        if tax_ids and {HUMAN, MOUSE, RAT}.isdisjoint(tax_ids):
            lacking = self._may_be_lacking(tax_ids)
            answers |= {name: replace(answer, why=lacking) for name, answer in answers.items() if answer.why == UNKNOWN}
        return [_as_given(answers[name], text) for name, text in zip(tidy, given, strict=True)]

    def _may_be_lacking(self, tax_ids: tuple[int, ...]) -> str:
        """A model may have only some of a species' genes, as the starter has only the conserved ones of yeast."""
        species = " or ".join(map(species_name, tax_ids))
        return f"not among the model's {species} genes, which may be only some of them; `genewire sources` can add more"

    def _as_used(self, answer: Grounding) -> Grounding:
        """A mere synonym that articles nearly always use for something else is no gene's name: LPS is not IRF6."""
        if answer.parts:
            return replace(answer, parts=tuple(map(self._as_used, answer.parts)))
        if not answer.gene or answer.why not in _MERE_SYNONYMS or answer.tax_id not in (HUMAN, MOUSE, RAT):
            return answer
        meaning = self._other_meanings.get(answer.name)
        if not meaning:
            return answer
        why = f"a synonym of {answer.symbol}, but articles use it for {meaning}"
        return Grounding(answer.name, "unresolved", why, rivals=(answer.gene, *answer.rivals))

    @cached_property
    def _other_meanings(self) -> dict[str, str]:
        forms = short_forms.short_forms_in(self._part(short_forms.PART))
        return {form.text: form.other_long_form for form in forms if form.is_seldom_a_gene}

    def _as_family(self, answer: Grounding) -> Grounding:
        """A name that the tagger links to a family is no one gene's, and its answer names the members."""
        if answer.parts:
            return replace(answer, parts=tuple(map(self._as_family, answer.parts)))
        if answer.status not in ("inferred", "ambiguous", "unresolved") or len(answer.name) > spelling.LONGEST_NAME:
            return answer
        families = self._families()
        family = families.meant_by(spelling.plainer(answer.name))
        members = list(filter(None, map(self._catalog.get, families.members(family)))) if family else []
        if not family or not members:
            return answer
        if answer.gene and answer.gene not in members and _is_former_symbol(answer.name, answer.gene):
            return answer
        symbols = ", ".join(gene.symbol for gene in members[:SHOWN_RIVALS])
        more = f" and {len(members) - SHOWN_RIVALS} more" if len(members) > SHOWN_RIVALS else ""
        return replace(
            answer,
            status="ambiguous" if answer.gene else "unresolved",
            why=f"a family or complex, {family.id}, of {symbols}{more}",
            rivals=tuple(gene for gene in members if gene != answer.gene),
            family=family.id,
        )

    def resolve(self, names: str | Iterable[object], species: Wanted = ()) -> GeneList:
        """A string is a name, a list or a table, as it was typed or pasted. So is a data frame.

        Anything else holds one name an item.
        """
        if spelling.is_frame(names):
            names = cast(Any, names).to_csv(sep="\t", index=False)
        if isinstance(names, str):
            return read_list(names, partial(self.ground, species=self.taxa(species)))
        return GeneList(self.ground(names, species))

    def read(self, path: StrPath, species: Wanted = ()) -> GeneList:
        """A file that holds a list or a table."""
        tax_ids, text = self.taxa(species), read_text(path)
        try:
            found = self.resolve(text, tax_ids)
        except GenewireError as error:
            raise InputError(path, str(error)) from error
        if all(row.status == "blank" for row in found.rows):
            raise InputError(path, "holds no gene names")
        return found

    def complete(self, prefix: str, limit: int = 10, species: Wanted = (), *, near_misses: bool = True) -> list[Gene]:
        """What the text itself may mean, then the best-known genes with a name that starts so, then near misses."""
        tax_ids, prefix = self.taxa(species), spelling.tidied(prefix)
        if not prefix or len(prefix) > spelling.LONGEST_NAME:
            return []
        (answer,) = self.ground([prefix], tax_ids)
        meant = [part.gene for part in answer.parts or (answer,)]
        meant += [rival for rival in answer.rivals if rival.tax_id == answer.tax_id]
        if qualified := spelling.with_species(prefix):
            prefix, taxon = qualified
            tax_ids = tuple(number for number in tax_ids or self.species if number in filed_under(taxon))
        started = self._starting_with(prefix, limit, tax_ids) if tax_ids or not qualified else []
        starts_symbol = not qualified and started and started[0].symbol.startswith(prefix.upper())
        if answer.gene and starts_symbol and self._is_overshadowed(answer.gene, started[0]):
            meant = [*started[:_BEFORE_AN_OBSCURE_GENE], *meant]
        rivals = answer.rivals if answer.gene or near_misses else ()
        similar = (gene for gene in rivals if not tax_ids or gene.tax_id in tax_ids)
        return list(dict.fromkeys(filter(None, (*meant, *started, *similar))))[:limit]

    def orthologs(self, gene_id: int) -> list[Gene]:
        """The other members of the gene's group."""
        return self.orthology.other_members(gene_id)

    def _is_overshadowed(self, gene: Gene, started: Gene) -> bool:
        """Whoever has typed `kra` is on the way to KRAS, though that is all of a fly's symbol."""
        if gene.tax_id in (HUMAN, MOUSE, RAT) or started.tax_id != HUMAN:
            return False
        own, other = self._citations(self._catalog.gene_ids.searchsorted([gene.gene_id, started.gene_id])).tolist()
        return bool(other > _OVERSHADOWING * own)

    def _citations(self, positions: NDArray[np.intp]) -> NDArray[np.int32]:
        """Of each gene's group of orthologs."""
        citations: NDArray[np.int32] = self._lexicon_arrays["citations"][self._lexicon_arrays["lead"][positions]]
        return citations

    def _starting_with(self, prefix: str, limit: int, tax_ids: tuple[int, ...]) -> list[Gene]:
        spellings = {prefix, re.sub("[- ]", "", prefix) or prefix}  # IL-1 is the start of IL1B
        genes, is_symbol = map(np.concatenate, zip(*map(self._catalog.starting_with, spellings), strict=True))
        species = self._catalog.tax_ids[genes]
        merit = np.log2(1 + self._citations(genes)) + _FOR_SYMBOL * is_symbol + _FOR_HUMAN * (species == HUMAN)
        order = np.lexsort((genes, -merit))
        if tax_ids:
            order = order[np.isin(species[order], tax_ids)]
        return list(map(self._catalog.at, islice(dict.fromkeys(genes[order].tolist()), limit)))

    @cached_property
    def _lexicon_arrays(self) -> Arrays:
        """Not the `Lexicon`, which needs the compiler."""
        return self._part("lexicon")

    @cached_property
    def orthology(self) -> Orthology:
        return Orthology(self._catalog, self._lexicon_arrays["lead"], self._lexicon_arrays["citations"])

    @cached_property
    def _meanings(self) -> "SenseChooser":
        from genewire.grounding.sense_choice import SenseChooser
        from genewire.lexicon.name_index import Lexicon
        from genewire.lexicon.usage import Usage

        return SenseChooser(self._catalog, Lexicon(self._part("lexicon")), Usage(self._part("confidence")))


def _most_names(text: str) -> int:
    return 1 if len(text) <= spelling.LONGEST_NAME else len(re.findall(r"\w+", text))


def _as_given(answer: Grounding, text: str) -> Grounding:
    return answer if answer.name == text else replace(answer, name=text)


def _is_former_symbol(name: str, gene: Gene) -> bool:
    """KARS was KARS1's, though in another letter case it is the plural of a family's name."""
    return name in gene.synonyms and gene.symbol.rstrip("0123456789") == name
