"""Full texts in every interface: their sections, and no more text than their licences allow."""

import json
import re
from dataclasses import replace

import pytest
from click.testing import CliRunner

from genewire import Index, Query
from genewire.documents.article import Article, ConceptAssignment, Mention
from genewire.documents.document import Document
from genewire.errors import GenewireError
from genewire.formats.output_names import EXPORT_FORMATS
from genewire.search.excerpts import LONGEST_SENTENCE, as_licensed, by_section
from genewire_services.agents import tools
from genewire_services.cli.main import main
from tests.support.full_texts import citation, jats
from tests.support.medline import write_medline
from tests.support.serving import serving

OPEN, CLOSED, NON_COMMERCIAL, ON_GAPDH, ON_CFTR = range(1, 6)
UNQUOTED = "The cohort was rather small."
QUOTED = "The human TP53 gene was mutated in patients with melanoma."
PUBTATOR = "/research/pubtator3-api"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("full-texts")


@pytest.fixture(scope="module")
def site(home):
    records = [citation(pmid, pmcid=f"PMC{pmid}0") for pmid in (OPEN, CLOSED, NON_COMMERCIAL)]
    records.append(citation(ON_GAPDH, title="The human GAPDH gene.", abstract="GAPDH gene expression in patients."))
    records.append(citation(ON_CFTR, title="The human CFTR gene in melanoma.", abstract="Patients had melanoma."))
    texts = jats(pmcid="10"), jats(pmcid="20", licence=""), jats(pmcid="30", licence="CC BY-NC")
    (home / "texts.xml").write_bytes(b"<pmc-articleset>%s</pmc-articleset>" % b"".join(texts))
    with serving(home, write_medline(home / "pubmed25n0001.xml", records), home / "texts.xml") as client:
        yield client


@pytest.fixture
def index(site, home, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(home))
    with Index() as opened:
        yield opened


def command(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return " ".join(result.stdout.split())


def test_each_assignment_names_its_sections(index):
    sections = {gene.symbol: gene.sections for gene in index.article(CLOSED).genes}
    assert sections == {"BRCA1": ("title", "abstract", "results"), "GAPDH": ("methods",), "TP53": ("results",)}
    header, *rows = (line.split("\t") for line in b"".join(index.export("tsv", types="all")).decode().splitlines())
    assert dict(zip(header, rows[0], strict=True))["sections"] == "title,abstract,results"


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ({"genes": "GAPDH", "section": "methods"}, [1, 2, 3]),
        ({"genes": "GAPDH", "section": "title,results"}, [ON_GAPDH]),
        ({"disease": "melanoma", "section": "abstract"}, [ON_CFTR]),
        ({"genes": "BRCA1", "disease": "melanoma", "section": "results"}, [1, 2, 3]),
        ({"genes": "BRCA1", "disease": "melanoma", "section": "title"}, []),
    ],
)
def test_every_interface_filters_by_section(site, index, asked, expected):
    query = Query(**asked)
    options = [word for name, value in asked.items() for word in ([value] if name == "genes" else [f"--{name}", value])]
    listed = CliRunner().invoke(main, ["search", *options, "--format", "jsonl"]).stdout.splitlines()
    answers = [
        [hit.article.pmid for hit in index.search(query).hits],
        [json.loads(line)["pmid"] for line in listed],
        [json.loads(line)["pmid"] for line in b"".join(index.export("jsonl", query)).splitlines()],
        [hit["article"]["pmid"] for hit in site.get("/api/articles", params=asked).json()["hits"]],
        [hit["pmid"] for hit in tools.search(lambda: index, tools.Search(**asked))["articles"]],
    ]
    assert [sorted(pmids) for pmids in answers] == [expected] * len(answers)
    assert index.count(query) == len(expected)


def test_a_hit_shows_a_sentence_of_the_section_asked_for(site, index):
    assert {hit.sentence_text for hit in index.search(Query(genes="BRCA1", section="results")).hits} == {
        "BRCA1 was lost."
    }
    assert {hit.sentence_text for hit in index.search("TP53").hits} == {QUOTED}
    assert not index.search(Query(genes="TP53", topic="cohort")).hits
    assert site.get(f"{PUBTATOR}/search/?text=@GENE_GAPDH&sections=title").json()["count"] == 1
    assert '<option value="methods" selected>' in site.get("/genes/2597?section=methods").text
    with pytest.raises(GenewireError, match="unknown section 'metods'"):
        Query(section="metods")


def test_an_empty_search_of_a_section_says_where_topics_are_sought(index):
    result = CliRunner().invoke(main, ["search", "TP53", "--section", "results", "--topic", "cohort"])
    assert "only in titles and abstracts" in result.stderr


@pytest.mark.parametrize("pmid", [OPEN, CLOSED])
def test_a_curator_is_given_a_sentence_for_a_gene_that_only_the_body_names(site, home, pmid):
    with serving(home, options=["--curate"]) as curating:
        page = curating.get(f"/curate/{pmid}").text
    assert f'<p class="note">{QUOTED}</p>' in page
    assert '<p class="note">BRCA1' not in page


def test_status_says_that_a_list_is_cut(tmp_path, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))
    texts = b"".join(jats(pmcid=number) for number in range(101, 113))
    (tmp_path / "texts.xml").write_bytes(b"<pmc-articleset>%s</pmc-articleset>" % texts)
    command("run", "--processes", 1, tmp_path / "texts.xml")
    cut, whole = command("status"), command("status", "--all")
    assert (cut.count("PMC1"), "status --all" in cut) == (10, True)
    assert (whole.count("PMC1"), "status --all" in whole) == (12, False)


def test_passing_mentions_in_bodies_outrank_nothing(index):
    assert index.search("GAPDH").hits[0].article.pmid == ON_GAPDH
    ranked = [row.symbol for row in index.genes(Query(disease="melanoma")).rows]
    assert (ranked[0], sorted(ranked[1:])) == ("CFTR", ["BRCA1", "GAPDH", "TP53"])
    known = index.known(Query(genes=["CFTR", "TP53", "BRCA1"], disease="melanoma"))
    assert [gene.status for gene in known.genes] == ["known", "body only", "body only"]
    with pytest.raises(GenewireError, match="sections"):
        index.genes(Query(disease="melanoma", section="results"))


def test_enrichment_links_only_what_a_title_and_abstract_name(index):
    literature = index._literature()
    genes, concepts = (literature.digest.numbers[places].tolist() for places in literature.links.nonzero())
    names = index.concepts(concepts)
    linked = {(gene, names[concept].name) for gene, concept in zip(genes, concepts, strict=True)}
    assert linked == {(672, "Breast Neoplasms"), (1080, "Melanoma")}


@pytest.mark.parametrize(("pmid", "whole"), [(OPEN, True), (CLOSED, False), (NON_COMMERCIAL, False)])
def test_whole_text_is_given_only_where_the_licence_allows(site, index, pmid, whole):
    addresses = [f"/articles/{pmid}", f"/api/articles/{pmid}"]
    for layout in ("pubtator", "biocxml", "biocjson"):
        addresses.append(f"{PUBTATOR}/publications/export/{layout}?pmids={pmid}&full=true")
        addresses.append(f"{PUBTATOR}/publications/pmc_export/{layout}?pmcids=PMC{pmid}0")
    (hit,) = (hit for hit in index.search("TP53").hits if hit.article.pmid == pmid)
    answers = [site.get(address).text for address in addresses]
    answers += [command("show", pmid), hit.article.text]
    answers.append(str(tools.article(lambda: index, tools.Pmid(pmid=pmid, section="results"))))
    assert [(UNQUOTED in answer, "was mutated in" in answer) for answer in answers] == [(whole, True)] * len(answers)
    marked = [bool(re.search(r'excerpted(">|":"|":|: the)\s*(true|licence)', answer, re.I)) for answer in answers]
    assert marked[1 : len(addresses)] == [not whole] * (len(addresses) - 1)

    article = index.article(pmid, types="all")
    assert article.excerpted != whole
    assert all(article.text[one.start : one.end] == one.text for one in (*article.mentions, *article.passages))
    assert index.explain(article).keys() == {gene.gene_id for gene in article.genes}


def test_exports_heed_the_licence_and_the_operators_word(index, monkeypatch):
    for output in EXPORT_FORMATS:
        assert b"".join(index.export(output, types="all")).count(UNQUOTED.encode()) <= 1
    monkeypatch.setenv("GENEWIRE_NON_COMMERCIAL", "true")
    assert command("export", "--format", "pubtator").count(UNQUOTED) == 2


def test_pubtator3s_export_has_a_body_only_when_it_is_asked_for(site):
    def exported(route):
        (document,) = site.get(f"{PUBTATOR}/publications/{route}").json()["PubTator3"]
        return document["_id"], list(dict.fromkeys(passage["infons"]["type"] for passage in document["passages"]))

    assert exported("export/biocjson?pmids=1") == ("1|None", ["title", "abstract"])
    assert exported("pmc_export/biocjson?pmcids=PMC10") == ("1|PMC10", ["title", "abstract", "methods", "results"])
    assert site.get(f"{PUBTATOR}/publications/pmc_export/biocjson?pmcids=PMC99").status_code == 404
    assert site.get(f"{PUBTATOR}/publications/pmc_export/biocjson?pmcids=ten").status_code == 400
    assert '<section id="section-methods">' in site.get(f"/articles/{OPEN}").text


def test_quoted_sentences_are_short_and_a_small_share_of_the_body():
    document = Document(1, "", body=tuple(("table", f"g{number:03} " * 400) for number in range(100)))
    article = Article(1, 1, None, None, "", "", "", "", (), (), False, "", "", "", [], [], passages=document.passages)
    for passage in article.body:
        name, start = passage.text[:4], passage.start + 1000
        article.mentions.append(Mention(start, start + 4, name, "Chemical", [], 1, [name]))
        article.concepts.append(ConceptAssignment("chemical", name, name, 1, None, 1, 0, sections=("table",)))
    given = as_licensed(article, non_commercial=False)
    assert {len(passage.text) for passage in given.body} == {LONGEST_SENTENCE}
    assert len(given.text) < len(article.text) / 9
    assert [given.text[one.start : one.end] for one in given.mentions] == [one.text for one in given.mentions] != []


def test_an_article_is_found_by_its_pmcid(site, index):
    assert command("show", "PMC10", "--format", "tsv") == command("show", "PMID: 1", "--format", "tsv")
    for route in ("/api/articles", "/articles"):
        statuses = [site.get(f"{route}/{name}").status_code for name in ("PMC10", "PMC99", "10.1000/none", "ten")]
        assert statuses == [200, 404, 404, 422]
    assert site.get("/api/articles/pmc10.1").json()["pmid"] == OPEN


def test_sections_are_named_as_people_name_them(index):
    assert Query(section=["Tables", "materials and methods", "result"]).section == ("methods", "results", "table")
    assert command("search", "--section", "title", "methods", "GAPDH") == command(
        "search", "GAPDH", "--section", "title,methods"
    )


def test_a_page_has_each_heading_once(site, index):
    assert ">Results</p>" not in site.get(f"/articles/{OPEN}").text
    body = ("results", "3. Results"), ("results", "TP53 is lost"), ("results", "It was."), ("table", "A | B")
    article = replace(index.article(OPEN), mentions=[], passages=Document(1, "T", body=body).passages)
    kinds = [(section, [one.is_heading for one in paragraphs]) for section, paragraphs in by_section(article)]
    assert kinds == [("results", [True, False]), ("table", [False])]
