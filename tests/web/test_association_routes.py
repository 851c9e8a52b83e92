"""Rankings and enrichment through the API, the pages, their downloads and the feed."""

import html
import re

import feedparser
import pytest

from tests.support.medline import write_medline
from tests.support.reports import MELANOMA_GENES, REPORTS, report
from tests.support.serving import serving

LISTED = ",".join(MELANOMA_GENES)
MARKUP = "The {0} gene in asthma.", "The {0} gene &lt;script&gt;x&lt;/script&gt; was mutated in patients with asthma."


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    home = tmp_path_factory.mktemp("reports")
    with serving(home, write_medline(home / "reports.xml", [*REPORTS, report(900, MARKUP, "IL13")])) as served:
        yield served


def links(page):
    return {html.unescape(url) for url in re.findall(r'href="(/[^"]*)"', page.partition("<main")[2])}


def test_the_api_the_download_and_the_feed_agree(client):
    rows = client.get("/api/ranking?disease=deafness").json()["rows"]
    assert [row["symbol"] for row in rows] == ["GJB2", "OTOF", "TP53"]
    lines = client.get("/genes.tsv?disease=deafness").text.splitlines()[1:]
    assert [line.split("\t")[1] for line in lines] == ["GJB2", "OTOF", "TP53"]
    feed = feedparser.parse(client.get("/genes.atom?disease=deafness&genes=OTOF,BRAF").content)
    assert [entry.title for entry in feed.entries] == ["OTOF (human) with Deafness"]
    known = client.get("/api/known?genes=GJB2,BRAF,nosuch&disease=deafness").json()
    assert [row["status"] for row in known["rows"]] == ["known", "studied elsewhere", "no gene"]
    assert "nosuch" in known["notes"][0]
    assert client.get("/api/genes/673/associated").json()["rows"][0]["name"] == "Melanoma"
    enriched = client.post("/api/enrich", json={"genes": MELANOMA_GENES}).json()
    assert enriched["rows"] == client.get(f"/api/enrich?genes={LISTED}").json()["rows"]
    assert enriched["rows"][0]["name"] in client.post("/enrich.tsv", data={"genes": LISTED, "background": ""}).text


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("/genes", "Give a disease"),
        ("/genes?disease=deafness&limit=1&offset=1&since=7d", "OTOF"),
        ("/genes?disease=asthma", "&lt;script&gt;"),
        ("/known?genes=GJB2,BRAF,CFTR&topic=deafness", "1 known, 1 studied elsewhere, 1 unstudied"),
        (f"/enrich?genes={LISTED}", "<b>Melanoma</b>"),
        ("/genes/673/associated?year_from=2000", "Melanoma"),
        ("/genes/673", "Diseases named with it"),
        ("/concepts/disease/deafness", "Genes that go with it"),
        ("/list?genes=GJB2,BRAF", "enriched for"),
    ],
)
def test_a_page_shows_its_answer_and_all_its_links_lead_somewhere(client, url, shown):
    page = client.get(url).text
    assert shown in page
    assert {link: status for link in links(page) if (status := client.get(link).status_code) >= 400} == {}


def test_a_count_leads_to_as_many_articles(client):
    page = client.get("/genes?disease=deafness").text
    counted = re.findall(r'data-label="[^"]*"><a href="([^"]*)">(\d+)</a>', page)
    assert len(counted) == 6
    for url, count in counted:
        assert f"–{min(int(count), 20)} of {count}" in " ".join(client.get(html.unescape(url)).text.split())


@pytest.mark.parametrize(
    "url",
    [
        "/genes?disease=nosuch",
        "/known?genes=GJB2&disease=nosuch",
        "/enrich?genes=nosuch",
        "/genes/673/associated?disease=nosuch",
    ],
)
def test_a_refused_page_keeps_its_form(client, url):
    answer = client.get(url)
    assert answer.status_code == 400
    assert 'class="filters"' in answer.text


def test_what_was_left_out_is_said_before_notes_are_folded_away(client):
    inexact = "p53,HER2,c-Myc,p16,Nav1.1,Nav1.2,PD-L1,connexin 26,TNF-alpha"
    shown, folded = client.get(f"/enrich?genes={LISTED},{inexact}").text.split("<details>")
    assert "The test leaves out" in shown
    assert "more notes" in folded
