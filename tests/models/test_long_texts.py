"""Tagging by passage: what the windows of a full text share, and what each decides for itself."""

import json
from dataclasses import asdict

import pytest
from bioc import biocxml
from click.testing import CliRunner
from msgspec.structs import replace

import genewire
from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.formats.inputs import read_citations
from genewire.formats.output_names import ARTICLE_FORMATS
from genewire.mentions.bench_names import is_no_gene
from genewire.models import stages
from genewire.models.article_tagging import explain_article, tag_citations
from genewire.text.windows import LONGEST_ABSTRACT, WINDOW_CHARACTERS, cut
from genewire_services.cli.main import main
from tests.support.jats import article, sec
from tests.support.tagging import starter

CITATION = Document(
    1, "GJB2 mutations in patients with hearing loss", "We sequenced the GJB2 gene in patients with hearing loss."
)
FILLER = ("other", "Nothing of note was seen on that day. " * (WINDOW_CHARACTERS // 38))
"""Puts its neighbours in different windows."""


def tagged(*body, citation=CITATION, **options):
    return tag_citations(starter(), [replace(citation, body=body)], TagOptions(**options))[0]


def genes(found):
    return {gene.symbol: gene for gene in found.genes}


def test_an_abbreviation_holds_in_every_passage():
    defined = ("introduction", "Patients with toxic epidermal necrolysis (TEN) came.")
    found = tagged(defined, FILLER, ("results", "TEN was rare."))
    assert (found.mentions[-1].text, found.mentions[-1].type) == ("TEN", "Disease")
    assert found.mentions[-1].concept_ids


def test_species_are_decided_locally_and_an_antibodys_host_is_none():
    mice = ("results", "In knockout mice, loss of the mouse Pax6 gene gave small eyes. Pax6 mutant mice were blind.")
    antibody = ("results", "Patients' SOX10 protein was stained with a rat anti-SOX10 antibody and rat IgG.")
    assert genes(tagged(mice, FILLER, antibody)).keys() == {"GJB2", "Pax6", "SOX10"}


@pytest.mark.parametrize("padding", [0, WINDOW_CHARACTERS // 20])
def test_a_variant_in_a_table_belongs_to_its_rows_gene_and_never_to_a_guessed_one(padding):
    rows = [
        "Patient | Gene | Change",
        *["0 | none | not tested"] * padding,
        "1 | MYO7A | c.700C>T",
        "2 | c.3719G>A",
        "3 | OTOF a | c.2485C>T",
        "4 | unknown | c.100C>T",
    ]
    after = ["Another table.", "Change | Gene", "c.2168A>G | SLC26A4", "c.5098G>C | OTOF"]
    found = tagged(*(("table", row) for row in ("Pathogenic variants.", *rows, *after)))
    assert {concept.name for concept in found.concepts if concept.type == "variant"} == {
        *("MYO7A c.700C>T", "MYO7A c.3719G>A", "OTOF c.2485C>T", "SLC26A4 c.2168A>G", "OTOF c.5098G>C")
    }


@pytest.mark.parametrize("row_end", ["\t \t", "\n"])
def test_the_rows_of_a_bioc_table_count_alike_and_keep_their_offsets(tmp_path, row_end):
    rows = [
        "Gene\tOnset\tChange",
        "SLC26A4\tsoon after birth\tc.911A>G",
        "\tat school age\tc.2161A>G",
        "MYO7A\tsoon after birth\tc.5597C>T",
    ]
    table = "".join(row + row_end for row in rows)
    texts = {"front": CITATION.title, "abstract": CITATION.abstract, "table_caption": "|z| > 2", "table": table}
    passages = [
        {"infons": {"type": kind}, "offset": 1000 * at, "text": text} for at, (kind, text) in enumerate(texts.items())
    ]
    (tmp_path / "text.json").write_text(json.dumps({"documents": [{"id": "PMC1", "passages": passages}]}))
    (found,) = genewire.tag_file(tmp_path / "text.json", types="all")
    assert {concept.name for concept in found.concepts if concept.type == "variant"} == {
        *("SLC26A4 c.911A>G", "SLC26A4 c.2161A>G", "MYO7A c.5597C>T")
    }
    first_row = found.passages[3].start
    assert [row.start - first_row for row in found.passages[3:]] == [table.index(row) for row in rows]


def test_a_table_without_genes_is_about_the_articles_gene():
    found = tagged(("table", "Change | Patients"), ("table", "c.176del16 | 3"))
    assert [concept.name for concept in found.concepts if concept.type == "variant"] == ["GJB2 c.176del16"]


@pytest.mark.parametrize("space", ["\xa0", "\u2009", "\n"])
def test_the_kind_of_space_changes_nothing(space):
    def found(space):
        texts = ["We saw hearing loss in carriers of c.35 del G in the GJB2 gene.", "RNA was treated with DNase I."]
        abstract, methods = (text.replace(" ", space) for text in texts)
        citation = replace(CITATION, abstract=abstract)
        return tagged(citation=citation).concepts, tagged(("methods", methods), citation=citation).concepts

    assert found(space) == found(" ")


def test_software_and_reagents_are_no_genes_of_the_article():
    methods = "Reads were aligned with STAR (v2.7). RNA was treated with DNase I. Blots were probed for TP53 protein."
    found = tagged(("methods", methods))
    assert genes(found).keys() == {"GJB2", "TP53"}
    assert "STAR" not in [mention.text for mention in found.mentions]
    assert "STAR" in genes(tagged(("results", "Mutations in the STAR gene impair steroidogenesis in patients.")))


@pytest.mark.parametrize(
    "text",
    [
        "«Chia» et al., 2012",
        "postnatal day 21 («P21»)",
        "«E13».5",
        "born at «E13»",
        "«Myc»-tagged",
        "«MACS2» to call peaks",
        "«APC»-conjugated",
        "«pUC57»",
    ],
)
def test_what_only_looks_like_a_gene(text):
    assert is_no_gene(text.replace("«", "").replace("»", ""), text.index("«"), text.index("»") - 1)


def test_the_section_bounds_the_subject_and_lowers_the_confidence():
    often = "Patients' TP53 protein was measured in melanoma after cisplatin. " * 60
    in_methods, in_results = tagged(("methods", often)), tagged(("results", often))
    of_body = [one for one in in_methods.concepts if one.name in ("TP53", "Melanoma", "Cisplatin")]
    assert len(of_body) == 3
    assert max(one.subject for one in of_body) <= 0.001
    assert 0.2 < genes(in_results)["TP53"].subject < 0.5 < genes(in_results)["GJB2"].subject
    assert genes(in_methods)["TP53"].confidence < genes(in_results)["TP53"].confidence


def test_ep_is_that_of_the_title_and_abstract():
    alone = {one.id: one.ep for one in tagged().concepts}
    whole = {
        one.id: one.ep for one in tagged(("results", "The GJB2 connexin and cochlear hearing loss. " * 99)).concepts
    }
    assert alone["NCBIGene:2706"] and alone.items() <= whole.items()


def test_a_variant_in_a_table_belongs_to_the_articles_gene_and_no_mention_leaves_its_passage():
    found = tagged(FILLER, ("table", "c.235delC | 12"), ("table", "interleukin"), ("table", "6 | 3"))
    assert "NCBIGene:2706:c.235delC" in [one.id for one in found.concepts]
    assert "IL6" not in genes(found)


@pytest.mark.parametrize("method", ["best", "crf", "dictionary"])
def test_a_batch_with_a_full_text_changes_no_result(method):
    whole = replace(CITATION, body=(("results", "Human TP53 V600E in HeLa cells and water."), FILLER, ("other", "")))
    documents = [CITATION, whole, Document(2, "", body=(("other", "."),)), Document(3, "Il6 in mice"), whole]
    options = TagOptions(method=method)
    one_by_one = [asdict(tag_citations(starter(), [one], options, 0)[0]) for one in documents]
    assert list(map(asdict, tag_citations(starter(), documents, options, 0))) == one_by_one
    passed = stages.Tagged.from_bytes(starter(), stages.tag(starter(), documents, options).to_bytes())
    direct = stages.annotate(starter(), documents, options)
    assert stages.score(starter(), passed).assignments.tobytes() == direct.assignments.tobytes()


def test_a_text_without_sections_or_spaces_is_cut_too():
    citations, windows = cut([Document(1, "Title", "x" * 3 * LONGEST_ABSTRACT), CITATION])
    assert max(len(one.abstract) for one in citations) <= WINDOW_CHARACTERS + 2
    assert windows.pieces.length.sum() == len("Title") + 3 * LONGEST_ABSTRACT
    assert citations[-1] == CITATION
    text = f"Title\n{FILLER[1] * 6}Human BRCA1 was lost."
    assert [text[one.start : one.end] for one in genewire.tag(text).mentions] == ["BRCA1"]


def test_a_gene_of_the_body_is_explained():
    found = tagged(FILLER, FILLER, ("results", "Human p53 protein was lost."))
    assert explain_article(starter(), found)[7157].names == ["p53"]


def test_every_format_is_written_and_those_with_passages_are_read_back(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ids = '<article-id pub-id-type="pmc">77</article-id><article-id pub-id-type="doi">10.1000/x</article-id>'
    (tmp_path / "a.nxml").write_text(article(sec("Results", "α: human <italic>BRCA1</italic> was lost."), ids=ids))
    (given,) = read_citations("a.nxml")
    for name in ARTICLE_FORMATS:
        result = CliRunner().invoke(main, ["tag", "a.nxml", "--format", name, "--output", name])
        assert result.exit_code == 0, result.output
    written = json.loads((tmp_path / "jsonl").read_text())
    assert written["passages"][-1] == {"section": "results", "start": 29, "text": "α: human BRCA1 was lost."}
    assert [(one["start"], one["gene_ids"]) for one in written["mentions"]] == [(38, [672])]
    with (tmp_path / "biocxml").open("rb") as file:
        assert biocxml.load(file).documents[0].passages[-1].annotations[0].locations[0].offset == 38
    assert "PMC77\t38\t43\tBRCA1" in (tmp_path / "pubtator").read_text()
    for name in ("jsonl", "biocxml", "biocjson"):
        assert list(read_citations(name)) == [given]


def test_all_real_articles_load_with_every_offset_on_its_text(data):
    count = 0
    for name in ("biorxiv", "elife", "europepmc", "pmc"):
        for found in genewire.tag_file(data / "fulltext" / f"{name}.tar.gz"):
            count += 1
            text, ends = found.text, {one.end for one in found.passages}
            assert found.title and found.abstract
            reserves_all_rights = found.pmcid == "PMC6344096"  # although it also names CC BY
            assert found.licence in (("",) if reserves_all_rights else ("CC BY", "CC0"))
            assert all(text[one.start : one.end] == one.text for one in found.passages)
            assert all(ends.isdisjoint(range(one.start, one.end)) for one in found.mentions)
            assert all(text[one.start : one.end] == one.text == one.text.strip() for one in found.mentions)
            assert all(one.subject <= 0.001 for one in found.concepts if one.sections == ("methods",))
            assert all(one.subject <= 0.45 for one in found.concepts if {"title", "abstract"}.isdisjoint(one.sections))
    assert count == 331


def test_a_chemicals_spelling_in_one_full_text_does_not_decide_for_another():
    documents = [
        replace(CITATION, body=(("methods", f"Tubes were kept on a shelf beside the {name} bottle."),))
        for name in ("gamma-aminobutyric acid", "g-aminobutyric acid", "water's", "waters")
    ]
    alone = [tag_citations(starter(), [document], TagOptions())[0] for document in documents]
    assert tag_citations(starter(), documents, TagOptions()) == alone


def test_a_title_without_end_is_cut_too():
    title = "mutations " + "BRAF V600E and " * (LONGEST_ABSTRACT // 10)
    citations, _ = cut([Document(1, title, "Human BRCA1 was lost.")])
    assert max(len(one.text) for one in citations) <= WINDOW_CHARACTERS + 3
    found = genewire.tag(title=title, abstract="Human BRCA1 was lost.", types="gene,variant")
    assert {one.text for one in found.mentions} == {"BRAF", "V600E", "BRCA1"}
    assert sum(one.text == "V600E" for one in found.mentions) == LONGEST_ABSTRACT // 10
    assert genes(found)["BRAF"].sections == ("title",)


def test_a_gene_is_doubted_in_an_article_on_a_species_that_the_lexicon_lacks():
    def confidence(organism, sentence):
        citation = Document(1, f"Roots of {organism}", f"We grew {organism} in sand. The roots of {organism} swelled.")
        found = tag_citations(starter(), [replace(citation, body=(("results", sentence),))], TagOptions(), 0)[0]
        return max(gene.confidence for gene in found.genes if gene.symbol == "WRKY33")

    unnamed = "Expression of the WRKY33 gene rose. Little is known. " + FILLER[1][:380] + "Arabidopsis is smaller."
    named = "Expression of the Arabidopsis WRKY33 gene rose."
    assert 1 - confidence("Phaseolus", unnamed) > 2 * (1 - confidence("Arabidopsis", unnamed))
    assert 1 - confidence("Phaseolus", unnamed) > 2 * (1 - confidence("Phaseolus", named))


def test_a_name_that_is_only_lent_is_not_linked():
    lent = (
        "The human protein has a Src homology domain, binds the BCL2 family, and was fused as LRP4-MBP. GAL4 drove it."
    )
    assert genes(tagged(("results", lent))).keys().isdisjoint({"SRC", "BCL2", "MBP", "LGALS4"})
    assert {"BCL2", "MBP"} <= genes(tagged(("results", "Patients' BCL2 and MBP genes were mutated."))).keys()


def test_a_step_of_a_protocol_is_no_disease():
    def diseases(text):
        return [one.text for one in tagged(("methods", text)).mentions if one.type == "Disease" and one.text in text]

    assert diseases("Sections were incubated with gentle agitation, before dehydration in ethanol.") == []
    assert diseases("Patients who had agitation or dehydration were excluded.") == ["agitation", "dehydration"]


def test_the_windows_vote_on_a_variants_gene():
    body = ("results", "Patients had FGFR3 N540K."), FILLER, ("results", "The N540K mutant activated human STAT1.")
    assert [one.name for one in tagged(*body).concepts if "N540K" in one.name] == ["FGFR3 p.N540K"]
    both = tagged(*body, FILLER, ("results", "Others had STAT1 N540K."))
    assert {one.name for one in both.concepts if "N540K" in one.name} == {"FGFR3 p.N540K", "STAT1 p.N540K"}
