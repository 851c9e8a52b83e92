"""A type that is only data and a tagger reaches Python, every format and `evaluate`."""

import csv
import io
import json
import subprocess
import sys
from dataclasses import asdict

import pyarrow.parquet as pq
import pytest
from bioc import biocjson, biocxml
from click.testing import CliRunner

import genewire
from genewire.documents.concepts import GENE
from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.formats import row_outputs
from genewire.formats.corpora import read_corpus
from genewire.formats.inputs import read_citations
from genewire.formats.output_names import ARTICLE_FORMATS
from genewire.formats.outputs import outputs_for
from genewire.models.article_tagging import tag_citations
from genewire.models.current_model import current_model
from genewire.models.type_taggers import type_names, types_named
from genewire.training.examples import examples
from genewire_services.cli.main import main
from tests.support import toy_ailments
from tests.support.toy_ailments import AILMENT, BEAST

TEXT = "Human BRCA1 mutations in breast and ovarian cancer and toxicity in patients but not mice"
ASKED = ("gene", "ailment", "beast")


@pytest.fixture(autouse=True)
def toy_types(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with toy_ailments.added():
        yield


def run(*words, status=0):
    result = CliRunner().invoke(main, list(map(str, words)), input=TEXT, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


def tagged(layout, types=ASKED):
    return run("tag", "-", "--format", layout, "--types", ",".join(types))


def test_python_gives_the_concepts_asked_for():
    article = genewire.tag(TEXT, types=ASKED)
    assert {(concept.type, concept.id, concept.name) for concept in article.concepts} == {
        ("gene", "NCBIGene:672", "BRCA1"),
        ("ailment", "MESH:D001943", "Breast Neoplasms"),
        ("ailment", "MESH:D010051", "Ovarian Neoplasms"),
        ("beast", "NCBITaxon:10090", "Mus musculus"),
    }
    assert [(mention.type, mention.gene_ids, mention.concept_ids) for mention in article.mentions] == [
        ("Gene", [672], ["NCBIGene:672"]),
        ("Ailment", [], ["MESH:D001943", "MESH:D010051"]),
        ("Ailment", [], []),
        ("Beast", [], ["NCBITaxon:10090"]),
    ]
    by_default = genewire.tag(TEXT)
    assert by_default.genes == article.genes == genewire.tag(TEXT, types="all").genes
    assert [concept.id for concept in by_default.concepts] == ["NCBIGene:672"]
    assert genewire.tag(TEXT, types="beast").genes == []
    assert json.loads(tagged("jsonl"))["concepts"] == json.loads(json.dumps(list(map(asdict, article.concepts))))


def test_a_choice_of_types_has_one_form():
    assert type_names("Beast, gene,beast") == type_names(["gene", "beast"]) == ("gene", "beast")
    assert type_names("ALL") == type_names(["gene", "all"]) == TagOptions().types


@pytest.mark.parametrize("words", [["tag", "-", "--types"], ["run", "x", "--types"], ["evaluate", ".", "--type"]])
@pytest.mark.parametrize("name", ["dragon", ""])
def test_an_unknown_type_is_refused_with_the_choices(words, name):
    assert f"unknown type {name!r}: choose from gene, family" in run(*words, name, status=1)


def test_pubtators_layouts_write_ids_as_pubtator_does():
    assert [row.split("\t")[4:] for row in tagged("pubtator").splitlines()[2:-1]] == [
        ["Gene", "672"],
        ["Ailment", "MESH:D001943;MESH:D010051"],
        ["Ailment", ""],
        ["Beast", "10090"],
    ]
    assert sorted(row.split("\t")[1:4] for row in tagged("gene2pubtator3").splitlines()) == [
        ["Ailment", "MESH:D001943", "breast and ovarian cancer"],
        ["Ailment", "MESH:D010051", "breast and ovarian cancer"],
        ["Beast", "10090", "mice"],
        ["Gene", "672", "BRCA1"],
    ]
    assert tagged("gene2pubmed") == run("tag", "-", "--format", "gene2pubmed")
    assert "holds only genes" in run("tag", "-", "--format", "gene2pubmed", "--types", "beast", status=1)


@pytest.mark.parametrize(("layout", "package"), [("biocxml", biocxml), ("biocjson", biocjson)])
def test_bioc_has_each_types_infons(layout, package):
    (document,) = package.load(io.BytesIO(tagged(layout).encode())).documents
    keys = ("type", "identifier", "database", "accession")
    assert [tuple(map(annotation.infons.get, keys)) for annotation in document.passages[0].annotations] == [
        ("Gene", "672", "ncbi_gene", "@GENE_BRCA1"),
        ("Ailment", "MESH:D001943;MESH:D010051", "ncbi_mesh", "@AILMENT_Breast_Neoplasms"),
        ("Ailment", None, None, None),
        ("Beast", "10090", None, None),
    ]


def test_tables_grow_only_when_other_types_are_asked_for():
    assert run("tag", "-", "--format", "tsv").splitlines()[0].split("\t") == list(row_outputs.COLUMNS)
    expected = [("672", "gene", "NCBIGene:672", "BRCA1"), ("", "beast", "NCBITaxon:10090", "Mus musculus")]
    rows = csv.DictReader(io.StringIO(tagged("tsv", ["gene", "beast"])), delimiter="\t")
    assert [(row["gene_id"], row["type"], row["id"], row["name"]) for row in rows] == expected
    articles = tag_citations(current_model(), [Document(1, TEXT)], TagOptions(types=ASKED))
    rows = pq.read_table(io.BytesIO(b"".join(row_outputs.parquet([articles], [GENE, BEAST])))).to_pylist()
    assert [(str(row["gene_id"] or ""), row["type"], row["id"], row["name"]) for row in rows] == expected


def test_run_stores_all_types_and_export_gives_what_tag_gives(tmp_path):
    (tmp_path / "some.pubtator").write_text(f"1|t|{TEXT}\n1|a|\n\n2|t|Walking and hypertension\n2|a|\n")
    run("run", "some.pubtator")
    assert "MESH:D006973" in run("export", "--types", "all")
    for layout in ARTICLE_FORMATS:
        for types in ([], ["--types", "all"], ["--types", "gene,beast"]):
            assert run("export", "--format", layout, *types) == run("tag", "some.pubtator", "--format", layout, *types)


@pytest.mark.parametrize("abstract", ["", "It has 𝛼 hypertension."])
def test_a_body_keeps_its_offsets_in_every_format(tmp_path, abstract):
    document = Document(1, "In mice", abstract, body=(("methods", "We\tbred mice."), ("results", TEXT)))
    (article,) = tag_citations(current_model(), [document], TagOptions(types=ASKED))
    assert article.text == document.text
    assert "BRCA1" in [mention.text for mention in article.mentions]
    writers = outputs_for(types_named(ASKED))
    for layout in ("pubtator", "biocxml", "biocjson", "jsonl"):
        (tmp_path / layout).write_bytes(b"".join(writers[layout].write([[article]])))
    for layout in ("pubtator", "biocxml", "biocjson"):
        (read,) = read_corpus(tmp_path / layout)
        covered = [read.citation.text[label.start : label.end] for label in read.labels]
        assert covered == [mention.text for mention in article.mentions]
    last = json.loads((tmp_path / "biocjson").read_text())["documents"][0]["passages"][-1]
    assert (last["infons"], last["annotations"][0]["text"]) == ({"type": "results"}, "BRCA1")
    passages = json.loads((tmp_path / "jsonl").read_text())["passages"]
    assert passages[-1] == {"section": "results", "start": document.text.index(TEXT), "text": TEXT}
    assert list(read_citations(tmp_path / "jsonl")) == [document]
    assert "passages" not in json.loads(tagged("jsonl"))


@pytest.mark.parametrize(
    ("written", "ids"),
    [
        ("D001943", {"MESH:D001943"}),
        ("MESH:C535533,-", {"MESH:C535533"}),
        ("D001943+D010051|OMIM:114480", {"MESH:D001943", "MESH:D010051", "OMIM:114480"}),
        ("-1", set()),
    ],
)
def test_examples_of_any_type_keep_their_ids(tmp_path, written, ids):
    rows = f"1\t0\t3\tABC\tGene\t1\n1\t4\t7\tflu\tDiseaseOrPhenotypicFeature\t{written}\n"
    (tmp_path / "gold").write_text(f"1|t|ABC flu\n1|a|\n{rows}")
    (example,) = examples("gold", read_corpus(tmp_path / "gold"), current_model().lexicon, print, [AILMENT])
    assert [label.type for label in example.labels] == ["ailment"]
    assert example.concept_ids(AILMENT) == ids


@pytest.mark.parametrize(("kind", "theirs"), [(AILMENT, "disease"), (BEAST, "species")], ids=["disease", "species"])
def test_evaluate_agrees_with_the_reference_scorer(data, tmp_path, kind, theirs):
    gold, output = data / "gold/train/biored-dev.pubtator", tmp_path / "output"
    output.write_text(run("tag", gold, "--types", ",".join(ASKED)))
    renamed = tmp_path / "renamed"
    renamed.write_text(output.read_text().replace(f"\t{kind.label}\t", f"\t{theirs.title()}\t"))
    command = [sys.executable, data.parent / "tools/score", gold, renamed, "--type", theirs]
    expected = json.loads(subprocess.check_output(command))
    assert 0 < expected["pair"]["f1"] < 1
    for words in (["--report", "page.html"], ["--predictions", output]):
        figures = json.loads(run("evaluate", gold, "--type", kind.name, "--json", "--errors", *words))
        assert expected.items() <= figures.items()
    prefixes = tuple(prefix for prefix, _ in kind.id_forms)
    assert all(error["item"].startswith(prefixes) for error in figures["errors"] if error["measure"] == "pair")
    assert f"(article, {kind.name}) pairs" in (tmp_path / "page.html").read_text()


def test_what_holds_only_for_genes_is_refused_for_another_type(tmp_path):
    (tmp_path / "gold.genelist").write_text("1\t672\n")
    assert "has only genes" in run("evaluate", "gold.genelist", "--type", "beast", status=1)
    assert "only genes" in run("evaluate", "gold.genelist", "--type", "beast", "--folds", 2, status=2)
