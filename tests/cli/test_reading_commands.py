"""tag, search, show and export, and the same from Python."""

import csv
import gzip
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from bioc import biocjson, biocxml
from click.testing import CliRunner

import genewire
from genewire.errors import InputError
from genewire_services.cli.main import main
from tests.support.programs import CHECKOUT, GENEWIRE

SAMPLE = str(CHECKOUT / "examples/sample.xml")
TEXT = "Mutations of the BRCA1 gene in patients with breast cancer."


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    home = tmp_path_factory.mktemp("indexed")
    subprocess.run([GENEWIRE, "run", SAMPLE], env=os.environ | {"GENEWIRE_HOME": str(home)}, check=True)
    return home


@pytest.fixture
def home(indexed, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(indexed))
    return indexed


def run(*words, stdin=None, status=0):
    result = CliRunner().invoke(main, list(map(str, words)), input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def rows(*words):
    return list(csv.DictReader(io.StringIO(run(*words, "--format", "tsv").stdout), delimiter="\t"))


def pmids(*words):
    return [int(line.split()[0]) - 99900000 for line in run("search", *words).stdout.splitlines()[1:]]


def test_tag_reads_standard_input_and_touches_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("tag", "-", stdin=TEXT).stdout == f"stdin|t|{TEXT}\nstdin|a|\nstdin\t17\t22\tBRCA1\tGene\t672\n\n"
    assert list(tmp_path.iterdir()) == []


def test_tag_takes_several_species_before_its_inputs():
    assert {row["tax_id"] for row in rows("tag", "--species", "mouse", "zebrafish", SAMPLE)} == {"10090", "7955"}
    assert "unknown species 'dragon'" in run("tag", "--species", "dragon", SAMPLE, status=1).stderr
    assert "--min-confidence" in run("tag", "--min-confidence", "nan", SAMPLE, status=2).stderr


def test_tag_in_several_processes_keeps_the_order_and_the_result(tmp_path):
    skipped = tmp_path / "skipped.nbib"
    skipped.write_text("PMID- x\nTI  - Unusable.\n\nPMID- 5\nTI  - Usable.\n")
    command = [GENEWIRE, "tag", SAMPLE, skipped, SAMPLE, SAMPLE, "--format", "biocjson"]
    shared = subprocess.run(command, capture_output=True, text=True, check=True)
    sample, usable = (json.loads(run("tag", path, *command[-2:]).stdout)["documents"] for path in (SAMPLE, skipped))
    assert json.loads(shared.stdout)["documents"] == sample + usable + sample * 2
    assert shared.stderr == f"{skipped}: skipped line 1: 'x' is not a PMID\n"


def test_search(home, tmp_path):
    assert sorted(pmids("BRCA1")) == [1, 2, 3, 4, 5, 6]
    assert pmids("BRCA1", "--limit", 2, "--offset", 1) == pmids("672")[1:3]
    assert pmids("BRCA1", "--order", "newest") == [3, 1, 2, 4, 5, 6]
    assert pmids("Brca1") == pmids("--species", "mouse", "BRCA1") == [7]
    assert 7 in pmids("BRCA1", "--orthologs")
    assert pmids("BRCA1,PALB2", "--all") == pmids("BRCA1", "--topic", "germline") == [2]
    assert pmids("BRCA1", "--reviews") == [3]
    assert pmids("BRCA1", "--mesh", "dna methylation") == pmids("BRCA1", "--year-from", 2022, "--year-to", 2022) == [4]
    assert pmids("--species", "zebrafish", "--since", "1d") == [12]
    assert pmids("BRCA1", "--since", "2999-01-01") == []
    (tmp_path / "list.csv").write_bytes("\ufeffSymbol,Fold\r\nkras,2\r\n1-Mar,3\r\n".encode())
    assert pmids("--list", tmp_path / "list.csv") == [8]
    assert "'1-Mar'" in run("search", "--list", tmp_path / "list.csv").stderr


def test_search_says_what_it_did(home):
    result = run("search", "BRCA1", "--sentences")
    assert "[RETRACTED] A blood test" in result.stdout
    assert "Phosphorylation of BRCA1 followed later." in result.stdout
    assert "is taken as" not in result.stderr
    assert "RNF53 is taken as BRCA1 (human, 672)" in run("search", "RNF53", "--format", "tsv").stderr
    assert "not all of Medline" in result.stderr
    assert "CHEK1 (human, 1111)" in run("search", "CHEK", status=1).stderr


def test_search_takes_names_as_people_write_them(home):
    assert pmids("TNF-α") == pmids("7124") == [9]
    assert pmids("mouse Brca1") == pmids("mouse", "BRCA1") == [7]
    assert "mouse p53 is taken as Trp53 (mouse, 22059)" in run("search", "mouse", "p53").stderr
    assert "taken as GJB2" in run("export", "connexin", "26").stderr
    assert sorted(pmids("Brca1", "--orthologs")) == sorted(pmids("BRCA1", "--orthologs"))
    assert "has no genes of horse" in run("search", "--species", "horse", status=1).stderr
    assert "No gene is called 'qqqzzz'" in run("export", "qqqzzz", "--species", "human", status=1).stderr


@pytest.mark.parametrize("expected", sorted((CHECKOUT / "tests/cases/lists").glob("*.expected")), ids=lambda p: p.stem)
def test_search_reads_a_list(home, expected):
    found = [[row["gene_id"], row["symbol"]] for row in rows("search", "--list", expected.with_suffix(""), "--summary")]
    assert found == [line.split("\t") for line in expected.read_text("utf-8").splitlines()[1:]]


def test_search_says_which_column_it_read(home):
    said = run("search", "--list", "-", stdin="rank\tgene\n1\tKRAS\n2\tBRCA1\n").stderr
    assert "gene" in said.splitlines()[0]
    assert "2 rows" in said


def test_search_takes_a_mesh_entry_term(home):
    assert pmids("--mesh", "ovarian cancer") == pmids("--mesh", "Ovarian Neoplasms") == [1]
    assert "taken as the MeSH heading Ovarian Neoplasms" in run("search", "--mesh", "Cancer of Ovary").stderr
    assert pmids("--mesh", "neoplasm, ovarian") == [1]
    assert pmids("--mesh", "Calcimycin") == []
    assert "No MeSH heading or entry term" in run("search", "--mesh", "ovarian cancre", status=1).stderr


@pytest.mark.parametrize(
    "words",
    [
        "search BRCA1 --format pubtator",
        "search BRCA1 --summary --format tsv",
        "export --format gene2pubmed",
        "export BRCA1 --format gene2pubtator3",
    ],
)
def test_a_format_that_cannot_mark_a_retraction_warns_of_it(home, words):
    assert "cannot mark the retracted" in run(*words.split()).stderr
    assert "cannot mark" not in run(*words.split(), "--no-retracted").stderr


def test_the_columns_of_a_listing_line_up_under_long_names(home):
    heading, *lines = run("search", "BRCA1", "BRCA2", "PALB2", "TP53").stdout.splitlines()
    assert {line.index(" 0.") for line in lines} == {heading.index(" conf.")}


def test_search_knows_retractions(home, tmp_path, monkeypatch):
    assert pmids("--retracted") == [6]
    assert sorted(pmids("BRCA1", "--no-retracted")) == [1, 2, 3, 4, 5]
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))
    (tmp_path / "notice.nbib").write_text(f"PMID- 99900050\nTI  - {TEXT}\nPT  - Retraction Notice\n")
    subprocess.run([GENEWIRE, "run", tmp_path / "notice.nbib"], check=True)
    for words in (["search", "BRCA1"], ["search", "BRCA1", "--summary"], ["show", "99900050", "--no-explain"]):
        assert "RETRACTION NOTICE" in run(*words).stdout


def test_search_summary_and_overview(home):
    counts = [(row["symbol"], row["articles"]) for row in rows("search", "BRCA1", "CFTR", "--summary")]
    assert counts == [("BRCA1", "6"), ("CFTR", "0")]
    assert "99900002" in run("search", "BRCA1", "PALB2", "--summary").stdout.partition("Covering most")[2]
    assert {"year": "2024", "gene_id": "", "symbol": "", "articles": "2"} in rows("search", "BRCA1", "--overview")
    assert "RAD51 (human" in run("search", "BRCA1", "--overview").stdout


def test_show_explains(home):
    shown = run("show", "99900009").stdout
    assert all(
        part in shown for part in ("TNF (human, 7124)", "names matched: TNF-α", "species evidence: human", "rivals")
    )
    assert "RETRACTED" in run("show", "99900006", "--no-explain").stdout
    assert "PMID 5 is not in the index" in run("show", "5", status=1).stderr


@pytest.mark.parametrize("layout", ["pubtator", "biocxml", "biocjson", "jsonl", "tsv", "gene2pubmed", "gene2pubtator3"])
def test_export_gives_what_tag_gives(home, layout):
    assert run("export", "--format", layout).stdout == run("tag", SAMPLE, "--format", layout).stdout != ""


def test_exports_are_read_back(home, tmp_path):
    for layout, package in (("biocxml", biocxml), ("biocjson", biocjson)):
        documents = package.load(io.BytesIO(run("export", "--format", layout).stdout_bytes)).documents
        texts = [" ".join(passage.text for passage in document.passages) for document in documents]
        found = [(t, a) for t, d in zip(texts, documents, strict=True) for p in d.passages for a in p.annotations]
        assert len(found) > 50
        assert all(text[a.total_span.offset : a.total_span.end] == a.text for text, a in found)
    run("export", "--format", "parquet", "-o", tmp_path / "a.parquet")
    table = pq.read_table(tmp_path / "a.parquet").to_pylist()
    assert [(row["pmid"], row["confidence"]) for row in table] == [
        (int(r["pmid"]), float(r["confidence"])) for r in rows("export")
    ]
    run("export", "KRAS", "-o", tmp_path / "a.tsv.gz")
    assert [line.split()[2] for line in gzip.decompress((tmp_path / "a.tsv.gz").read_bytes()).splitlines()] == [
        b"symbol",
        b"KRAS",
    ]
    assert "BRCA1\tRAD51\t2\tBRCA1\tRAD51\t672\t5888" in run("export", "--format", "network").stdout


def test_one_species_needs_no_list(home):
    with genewire.Index() as index:
        assert index.resolve("BRCA1", "mouse").gene_ids == index.resolve("BRCA1", 10090).gene_ids == [12189]


def test_the_python_api(home):
    assert [(gene.symbol, gene.tax_id) for gene in genewire.tag(TEXT).genes] == [("BRCA1", 9606)]
    assert genewire.tag("").mentions == []
    with genewire.Index() as index:
        tagged = list(genewire.tag_file(SAMPLE))
        assert index.articles([article.pmid for article in tagged]) == tagged
        assert index.search(genewire.Query(genes="BRCA1", species="mouse")).total == 1
    with pytest.raises(genewire.GenewireError, match="unknown method"):
        genewire.tag(TEXT, method="neural")


@pytest.mark.parametrize("words", [["--help"], ["search", "BRCA1"], ["show", "99900001", "--no-explain"], ["export"]])
def test_reading_the_index_loads_nothing_heavy(home, words):
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", GENEWIRE, *words], capture_output=True, text=True, check=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in imports.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numba", "alembic", "celery", "fastapi", "sklearn"}


def test_a_bad_file_stops_no_other_from_being_tagged(tmp_path):
    (folder := tmp_path / "papers").mkdir()
    (folder / "a.xml").write_bytes(Path(SAMPLE).read_bytes()[:-30])
    (folder / "b.txt").write_text(TEXT)
    assert "--keep-going" in run("tag", folder, "-o", tmp_path / "out", status=1).stderr
    assert not (tmp_path / "out").exists()
    failed = run("tag", folder, "-o", tmp_path / "out", "--keep-going", status=1)
    assert run("tag", folder, status=1).stdout == (tmp_path / "out").read_text()
    assert "1 of 2 files were bad" in failed.stderr
    assert (tmp_path / "out").read_text().endswith(run("tag", folder / "b.txt").stdout)
    titles = []
    with pytest.raises(InputError, match="1 of 2 files were bad"):
        titles.extend(article.title for article in genewire.tag_file(folder))
    assert titles[-1] == TEXT

    (folder / "b.txt").write_text("")
    assert "b.txt: is empty" in run("tag", folder, "-o", tmp_path / "none", "--keep-going", status=1).stderr
    assert not (tmp_path / "none").exists()


@pytest.mark.parametrize("layout", ["gene2pubmed", "gene2pubtator3"])
def test_a_column_of_pmids_that_holds_other_identifiers_gets_a_warning(layout):
    assert "other identifiers for 1 article" in run("tag", "-", "--format", layout, stdin=TEXT).stderr
    assert not run("tag", SAMPLE, "--format", layout).stderr
