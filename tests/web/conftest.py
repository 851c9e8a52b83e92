from xml.sax.saxutils import escape

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.programs import CHECKOUT, program
from tests.support.serving import serving

RETRACTED, NOTICE = 99900006, 99900101
MELANOMA, BREAST, CYSTIC_FIBROSIS, NO_GENE = range(99900201, 99900205)
AWKWARD_TITLE = (
    "=HYPERLINK(\"x\") <script>document.title='run'</script> & <b>BRCA1</b> mutations in human breast cancer."
)

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def browser(playwright, request):
    """A test may give Chromium's options. Playwright's own turn off the cache that Back uses in real life."""
    options = getattr(request, "param", [])
    launched = playwright.chromium.launch(
        executable_path=program("chromium"), args=options, ignore_default_args=["--disable-back-forward-cache"]
    )
    yield launched
    launched.close()


@pytest.fixture
def visit(browser):
    faults, pages = [], []

    def open_page(client, width=1280):
        base = str(client.base_url)
        page = browser.new_page(base_url=base, viewport={"width": width, "height": 900})
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith((base, "data:")) or faults.append(request.url))
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """The invented sample, an article whose title and journal look like markup, and a retraction notice."""
    home = tmp_path_factory.mktemp("site")
    (home / "awkward.xml").write_text(
        "<MedlineCitation><PMID>99900100</PMID><Article><Journal><Title>&lt;i&gt;J</Title></Journal>"
        f"<ArticleTitle>{escape(AWKWARD_TITLE)}</ArticleTitle><Abstract><AbstractText>𝛼 We sequenced the BRCA1 gene "
        "in patients ]]&gt; with cancer.</AbstractText></Abstract></Article></MedlineCitation>"
    )
    (home / "notice.xml").write_text(
        f"<PubmedArticle><MedlineCitation><PMID>{NOTICE}</PMID><Article><Journal><JournalIssue><PubDate>"
        "<Year>2022</Year></PubDate></JournalIssue><Title>Invented Letters</Title></Journal>"
        "<ArticleTitle>Retraction: the Th gene, for tyrosine hydroxylase, in the rat brain.</ArticleTitle>"
        "<AuthorList><Author><CollectiveName>The Editors</CollectiveName></Author></AuthorList>"
        "<PublicationTypeList><PublicationType>Retraction of Publication</PublicationType></PublicationTypeList>"
        "</Article></MedlineCitation><PubmedData><History><PubMedPubDate PubStatus='entrez'><Year>2022</Year>"
        "<Month>3</Month><Day>4</Day></PubMedPubDate></History><ArticleIdList>"
        "<ArticleId IdType='pmc'>PMC99900101</ArticleId>"
        "</ArticleIdList></PubmedData></PubmedArticle>"
    )
    with serving(home, CHECKOUT / "examples/sample.xml", home / "awkward.xml", home / "notice.xml") as client:
        yield client


@pytest.fixture(scope="package")
def clinic(tmp_path_factory):
    """Four invented articles with concepts of every type."""
    home = tmp_path_factory.mktemp("clinic")
    texts = {
        MELANOMA: (
            "Vemurafenib in patients with melanoma and the BRAF V600E mutation.",
            "The BRAF inhibitor vemurafenib lowered ERK phosphorylation in A375 cells and in mice.",
        ),
        BREAST: ("BRCA1 mutations in women with breast cancer.", "The MAPK1 gene was expressed in patients."),
        CYSTIC_FIBROSIS: ("The CFTR mutation F508del in cystic fibrosis.", "Patients were given ivacaftor."),
        NO_GENE: ("Metformin for type 2 diabetes.", "Adults took metformin for a year."),
    }
    records = (f"{pmid}|t|{title}\n{pmid}|a|{abstract}\n\n" for pmid, (title, abstract) in texts.items())
    (home / "clinic.pubtator").write_text("".join(records))
    with serving(home, home / "clinic.pubtator") as client:
        yield client


@pytest.fixture(scope="package")
def daily(data, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("daily"), data / "medline/updatefiles/pubmed21n1298.xml.gz") as client:
        yield client
