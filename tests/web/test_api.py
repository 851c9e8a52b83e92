import html
import io
import re
import shlex
import sqlite3
import subprocess
from contextlib import closing

import feedparser
import pytest
from bioc import biocxml

import genewire
from genewire import limits
from tests.support.programs import CHECKOUT, GENEWIRE
from tests.support.serving import serving
from tests.web.conftest import AWKWARD_TITLE, NOTICE, RETRACTED


def on_brca1(pmids):
    return "".join(f"{pmid}|t|The BRCA1 gene in patients.\n{pmid}|a|\n\n" for pmid in pmids)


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


def test_tagging_takes_a_title_and_an_abstract_as_python_does(site, tmp_path, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))
    parts = {"title": "Sepsis in patients.", "abstract": "Serum <b>tumor necrosis factor</b> and IL-6 rose."}
    article = site.post("/api/tag", json=parts).json()
    assert (article["title"], article["abstract"]) == tuple(parts.values())
    expected = [(gene.symbol, gene.confidence) for gene in genewire.tag(**parts).genes]
    assert [(gene["symbol"], gene["confidence"]) for gene in article["genes"]] == expected
    assert [symbol for symbol, _ in expected] == ["IL6", "TNF"]
    assert site.post("/api/tag", json=parts | {"text": "BRCA1"}).status_code == 400
    assert site.post("/api/tag", json={"text": ""}).json()["genes"] == []


def test_grounding_gives_one_result_for_each_name(site):
    names = ["TNF-α", "NOSUCH9", "", "BRCA1", "BRCA1", "connexin 26"]
    answers = site.get("/api/ground", params={"names": names}).json()
    assert [answer["name"] for answer in answers] == names
    assert [answer["gene_id"] for answer in answers] == [7124, None, None, 672, 672, 2706]
    assert site.post("/api/ground", json={"names": names}).json() == answers
    posted = site.post("/api/ground", json={"names": [None, 22059, "p53"], "species": ["mouse"]}).json()
    assert [answer["gene_id"] for answer in posted] == [None, 22059, 22059]
    documented = site.get("/openapi.json").json()["components"]["schemas"]["Grounded"]["properties"]
    assert answers[0].keys() == documented.keys()


@pytest.mark.parametrize(
    "url", ["/api/articles?genes=", "/api/summary?genes=", "/feed.atom?genes=", "/new?genes=", "/search/?text=@GENE_"]
)
def test_every_answer_says_what_an_inexact_name_was_taken_for(site, url):
    assert "RNF53 is taken as BRCA1" in site.get(f"{url}RNF53").text
    assert "is taken as" not in site.get(f"{url}BRCA1").text


def test_every_route_has_a_call_that_works_and_refuses_an_unknown_parameter(site):
    operations = [method for methods in site.get("/openapi.json").json()["paths"].values() for method in methods]
    calls = re.findall(r"<pre><code>(.*?)</code>", site.get("/docs").text)
    assert len(calls) == len(operations)
    for call in calls:
        _, url, *options = shlex.split(html.unescape(call))
        method, body = ("POST", options[-1]) if options else ("GET", None)
        sent = {"content": body, "headers": {"content-type": "application/json"}}
        assert site.request(method, url, **sent).status_code == 200, call
        assert site.request(method, f"{url}{'&' if '?' in url else '?'}gene=", **sent).status_code == 422, call
    for path in (
        "",
        "find",
        "genes/672",
        "articles/99900001",
        "list",
        "list.tsv",
        "new",
        "tag",
        "docs",
        "openapi.json",
    ):
        assert site.get(f"/{path}?gene=BRCA1").status_code == 422, path
    for path in ("/list", "/tag"):
        assert site.post(path, data={"gene": "BRCA1"}).status_code == 422


def test_paging_never_leads_past_its_bound(tmp_path):
    (tmp_path / "many.pubtator").write_text(on_brca1(range(1, 10_301)))
    with serving(tmp_path, tmp_path / "many.pubtator") as client:
        page = {"next_offset": 9800}
        while page["next_offset"] is not None:
            page = client.get(
                "/api/articles", params={"genes": 672, "limit": 200, "offset": page["next_offset"]}
            ).json()
        assert page["more"]
        assert "Paging ends" in page["notes"][0]
        assert "Paging ends" in client.get("/genes/672?offset=10000").text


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
    annotation, *_ = documents[0]["passages"][1]["annotations"]
    assert text[annotation["locations"][0]["offset"] :].startswith("BRCA1 gene")
    assert annotation["infons"].items() >= {"type": "Gene", "identifier": "672", "accession": "@GENE_BRCA1"}.items()
    assert biocxml.load(io.BytesIO(site.get(export("biocxml")).content)).documents[0].passages[0].text == AWKWARD_TITLE
    assert site.get(export("pubtator")).text.startswith(f"99900100|t|{AWKWARD_TITLE}\n")


def test_pubtator3s_clients_find_their_fields(site):
    export = f"/publications/export/biocjson?pmids={NOTICE}"
    (document,) = site.get(f"{export}&full=true&api_key=k").json()["PubTator3"]
    assert [document] == site.get(export).json()["PubTator3"]
    (result,) = site.get("/search/?text=@GENE_25085").json()["results"]
    for answer in (document, result):
        source = [answer[field] for field in ("pmid", "pmcid", "journal", "authors", "date")]
        assert source == [NOTICE, "PMC99900101", "Invented Letters", ["The Editors"], "2022-03-04T00:00:00Z"]
    assert (document["_id"], result["_id"]) == (f"{NOTICE}|None", str(NOTICE))
    infons = document["passages"][0]["annotations"][0]["infons"]
    assert infons.items() >= {"normalized_id": 25085, "normalized": [25085], "biotype": "gene", "valid": True}.items()

    whole = site.get("/search/?text=@GENE_BRCA1&size=100").json()["results"]
    second = site.get("/search/?text=@GENE_BRCA1&size=2&page=2").json()
    assert (second["results"], second["page_size"], second["total_pages"]) == (whole[2:4], 2, -(-len(whole) // 2))


def test_an_accession_leads_back_to_its_own_gene(site):
    export = f"/publications/export/{{}}?pmids={NOTICE}".format
    in_json = site.get(export("biocjson")).json()["PubTator3"][0]["passages"][0]["annotations"][0]["infons"]
    in_xml = (
        biocxml.load(io.BytesIO(site.get(export("biocxml")).content)).documents[0].passages[0].annotations[0].infons
    )
    for infons in (in_json, in_xml):
        assert infons["identifier"] == "25085"
        found = site.get("/search/", params={"text": infons["accession"]}).json()
        assert [result["pmid"] for result in found["results"]] == [NOTICE]
    for entity in site.get("/entity/autocomplete/?query=TEC&concept=gene&limit=30").json():
        (named,) = site.get("/api/ground", params={"names": entity["_id"].removeprefix("@GENE_")}).json()
        assert str(named["gene_id"]) == entity["db_id"]


@pytest.mark.parametrize(
    ("url", "status", "cause"),
    [
        ("/search/?text=asthma", 400, "Only searches for entities"),
        ("/search/?text=@GENE_A AND @GENE_B OR @GENE_C", 400, "Only searches for entities"),
        ("/search/?text=@GENE_KRAS AND (@GENE_BRAF OR @GENE_TP53)", 400, "all by AND or all by OR"),
        ("/search/?text=(@GENE_KRAS", 400, "brackets"),
        ("/api/articles?since=soon", 422, "since: Value error, 'soon' is not like"),
        ("/api/articles?year_from=2022&year_to=2020", 400, "is after the last"),
        ("/search/?text=", 400, "Only searches for entities"),
        ("/entity/autocomplete/?query=a&concept=planet", 400, "one of gene, disease"),
        ("/search/?text=@GENE_BRAF&page=12&size=1000", 400, "Paging ends"),
        ("/api/articles?gene=BRCA1", 422, "Unknown parameter 'gene': choose from all_genes, cell_line,"),
        ("/api/genes/672/articles?genes=KRAS", 422, "Unknown parameter 'genes'"),
        ("/api/articles?species=mouse&species=rat", 422, "more than once"),
        ("/api/articles?genes=,", 400, "no names"),
        ("/api/articles?species=wheat", 400, "no genes of wheat"),
        ("/api/ground?names=BRCA1&species=wheat", 400, "no genes of wheat"),
        (f"/api/changes?cursor={2**52}", 410, "cursor"),
        ("/publications/export/biocjson?pmids=PMC1", 400, "pmids must be"),
        ("/publications/export/pdf?pmids=1", 400, "format"),
        ("/publications/export/pubtator?pmids=1", 404, "None of these"),
        ("/relations?e1=@GENE_BRAF", 400, "Relations"),
        ("/api/articles?genes=NOSUCH9", 400, "No gene is called 'NOSUCH9'"),
        ("/api/articles?genes=BRCA1&species=dragon", 400, "unknown species"),
        ("/api/articles?genes=BRCA1&topic=(cancer", 400, "topic"),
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


@pytest.mark.parametrize("path", ["/api/articles", "/api/summary", "/list", "/list.tsv", "/new", "/feed.atom"])
def test_all_of_the_genes_is_refused_if_one_is_unknown(site, path):
    answer = site.get(f"{path}?genes=KRAS,BRAF,NOSUCH9&all_genes=true")
    assert answer.status_code == 400
    assert "No gene is called 'NOSUCH9'" in html.unescape(answer.text)


@pytest.mark.parametrize("path", ["/api/articles?genes=BRCA1&", "/new?", "/feed.atom?genes=BRCA1&", "/genes/672?"])
def test_since_is_read_as_on_the_command_line(site, path):
    for since in ("7d", "2020-01-02", "2020-01-02T06:00", "2020-01-02T06:00:00Z"):
        assert "99900100" in site.get(f"{path}since={since}").text
    for since in ("0d", "2999-01-02T06:00:00Z"):
        answer = site.get(f"{path}since={since}")
        assert answer.status_code == 200
        assert "99900100" not in answer.text


def test_the_last_page_has_the_total(daily):
    url = "/api/articles?species=mouse&topic=NOT (mice OR mouse OR murine)&limit=200"
    page = daily.get(url).json()
    assert page["total"] == len(page["hits"]) > 0
    assert daily.get(f"{url}&offset=5000").json()["total"] == page["total"]


def test_grounding_takes_a_data_frames_ids_and_names_a_bad_row(site):
    answers = site.post("/api/ground", json={"names": ["TP53", 7157.0, 7157.5]}).json()
    assert [answer["gene_id"] for answer in answers] == [7157, 7157, None]
    assert site.post("/api/ground", json={"names": ["TP53", {}]}).json()["detail"].startswith("names[1]: ")


def test_pubtator3s_other_ways_of_asking(site):
    def found(text):
        return site.get("/search/", params={"text": text}).json()["results"]

    for text in ("(@GENE_KRAS OR @GENE_BRCA1)", "( (@GENE_KRAS) OR (@GENE_BRCA1) )"):
        assert found(text) == found("@GENE_KRAS OR @GENE_BRCA1") != []
    assert found("(@GENE_Su(H) OR @GENE_KRAS)") == found("@GENE_KRAS")
    export = "/publications/export/pubtator"
    expected = site.get(f"{export}?pmids=99900001,99900002").text
    assert expected.count("|t|") == 2
    assert site.get(f"{export}?pmids=99900001&pmids=99900002").text == expected
    for pmids in ([99900001, "99900002"], "99900001,99900002"):
        assert site.post(export, json={"pmids": pmids}).text == expected


@pytest.mark.parametrize("filters", ["topic=cancer", "retracted=true"])
def test_a_feed_needs_no_genes(site, filters):
    entries = feedparser.parse(site.get(f"/feed.atom?{filters}").content).entries
    assert len(entries) == site.get(f"/api/articles?{filters}").json()["total"] > 0
    assert f'href="/feed.atom?{filters}"' in site.get(f"/new?{filters}").text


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


def test_a_feed_marks_and_filters_retractions(site):
    def titles(query):
        return [entry.title for entry in feedparser.parse(site.get(f"/feed.atom?{query}").content).entries]

    assert titles("genes=25085")[0].startswith("[Retraction notice]")
    assert titles("genes=BRCA1&retracted=false") == [t for t in titles("genes=BRCA1") if "[Retracted]" not in t]


def test_a_default_feed_holds_a_whole_day(daily):
    listed = int(re.search(r"Articles 1–20 of ([\d,]+)", daily.get("/new?species=mouse").text)[1].replace(",", ""))
    assert daily.get("/feed.atom?species=mouse").text.count("<entry>") == listed > 500
    assert daily.get("/feed.atom?species=mouse&limit=7").text.count("<entry>") == 7


def test_a_default_feed_is_filled_up_to_100_with_earlier_days(tmp_path):
    for name, pmids in (("earlier", range(1, 151)), ("later", range(151, 161))):
        (tmp_path / f"{name}.pubtator").write_text(on_brca1(pmids))
    with serving(tmp_path, tmp_path / "earlier.pubtator", tmp_path / "later.pubtator") as client:
        assert client.get("/feed.atom?genes=BRCA1").text.count("<entry>") == 160
        with closing(sqlite3.connect(tmp_path / "index.sqlite")) as database, database:
            database.execute("UPDATE assignments SET first_indexed = first_indexed - 3 * 86400 WHERE pmid <= 150")
        assert client.get("/feed.atom?genes=BRCA1").text.count("<entry>") == 100


def test_pages_say_when_the_index_is_stale(tmp_path):
    with serving(tmp_path, CHECKOUT / "examples/sample.xml") as client:
        assert "is stale" not in client.get("/genes/672").text
        with closing(sqlite3.connect(tmp_path / "index.sqlite")) as database, database:
            database.execute("UPDATE model_counts SET rules = 'earlier' || rules")
        assert "The index is stale" in client.get("/genes/672").text


def test_a_feed_has_the_scheme_of_its_proxy(site):
    feed = site.get("/feed.atom?genes=BRCA1", headers={"host": "genes.example", "x-forwarded-proto": "https"})
    assert feedparser.parse(feed.content).entries[0].link.startswith("https://genes.example/articles/")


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
        assert " in 413 " in client.get("/articles/99900002").text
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
