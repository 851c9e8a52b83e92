"""Other people's readers get back what was written, with every offset on its text."""

import csv
import io
import json

import pyarrow.parquet as pq
import pytest
from bioc import biocjson, biocxml
from hypothesis import given
from hypothesis import strategies as st

from genewire.documents.article import Article, Assignment, ConceptAssignment, Mention
from genewire.documents.document import Document
from genewire.formats import row_outputs
from genewire.formats.corpora import read_corpus
from genewire.formats.inputs import read
from genewire.formats.output_names import ARTICLE_FORMATS
from genewire.formats.outputs import OUTPUTS
from genewire.models.current_model import current_model
from genewire.search.network import edge_list

AWKWARD = st.text(st.characters(codec="utf-8") | st.sampled_from("\t\r\n\x00\x85\u2028<>&\"'|=𝛼"), max_size=30)


def article(pmid=1, before="", between=""):
    title, abstract = f"{before}BRCA1/2", f"{between}kinases"
    second = len(title) + 1 + len(between)
    mentions = [
        Mention(len(before), len(title), "BRCA1/2", "Gene", [672, 675], 0.9, ["NCBIGene:672", "NCBIGene:675"]),
        Mention(second, second + 7, "kinases", "FamilyName", [], 0.8),
    ]
    genes = [Assignment(672, "BRCA1", 9606, 1, 1e-9, 0.9, 0.7), Assignment(675, "BRCA2", 9606, 1, None, 0.8, 0.2)]
    made = Article(pmid, 1, 2020, None, before, "", "", "", (), (), False, title, abstract, "m", mentions, genes)
    made.concepts = [
        ConceptAssignment("gene", f"NCBIGene:{g.gene_id}", g.symbol, 1, g.ep, g.confidence, g.subject) for g in genes
    ]
    return made


def written(layout, *batches):
    return b"".join(OUTPUTS[layout].write(batches)).decode()


def test_every_named_format_has_a_writer():
    assert tuple(OUTPUTS) == ARTICLE_FORMATS


@pytest.mark.parametrize(("layout", "package"), [("biocxml", biocxml), ("biocjson", biocjson)])
@given(before=AWKWARD, between=AWKWARD)
def test_the_bioc_package_reads_it(layout, package, before, between):
    text = written(layout, [article(1, before, between)], [], [article(2), article("x&y")])
    documents = package.load(io.BytesIO(text.encode())).documents
    assert [document.id for document in documents] == ["1", "2", "x&y"]
    found = []
    for passage in documents[0].passages:
        for annotation in passage.annotations:
            start = annotation.total_span.offset - passage.offset
            found.append(
                (passage.text[start : start + annotation.total_span.length], annotation.infons.get("identifier"))
            )
    assert found == [("BRCA1/2", "672;675"), ("kinases", None)]
    assert package.load(io.BytesIO(written(layout).encode())).documents == []


@pytest.mark.parametrize("layout", ["pubtator", "biocxml", "biocjson"])
@given(before=AWKWARD, between=AWKWARD)
def test_annotations_come_back(tmp_path_factory, layout, before, between):
    path = tmp_path_factory.getbasetemp() / "written"
    path.write_bytes(written(layout, [article(1, before, between)]).encode())
    (document,) = read_corpus(path)
    found = [(document.citation.text[label.start : label.end], label.type, label.gene_ids) for label in document.labels]
    assert found == [("BRCA1/2", "Gene", (672, 675)), ("kinases", "FamilyName", ())]


def test_jsonl_is_an_input_too(tmp_path):
    text = written("jsonl", [article(1, 'a\n"documents"'), article(2)])
    assert json.loads(text.splitlines()[0])["genes"][1]["ep"] is None
    (tmp_path / "written").write_text(text)
    assert [citation.title for citation in read(tmp_path / "written")] == ['a\n"documents"BRCA1/2', "BRCA1/2"]


@given(before=AWKWARD | st.sampled_from(["=1+1", " @SUM(A1)", "\t-2", "+", '"=1"']))
def test_a_title_stays_one_cell_of_text(before):
    text = written("tsv", [article(1, before)])
    rows = list(csv.DictReader(io.StringIO(text), delimiter="\t"))
    assert [(row["gene_id"], row["ep"]) for row in rows] == [("672", "1e-09"), ("675", "")]
    assert rows[0]["title"].endswith("BRCA1/2")
    assert not rows[0]["title"].lstrip().startswith(("=", "+", "-", "@"))
    assert [line.count("\t") for line in text.splitlines()] == [len(row_outputs.COLUMNS) - 1] * 3


def test_ncbi_layouts():
    assert written("gene2pubmed", [article(7)]) == "#tax_id\tGeneID\tPubMed_ID\n9606\t672\t7\n9606\t675\t7\n"
    assert written("gene2pubtator3", [article(7)]).splitlines()[0] == "7\tGene\t672\tBRCA1/2\tgenewire"


@pytest.mark.parametrize("articles", [0, 30_000])
def test_pyarrow_reads_parquet_of_several_row_groups(articles):
    table = pq.read_table(io.BytesIO(b"".join(row_outputs.parquet([[article(n + 1) for n in range(articles)]]))))
    assert table.column_names == list(row_outputs.COLUMNS)
    assert table["pmid"].to_pylist() == [n // 2 + 1 for n in range(2 * articles)]
    assert table["ep"].null_count == articles


def test_a_network_names_its_nodes_apart():
    catalog = current_model().catalog
    rows = b"".join(edge_list([[(672, 16193, 2)], [(672, 24498, 1)]], catalog)).decode().splitlines()
    assert rows[1:] == ["BRCA1\tIl6 (mouse)\t2\tBRCA1\tIl6\t672\t16193", "BRCA1\tIl6 (rat)\t1\tBRCA1\tIl6\t672\t24498"]


@pytest.mark.parametrize("layout", ["biocxml", "biocjson", "jsonl"])
@pytest.mark.parametrize("identifier", [11, "PMC77"])
def test_a_full_text_comes_back_as_the_same_article(tmp_path, layout, identifier):
    made = article(identifier)
    made.pmcid = "PMC77"
    made.passages = Document(identifier, made.title, made.abstract, body=(("results", "More."),)).passages
    (tmp_path / "written").write_text(written(layout, [made]))
    assert [(one.pmid, one.pmcid) for one in read(tmp_path / "written")] == [(identifier, "PMC77")]
