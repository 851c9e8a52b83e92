"""Concepts of every type by name: search, ground, export and changes, and the same from Python."""

import csv
import io
import json
import os
import subprocess

import pytest
from click.testing import CliRunner

import genewire
from genewire import GenewireError, Index, Query
from genewire.formats.output_names import ARTICLE_FORMATS
from genewire.search.query import CONCEPT_FIELDS
from genewire_services.cli.main import main
from tests.support.cluster import Cluster
from tests.support.programs import GENEWIRE

ARTICLES = {
    1: ("The ΔF508 mutation of the CFTR gene in cystic fibrosis.", "Patients with cystic fibrosis carried it."),
    2: ("The CFTR mutation p.Phe508del in patients.", "Mutations of the CFTR gene were sequenced."),
    3: ("Frequency of the F508del mutation in newborns.", "The F508del allele was common."),
    4: ("The G551D mutation of the CFTR gene.", "Patients with the CFTR mutation were studied."),
    5: ("The GJB2 35delG mutation in deafness.", "Mutations of the GJB2 gene cause hearing loss."),
    6: ("The GJB2 c.35del mutation in patients.", "The GJB2 gene was sequenced."),
    7: ("Metformin in type 2 diabetes.", "Patients with type 2 diabetes were treated with metformin."),
    8: ("The TCF7L2 variant rs7903146 in diabetes mellitus.", "The TCF7L2 gene raised the risk of diabetes mellitus."),
    9: ("Phosphorylation of ERK in HeLa cells.", "Activation of ERK was inhibited in HeLa cells and in mice."),
    10: ("Mutations of the human MAPK1 gene.", "The MAPK1 gene was sequenced in patients."),
}


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    home = tmp_path_factory.mktemp("indexed")
    text = "".join(f"{pmid}|t|{title}\n{pmid}|a|{abstract}\n\n" for pmid, (title, abstract) in ARTICLES.items())
    (home / "own.pubtator").write_text(text, "utf-8")
    subprocess.run([GENEWIRE, "run", home / "own.pubtator"], env=os.environ | {"GENEWIRE_HOME": str(home)}, check=True)
    return home


@pytest.fixture(autouse=True)
def home(indexed, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(indexed))


def run(*words, status=0):
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def rows(*words):
    return list(csv.DictReader(io.StringIO(run(*words, "--format", "tsv").stdout), delimiter="\t"))


def pmids(*words):
    return sorted({int(row["pmid"]) for row in rows("search", *words)})


@pytest.mark.parametrize("spelling", ["F508del", "ΔF508", "deltaF508", "p.Phe508del", "f508del", "CFTR DF508"])
def test_every_spelling_finds_the_same_papers_even_one_that_names_no_gene(spelling):
    assert pmids("CFTR", "--variant", spelling) == [1, 2, 3]


@pytest.mark.parametrize("spelling", ["35delG", "c.35delG", "c.35del"])
def test_a_deletion_is_found_with_or_without_its_base(spelling):
    assert pmids("GJB2", "--variant", spelling) == [5, 6]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["--disease", "diabetes"], [7, 8]),
        (["--disease", "d003920"], [7, 8]),
        (["--disease", "MONDO:0005015"], [7, 8]),
        (["--disease", "Type-2 Diabetes"], [7]),
        (["TCF7L2", "--disease", "MESH:D003920"], [8]),
        (["--disease", "diabetes", "--chemical", "METFORMIN"], [7]),
        (["--disease", "diabetes", "--disease", "cystic fibrosis"], [1, 7, 8]),
        (["--disease", "diabetes", "--disease", "cystic fibrosis", "--all"], []),
        (["--disease", "Huntington's"], []),
        (["--variant", "RS7903146"], [8]),
        (["CFTR", "--variant", "rs7903146"], []),
        (["--variant", "CFTR G551D"], [4]),
        (["--cell-line", "hela", "--organism", "mouse"], [9]),
        (["--family", "ERK"], [9]),
        (["MAPK1"], [10]),
        (["MAPK1", "--with-families"], [9, 10]),
        (["MAPK1", "CFTR", "--with-families", "--all"], []),
        (["MAPK1", "MAPK3", "--with-families", "--all"], [9]),
        (["MAPK1", "--with-families", "--topic", "phosphorylation"], [9]),
    ],
)
def test_search_and_export_find_the_same_articles(words, expected):
    assert pmids(*words) == expected
    assert sorted({int(row["pmid"]) for row in rows("export", "--types", "all", *words)}) == expected


@pytest.mark.parametrize("layout", ["text", *(name for name in ARTICLE_FORMATS if name != "gene2pubmed")])
def test_every_format_shows_a_hit_that_has_no_gene(layout):
    shown = run("search", "--chemical", "metformin", "--sentences", "--format", layout).stdout
    assert "Metformin  " in shown if layout == "text" else "MESH:D008687" in shown


def test_a_chemical_that_is_a_genes_product_points_to_the_gene():
    assert "also the gene INS" in run("search", "--chemical", "insulin").stderr
    assert "also the gene" not in run("search", "--chemical", "metformin").stderr


def test_what_was_taken_is_said():
    said = run("search", "--disease", "diabetes").stderr
    assert "diabetes is taken as Diabetes Mellitus (MESH:D003920)" in said
    assert "includes 1 narrower concept" in said
    assert "taken" not in run("search", "--chemical", "metformin").stderr
    assert "use --variant" in run("search", "CFTR", "F508del").stderr
    assert "ERK (1)" in run("search", "MAPK1").stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--disease", "xyzzy"], "'xyzzy' is not known"),
        (["--disease", ""], "'' is not known"),
        (["--disease", "MESH:D999999"], "no disease has the ID"),
        (["--disease", "metformin"], "the chemical Metformin"),
        (["--variant", "F508del"], "exactly one gene"),
        (["CFTR", "GJB2", "--variant", "F508del"], "exactly one gene"),
        (["CFTR", "--variant", "big"], "not written like a variant"),
        (["metformin"], "use --chemical"),
        (["hearing", "loss"], "For the disease Hearing Loss, use --disease"),
        (["MAPK1", "--with-families", "--summary"], "genes alone"),
    ],
)
def test_what_cannot_be_searched_for_is_an_error(words, cause):
    assert cause in run("search", *words, status=1).stderr


def test_a_topic_alone_says_that_it_needs_a_gene():
    assert "have a gene" in run("search", "--topic", "cancer").stderr
    assert "have a gene" not in run("search", "--topic", "cancer", "--disease", "cancer").stderr


@pytest.mark.parametrize("words", [["GJB2", "35delG"], ["GJB2 35delG"], ["GJB2", "rs80338939"]])
def test_a_variant_among_the_genes_is_not_called_an_unknown_gene(words):
    said = run("search", *words).stderr
    assert f"use --variant {words[-1].split()[-1]}." in said
    assert "No gene" not in said and said.count("--variant") == 1


def test_the_sentence_for_a_variant_names_it():
    with Index() as index:
        hits = index.search(Query(genes="CFTR", variant="F508del")).hits
    assert len(hits) == 3 and all("508" in hit.sentence_text for hit in hits)


def test_show_lists_every_type():
    assert "chemical   Metformin (MESH:D008687): confidence" in run("show", 7).stdout
    shown = run("show", 1, "--no-explain").stdout
    assert "CFTR p.F508del" in shown and "MESH:D003550" in shown and "Not linked" not in shown


def test_a_summary_says_that_it_needs_genes():
    assert "--summary needs genes" in run("search", "--disease", "diabetes", "--summary", status=2).stderr


@pytest.mark.parametrize("field", CONCEPT_FIELDS)
@pytest.mark.parametrize("others", [{}, {"genes": "CFTR"}, {"genes": "CFTR", "all_genes": True}, {"topic": "gene"}])
def test_an_empty_list_of_concepts_matches_nothing(field, others):
    with Index() as index:
        assert index.count(Query(**{field: None}, **others))
        assert not index.count(Query(**{field: []}, **others))
        assert not index.search(Query(**{field: []}, **others)).hits


def test_python_takes_the_same_names():
    with Index() as index:
        assert index.count(Query(genes="CFTR", variant="ΔF508")) == 3
        assert index.counts([1080, 2706], Query(disease="cystic fibrosis")) == {1080: 1}
        (hit,) = index.search(Query(chemical="metformin")).hits
        assert (hit.genes, hit.best.id) == ([], "MESH:D008687")
        assert index.complete("alzh", types="disease")[0].id == "MESH:D000544"
        assert {concept.type.name for concept in index.complete("met")} >= {"disease", "chemical"}
        with pytest.raises(GenewireError, match="xyzzy"):
            index.search(Query(disease=["asthma", "xyzzy"]))


def test_ground_answers_for_each_name_in_order():
    names = ["Alzheimer Disease", "alzheimer's", "Marfan", "β-thalassaemia", "D003920", "xyzzy", ""]
    expected = [
        ("exact", "MESH:D000544"),
        ("inferred", "MESH:D000544"),
        ("inferred", "MESH:D008382"),
        ("inferred", "MESH:D017086"),
        ("exact", "MESH:D003920"),
        ("unresolved", ""),
        ("blank", ""),
    ]
    assert [(row["status"], row["id"]) for row in rows("ground", "--type", "disease", *names)] == expected
    assert [(answer.status, answer.id or "") for answer in genewire.ground(names, type="disease")] == expected


@pytest.mark.parametrize(
    ("kind", "name", "concept_id"),
    [
        ("chemical", "5-FU", "MESH:D005472"),
        ("variant", "BRAF Val600Glu", "NCBIGene:673:p.V600E"),
        ("family", "erk", "FPLX:ERK"),
        ("species", "mice", "NCBITaxon:10090"),
        ("cell-line", "HeLa", "CVCL:0030"),
    ],
)
def test_every_type_is_grounded_by_name_and_by_id(kind, name, concept_id):
    assert [answer.id for answer in genewire.ground([name, concept_id], type=kind)] == [concept_id] * 2


@pytest.mark.parametrize(
    "text",
    [
        "Diabetes Mellitus, Type 2\nCarcinoma, Non-Small-Cell Lung\n",
        '\ufeffDisease\r\n"Diabetes Mellitus, Type 2"\r\n\r\nNSCLC\r\n',
        'n,diagnosis\n1,"Diabetes Mellitus, Type 2"\n2,NSCLC\n',
        "type 2 diabetes\t0.5\nNSCLC\t0.1\n",
        "Our cohort\nDisease\ntype 2 diabetes\nNSCLC\n",
        "Our cohort,\n,\nn,disease\n1,type 2 diabetes\n2,NSCLC\n",
        "Our cohort,\nn,diagnosed with\n1,type 2 diabetes\n2,NSCLC\n",
        "sep=;\nn;disease\n#DIV/0!;type 2 diabetes\n2;NSCLC\n",
        "```text\ntype 2 diabetes\nNSCLC\n```\n",
    ],
)
def test_a_list_is_read_as_it_was_saved(tmp_path, text):
    (tmp_path / "list.txt").write_bytes(text.encode())
    found = rows("ground", "--type", "disease", "--list", tmp_path / "list.txt")
    assert [row["id"] for row in found] == ["MESH:D003924", "MESH:D002289"]


def test_changes_are_of_the_types_asked_for_and_go_on_from_a_cursor():
    def changes(*words):
        return list(map(json.loads, run("changes", *words).stdout.splitlines()))

    assert {change["type"] for change in changes()} == {"gene"}
    first, *rest = changes("--types", "disease,chemical")
    assert {change["type"] for change in (first, *rest)} == {"disease", "chemical"}
    assert changes("--types", "disease,chemical", "--cursor", first["cursor"]) == rest


def test_both_databases_search_genes_and_their_families_together(indexed, database_url, tmp_path):
    with Cluster(tmp_path, database_url) as cluster:
        cluster.command("run", indexed / "own.pubtator")
    with Index(tmp_path, database_url) as index:
        for order in ("relevance", "newest", "indexed"):
            query = Query(genes="MAPK1", with_families=True, order=order, retracted=False)
            assert {hit.article.pmid for hit in index.search(query).hits} == {9, 10}
            assert index.count(query) == 2
        assert index.count(Query(genes=["MAPK1", "MAPK3"], all_genes=True, with_families=True, cell_line="HeLa")) == 1
        assert index.count(Query(genes="CFTR", variant="F508del", disease="lung diseases")) == 1
        assert index.count(Query(genes="GJB2", variant="c.35del")) == 2
        assert [(family.concept.id, family.articles) for family in index.families("MAPK1")] == [("FPLX:ERK", 1)]
        for topic, counts in ("HeLa", [1]), ("NOT HeLa", []):
            assert [family.articles for family in index.families(Query(genes="MAPK1", topic=topic))] == counts


def test_two_diseases_are_not_each_called_narrower_than_the_other():
    assert "Authors use Deafness in a wider sense" in run("search", "--disease", "deafness").stderr
    assert "Hearing Loss includes 1 narrower" in run("search", "--disease", "hearing loss").stderr


@pytest.mark.parametrize(("name", "vocabulary"), [("HP:0000365", "the HPO"), ("orpha:90636", "Orphanet")])
def test_an_id_of_a_vocabulary_that_is_not_read_is_named_as_such(name, vocabulary):
    assert f"IDs of {vocabulary} are not read" in run("search", "--disease", name, status=1).stderr
