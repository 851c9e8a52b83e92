import re

import pytest

from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.formats.corpora import read_corpus
from genewire.linking.variant_genes import GeneMention, tie_to_genes
from genewire.linking.variant_mentions import find_variant_mentions
from genewire.models import stages
from genewire.models.entity_types.sequence_variants import VARIANT
from tests.support.tagging import starter
from tests.support.toy_lexicon import GENES, lexicon, read

GENE_IDS = {symbol: gene_id for gene_id, _, symbol, *_ in GENES}


def tied(text, **customary):
    """Each mention's words, with its forms and its gene. Every toy symbol in the text is a gene's mention."""
    findings = find_variant_mentions(read(text), lexicon())
    named = re.finditer(r"\b(?:AR|MET|IL6)(?=\b|[A-Z]\d)", text)
    genes = [GeneMention(*found.span(), GENE_IDS[found[0]], 0.9, 1 / (1 + found.start())) for found in named]
    known = {f"p.{form}": [GENE_IDS[symbol]] for form, symbol in customary.items()}
    symbols = {gene_id: symbol for symbol, gene_id in GENE_IDS.items()}
    return [
        (text[variant.start : variant.end], *forms, tie and symbols[tie.gene_id])
        for variant, forms, tie in tie_to_genes(findings.mentions, genes, known, viral=bool(findings.viral))
    ]


@pytest.mark.parametrize(
    ("text", "gene"),
    [
        ("AR was normal, but MET Y1248H was not.", "MET"),
        ("Unlike AR, the Y1248H mutation in MET is rare.", "MET"),
        ("Mutations of AR and then of MET, such as Y1248H, are rare.", "MET"),
        ("MET in cancer. The Y1248H mutation is rare. AR is not.", "MET"),
        ("Cells with METY1248H grew.", "MET"),
        ("The Y1248H mutation is rare.", None),
        ("We saw changes in AR, Y1248H in MET, and a mutation in IL6.", "MET"),
        ("The MET missense mutation Y1248H and the AR mutation were seen.", "MET"),
        ("The virus binds AR through its Y1248H mutation.", None),
    ],
)
def test_a_variant_goes_to_the_gene_with_the_strongest_evidence(text, gene):
    assert tied(text) == [("Y1248H", "p.Y1248H", gene)]


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("The mutations A146T and T1799A.", [("p.A146T",), ("c.1799T>A",)]),
        ("The G380A mutation, or p.Gly380Ala.", [("p.G380A",), ("p.G380A",)]),
        ("The A251T mutation, or c.251A>T.", [("c.251A>T",), ("c.251A>T",)]),
        ("The mtDNA mutation A1555G and 35delG. A1555G is rare.", [("m.1555A>G",), ("c.35delG",), ("m.1555A>G",)]),
        ("Mutations p.G174D; c.1094C>T.", [("p.G174D",), ("c.1094C>T",)]),
        ("Mutations (T699M, c.10G>A, V779M).", [("p.T699M",), ("c.10G>A",), ("p.V779M",)]),
        ("It was c.1222C>T p.(Arg408Trp).", [("c.1222C>T", "p.R408W")] * 2),
    ],
)
def test_the_article_decides_what_a_form_is_and_equals(text, forms):
    assert [found[1:-1] for found in tied(text)] == forms


@pytest.mark.parametrize(
    ("words", "form"),
    [
        ("c.610-2A>G", "c.610-2A>G"),
        ("c.1417 + 5G>A", "c.1417+5G>A"),
        ("IVS51 + 1G-->A", "c.IVS51+1G>A"),
        ("IVS9+459, A/G", "c.IVS9+459A>G"),
        ("28,882 G to A", "c.28882G>A"),
        ("(G-->A) at nucleotide position 2141", "c.2141G>A"),
        ("codon 358, tyrosine to histidine", "p.Y358H"),
    ],
)
def test_a_variant_is_found_whole_far_from_any_other(words, form):
    text = f"We report a family in which all those who were affected had {words} in MET."
    assert tied(text) == [(words, form, "MET")]


def test_an_allele_counts_only_at_the_place_of_a_variant():
    found = tied("The MET Ser326Cys mutation. Carriers of Cys326 or 326S, but not Cys327, in 326 men, and S1326.")
    assert [(words, *forms) for words, *forms, _ in found] == [("Ser326Cys", "p.S326C"), ("Cys326",), ("326S",)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The mutations A6V, P163S, and none in T2D.", ["A6V", "P163S"]),
        ("The resistant mutant rtM204I.", ["M204I"]),
        ("The haplotype rs2073601-rs2073416.", ["rs2073601", "rs2073416"]),
        ("The K417N/T mutations.", ["K417N/T"]),
    ],
)
def test_variants_that_stand_close_to_other_words(text, words):
    assert [found[0] for found in tied(text)] == words


def test_custom_outweighs_nearness():
    assert tied("MET in cancer. AR rose with the Y1248H mutation.", Y1248H="MET") == [("Y1248H", "p.Y1248H", "MET")]


def test_equated_forms_share_their_concepts_throughout_the_article():
    found = tied("AR c.2623C>T (p.His875Tyr; rs137852581) and c.10G>A. The H875Y variant recurs.")
    assert found[-1] == ("H875Y", "c.2623C>T", "p.H875Y", "rs137852581", "AR")
    assert found[-2] == ("c.10G>A", "c.10G>A", "AR")


@pytest.mark.parametrize(
    "text",
    [
        "Mutations in MCF-7 and T47D. T47D cells grew.",
        "H1N1 mutants in T2D, with H2S.",
        "A118G buses ran late.",
        "The mutation was expressed in HEK-293T cells.",
        "Vitamin A to C ratios.",
        "The exon 19 del mutation, in 10 Val/Val homozygotes.",
        "MET YDR316W mutants.",
    ],
)
def test_look_alikes_are_no_variants(text):
    assert tied(text) == []


def test_the_starter_ties_no_variant_to_a_family():
    document = Document(1, "Mice with the GSK-3 S21A mutation, and the ERK D319N mutation.")
    found = stages.annotate(starter(), [document], TagOptions(types=("variant",)))
    assert not [concept for concept in found.concepts.values() if concept.name.startswith(" ")]


def test_the_starter_gives_all_spellings_one_concept_and_spares_genes_names():
    texts = [f"The {name} mutation of CFTR in patients, with CLEC10A and S100P." for name in ("ΔF508", "p.Phe508del")]
    found = stages.annotate(starter(), [Document(1, text) for text in texts], TagOptions(types=("variant",)))
    assert len(found.mentions) == len(found.assignments) == 2
    assert [concept[1:] for concept in found.concepts.values()] == [("NCBIGene:1080:p.F508del", "CFTR p.F508del")]


@pytest.mark.parametrize(
    ("name", "concept_id"),
    [
        ("BRAF V600E", "NCBIGene:673:p.V600E"),
        ("braf(Val600Glu)", "NCBIGene:673:p.V600E"),
        ("35delG GJB2", "NCBIGene:2706:c.35delG"),
        ("NCBIGene:673:p.V600E", "NCBIGene:673:p.V600E"),
        ("RS113488022", "rs113488022"),
        ("BRAFV600E", "NCBIGene:673:p.V600E"),
        ("m.1555A>G", "m.1555A>G"),
        ("GJB2 m.1555A>G", "m.1555A>G"),
        ("BRAF V600E V600K", None),
        ("V600E", None),
        ("BRAF", None),
    ],
)
def test_a_variants_name_grounds_with_its_gene(name, concept_id):
    concept = starter().catalog_of(VARIANT).ground(name).concept
    assert (concept and concept.id) == concept_id


@pytest.mark.slow
def test_spans_on_the_development_set(data):
    documents = list(read_corpus(data / "gold/dev/recent.pubtator"))
    found = stages.annotate(starter(), [one.citation for one in documents], TagOptions(types=("variant",)))
    ours = {mention[:3] for mention in found.mentions.tolist()}
    gold = {(at, x.start, x.end) for at, one in enumerate(documents) for x in one.labels if VARIANT.is_called(x.type)}
    assert 2 * len(ours & gold) / (len(ours) + len(gold)) >= 0.92


@pytest.mark.parametrize("word", ["R26R", "CaMV35S"])
def test_a_reporter_or_promoter_is_no_variant(word):
    assert tied(f"MET mutant lines carried {word} too.") == []
