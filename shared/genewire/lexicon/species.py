"""What users and articles call the common species."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from genewire.documents.concepts import HUMAN as HUMAN
from genewire.errors import GenewireError

MOUSE, RAT, ZEBRAFISH, FLY = 10090, 10116, 7955, 7227
SARS_COV_2 = 2697049
VIRUSES = (SARS_COV_2,)
"""They are studied in a host, so an article about one is about the host's genes as well."""
PRESUMED_NAMES_OF = (HUMAN, MOUSE, RAT)
"""Articles on any species use these species' names for genes."""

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
        "U937|HL-60|Caco-2|HT-29|HaCaT|HUVEC|HUVECs|SH-SY5Y|LNCaP|DU145|U2OS|Huh7|SW480|ARPE-19|BEAS-2B|U87|U251|"
        "SW620|LoVo|DLD-1|MKN45|SGC-7901|BGC-823|MGC-803|PANC-1|BxPC-3|MIA PaCa-2|Hep3B|SMMC-7721|HK-2|H1299|H460|"
        "H1975|SKOV3|A2780|OVCAR3|SiHa|T47D|SKBR3|MCF10A|A375|MG-63|Saos-2|22Rv1|LX-2|16HBE|Calu-3|HTR-8/SVneo|"
        "MRC-5|IMR-90|hESCs|hiPSC|hiPSCs|hMSCs|PBMCs|TCGA|"
        "293 cells|HEK cells|HEK293A|HEK293F|tsA201|HepaRG|L02|LO2|SK-N-SH|H295R|BeWo|JEG-3|NB4|HT1080|A431|Raji|"
        "MDA-MB-468|MDA-MB-453|BT549|BT-474|U87MG|LN229|NCI-H460|HCC827|HMC-1|EA.hy926|HMEC-1|U266|MH7A|RKO|LS174T|"
        "NCM460|FaDu|SW1990|AsPC-1|Eca109|VCaP|PC-3 cells|AGS cells|KGN cells|HGC27|HCCLM3|CaSki|AC16|NK-92|MOLT-4|"
        "786-O|patient-derived|"
        "xenograft|xenografts|nude mice|nude mouse|athymic mice|SCID mice|NSG mice",
    ),
    MOUSE: Species(
        "mouse",
        "Mus musculus|M. musculus|mice|murine",
        "C57BL/6|C57BL/6J|BALB/c|NIH3T3|3T3|3T3-L1|RAW264.7|C2C12|MC3T3-E1|MEFs|BV-2|B16F10|Neuro2a|MIN6|HT22|ATDC5|"
        "C57BL/6N|C57BL6|C57BL|DBA/2|C3H/HeJ|C3H10T1/2|FVB/N|db/db|ob/ob|5xFAD|3xTg-AD|APP/PS1|SAMP8|MRL/lpr|fl/fl|"
        "flox/flox|floxed|littermates|BMDMs|mESCs|RAW264|J774|L929|4T1|CT26|MC38|B16|Hepa1-6|AML12|N2a|MLE-12|MLO-Y4|HL-1|"
        "BALB/cJ|C3H/HeN|Ts65Dn|Tg2576|rTg4510|Ba/F3|HEI-OC1|AtT-20|mIMCD3|Hepa1c1c7|MEF cells|syngeneic",
    ),
    RAT: Species(
        "rat",
        "Rattus norvegicus|R. norvegicus|rats",
        "Wistar|Sprague-Dawley|Long-Evans|Fischer 344|F344|Wistar-Kyoto|WKY|SHRs|Zucker|Goto-Kakizaki|PC12|H9c2|INS-1|"
        "INS-1E|IEC-6|NRK-52E|NRK-49F|HSC-T6|RBL-2H3|A7r5|AR42J|RSC96|NR8383|BRL-3A|NRVMs|NRCMs|"
        "GH3 cells|RLE-6TN|RIN-m5F|C6 glioma|L6 myotubes",
    ),
    ZEBRAFISH: Species("zebrafish", "Danio rerio|D. rerio|zebra fish"),
    FLY: Species(
        "fly", "Drosophila melanogaster|D. melanogaster|Drosophila|fruit fly|flies", "imaginal disc|imaginal discs"
    ),
    6239: Species("worm", "Caenorhabditis elegans|C. elegans", "dauer"),
    559292: Species("yeast", "Saccharomyces cerevisiae|S. cerevisiae|budding yeast"),
    284812: Species("fission yeast", "Schizosaccharomyces pombe|S. pombe|Schizosaccharomyces"),
    3702: Species("Arabidopsis", "Arabidopsis thaliana|A. thaliana"),
    8355: Species("frog", "Xenopus laevis|X. laevis|Xenopus"),
    8364: Species("western clawed frog", "Xenopus tropicalis|X. tropicalis"),
    9031: Species("chicken", "Gallus gallus|chickens", "chick|chicks|broiler|broilers|hens"),
    9823: Species("pig", "Sus scrofa|pigs|porcine|swine", "piglet|piglets|sows|boar|boars|gilts|IPEC-J2|PK-15"),
    9913: Species("cattle", "Bos taurus|cow|cows|bovine", "calves|heifers|bulls|Holstein|steers|MAC-T|MDBK"),
    9544: Species("rhesus macaque", "Macaca mulatta|rhesus macaques|rhesus monkey|rhesus monkeys"),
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
    SARS_COV_2: Species(
        "SARS-CoV-2",
        "severe acute respiratory syndrome coronavirus 2|2019-nCoV",
        "COVID-19|coronavirus disease 2019",
    ),
}

# NCBI files these species' genes under the species, a strain or both. One of the two taxa stands for both.
_SAME_SPECIES = {4932: 559292, 4896: 284812, 562: 511145, 39947: 4530}
_GENUS_INITIAL = re.compile(r"^([a-z])(?:\. ?| )")
"""As in C.elegans and C elegans."""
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
    wanted = _GENUS_INITIAL.sub(r"\1. ", wanted)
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
