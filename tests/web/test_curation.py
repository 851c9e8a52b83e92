"""Corrections over HTTP, and in real Chromium."""

import html
import re
import shlex
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from genewire_services.cli.main import main
from tests.support.medline import write_medline
from tests.support.reports import DEAFNESS, MELANOMA, report
from tests.support.serving import serving

TWO_GENES = "The {0} gene in melanoma.", "The {0} gene and the NRAS gene were mutated in patients. So was PX9."
AWKWARD_NOTE = "<img src=x onerror=\"document.title='run'\"> =1+1 & more"
WRITES = ("accept", "reject", "add", "replace", "seen", "name", "undo", "next")


def genewire(home, *words):
    result = CliRunner().invoke(main, list(map(str, words)), env={"GENEWIRE_HOME": str(home)}, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def load(home, number, *reports):
    genewire(home, "run", "--processes", 1, write_medline(home / f"pubmed99n{number:04}.xml", reports))


def issue(home, name):
    return genewire(home, "curators", "add", name).stdout.strip()


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


def genes_of(client, pmid):
    """By symbol: whether it is marked as curated."""
    return {gene["symbol"]: gene["curated"] for gene in client.get(f"/api/articles/{pmid}").json()["genes"]}


def sign_in(page, address, token):
    page.goto(address)
    page.get_by_label("Your curator's token").fill(token)
    page.keyboard.press("Enter")


def expect_open(page, pmid):
    expect(page.locator("#text")).to_contain_text(f"PMID {pmid}")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Each test has genes of its own."""
    home = tmp_path_factory.mktemp("curated")
    genes = {1: "GJB2", 2: "GJB2", 3: "OTOF", 4: "OTOF", 5: "CFTR", 6: "MITF", 7: "MITF", 8: "BAP1", 9: "BRCA1"}
    load(home, 1, *(report(pmid, DEAFNESS, gene, 2000 + pmid) for pmid, gene in genes.items()))
    return home


@pytest.fixture(scope="module")
def tokens(home):
    return {name: issue(home, name) for name in ("Ada", "Bob")}


@pytest.fixture(scope="module")
def server(home, tokens):
    with serving(home, options=["--curate"]) as client:
        yield client


@pytest.fixture
def post(server, tokens):
    def posted(route, status=200, by="Ada", **body):
        answer = server.post(f"/api/curation/{route}", json=body, headers=bearing(tokens[by]))
        assert answer.status_code == status, answer.text
        return answer.json()

    return posted


def test_a_server_is_read_only_unless_started_for_curating(site):
    for route in WRITES:
        answer = site.post(f"/api/curation/{route}", json={"pmid": 99900001}, headers=bearing("any"))
        assert (answer.status_code, "--curate" in answer.text) == (403, True)
    assert [site.get(path).status_code for path in ("/curate", "/curate/99900001")] == [403, 403]
    assert "curate" not in site.get("/articles/99900001").text.replace("curated", "")


def test_writing_needs_a_standing_token_and_no_other_site(home, server, tokens):
    revoked, own = issue(home, "Gone"), bearing(tokens["Ada"])
    assert server.get("/api/curation/curator", headers=bearing(revoked)).json() == {"curator": "Gone"}
    genewire(home, "curators", "revoke", "Gone")
    refusals = [
        *((401, headers) for headers in ({}, bearing(revoked), bearing("gw_guess"), {"Cookie": tokens["Ada"]})),
        *((403, own | {"Origin": origin}) for origin in ("http://127.0.0.1:1", "null")),
        *((403, own | {"Sec-Fetch-Site": site}) for site in ("cross-site", "same-site")),
    ]
    for route in WRITES:
        for status, headers in refusals:
            assert server.post(f"/api/curation/{route}", json={"pmid": 5}, headers=headers).status_code == status
    assert server.get("/api/corrections?pmid=5&history=true").json() == []
    own_origin = {"Origin": str(server.base_url).rstrip("/")}
    assert server.get("/api/curation/curator", headers=own | own_origin).status_code == 200


@contextmanager
def another_site(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as other:
        Thread(target=other.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{other.server_port}"
        other.shutdown()


def test_a_page_of_another_site_cannot_write_for_a_signed_in_curator(server, tokens, browser, tmp_path):
    attempts = """async ([url, token]) => {
        const body = JSON.stringify({pmid: 5}), type = {"Content-Type": "application/json"};
        await fetch(url, {method: "POST", body, mode: "no-cors", credentials: "include"}).catch(() => {});
        await fetch(url, {method: "POST", body, headers: {...type, Authorization: `Bearer ${token}`}}).catch(() => {});
        return localStorage.length;
    }"""
    with closing(browser.new_page(base_url=str(server.base_url))) as page, another_site(tmp_path) as address:
        sign_in(page, "/curate?genes=CFTR", tokens["Ada"])
        expect_open(page, 5)
        page.goto(address)
        assert page.evaluate(attempts, [str(server.base_url.join("/api/curation/seen")), tokens["Ada"]]) == 0
    assert server.get("/api/corrections?pmid=5&history=true").json() == []


def test_every_kind_of_correction_is_made_marked_and_undone(server, tokens, post):
    def waiting():
        found = server.get("/api/curation/queue?genes=GJB2&fields=article.pmid", headers=bearing(tokens["Bob"]))
        return sorted(hit["article"]["pmid"] for hit in found.json()["hits"])

    made = [
        post("accept", pmid=1, concept="GJB2", note=AWKWARD_NOTE),
        post("add", pmid=1, concept=7157),
        post("reject", pmid=1, concept="deafness", type="disease"),
        post("seen", pmid=1),
    ]
    assert set(made[0]) == set(
        server.get("/openapi.json").json()["components"]["schemas"]["CorrectionEntry"]["properties"]
    )
    assert (made[0]["curator"], made[0]["note"], waiting()) == ("Ada", AWKWARD_NOTE, [2])
    assert server.get("/api/corrections?pmid=1").json() == made
    assert genes_of(server, 1) == {"GJB2": True, "TP53": True}
    assert "TP53 (curated)" in server.get("/feed.atom?genes=TP53").text
    assert server.get("/genes/2706").text.count('<span class="badge curated">') == 2  # one is the legend's
    assert "Ada has just" in post("reject", 409, by="Bob", pmid=1, concept="GJB2", unless_after=0)["detail"]

    preview = server.get("/api/curation/name?name=GJB2&concept=2706", headers=bearing(tokens["Ada"]))
    assert preview.json() == {"articles": 1, "pmids": [2]}
    to_mouse = "/api/curation/name?name=GJB2&concept=NCBIGene:2706&replacement=Gjb6&species=mouse"
    assert server.get(to_mouse, headers=bearing(tokens["Ada"])).json() == preview.json()
    made.append(post("name", name="GJB2", concept=2706, replacement="GJB6"))
    assert genes_of(server, 2) == {"GJB6": True}
    made.append(post("replace", pmid=2, concept="GJB6", species="mouse"))
    assert genes_of(server, 2) == {"Gjb6": True}
    post("undo", by="Bob", ids=[one["correction"] for one in made])
    assert (genes_of(server, 1), genes_of(server, 2), waiting()) == ({"GJB2": False}, {"GJB2": False}, [1, 2])


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("accept", {"pmid": 999, "concept": "CFTR"}, 404, "not in the index"),
        ("accept", {"pmid": 5, "concept": "TP53"}, 400, "does not have"),
        ("accept", {"pmid": 2**70, "concept": "CFTR"}, 422, "pmid"),
        ("add", {"pmid": 5, "concept": 10**30}, 400, "000"),
        ("add", {"pmid": 5, "concept": "TP53", "curator": "Eve"}, 422, "curator"),
        ("replace", {"pmid": 5, "concept": "CFTR"}, 400, "species"),
        ("seen", {"pmid": 5, "note": "x" * 100_000}, 400, "limit"),
        ("undo", {"ids": [10**9]}, 400, "no correction"),
    ],
)
def test_a_faulty_correction_is_refused_with_its_cause(post, route, body, status, cause):
    assert cause in post(route, status, **body)["detail"]


def test_the_reference_has_calls_that_work_with_a_token(server, tokens):
    calls = map(html.unescape, re.findall(r"<pre><code>(.*?)</code>", server.get("/docs").text))
    calls = [call.replace("TOKEN", tokens["Ada"]) for call in calls if "TOKEN" in call and "/undo" not in call]
    assert len(calls) > len(WRITES)
    for call in calls:
        subprocess.run([*shlex.split(call), "--fail", "--noproxy", "*"], check=True, capture_output=True)


def test_two_curators_get_different_articles_and_lose_no_decision(server, tokens, post, visit):
    ada, bob = visit(server), visit(server)
    sign_in(ada, "/curate?genes=OTOF", "wrong")
    expect(ada.get_by_role("alert")).to_contain_text("unknown or revoked")
    sign_in(ada, "/curate?genes=OTOF", tokens["Ada"])
    expect_open(ada, 4)
    sign_in(bob, "/curate?genes=OTOF", tokens["Bob"])
    expect_open(bob, 3)
    post("reject", by="Bob", pmid=4, concept="OTOF")
    ada.keyboard.type("ad")
    expect(ada.get_by_role("alert")).to_contain_text("Bob has just rejected OTOF")
    expect(ada.locator("#decisions")).to_contain_text("Rejected by Bob")
    assert [one["curator"] for one in server.get("/api/corrections?pmid=4").json()] == ["Bob"]
    ada.keyboard.press("d")
    expect(ada.locator("#empty")).to_contain_text("other curators have them open")


def test_a_key_after_a_conflict_or_an_undo_decides_the_same_gene_and_a_note_stays_with_its_article(
    home, server, tokens, post, visit
):
    load(home, 2, report(20, TWO_GENES, "CDKN2A"), report(21, TWO_GENES, "CDKN2A"))
    page = visit(server)
    sign_in(page, "/curate?genes=CDKN2A", tokens["Ada"])
    expect_open(page, 21)
    post("reject", by="Bob", pmid=21, concept="CDKN2A")
    page.keyboard.press("a")
    expect(page.get_by_role("alert")).to_contain_text("Bob has just rejected CDKN2A")
    expect(page.locator("#decisions")).to_contain_text("Rejected by Bob")
    for key, said in ("a", "Accepted CDKN2A (human"), ("u", "by Ada: accepted CDKN2A"), ("r", "Rejected CDKN2A"):
        page.keyboard.press(key)
        expect(page.get_by_role("status")).to_contain_text(said)
    page.keyboard.type("nOn this one.\np")
    expect(page.get_by_role("status")).to_contain_text("“On this one.” was not saved")
    page.keyboard.type("ad")
    expect(page.locator("#empty")).to_be_visible()
    assert [one["note"] for one in server.get("/api/corrections?pmid=20").json()] == ["", ""]
    assert server.get("/api/corrections?pmid=20").json()[-1]["summary"] == "marked PMID 20 as seen for human"
    page.keyboard.press("u")
    expect(page.locator("#waiting")).to_contain_text("1 unseen")


def test_the_article_page_corrects_a_name_after_counting_its_articles(server, tokens, visit):
    page = visit(server, width=360)
    page.goto("/articles/6")
    page.get_by_text("Correct this article").click()
    page.get_by_label("Your curator's token").fill(tokens["Ada"])
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("Note for the next decision").fill(AWKWARD_NOTE)
    page.get_by_role("button", name="In all articles").click()
    page.get_by_role("button", name="Count the articles").click()
    expect(page.get_by_role("dialog")).to_contain_text("This changes 2 articles")
    assert genes_of(server, 7) == {"MITF": False}
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#log .note")).to_have_text(AWKWARD_NOTE)
    assert (genes_of(server, 7), page.locator("#assignments .card").count()) == ({}, 0)
    assert page.locator("html").evaluate("html => html.scrollWidth") <= 360
    page.get_by_role("button", name="Undo correction").click()
    expect(page.locator("#assignments .card")).to_contain_text("MITF")


def make_stale(home):
    with closing(sqlite3.connect(home / "index.sqlite")) as database, database:
        for table in ("citations", "model_counts"):
            database.execute(f"UPDATE {table} SET rules = 'earlier'")


def test_a_queue_is_worked_by_keyboard_and_its_decisions_outlast_a_restart_a_revision_and_a_rescore(tmp_path, visit):
    reports = [report(1, MELANOMA, "CDK4"), report(2, TWO_GENES, "BRAF"), report(3, DEAFNESS, "GJB2")]
    load(tmp_path, 1, *reports)
    token = issue(tmp_path, "Ada")
    decided = {1: {"Cdk4": True}, 2: {"BRAF": True, "TP53": True}, 3: {"GJB2": True}}

    def replace_by_mouse_gene():
        page.keyboard.press(page.get_by_role("button", name="mouse Cdk4").get_attribute("aria-keyshortcuts"))

    def accept_reject_and_add():
        expect(page.locator("mark.evidence").first).to_have_text("BRAF")
        page.keyboard.type("anOnly in passing.\nriTP53\n")
        expect(page.locator("#log")).to_contain_text("added TP53")
        expect(page.get_by_role("dialog")).to_be_hidden()

    def reject_undo_and_accept():
        page.keyboard.type("ru")
        expect(page.get_by_role("status")).to_contain_text("Undid")
        page.keyboard.type("a")

    with serving(tmp_path, options=["--curate"]) as client:
        page, loads = visit(client), []
        sign_in(page, "/curate?species=human&order=uncertain", token)
        page.on("load", loads.append)
        work = {1: replace_by_mouse_gene, 2: accept_reject_and_add, 3: reject_undo_and_accept}
        while work:
            expect(page.locator("#waiting")).to_contain_text(f"{len(work)} unseen")
            work.pop(int(page.locator("#decisions").get_attribute("data-pmid")))()
            page.keyboard.press("d")
        expect(page.locator("#empty")).to_contain_text("Nothing is waiting")
        assert ({pmid: genes_of(client, pmid) for pmid in decided}, loads) == (decided, [])

    with serving(tmp_path, options=["--curate"], port=client.base_url.port) as client:
        page.reload()
        expect(page.locator("#empty")).to_contain_text("Nothing is waiting")
        assert {pmid: genes_of(client, pmid) for pmid in decided} == decided
        load(tmp_path, 2, report(2, TWO_GENES, "BRAF", 2011), report(3, DEAFNESS, "connexin"))
        assert {pmid: genes_of(client, pmid) for pmid in decided} == decided
        make_stale(tmp_path)
        assert "3 " in genewire(tmp_path, "rescore", "--processes", 1).output
        assert {pmid: genes_of(client, pmid) for pmid in decided} == decided

        page.reload()
        expect_open(page, 3)
        expect(page.locator("#log")).to_contain_text("a revision has removed “GJB2”")
        page.keyboard.press("d")
        expect(page.locator("#empty")).to_contain_text("Nothing is waiting")
        page.goto("/articles/2")
        expect(page.locator("#log li", has_text="rejected NRAS")).to_contain_text("Only in passing.")
        expect(page.locator("#gene-673")).to_contain_text("Curated")
