"""What filters, orthologs, variants and lists as people give them do to an association, in every interface."""

import csv
import html
import io
import re

import pandas as pd
import pytest

from genewire import GenewireError, Index, Query
from tests.search.test_associations import DEAF, run, table
from tests.support.medline import write_medline
from tests.support.reports import DEAFNESS, MELANOMA_GENES, REPORTS, report
from tests.support.serving import serving

VARIANTS = (
    "The m.1555A>G mutation and {0} in humans.",
    "We found the m.1555A>G mutation. We also found the {0} c.167delT mutation. The SLC26A4 p.H723R mutation was rare.",
)
MOUSE = "The mouse {0} gene.", "We cloned the mouse {0} gene in mice."
BOTH = "Mutations of the human {0} gene cause deafness.", "Mice that lack the mouse Myo7a gene have deafness too."
BROADER = "Mutations of the {0} gene in cancer.", "We sequenced the {0} gene in patients with cancer."
NO_GENE = "Cancer in the elderly.", "Cancer is common."
MORE = [
    report(300, VARIANTS, "GJB2"),
    report(301, MOUSE, "Otof"),
    report(302, BOTH, "MYO7A"),
    report(303, BROADER, "BRAF"),
    report(304, NO_GENE, ""),
    *(report(pmid, DEAFNESS, "TMC1") for pmid in range(400, 425)),
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("reports")


@pytest.fixture(scope="module", autouse=True)
def client(home):
    with serving(home, write_medline(home / "reports.xml", [*REPORTS, *MORE])) as served:
        yield served


@pytest.fixture(scope="module")
def index(home, client):
    with Index(home) as opened:
        yield opened


def downloaded(client, url):
    return list(csv.DictReader(io.StringIO(client.get(url).content.decode("utf-8-sig")), delimiter="\t"))


def test_a_gene_has_its_own_variants_first_and_none_of_another_gene(home, index):
    found = index.associated("GJB2", "variant")
    assert [row.name for row in found.rows] == ["GJB2 c.167delT", "m.1555A>G"]
    assert "1 variant of other genes" in found.notes[0]
    edges = table(home, "export", "GJB2", "SLC26A4", "--types", "variant", "--format", "associations")
    assert {(edge["source"], edge["target"]) for edge in edges if " " in edge["target"]} == {
        ("GJB2", "GJB2 c.167delT"),
        ("SLC26A4", "SLC26A4 p.H723R"),
    }


@pytest.mark.parametrize(
    "url",
    [
        "/genes/673/associated",
        "/genes/673/associated?year_from=2000&topic=melanoma+OR+cancer",
        "/known?genes=Otof,MYO7A&disease=deafness&orthologs=true",
        "/known?genes=BRAF&exactly=disease:cancer",
    ],
)
def test_a_count_leads_to_just_the_articles_counted(client, url):
    counted = re.findall(r'data-label="[^"]*"><a href="([^"]*)">(\d+)</a>', client.get(url).text)
    assert counted
    for link, count in counted:
        assert re.search(
            rf"–{min(int(count), 20)} of {count}\b", " ".join(client.get(html.unescape(link)).text.split())
        )


def test_exactly_leaves_out_narrower_diseases(index):
    assert index.count(Query(genes="BRAF", exactly="disease:cancer")) == 1
    assert index.count(Query(genes="BRAF", disease="cancer")) == 2
    assert "Melanoma" in " ".join(index.notes(Query(disease="cancer")))
    for text in ("deafness", "gene:GJB2", "disease:nosuch"):
        with pytest.raises(GenewireError):
            index.count(Query(exactly=text))


@pytest.mark.parametrize("filters", [{"year_from": 2003}, {"reviews": True}])
def test_a_filter_makes_no_old_gene_new(index, filters):
    query = Query(genes="GJB2", disease="deafness", **filters)
    (row,) = index.genes(query).rows
    assert (row.articles, row.first_year) == (1, 1997)
    assert index.genes(query, first_year_from=2003).rows == []
    (edge,) = csv.DictReader(io.StringIO(b"".join(index.export("associations", query)).decode()), delimiter="\t")
    assert (edge["articles"], edge["first_year"]) == ("1", "1997")


def test_a_ranking_counts_the_articles_of_its_own_genes(index):
    assert (index.genes(DEAF).articles, index.genes(DEAF, first_year_from=2011).articles) == (32, 1)


@pytest.mark.parametrize(
    ("filters", "first_year_from", "reason"),
    [
        ({"min_confidence": 1}, None, "minimum confidence of 1"),
        ({"year_from": 2020}, None, "years or reviews"),
        ({"year_from": 2015}, 2020, "has 1 gene with this, but none meets the filter on a first year from 2020"),
        ({"since": "2999-01-01"}, None, "new to the index"),
        ({"genes": "BRAF"}, None, "No gene of those asked for"),
        ({"topic": "zebra"}, None, "No article"),
    ],
)
def test_an_empty_ranking_says_why(index, filters, first_year_from, reason):
    found = index.genes(Query(disease="deafness", **filters), first_year_from=first_year_from)
    assert (found.rows, reason in found.notes[-1]) == ([], True)


def test_known_has_a_row_for_each_name_given(home, client):
    names = ["connexin 26", "OTOFF", "2-Sep", "GJB2", "BRAF"]
    rows = table(home, "known", *names, "--disease", "deafness", "--format", "tsv")
    assert [row["name"] for row in rows] == names
    assert [row["status"] for row in rows] == ["known", "no gene", "no gene", "known", "studied elsewhere"]
    assert downloaded(client, f"/known.tsv?genes={','.join(names)}&disease=deafness") == rows
    shown = run(home, "known", *names, "--disease", "deafness")
    assert (shown.stdout.count("GJB2 (human)"), shown.stderr.count("No gene is called")) == (1, 1)
    assert "2 rows without a gene" in client.get(f"/known?genes={','.join(names)}&disease=deafness").text


def test_a_download_is_the_table_of_the_command(home, client):
    asked = "genes", "--disease", "deafness", "--format", "tsv"
    rows = table(home, *asked)
    assert max(len(row["pmids"].split("|")) for row in rows) == 25
    assert downloaded(client, "/genes.tsv?disease=deafness") == rows == table(home, *asked, "--pmids", "all")
    assert {row["pmids"] for row in table(home, *asked, "--pmids", 0)} == {""}


@pytest.mark.parametrize("filters", [{"year_from": 2020}, {"min_confidence": 1}])
def test_a_gene_that_a_filter_hides_is_not_studied_elsewhere(index, filters):
    found = index.known(Query(genes=["GJB2", "BRAF", "CFTR"], disease="deafness", **filters))
    assert [row.status for row in found.rows] == ["filtered out", "studied elsewhere", "unstudied"]


def test_orthologs_count_for_the_gene_that_was_asked_about(index):
    alone = index.known(Query(genes="Otof", disease="deafness"))
    assert alone.rows[0].status == "studied elsewhere"
    assert "OTOF (human, 9381) has 1 article" in alone.notes[-1]
    pooled = index.known(Query(genes=["Otof", "MYO7A", "Myo7a"], disease="deafness", orthologs=True))
    assert [(row.symbol, row.status, row.pmids, row.total) for row in pooled.rows] == [
        ("Otof", "known", [4], 2),
        ("MYO7A", "known", [302], 1),
        ("Myo7a", "known", [302], 1),
    ]
    assert "OTOF" in pooled.rows[0].sentence


def test_a_list_may_be_a_data_frame_or_a_file(index, tmp_path):
    frame = pd.DataFrame({"Gene": [*MELANOMA_GENES, "GJB2", "OTOF", "SOX1"], "p": 0.01})
    frame.to_csv(path := tmp_path / "measured.csv", index=False)
    expected = index.enrich(MELANOMA_GENES, background=frame["Gene"])
    for background in (frame, frame[["Gene"]], path):
        found = index.enrich(frame[:6], background=background)
        assert (found.rows, found.background_genes) == (expected.rows, 9)
    assert len(index.known(DEAF, listed=path).rows) == len(index.known(DEAF, listed=frame).rows) == 9
    assert Query(genes=frame[["Gene"]]) == Query(genes=frame["Gene"])
    with pytest.raises(GenewireError, match="one column"):
        Query(genes=frame)
    with pytest.raises(GenewireError, match=r"No gene was found in the background.*pathlib"):
        index.enrich(MELANOMA_GENES, background="measured.csv")


def test_a_slip_gets_a_hint(home, index):
    for command in ("genes", "search"):
        assert "--disease 'hearing loss'" in run(home, command, "--disease", "hearing", "loss", status=1).stderr
    assert "--disease 'breast cancer'" in run(home, "known", "BRAF", "--disease", "breast", "cancer", status=1).stderr
    assert "quote" not in run(home, "search", "p53", "--disease", "deafness").stderr
    with pytest.raises(GenewireError, match=r"Query\(disease='epilepsy'\)"):
        index.genes("epilepsy")


@pytest.mark.parametrize("route", ["", "/articles", "/associated"])
def test_the_api_takes_the_name_of_a_gene(client, route):
    by_id, by_name = (client.get(f"/api/genes/{gene}{route}").json() for gene in (7157, "p53"))
    assert "taken as TP53" in by_name["notes"].pop(0)
    assert by_name == by_id
    assert client.get(f"/api/genes/nosuch{route}").status_code == 404


@pytest.mark.parametrize(
    "url",
    [
        "/api/ranking?disease=deafness",
        "/api/known?genes=GJB2&disease=deafness",
        "/api/genes/673/associated?limit=1",
        f"/api/enrich?genes={','.join(MELANOMA_GENES)}",
    ],
)
def test_fields_cut_each_row(client, url):
    whole = client.get(url).json()
    name = next(iter(whole["rows"][0]))
    assert client.get(f"{url}&fields={name}").json() == whole | {"rows": [{name: row[name]} for row in whole["rows"]]}
    assert client.get(f"{url}&fields=nosuch").status_code == 400


def test_fields_lead_into_the_best_match_of_either_kind(client):
    for asked, best in (
        ("genes=BRAF", {"symbol": "BRAF", "name": None}),
        ("disease=melanoma", {"symbol": None, "name": "Melanoma"}),
    ):
        assert client.get(f"/api/articles?{asked}&fields=best.symbol,best.name").json()["hits"][0] == {"best": best}
