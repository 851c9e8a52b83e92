"""The names of the bench and the computer, which a full text has and an abstract seldom does."""

import re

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
_OF_A_KIT = re.compile(r" \([A-Z]| (?:from|according)")
"""Its maker or its instructions follow."""
_AGE, _BEFORE_AN_AGE = re.compile(r"[EeP][0-9]{1,2}\b"), (" at ", " At ", " from ", " until ", " between ")
"""Of an embryo or a pup, as in E13.5 and "at P21"."""
_MATERIAL = re.compile(
    r"""(?x) p(?:[A-Z]{2,}[0-9]{2,}|UC|GEX|ET-?[0-9]|cDNA|EGFP|LKO|DONR|ENTR|GEM|GL[234]|GAD|GBK|CAMBIA|sPAX|MD[0-9]).*
    | .+_(?:q?[FR][0-9]?|[Ff]wd?|[Rr]ev)  # a primer
    | Fig(?:ure)?s?\.?\ .* | Page\ [0-9]+ | kits? | ML-[79] | [EGI][CI]50 | [Ee][0-9]{1,2}\.5
    | D(?:[0-9]{1,2}|X)Mit[0-9]+ | GRC[hm][0-9]+ | CyO | TM[36]B | FM7[a-d]? | FlowJo.* | DBA/?[12]J?"""
)
_REAGENT = re.compile(
    r"""(?x) (?i: (?:bovine\ )?serum\ albumin | (?:β|ß|beta)-?\ ?gal(?:actosidase)? | [DR]Nase\ ?[AIH1]
    | (?:horseradish\ )?peroxidase | alkaline\ phosphatase | proteinase\ K | trypsin | lysozyme | annexin[ -]?V\+?
    | (?:firefly\ |Renilla\ )?luciferase | Ig[GM][1-4]?[abc]? | (?:β|beta)-?\ ?glucuronidase )
    | H[234][AB]?K[0-9]+(?:me[123]?|ac)?  # a histone's mark is not its writer or eraser
    | BSA | GST | GUS | HRP | [EeMm]?[CGYR]FP | HA | FLAG | V5 | His6 | Cre | Flp | FLP | Cas9 | T7 | Sp6 | SP6
    | GAL4 | Gal4 | Pol\ I{1,3}
    | (?:Not|Nde|Apa|Bbs|Sac|Sal|Spe|Sma|Xba|Xho|Nco|Nhe|Kpn
      |Pst|Mlu|Age|Cla|Dpn|Msp|Sph|Pvu|Bgl|BamH|EcoR|Hind)\ ?I{1,3}"""
)
_LENDS_ITS_NAME = re.compile(r"[- ](?:homology|like\b|(?:super|sub)?famil(?:y|ies)|coated)|/[A-Z]+ (?:TF )?family")
_IN_A_TRADE_NAME = ("Tissue-", "Lab-", "Zeiss ")
_A_TAG_TOO = re.compile(r"Myc|myc|MBP")
_AFTER_A_PARTNER, _BEFORE_A_PARTNER = re.compile(r"[A-Z][A-Za-z0-9]{2,}-\Z"), re.compile(r"-[A-Z][A-Za-z0-9]{2}")
_A_STEP = re.compile(r"(?i)agitation|dehydration|flushing|shock|decapitation|spotting|rupture")
_OF_THE_BENCH = re.compile(
    r"gentl[ey]|°C|rpm|incubat|ethanol|alcohols|xylene|buffer|PBS|\bwash|overnight|embedd|medium|sacrificed|euthani[sz]"
)
_REACH = 80


def is_no_gene(text: str, start: int, end: int) -> bool:
    """Whether a name is, by the place where its article first has it, a program, a plasmid, a primer or the like."""
    name = text[start:end]
    if _SOFTWARE.fullmatch(name) and _OF_COMPUTING.search(text, max(start - _REACH, 0), end + _REACH):
        return True
    if name == "Kit" and _OF_A_KIT.match(text, end):
        return True
    if _NUMBERED.fullmatch(name) and _is_numbered_thing(text, start, end):
        return True
    return bool(_MATERIAL.fullmatch(name) or _CALLED_OTHERWISE.match(text, end))


def _is_numbered_thing(text: str, start: int, end: int) -> bool:
    if _AGE.match(text, start) and (text.startswith(".5", end) or text.endswith(_BEFORE_AN_AGE, 0, start)):
        return True
    return bool(_BEFORE_A_NUMBERED_THING.search(text, max(start - _REACH, 0), start))


def is_borrowed(text: str, start: int, end: int) -> bool:
    """Whether this one mention only lends a gene's name: Src homology, the BCL2 family, Tissue-Tek."""
    return bool(_LENDS_ITS_NAME.match(text, end)) or text.endswith(_IN_A_TRADE_NAME, 0, start)


def is_reagent(text: str, start: int, end: int) -> bool:
    """A protein that is bought, or used as a tag or a reporter. It is not the gene of the article's species."""
    if _A_TAG_TOO.fullmatch(text, start, end):
        return _is_fused(text, start, end)
    return bool(_REAGENT.fullmatch(text, start, end))


def _is_fused(text: str, start: int, end: int) -> bool:
    return bool(_AFTER_A_PARTNER.search(text, max(start - _REACH, 0), start) or _BEFORE_A_PARTNER.match(text, end))


def is_no_disease(text: str, start: int, end: int) -> bool:
    """Whether a word is, by the place where its article first has it, a step of a protocol: gentle agitation."""
    return bool(
        _A_STEP.fullmatch(text, start, end) and _OF_THE_BENCH.search(text, max(start - _REACH, 0), end + _REACH)
    )
