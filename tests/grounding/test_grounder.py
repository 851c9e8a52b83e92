import json
import subprocess
import sys
from collections import Counter, defaultdict

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import genewire
from genewire.errors import GenewireError
from genewire.formats.outputs import OUTPUTS
from genewire.grounding.official_names import accession
from genewire_services.cli.asking import typed_genes
from genewire_services.cli.main import main
from tests.support.tagging import starter

TP53, TRP53, FLY_P53 = 7157, 22059, 2768677


@pytest.mark.parametrize(
    ("name", "status", "gene_id"),
    [
        *((name, "exact", TP53) for name in ("TP53", " 7157.0", "NCBIGene:7157", "HGNC:HGNC:11998", "TP53_HUMAN")),
        *((name, "exact", TP53) for name in ("ENSG00000141510.18", "P04637-2", "sp|P04637|P53_HUMAN", "np_000537.3")),
        *((name, "inferred", TP53) for name in ("p53", "tp53", "TP-53", "p53 protein", "tumour protein p53")),
        *((name, "exact", TRP53) for name in ("Trp53", "MGI:98834", "ENSMUSG00000059552")),
        *((name, "inferred", TRP53) for name in ("mouse p53", "p53 (mouse)", "murine TP53", "p53 in mice")),
        ("Drosophila p53", "exact", FLY_P53),
        ("wg", "exact", 34009),
        ("shha", "exact", 30269),
        ("wingless", "inferred", 34009),
        ("tau", "inferred", 4137),
        ("ERK1", "inferred", 5595),
        ("BRCA", "ambiguous", 672),
        ("14-3-3", "ambiguous", 10971),
        ("1.1", "unresolved", None),
        ("p-ERK", "ambiguous", 5594),
        ("hTERT", "inferred", 7015),
        ("human epidermal growth factor receptor 2", "inferred", 2064),
        ("HER2/neu", "inferred", 2064),
        ("P2RY12", "exact", 64805),
        ("hsa-miR-16-5p", "ambiguous", 406950),
        ("miR-125b-2-3p", "inferred", 406912),
        ("mmu-miR-155-5p", "inferred", 387173),
        ("ENSG00000141510_BRCA1", "ambiguous", TP53),
        *((name, "unresolved", None) for name in ("connexin 99", "TP533", "EGFR inhibitor", "toll-like receptor 44")),
        *((name, "unresolved", None) for name in ("the", "ENSG00000000001", "xyz-miR-21", "9" * 30, "my hits, 2024")),
        *((name, "several", None) for name in ("ERK1/2", "BRCA1,TP53", "p53 HER2", "672 7157", "BRCA1 NOSUCH1")),
        *((name, "blank", None) for name in ("", " ", "NA", "#N/A", "nan")),
    ],
)
def test_name(grounder, name, status, gene_id):
    (answer,) = grounder.ground([name])
    assert (answer.name, answer.status, answer.gene_id) == (name, status, gene_id)


@pytest.mark.parametrize(
    ("names", "status", "symbol"),
    [
        ("PD-1 (PDCD1)|PDCD1 (PD-1)|PD-1[PDCD1]|PD-1 protein|PD-1 gene", "inferred", "PDCD1"),
        ("CAR (NR1I3)", "inferred", "NR1I3"),
        ("p53 (up)|1. TP53|mutant p53", "inferred", "TP53"),
        ("TP53 (BRCA1)", "ambiguous", "TP53"),
        ("HGNC 11998|OMIM #191170|Entrez 7157", "exact", "TP53"),
        ("cleaved caspase-3", "inferred", "CASP3"),
        ("activated protein C", "inferred", "PROC"),
        ("p-mTOR", "inferred", "MTOR"),
        ("CYP2D6*4", "inferred", "CYP2D6"),
        ("HLA-B27|HLA-B*57:01", "inferred", "HLA-B"),
        ("RORγ|RORγt", "inferred", "RORC"),
        ("hsa.miR.21.5p", "inferred", "MIR21"),
        ("MT-TP", "exact", "TRNP"),
        ("MT-CO2", "exact", "COX2"),
        ("COX2", "ambiguous", "PTGS2"),
        ("COX-2", "inferred", "PTGS2"),
        ("COX-1", "ambiguous", "PTGS1"),
        ("Iba1", "ambiguous", "AIF1"),
        ("Sca-1", "ambiguous", "Ly6a"),
        ("eIF2α", "ambiguous", "EIF2S1"),
        ("GLP-1", "ambiguous", "GCG"),
        ("Wnt", "ambiguous", "WNT1"),
        ("CAR", "ambiguous", "CASR"),
        ("ATP", "ambiguous", "ATP8A2"),
        ("Na+/K+-ATPase", "ambiguous", "ATP1A1"),
        ("GPI-PLD", "inferred", "GPLD1"),
        ("daf-2", "exact", "daf-2"),
        ("CHK1", "inferred", "CHEK1"),
        ("MEK1", "inferred", "MAP2K1"),
        ("BRCA1 NOT BRCA2|ENST00000269305", "unresolved", None),
    ],
)
def test_a_name_as_people_write_it(grounder, names, status, symbol):
    assert {(answer.status, answer.symbol) for answer in grounder.ground(names.split("|"))} == {(status, symbol)}


def test_a_fusion_is_both_genes(grounder):
    found = [[part.symbol for part in name.parts] for name in grounder.ground(["BCR-ABL", "BCR::ABL1", "EML4-ALK"])]
    assert found == [["BCR", "ABL1"], ["BCR", "ABL1"], ["EML4", "ALK"]]


def test_every_accession_leads_back_to_its_gene(grounder):
    catalog = starter().catalog
    gene_ids = [*catalog.gene_ids[catalog.tax_ids == 9606].tolist(), *catalog.gene_ids[::100].tolist()]
    names = [accession(catalog, gene_id).removeprefix("@GENE_") for gene_id in gene_ids]
    assert [grounder.ground([name])[0].gene_id for name in names] == gene_ids
    assert [accession(catalog, gene_id) for gene_id in (673, 3045, TRP53)] == [
        "@GENE_BRAF",
        "@GENE_3045",
        "@GENE_22059",
    ]


def test_a_shared_symbol_is_no_accession_in_bioc():
    article = genewire.tag("Mutations of the human HBD (hemoglobin subunit delta) and BRAF genes in patients.")
    document = json.loads(OUTPUTS["biocjson"].article(article))
    found = {note["infons"].get("accession") for passage in document["passages"] for note in passage["annotations"]}
    assert found == {"@GENE_3045", "@GENE_BRAF"}


def test_a_synonym_that_articles_use_for_something_else_is_unresolved(grounder):
    (answer,) = grounder.ground(["LPS"])
    assert (answer.status, answer.rivals[0].symbol) == ("unresolved", "IRF6")
    assert answer.why.endswith("lipopolysaccharide")


@pytest.mark.parametrize(
    ("words", "symbols"),
    [
        ("cyclin D1", "CCND1"),
        ("TP53 lamin B1 annexin A2 p38 MAPK", "TP53 LMNB1 ANXA2 MAPK14"),
        ("mouse p53 MDM2", "Trp53 MDM2"),
        ("phosphatase and tensin homolog", "PTEN"),
        ("p53 HER2 insulin leptin tau", "TP53 ERBB2 INS LEP MAPT"),
    ],
)
def test_a_search_needs_no_quotation_marks(grounder, words, symbols):
    assert [row.symbol for row in typed_genes(grounder, words.split(), ()).rows] == symbols.split()


@pytest.mark.parametrize("operator", ["AND", "OR", "NOT", "or", "not", "in"])
def test_an_operator_between_genes_is_refused(grounder, operator):
    with pytest.raises(GenewireError, match="--topic"):
        typed_genes(grounder, ["BRCA1", operator, "BRCA2"], ())


def test_a_species_without_a_gene_is_pointed_out(grounder):
    found = grounder.resolve(["TP53"], ["human", "mouse"])
    assert found.species_left_out([9606, 10090])[0].startswith("No mouse gene is searched for.")
    assert found.species_left_out([9606]) == []


def test_every_input_has_its_answer_in_order():
    answers = genewire.ground(["TP53", None, float("nan"), "TP53", np.int64(672), 672.0, "", "NOSUCH1"])
    assert [answer.gene_id for answer in answers] == [TP53, None, None, TP53, 672, 672, None, None]
    assert [answer.id for answer in genewire.ground("connexin 26")] == ["NCBIGene:2706"]


def test_a_species_chooses_the_gene(grounder):
    chosen = [grounder.ground(["p53"], species)[0].gene_id for species in ("mouse", 7227, ["fly", "human"])]
    assert chosen == [TRP53, FLY_P53, TP53]
    assert grounder.ground(["nan"], "fly")[0].symbol == "nan"
    for name in ("7157", "human p53"):
        assert "species asked for" in grounder.resolve([name], "mouse").problems()[1]


def test_a_species_that_the_model_lacks_is_an_error(grounder):
    with pytest.raises(GenewireError, match="no genes of rice; it has those of human, mouse"):
        grounder.ground(["CDC28"], 39947)
    assert "rice, which the model lacks" in grounder.resolve("rice CDC28").problems()[1]


def test_what_was_taken_is_said_unless_it_is_exact(grounder):
    exact, inferred, several = (answer.note() for answer in grounder.ground(["TP53", "p53", "BRCA1/2"]))
    assert exact == ""
    assert inferred.startswith("p53 is taken as TP53 (human, 7157); it also names Trp53 (mouse, 22059)")
    assert several == "BRCA1/2 is taken as BRCA1 (human, 672), BRCA2 (human, 675)."


@pytest.mark.parametrize(
    ("prefix", "first"),
    [
        ("p53", "TP53"),
        ("TNF-α", "TNF"),
        ("EGF", "EGF"),
        ("mouse Cft", "Cftr"),
        ("CFT", "CFTR"),
        ("kra", "KRAS"),
        ("brc", "BRCA1"),
        ("wg", "wg"),
    ],
)
def test_completions_rank_as_names_do(grounder, prefix, first):
    assert grounder.complete(prefix)[0].symbol == first


def test_near_misses_can_be_left_out_of_completions(grounder):
    assert grounder.complete("connexin 99")
    assert grounder.complete("connexin 99", near_misses=False) == []


def test_completions_keep_to_the_species_and_the_limit(grounder):
    assert [gene.tax_id for gene in grounder.complete("il", 7, "rat")] == [10116] * 7
    assert grounder.complete(" ") == grounder.complete("rice CDC") == []


@pytest.mark.parametrize(("gene_id", "member"), [(16193, 24498), (TP53, TRP53), (34009, 7471)])
def test_orthologs_are_one_group_from_any_member(grounder, gene_id, member):
    def group(gene_id):
        return {gene_id, *(gene.gene_id for gene in grounder.orthologs(gene_id))}

    assert member in group(gene_id)
    assert all(group(other) == group(gene_id) for other in group(gene_id))
    assert 8626 not in group(gene_id)  # TP63


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            [*"\n\t,;|/ \"'()[]#.-_:", "TP53", "p53", "mouse", "1", "672", "gene", "NA", "é", "\0", "\ud800"]
        )
    )
)
def test_any_text_has_an_answer(grounder, pieces):
    text = "".join(pieces)
    assert [answer.name for answer in grounder.ground([text])] == [text]
    assert all(row.why and bool(row.gene) <= (row.status != "several") for row in grounder.resolve(text).rows)
    assert len(grounder.complete(text, 3)) <= 3


def test_symbols_and_ids_do_not_wait_for_the_compiler():
    script = "import genewire, sys; genewire.ground(['BRCA1', 'brca1', 'Trp53', 672, 'P38398', 'KRAS,MYC'])"
    subprocess.run([sys.executable, "-c", f"{script}; assert 'numba' not in sys.modules"], check=True)


def test_the_command():
    def run(*arguments, text=None):
        return CliRunner().invoke(main, ["ground", *arguments], text)

    rows = [line.split("\t")[:5] for line in run("IL-1β", "=1+1", "--type", "gene").stdout.splitlines()]
    assert rows == [
        ["name", "status", "id", "gene_id", "symbol"],
        ["IL-1β", "inferred", "NCBIGene:3553", "3553", "IL1B"],
        ["'=1+1", "unresolved", "", "", ""],
    ]
    listed = run("--list", "-", "--species", "mouse", "--format", "jsonl", text="n,gene\n1,p53\n2,\n3,p53\n")
    assert [json.loads(line)["gene_id"] for line in listed.stdout.splitlines()] == [TRP53, None, TRP53]
    assert listed.stderr == "Read 3 rows from column 'gene'.\n"
    assert "Trp53" in run("p53", "--species", "Mus", "musculus").stdout
    assert run().exit_code == 2


def test_the_commonest_names_of_a_daily_file_ground_to_the_taggers_gene(grounder, data):
    """An article may show a name to be a mouse's, so the name alone need only give the gene or its ortholog."""
    linked = defaultdict(Counter)
    for article in genewire.tag_file(data / "medline/updatefiles/pubmed21n1298.xml.gz"):
        for mention in article.mentions:
            linked[mention.text].update(mention.gene_ids)
    names = sorted(linked, key=lambda name: -linked[name].total())[:300]
    alone = within_species = 0
    for name in names:
        (gene_id, _), *_ = linked[name].most_common()
        (gene,) = grounder.ground([gene_id])
        group = {gene_id, *(ortholog.gene_id for ortholog in grounder.orthologs(gene_id) if gene.species != "human")}
        alone += not group.isdisjoint(grounder.resolve([name]).gene_ids)
        within_species += gene_id in grounder.resolve([name], gene.tax_id).gene_ids
    assert min(alone, within_species) >= 0.96 * len(names)


@pytest.mark.parametrize(
    ("names", "symbol", "species"),
    [
        (["Trp53-/-", "Trp53+/-", "Trp53 −/−", "Trp53fl/fl", "Trp53flox/+"], "Trp53", "mouse"),
        (["Lgr5CreERT2", "Lgr5-CreERT2"], "Lgr5", "mouse"),
        (["ApcMin", "ApcMin/+", "Apc<Min>"], "Apc", "mouse"),
        (["PTEN-/-"], "PTEN", "human"),
        (["atg1Δ"], "ATG1", "yeast"),
    ],
)
def test_an_allele_means_the_gene_whose_symbol_it_starts_with(grounder, names, symbol, species):
    assert [(answer.symbol, answer.species) for answer in grounder.ground(names)] == [(symbol, species)] * len(names)


def test_a_name_that_is_unknown_in_a_lesser_known_species_may_be_the_models_fault(grounder):
    assert "the model's yeast genes, which may be only some" in grounder.resolve("SAN1", "yeast").problems()[-1]
