"""The names of the bench and the computer, which a full text has and an abstract seldom does."""

import re
from functools import lru_cache

_SOFTWARE = re.compile(
    r"STAR|MACS ?[23]?|BWA|GATK|BLAST[NPX]?|BLAT|MEGA ?[0-9X]*|MEME|HOMER|MUSCLE|MAFFT|RSEM|HISAT2?|DAVID|PANTHER|SMART"
    r"|PHENIX|REFMAC5?|CCP4|XDS|IGV|GSEA|SIFT|CADD|VEP|MAST|CLC|SAS|SPSS|SPM ?[0-9]*|FSL|PLINK|SAM|MAS ?5|RMA|PASA|DIVA"
)
_OF_COMPUTING = re.compile(
    r"\b(?:align|mapp(?:ed|ing)|reads\b|peaks?\b|software|program|package|algorithm|version|parameters|database|tool"
    r"|predict|analy[sz]ed|v ?[0-9]+\.)",
    re.IGNORECASE,
)
_CALLED_SOFTWARE = (
    r"\)?,? (?:software|aligner|algorithm|package|toolkit|pipeline"
    r"|\(?(?:[Vv]ersion |[Vv]er\. ?|v\.? ?)[0-9]|\(?https?:)"
)
_CALLED_A_MATERIAL = r" (?:lysis |lysing )?buffer|-conjugated|[- ]Cy[357]|(?: epitope)?[- ]tag(?:ged|s)?\b"
_CALLED_AN_AUTHOR = r" et al\b| (?:and|&) [A-Z][a-z]+,? \(?(?:19|20)[0-9]{2}\b"
_CALLED_OTHERWISE = re.compile(f"{_CALLED_SOFTWARE}|{_CALLED_A_MATERIAL}|{_CALLED_AN_AUTHOR}")
_NUMBERED = re.compile(r"[A-Z][0-9]{1,4}|e[0-9]+")
_BEFORE_A_NUMBERED_THING = re.compile(r"(?i)\b(?:(?:days?|[a-z]{3,}ine) [0-9.]+ \(|(?:days?|residues?|positions?) )\Z")
"""As in "postnatal day 21 (P21)", "arginine 111 (R111)" and "residue C31"."""
_AGE, _BEFORE_AN_AGE = re.compile(r"[EeP][0-9]{1,2}\b"), (" at ", " At ", " from ", " until ", " between ")
"""Of an embryo or a pup, as in E13.5 and "at P21"."""
_MATERIAL = re.compile(
    r"""(?x) p(?:[A-Z]{2,}[0-9]{2,}|UC|GEX|ET-?[0-9]|cDNA|EGFP|LKO|DONR|ENTR|GEM|GL[234]|GAD|GBK|CAMBIA|sPAX|MD[0-9]).*
    | .+_(?:q?[FR][0-9]?|[Ff]wd?|[Rr]ev)  # a primer
    | Fig(?:ure)?s?\.?\ .* | [EGI][CI]50 | [Ee][0-9]{1,2}\.5
    | D(?:[0-9]{1,2}|X)Mit[0-9]+ | GRC[hm][0-9]+ | CyO | TM[36]B | FM7[a-d]? | FlowJo.* | DBA/?[12]J?"""
)
_REAGENT = re.compile(
    r"""(?x) (?i: (?:bovine\ )?serum\ albumin | (?:β|ß|beta)-?\ ?gal(?:actosidase)? | [DR]Nase\ ?[AIH1]
    | (?:horseradish\ )?peroxidase | alkaline\ phosphatase | proteinase\ K | trypsin | lysozyme | annexin[ -]?V\+?
    | (?:firefly\ |Renilla\ )?luciferase | Ig[GM][1-4]?[abc]? | (?:β|beta)-?\ ?glucuronidase )
    | H[234][AB]?K[0-9]+(?:me[123]?|ac)?  # a histone's mark is not its writer or eraser
    | BSA | GST | GUS | HRP | [EeMm]?[CGYR]FP | HA | FLAG | V5 | His6 | Cre | Flp | FLP | Cas9 | T7 | Sp6 | SP6
    | (?:Not|Nde|Apa|Bbs|Sac|Sal|Spe|Sma|Xba|Xho|Nco|Nhe|Kpn
      |Pst|Mlu|Age|Cla|Dpn|Msp|Sph|Pvu|Bgl|BamH|EcoR|Hind)\ ?I{1,3}"""
)
_REACH = 80


def is_no_gene(text: str, start: int, end: int) -> bool:
    """Whether a name is, by the place where its article first has it, a program, a plasmid, a primer or the like."""
    name = text[start:end]
    if _SOFTWARE.fullmatch(name) and _OF_COMPUTING.search(text, max(start - _REACH, 0), end + _REACH):
        return True
    if _NUMBERED.fullmatch(name) and _is_numbered_thing(text, start, end):
        return True
    return bool(_MATERIAL.fullmatch(name) or _CALLED_OTHERWISE.match(text, end))


def _is_numbered_thing(text: str, start: int, end: int) -> bool:
    if _AGE.match(text, start) and (text.startswith(".5", end) or text.endswith(_BEFORE_AN_AGE, 0, start)):
        return True
    return bool(_BEFORE_A_NUMBERED_THING.search(text, max(start - _REACH, 0), start))


@lru_cache(maxsize=1 << 14)
def is_reagent(name: str) -> bool:
    """A protein that is bought, or used as a tag or a reporter. It is not the gene of the article's species."""
    return bool(_REAGENT.fullmatch(name))
