"""In real Chromium. A script error, a blocked resource or a request to another host fails the test."""

import csv
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.web.conftest import AWKWARD_TITLE, MELANOMA, NOTICE


def total(page):
    return int(re.search(r"of ([\d,]+)", page.get_by_role("status").inner_text())[1].replace(",", ""))


def apply(page, button="Apply"):
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).click()


def test_from_a_disease_to_an_article_with_every_type_marked(clinic, visit):
    page = visit(clinic)
    page.goto("/")
    page.get_by_role("combobox", name="Gene").fill("neoplas")
    page.get_by_role("option", name="Neoplasms disease", exact=True).click()
    page.wait_for_url("**/concepts/disease/MESH:D009369*")
    assert total(page) == 2
    page.get_by_label("Chemical").fill("vemurafenib")
    apply(page)
    assert total(page) == 1
    assert clinic.get(page.get_by_role("link", name="Feed").get_attribute("href")).text.count("<entry>") == 1
    page.locator(".hits h3 a").click()
    page.wait_for_url(f"**/articles/{MELANOMA}?chemical=vemurafenib")
    looks = "mark => [getComputedStyle(mark).backgroundColor, getComputedStyle(mark, '::after').content]"
    kinds = ("gene", "disease", "chemical", "variant")
    marks = [page.locator(f"h1 mark.{kind}").evaluate(looks) for kind in kinds]
    assert marks == [page.locator(f".legend .{kind}").evaluate(looks) for kind in kinds]
    assert [len(set(aspect)) for aspect in zip(*marks, strict=True)] == [len(kinds)] * 2
    page.locator("h1 mark.variant").click()
    page.locator("tr:target").get_by_role("link", name="BRAF p.V600E").click()
    expect(page.get_by_label("Chemical")).to_have_value("vemurafenib")
    assert total(page) == 1


def test_from_the_search_box_to_the_evidence(daily, visit):
    page = visit(daily)
    page.goto("/")
    expect(page.locator("footer")).to_contain_text(re.compile(r"20,783 articles.*pubmed21n1298.*not all of Medline"))
    box = page.get_by_role("combobox", name="Gene")
    box.fill("tp53")
    expect(page.get_by_role("option").first).to_contain_text("TP53 human")
    box.press("ArrowDown")
    box.press("Enter")
    page.wait_for_url("**/genes/7157")
    everything = total(page)
    expect(page.locator(".hits li")).to_have_count(20)
    expect(page.locator(".hits .sentence mark").first).to_contain_text("53")
    expect(page.locator(".chart rect").first).to_be_visible()
    expect(page.locator("aside table a").first).to_be_visible()

    first = page.locator(".hits h3").all_inner_texts()
    page.get_by_role("link", name="Next", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("Articles 21")
    assert not set(first) & set(page.locator(".hits h3").all_inner_texts())

    page.get_by_label("Include orthologs").check()
    apply(page)
    with_orthologs = total(page)
    assert with_orthologs > everything
    page.get_by_label("Topic word").fill("apoptosis")
    page.get_by_label("Reviews").select_option("Left out")
    page.get_by_label("Order").select_option("Newest first")
    page.get_by_label("From year").fill("2021")
    page.get_by_label("Min. confidence").fill("0.7")
    apply(page)
    assert 0 < total(page) < with_orthologs
    expect(page.get_by_label("Reviews")).to_have_value("false")

    page.locator(".hits h3 a").first.click()
    expect(page.locator("article")).to_contain_text(re.compile("apoptosis", re.IGNORECASE))
    expect(page.locator("article mark").first).to_be_visible()
    expect(page.locator(".card").first).to_contain_text(re.compile("Confidence.*EP.*Names matched.*Rivals", re.DOTALL))
    expect(page.get_by_role("link", name="Record at NCBI")).to_have_attribute("href", re.compile(r"nih\.gov/\d+"))


def test_an_ambiguous_name_shows_the_choice(daily, visit):
    page = visit(daily)
    page.goto("/")
    page.get_by_role("combobox", name="Gene").fill("BRCA1")
    apply(page, "Search")
    page.get_by_role("row").filter(has_text="mouse").get_by_role("link").first.click()
    page.wait_for_url("**/genes/12189")
    page.goto("/find?q=ENSG00000012048.23")
    assert page.url.endswith("/genes/672")


def test_from_a_pasted_list_to_its_feed(daily, visit):
    page = visit(daily)
    page.goto("/list")
    others = [gene["symbol"] for gene in daily.get("/api/genes?q=SLC&limit=200").json()]
    page.locator("textarea").fill("\n".join(["Gene", "TNF", "IL6", "IL1B", "OR4F5", "2-Sep", "NOSUCH9", *others]))
    apply(page, "Summarise")
    expect(page.get_by_role("alert")).to_contain_text(["NOSUCH9", "2-Sep"])
    expect(page.get_by_role("row").filter(has_text="OR4F5")).to_contain_text("None in this index")
    expect(page.locator(".summary tbody tr").first.locator("p")).to_have_count(2)
    assert page.locator(".hits li").first.locator(".chips a").count() >= 3

    page.get_by_role("link", name="What's new for this list").click()
    expect(page.locator(".hits li")).to_have_count(20)
    feed = daily.get(page.get_by_role("link", name="Follow this as a feed").get_attribute("href"))
    assert feed.text.count("<entry>") == total(page) > 100


def test_from_a_pasted_list_to_what_is_known_of_it_and_its_enrichment(clinic, visit):
    page = visit(clinic)
    page.goto("/known")
    page.get_by_label("Names or IDs").fill("BRAF\nCFTR\nOTOF")
    page.get_by_label("Disease").fill("cancer")
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_role("status")).to_contain_text("1 known, 1 studied elsewhere, 1 unstudied")
    expect(page.locator(".ranking mark.disease")).to_have_text("melanoma")
    page.get_by_role("link", name="enriched for").click()
    page.get_by_label("Background").fill("BRAF\nCFTR\nBRCA1")
    page.get_by_role("button", name="Test").click()
    expect(page.get_by_role("status")).to_contain_text("given as the background with an article in this index (3)")


def test_a_species_queue(daily, visit):
    page = visit(daily)
    page.goto("/new")
    page.get_by_label("Species", exact=False).last.select_option("zebrafish")
    apply(page, "Show")
    feed = page.get_by_role("link", name="Follow this as a feed").get_attribute("href")
    expect(page.locator("link[rel=alternate]")).to_have_attribute("href", feed)
    assert daily.get(feed).text.count("<entry>") == total(page) > 0
    assert daily.get("/new?species=human").text.count("Articles 1–20 of ") == 1
    assert all("zebrafish" in chip for chip in page.locator(".hits .chips a").all_inner_texts())
    page.get_by_label("Since").fill("2999-01-01")
    apply(page, "Show")
    expect(page.get_by_role("status")).to_contain_text("not all of Medline")


def test_pasted_text_is_tagged_and_stays_text(site, visit):
    page = visit(site)
    page.goto("/tag")
    page.locator("textarea").fill(f"</textarea>{AWKWARD_TITLE}")
    apply(page, "Tag")
    expect(page.locator("article .text")).to_contain_text(re.compile(r"^</textarea>=HYP.* & BRCA1 mutations"))
    expect(page.locator("textarea")).to_have_value(f"</textarea>{AWKWARD_TITLE}")
    expect(page.locator("main script, article b")).to_have_count(0)
    expect(page.locator("article a mark.gene")).to_have_text(["BRCA1"])
    expect(page.locator("#gene-672")).to_contain_text("Names matched")


@pytest.mark.parametrize(
    ("pasted", "shown"),
    [
        ("IL-1<i>β</i> and Bcl-x<sub>L</sub> in mice.", "IL-1β and Bcl-xL in mice."),
        ("<p>Mutations in<i>MLH1</i> &amp; Lepr<db> (P &lt; 0.05).</p>", "Mutations in MLH1 & Lepr<db> (P < 0.05)."),
    ],
)
def test_pasted_text_is_shown_without_its_html(site, visit, pasted, shown):
    page = visit(site)
    page.goto("/tag")
    page.locator("textarea").fill(pasted)
    apply(page, "Tag")
    expect(page.locator("article .text")).to_have_text(shown)


def test_a_count_leads_to_the_articles_that_it_counts(daily, visit):
    page = visit(daily)
    page.goto("/genes/7157")
    shared = page.locator("aside tr").filter(has_text="KRAS").locator(".number a")
    count = int(shared.inner_text())
    with page.expect_navigation():
        shared.click()
    assert total(page) == count
    apply(page)
    assert total(page) == count
    assert daily.get(page.get_by_role("link", name="Feed").get_attribute("href")).text.count("<entry>") == count
    page.goto("/list?genes=TP53,KRAS&all_genes=true")
    with page.expect_navigation():
        page.locator(".summary").get_by_role("link", name="TP53", exact=True).click()
    assert total(page) == count


def test_the_search_box_keeps_the_filters(site, visit):
    page = visit(site)
    page.goto("/genes/672?topic=cancer&retracted=false&since=7d")
    apply(page)
    box = page.get_by_role("combobox", name="Gene")
    box.fill("KRAS")
    page.get_by_role("option", name="KRAS human").first.click()
    page.wait_for_url("**/genes/3845?*")
    box.fill("BRCA1")
    apply(page, "Search")
    page.get_by_role("row").filter(has_text="human").get_by_role("link").first.click()
    page.wait_for_url("**/genes/672?*")
    assert parse_qs(urlsplit(page.url).query) == {"topic": ["cancer"], "retracted": ["false"], "since": ["7d"]}


def test_pages_do_not_mislead(site):
    assert "take the first of these" not in site.get("/find?q=BRAC1").text
    assert "take the first of these" in site.get("/find?q=BRCA1").text
    assert "Which “TP53”?" in site.get("/genes/TP53", follow_redirects=True).text
    for path in ("/genes/672?", "/new?", "/list?genes=BRCA1&"):
        assert "NLM adds MeSH headings" in site.get(f"{path}mesh=breast cancer").text


def test_markup_in_titles_and_queries_stays_text(site, visit):
    page = visit(site)
    for url in ("/genes/672", "/articles/99900100", "/new?genes=BRCA1"):
        page.goto(url)
        expect(page.locator("main")).to_contain_text(AWKWARD_TITLE)
    typed = '"><img src=x>'
    for url in ("/find?q=", "/list?genes=", "/new?genes=", "/genes/672?topic=", "/genes/672?mesh=", "/new?species="):
        page.goto(url + typed)
        expect(page.locator("img, main script, main i")).to_have_count(0)


@pytest.mark.parametrize(
    "url", ["/genes/672", "/articles/99900006", "/new", "/list?genes=BRCA1&year_to=2020", "/find?q=99900006"]
)
def test_a_retraction_is_flagged_wherever_it_appears(site, visit, url):
    page = visit(site)
    page.goto(url)
    expect(page.locator(".retracted")).to_have_count(1)


@pytest.mark.parametrize("url", ["/genes/25085", f"/articles/{NOTICE}", "/new?species=rat", "/list?genes=25085"])
def test_a_retraction_notice_is_marked_as_one(site, visit, url):
    page = visit(site)
    page.goto(url)
    expect(page.locator(".badge.retraction")).to_have_text("Retraction notice")


@pytest.mark.parametrize(
    ("url", "button"), [("/genes/672", "Apply"), ("/new?genes=BRCA1", "Show"), ("/list?genes=BRCA1", "Summarise")]
)
@pytest.mark.parametrize("browser", [[], ["--disable-back-forward-cache"]], indirect=True, ids=["cached", "reloaded"])
def test_a_form_shows_the_filters_of_its_list(site, visit, url, button):
    page = visit(site)
    page.goto(url)
    retracted, year, results = page.get_by_label("Retracted"), page.get_by_label("To year"), page.locator("main")
    unfiltered = results.inner_text()
    retracted.select_option("Left out")
    year.fill("2020")
    apply(page, button)
    expect(page.locator(".retracted")).to_have_count(0)
    filtered = results.inner_text()
    assert filtered != unfiltered

    year.fill("2021")
    apply(page, button)
    for shown, chosen, listed in (("2020", "false", filtered), ("", "", unfiltered)):
        page.go_back(wait_until="commit")
        page.wait_for_function("text => document.querySelector('main')?.innerText === text", arg=listed)
        expect(year).to_have_value(shown)
        expect(retracted).to_have_value(chosen)


@pytest.mark.parametrize(
    ("url", "button"), [("/genes/672", "Apply"), ("/new?genes=BRCA1", "Show"), ("/list?genes=BRCA1", "Summarise")]
)
def test_an_error_keeps_the_page_and_filters_can_be_cleared(site, visit, url, button):
    page = visit(site)
    page.goto(url)
    unfiltered, heading = page.locator("main").inner_text(), page.title()
    page.get_by_label("Topic words").fill("(cancer")
    page.get_by_label("Include orthologs").check()
    apply(page, button)
    expect(page.get_by_role("alert")).to_contain_text("topic")
    expect(page).to_have_title(heading)
    expect(page.get_by_label("Topic words")).to_have_value("(cancer")
    expect(page.get_by_label("Include orthologs")).to_be_checked()
    with page.expect_navigation():
        page.get_by_role("link", name="Clear filters").click()
    assert page.locator("main").inner_text() == unfiltered


@pytest.mark.parametrize("url", ["/genes/672?", "/new?genes=BRCA1&", "/list?genes=BRCA1,BRCA2&", "/articles/99900001?"])
def test_every_link_keeps_the_filters(site, visit, url):
    filters = "topic=cancer&retracted=false&min_confidence=0.3&orthologs=true"
    page = visit(site)
    page.goto(url + filters)
    links = page.locator("main a[href^='/']:not(form a), link[rel=alternate]")
    targets = {link.get_attribute("href") for link in links.all()}
    assert len(targets) > 1
    for target in targets:
        assert parse_qs(urlsplit(target).query).items() >= parse_qs(filters).items()
        assert site.get(target).status_code == 200


def test_the_chart_counts_the_listed_articles(daily, visit):
    page = visit(daily)
    page.goto("/genes/7157?orthologs=true&topic=apoptosis")
    bars = [bar.split(": ") for bar in page.locator(".chart title").all_text_contents()]
    assert sum(int(articles) for _, articles in bars) == total(page)
    with page.expect_navigation():
        page.locator(".chart rect").last.click()
    assert total(page) == int(bars[-1][1])


def test_a_pasted_table_keeps_every_row_in_its_page_link_and_download(site, visit):
    names = ["RNF53", "=NOSUCH9", "", "KRAS", "BRCA1", "TNF-α"]
    page = visit(site)
    page.goto("/list")
    table = ["row\tmarker\tlog2FC", *(f"{number}\t{name}\t0.5" for number, name in enumerate(names, 1))]
    page.locator("textarea").fill("\n".join(table))
    apply(page, "Summarise")
    expect(page.locator(".notes")).to_contain_text("marker")
    rows = page.locator(".summary tbody tr")
    expect(rows.locator("td:first-child")).to_have_text(names)
    expect(rows.first.locator("td").nth(1)).to_contain_text("BRCA1 human")
    pasted = rows.all_inner_texts()
    with page.expect_navigation():
        page.get_by_role("link", name="Link to this summary").click()
    assert rows.all_inner_texts() == pasted

    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    saved = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines(), delimiter="\t"))
    assert [row["name"] for row in saved] == ["RNF53", "'=NOSUCH9", "", "KRAS", "BRCA1", "TNF-α"]
    assert [row["gene_id"] for row in saved] == ["672", "", "", "3845", "672", "7124"]
    assert saved[3]["articles"] == "1"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("99900001", "Record at NCBI"),
        ("PMID: 99900001", "Record at NCBI"),
        ("https://pubmed.ncbi.nlm.nih.gov/99900001/?from=x", "Record at NCBI"),
        ("www.ncbi.nlm.nih.gov/pubmed/99900001", "Record at NCBI"),
        ("22663011", "PMID 22663011 is not in this index"),
        ("pmid 672", "PMID 672 is not in this index"),
        ("99900001 22663011", "PMID 22663011 is not in this index"),
        ("PMIDs: 99900100, 672", AWKWARD_TITLE),
        ("672 675", "Each name"),
        ("https://www.ncbi.nlm.nih.gov/gene/672", "NCBI Gene 672"),
        ("https://doi.org/10.1000/xyz123", "10.1000/xyz123 is not in this index"),
        ("PMC99900999", "PMC99900999 is not in this index"),
        ("672", "NCBI Gene 672"),
        ("RNF53", "RNF53 is taken as BRCA1"),
        ("mouse p53", "Trp53"),
        ("BRCA1/2", "Each name"),
    ],
)
def test_where_the_search_box_leads(site, visit, typed, shown):
    page = visit(site)
    page.goto("/")
    page.get_by_role("combobox", name="Gene").fill(typed)
    apply(page, "Search")
    expect(page.locator("main")).to_contain_text(shown)


def test_a_title_and_an_abstract_are_tagged_with_reasons_and_a_legend(site, visit):
    page = visit(site)
    page.goto("/tag")
    page.get_by_label("Title").fill("Hereditary breast cancer.")
    page.locator("textarea").fill("We found germline BRCA1/2 mutations in 40 women.")
    apply(page, "Tag")
    expect(page.locator("article .text")).to_have_count(2)
    expect(page.locator("#gene-672")).to_be_visible()
    expect(page.locator("#gene-675 dd a[href='/genes/672']")).to_have_count(0)
    expect(page.locator(".legend")).to_contain_text(re.compile("Dotted.*Rivals", re.DOTALL))


def test_the_first_key_press_reaches_the_skip_link(site, visit):
    page = visit(site)
    page.goto("/genes/672")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_focused()


@pytest.mark.parametrize(("width", "font_size"), [(360, 16), (360, 32), (1280, 16), (1280, 32)])
def test_every_page_fits_and_credits_nlm(site, visit, width, font_size):
    page = visit(site, width)
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": {"standard": font_size}})
    paths = ["", "find?q=p53", "genes/672", "articles/99900001", "list?genes=BRCA1", "new", "tag", "docs", "no"]
    paths += ["genes?topic=cancer", "genes/672/associated", "known?genes=BRCA1&topic=cancer", "enrich?genes=BRCA1,TP53"]
    for path in paths:
        url = f"/{path}"
        page.goto(url)
        expect(page.locator("footer")).to_contain_text(
            re.compile("16 articles.*National Library of Medicine", re.DOTALL)
        )
        assert page.locator("html").evaluate("html => html.scrollWidth") <= width, url
        expect(page.get_by_role("button", name="Search")).to_be_in_viewport(ratio=1)
        for box in page.get_by_role("checkbox").all():
            assert box.bounding_box()["width"] >= font_size
        expect(page.locator("body")).to_have_css("font-size", f"{font_size}px")
