import pytest

from genewire.lexicon.variant_notation import find_variants, short_form

SPELLINGS = {
    "p.F508del": "F508del|ΔF508|∆F508|deltaF508|Delta F508|DF508|delF508|p.Phe508del|p.(Phe508del)|F508 deletion",
    "c.35delG": "c.35delG|35delG|35 delG|c.35 del G|35DELG|35delg|deletion of G at nucleotide 35",
    "p.*423L": "X423L|p.Ter423Leu|Ter423Leu|p.*423Leuext*14",
    "p.V600E": "V600E|p.V600E|Val600Glu|p.(Val600Glu)|Val(600)Glu|valine 600 to glutamic acid|v600e|val600glu",
    "p.R34*": "R34X|p.R34*|Arg34Ter|p.Arg34stop|arginine to stop codon at codon 34",
    "p.R58fs": "R58fs|p.Arg58fs|p.Arg58GlyfsX12|p.R58Gfs*12|R58fs12X|R58fs/19",
    "c.677C>T": "C677T|677C>T|c.677C-->T|677 C/T|c.C677T|677C→T|C to T transition at nucleotide 677",
    "c.-511C>T": "-511C/T|−511 C>T|C-511T|-511(C/T)|C/T(-511)",
    "c.IVS3+1G>A": "IVS3+1G>A|IVS3 + 1G-->A",
    "c.429_452dup": "c.429_452dup|c.429_452dup24|429-452dup",
    "p.G12C": "G12C|glycine to cysteine substitution at codon 12|cysteine for glycine at position 12",
    "c.IVS4-2A>G": "IVS4-2A>G|IVS4nt-2A>G|IVS4(-2)A-->G|IVS4-2a>g|IVS4-2 A-G|IVS-4-2A>G",
    "c.859_862delinsCCT": "c.859_862delinsCCT|c.859_862delGAGAinsCCT|859-862delGAGA/insCCT",
    "c.850C>T": "c.850C4T|c.850C_T|c:850C>T|nt850C>T|850c/t|850 (C-T)|c.C850 > T|C850 to T",
    "p.K304E": "Lys304----Glu|p.LYS304GLU|p.304Lys>Glu|glutamate for lysine-304|Lys304 was replaced by Glu",
    "p.E693del": "E693Delta|p.E693Del|DeltaGlu(693)",
    "m.3243A>G": "m.3243A>G",
    "rs1042522": "rs1042522|RS1042522|rs 1042522",
}


@pytest.mark.parametrize("form", SPELLINGS)
def test_a_variants_spellings_have_one_short_form(form):
    spellings = SPELLINGS[form].split("|")
    assert dict(zip(spellings, map(short_form, spellings), strict=True)) == dict.fromkeys(spellings, form)


@pytest.mark.parametrize("name", ["H1N1", "BRCA1", "A549", "E2F1", "C57BL/6", "C to T", "V600E and more", ""])
def test_other_names_have_none(name):
    assert short_form(name) is None


def test_a_bracket_belongs_to_a_variant_only_if_it_opens_in_it():
    text = "(c.14_15insC) and p.(Leu148Pro), in GJB2-35delG"
    assert [text[one.start : one.end] for one in find_variants(text)] == ["c.14_15insC", "p.(Leu148Pro)", "35delG"]


EVERY_NOTATION_AND_OPENING = """rs662|Thr80fs|p.E71fs|A7fs|Phe97del|p.D121del|E36del|delA225|Phe508 deletion|dF508
95-102del|r291-464del|7 ins|c.13delC|1G>A|c.1A>G|nt 12A>G|c.776g>t|-9A/C|c.326T/A|c.A917G|G-17C|113c/g|-31 (T-C)|*12G>A
IVS2+2(T-->C)|T/C(-3712)|C598->T|c.108C4A|X214L|p.M1?|26glu-->lys|p.709Ser>Pro|Glu99X|A1C|131R/H|Arg to His at codon 339
Ser for Pro90|stop codon for arginine at codon 9|codon 45, alanine to serine|C-to-T at 3|(C to T) transition at 31
R to W in codon 50|insertion of C at position 631|T deletion at position 186|Arg at position 486 by Thr|ACA>GCA
C to T at codon 791|codon 185 CGA-->TGA|185 CGA to TGA|Arg > Ser|Arg12>Ser12|IVS2+1|delT|guanine to adenine|A/C
thymine insertion at codon 12|GAG deletion|duplication of GAGG|172fs|p.179delN|CAG repeat|(CAG)12|C allele at -511
Ex16+88G>A|deletion of 1 bp|2bp deletion|1.5-kb deletion|3 amino acid insertion|one bp deletion|Delta42|12Ala|p.C737
single-nucleotide deletion|-52T|c.-49T"""


@pytest.mark.parametrize("words", EVERY_NOTATION_AND_OPENING.replace("\n", "|").split("|"))
@pytest.mark.parametrize("before", ["", "We saw ", "We saw ["])
def test_a_notation_is_tried_wherever_it_can_begin(before, words):
    text = f"{before}{words} here"
    assert [text[one.start : one.end] for one in find_variants(text)] == [words]


def test_only_a_stretch_is_searched():
    text = "V600E, IL1B-511C/T and G12C"
    assert [one.form for one in find_variants(text, 1, text.index("G12C"))] == ["c.-511C>T"]
