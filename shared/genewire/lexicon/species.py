"""What users and articles call the common species."""

from collections.abc import Iterable
from typing import NamedTuple

from genewire.documents.concepts import HUMAN as HUMAN
from genewire.errors import GenewireError

MOUSE, RAT, ZEBRAFISH, FLY = 10090, 10116, 7955, 7227

Wanted = str | int | Iterable[str | int]
"""One species or several, by name or taxonomy ID."""


class Species(NamedTuple):
    name: str
    other_names: str
    """What a user may also type, separated by `|`."""
    signs: str = ""
    """Other words that show an article to be about the species: its subjects, strains and cell lines."""


SPECIES = {
    HUMAN: Species(
        "human",
        "Homo sapiens|H. sapiens|humans",
        "patient|patients|women|woman|men|man|children|child|boy|boys|girl|girls|infants|people|participants|"
        "volunteers|proband|probands|HeLa|HEK293|HEK293T|293T|HepG2|MCF-7|MDA-MB-231|A549|HCT116|Jurkat|K562|THP-1|"
        "U937|HL-60|Caco-2|HT-29|HaCaT|HUVEC|HUVECs|SH-SY5Y|LNCaP|DU145|U2OS|Huh7|SW480|ARPE-19|BEAS-2B|U87|U251",
    ),
    MOUSE: Species(
        "mouse",
        "Mus musculus|M. musculus|mice|murine",
        "C57BL/6|C57BL/6J|BALB/c|NIH3T3|3T3|3T3-L1|RAW264.7|C2C12|MC3T3-E1|MEFs|BV-2|B16F10|Neuro2a|MIN6|HT22|ATDC5",
    ),
    RAT: Species("rat", "Rattus norvegicus|R. norvegicus|rats", "Wistar|Sprague-Dawley|PC12|H9c2|INS-1|IEC-6|NRK-52E"),
    ZEBRAFISH: Species("zebrafish", "Danio rerio|D. rerio|zebra fish"),
    FLY: Species("fly", "Drosophila melanogaster|D. melanogaster|Drosophila|fruit fly|flies"),
    6239: Species("worm", "Caenorhabditis elegans|C. elegans"),
    559292: Species("yeast", "Saccharomyces cerevisiae|S. cerevisiae|budding yeast"),
    284812: Species("fission yeast", "Schizosaccharomyces pombe|S. pombe|Schizosaccharomyces"),
    3702: Species("Arabidopsis", "Arabidopsis thaliana|A. thaliana"),
    8355: Species("frog", "Xenopus laevis|X. laevis|Xenopus"),
    9031: Species("chicken", "Gallus gallus|chickens", "chick|chicks|broiler|broilers|hens"),
    9823: Species("pig", "Sus scrofa|pigs|porcine|swine", "piglet|piglets|sows|boar|boars"),
    9913: Species("cattle", "Bos taurus|cow|cows|bovine", "calves|heifers|bulls"),
    9940: Species("sheep", "Ovis aries|ovine", "ewes|lambs"),
    9925: Species("goat", "Capra hircus|goats|caprine"),
    9796: Species("horse", "Equus caballus|horses|equine", "mares"),
    9615: Species("dog", "Canis lupus familiaris|dogs|canine"),
    9685: Species("cat", "Felis catus|cats|feline"),
    9986: Species("rabbit", "Oryctolagus cuniculus|rabbits"),
    10141: Species("guinea pig", "Cavia porcellus|guinea pigs"),
    4530: Species("rice", "Oryza sativa"),
    4577: Species("maize", "Zea mays"),
    4565: Species("wheat", "Triticum aestivum"),
    511145: Species("E. coli", "Escherichia coli"),
}

# NCBI files these species' genes under the species, a strain or both. One of the two taxa stands for both.
_SAME_SPECIES = {4932: 559292, 4896: 284812, 562: 511145, 39947: 4530}
_RANKS = {number: rank for rank, number in enumerate(SPECIES)}
BY_NAME = {
    name.casefold(): number
    for number, species in SPECIES.items()
    for name in (species.name, *species.other_names.split("|"))
}


def reference_taxon(number: int) -> int:
    return _SAME_SPECIES.get(number, number)


def filed_under(number: int) -> set[int]:
    """Every taxon under which NCBI's tables may hold the species' genes."""
    reference = reference_taxon(number)
    return {reference, *(other for other, same in _SAME_SPECIES.items() if same == reference)}


def tax_id(name: str) -> int:
    """The taxon of a common name, a Latin name or a number."""
    wanted = " ".join(name.replace("_", " ").casefold().split())
    if wanted.isdecimal() and len(wanted) < 10:
        return reference_taxon(int(wanted))
    if wanted not in BY_NAME:
        known = ", ".join(species.name for species in SPECIES.values())
        raise GenewireError(f"unknown species {name!r}: give an NCBI taxonomy ID or one of {known}")
    return BY_NAME[wanted]


def taxa(species: Wanted) -> tuple[int, ...]:
    """Of one species or several."""
    names = species if isinstance(species, Iterable) and not isinstance(species, str) else [species]
    return tuple(dict.fromkeys(tax_id(str(name)) for name in names))


def species_rank(number: int) -> int:
    """Human first, then mouse, rat and so on."""
    return _RANKS.get(number, len(_RANKS))


def species_name(number: int) -> str:
    species = SPECIES.get(reference_taxon(number))
    return species.name if species else f"taxon {number}"
