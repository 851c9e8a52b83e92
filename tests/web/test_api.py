import io
import subprocess

import feedparser
import pytest
from bioc import biocxml

from genewire import limits
from tests.support.programs import CHECKOUT, GENEWIRE
from tests.support.serving import serving
from tests.web.conftest import AWKWARD_TITLE

RETRACTED = 99900006


def test_paging_gives_each_article_once_best_first(site):
    whole = site.get("/api/articles?genes=BRCA1").json()
    scores = [hit["genes"][0]["subject"] for hit in whole["hits"]]
    assert scores == sorted(scores, reverse=True)
    assert whole["total"] == len(scores) >= 6
    hits, offset = [], 0
    while offset is not None:
        page = site.get("/api/genes/672/articles", params={"limit": 2, "offset": offset}).json()
        hits, offset = hits + page["hits"], page["next_offset"]
    assert hits == whole["hits"]


@pytest.mark.parametrize("name", ["brca1", "RNF53", "672", "ENSG00000012048.23", "HGNC:1100"])
def test_completion_by_any_name_or_id(site, name):
    assert site.get("/api/genes", params={"q": name}).json()[0]["gene_id"] == 672


def test_a_gene_and_a_list(site):
    gene = site.get("/api/genes/672").json()
    assert 12189 in [ortholog["gene_id"] for ortholog in gene["orthologs"]]
    assert gene["overview"]["years"]["2024"] == 2
    summary = site.get("/api/summary?genes=KRAS,CFTR,BRAF,NOSUCH9,2-Sep").json()
    assert [(gene["symbol"], gene["articles"]) for gene in summary["genes"]] == [("KRAS", 1), ("CFTR", 0), ("BRAF", 1)]
    assert (summary["unresolved"], summary["dates"]) == (["NOSUCH9"], ["2-Sep"])
    assert [hit["article"]["pmid"] for hit in summary["covering"]] == [99900008]


def test_tagging_counts_code_points(site):
    text = "𝛼\r\nMutations of the BRCA1 gene in patients."
    article = site.post("/api/tag", json={"text": text}).json()
    assert [(text[m["start"] : m["end"]], m["gene_ids"]) for m in article["mentions"]] == [("BRCA1", [672])]
    mouse = site.post("/api/tag", json={"text": text, "species": "mouse", "min_confidence": 0}).json()
    assert 672 not in [gene["gene_id"] for gene in mouse["genes"]]


def test_the_schema_and_its_page(site):
    schema = site.get("/openapi.json").json()
    page = site.get("/docs").text
    assert {"/api/changes", "/api/tag", "/search/", "/feed.atom"} <= schema["paths"].keys()
    assert all(path in page for path in schema["paths"])
    assert (
        site.get("/api/articles/99900001").json().keys()
        == schema["components"]["schemas"]["Article"]["properties"].keys()
    )


@pytest.mark.parametrize("base", ["", "/research/pubtator3-api"])
def test_a_pubtator3_script(site, base):
    entities = site.get(f"{base}/entity/autocomplete/?query=BRCA1&concept=gene&limit=3").json()
    assert entities[0].items() >= {"_id": "@GENE_BRCA1", "db_id": "672", "db": "ncbi_gene", "name": "BRCA1"}.items()
    assert len({entity["_id"] for entity in entities}) == 3
    found = site.get(f"{base}/search/", params={"text": entities[0]["_id"], "page": 1}).json()
    assert (found["count"], found["total_pages"], found["current"]) == (len(found["results"]), 1, 1)
    assert all("@@@BRCA1" in result["text_hl"] for result in found["results"])
    both = site.get(f"{base}/search/", params={"text": "@GENE_KRAS AND @GENE_BRAF"}).json()
    assert [result["pmid"] for result in both["results"]] == [99900008]

    export = f"{base}/publications/export/{{}}?pmids=99900100,5,99900001".format
    documents = site.get(export("biocjson")).json()["PubTator3"]
    assert [document["pmid"] for document in documents] == [99900100, 99900001]
    text = " ".join(passage["text"] for passage in documents[0]["passages"])
    (annotation,) = documents[0]["passages"][1]["annotations"]
    assert text[annotation["locations"][0]["offset"] :].startswith("BRCA1 gene")
    assert annotation["infons"].items() >= {"type": "Gene", "identifier": "672", "accession": "@GENE_BRCA1"}.items()
    assert biocxml.load(io.BytesIO(site.get(export("biocxml")).content)).documents[0].passages[0].text == AWKWARD_TITLE
    assert site.get(export("pubtator")).text.startswith(f"99900100|t|{AWKWARD_TITLE}\n")


@pytest.mark.parametrize(
    ("url", "status", "cause"),
    [
        ("/search/?text=@DISEASE_Asthma", 400, "Only gene searches"),
        ("/search/?text=@GENE_A AND @GENE_B OR @GENE_C", 400, "Only gene searches"),
        ("/search/?text=", 400, "Only gene searches"),
        ("/entity/autocomplete/?query=a&concept=chemical", 400, "concept=gene"),
        ("/publications/export/biocjson?pmids=1&full=true", 400, "full text"),
        ("/publications/export/biocjson?pmids=PMC1", 400, "pmids must be"),
        ("/publications/export/pdf?pmids=1", 400, "format"),
        ("/publications/export/pubtator?pmids=1", 404, "None of these"),
        ("/relations?e1=@GENE_BRAF", 400, "Relations"),
        ("/api/articles?genes=NOSUCH9", 400, "No gene is called 'NOSUCH9'"),
        ("/api/articles?genes=BRCA1&species=dragon", 400, "unknown species"),
        ("/api/articles?genes=BRCA1&topic=the", 400, "no word"),
        ("/api/articles?genes=BRCA1&min_confidence=nan", 422, "min_confidence"),
        ("/api/articles?genes=BRCA1&limit=1000000", 422, "limit"),
        (f"/api/articles/{10**30}", 404, "not in this index"),
        (f"/api/genes/{10**30}", 404, "no gene"),
        (f"/api/changes?cursor={10**30}", 422, "cursor"),
    ],
)
def test_what_cannot_be_answered_gets_its_cause(site, url, status, cause):
    answer = site.get(url)
    assert answer.status_code == status
    assert cause in answer.json()["detail"]


def test_limits_on_a_request(site):
    assert site.post("/api/tag", json={"text": "x" * (limits.REQUEST_TEXT_CHARACTERS + 1)}).status_code == 422
    lone_surrogate = site.post("/api/tag", content=rb'{"text": "\ud800"}', headers={"content-type": "application/json"})
    assert lone_surrogate.status_code == 422
    cut_off = site.post("/api/tag", content=b'{"text": ', headers={"content-type": "application/json"})
    assert cut_off.json() == {"detail": "body: JSON decode error"}
    assert site.post("/api/tag", json={"txet": "BRCA1"}).status_code == 422
    assert (
        site.post("/api/tag", content=b"[" * 100_000, headers={"content-type": "application/json"}).status_code == 400
    )
    for path in ("/api/tag", "/tag", "/list"):
        assert site.post(path, content=b" " * (limits.REQUEST_BYTES + 1)).status_code == 413


def test_a_feed_reader_gets_text(site):
    feed = feedparser.parse(site.get("/feed.atom?genes=BRCA1,KRAS,<b>").content)
    titles = {int(entry.link.rpartition("/")[2]): entry.title_detail for entry in feed.entries}
    assert not feed.bozo
    assert (titles[99900100].value, titles[99900100].type) == (AWKWARD_TITLE, "text/plain")
    assert titles[RETRACTED].value.startswith("[Retracted]")
    assert 99900008 in titles
    assert "No gene is called '<b>'" in feed.feed.subtitle
    fish = feedparser.parse(site.get("/feed.atom?species=zebrafish").content)
    assert [entry.id for entry in fish.entries] == ["info:pmid/99900012"]
    assert site.get("/feed.atom").status_code == 400


def test_a_running_server_sees_a_revision_and_its_feed_does_not_repeat_it(tmp_path, database_url, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))
    monkeypatch.setenv("GENEWIRE_DB", database_url)
    sample = CHECKOUT / "examples/sample.xml"
    revised = tmp_path / "revised.xml"
    deletion = "<DeleteCitation><PMID>99900008</PMID></DeleteCitation></PubmedArticleSet>"
    revised.write_text(sample.read_text().replace("412 women", "413 women").replace("</PubmedArticleSet>", deletion))
    with serving(tmp_path, sample, db=database_url) as client:

        def entries():
            return [(e.id, e.updated) for e in feedparser.parse(client.get("/feed.atom?genes=BRCA1").content).entries]

        before, cursor = entries(), client.get("/api/changes").json()["cursor"]
        subprocess.run([GENEWIRE, "run", revised], check=True)
        assert "413 women" in client.get("/articles/99900002").text
        assert entries() == before != []
        changes = client.get("/api/changes", params={"cursor": cursor}).json()["changes"]
        assert (99900008, "KRAS") in [(change["pmid"], change["symbol"]) for change in changes if change["removed"]]
        assert client.get("/healthz").json() == {"status": "ok"}


def test_health_follows_the_database(tmp_path, postgres_server, postgres_url):
    with serving(tmp_path, CHECKOUT / "examples/sample.xml", db=postgres_url) as client:
        postgres_server.stop()
        answers = [client.get(path) for path in ("/healthz", "/genes/672", "/absent")]
        postgres_server.start()
        assert [answer.status_code for answer in answers] == [503] * 3
        assert client.get("/healthz").status_code == 200
