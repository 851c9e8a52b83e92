"""Diseases, chemicals, variants and families through the API, the feeds and PubTator3's routes."""

import html
import re
from urllib.parse import unquote

import feedparser
import pytest

from tests.web.conftest import BREAST, CYSTIC_FIBROSIS, MELANOMA, NO_GENE

V600E = "NCBIGene:673:p.V600E"


def pmids(client, query):
    answer = client.get(f"/api/articles?{query}")
    assert answer.status_code == 200, answer.text
    return {hit["article"]["pmid"] for hit in answer.json()["hits"]}


def types(article):
    return {concept["type"] for concept in article["concepts"]}


def test_articles_tagging_and_changes_give_other_types_only_when_asked(clinic):
    url = f"/api/articles/{MELANOMA}"
    article = clinic.get(url).json()
    assert types(article) <= {"gene", "family"}
    assert types(clinic.get(f"{url}?types=all").json()) >= {"gene", "disease", "chemical", "variant"}
    assert types(clinic.get(f"{url}?types=disease").json()) == {"disease"}
    assert types(clinic.post("/api/tag", json={"text": article["title"]}).json()) == {"gene"}
    asked = {"text": article["title"], "types": ["disease", "variant"]}
    assert types(clinic.post("/api/tag", json=asked).json()) == {"disease", "variant"}
    assert all("gene_id" in change for change in clinic.get("/api/changes").json()["changes"])
    changes = clinic.get("/api/changes?types=variant").json()["changes"]
    assert {change["type"] for change in changes} == {"variant"}
    assert (MELANOMA, V600E) in [(change["pmid"], change["id"]) for change in changes]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("disease=melanoma", {MELANOMA}),
        ("disease=neoplasms", {MELANOMA, BREAST}),
        ("disease=neoplasms&genes=BRCA1", {BREAST}),
        ("disease=melanoma&disease=MESH:D003550&chemical=", {MELANOMA, CYSTIC_FIBROSIS}),
        ("chemical=metformin", {NO_GENE}),
        ("chemical=metformin&disease=melanoma", set()),
        ("genes=CFTR&variant=deltaF508", {CYSTIC_FIBROSIS}),
        ("variant=BRAF Val600Glu", {MELANOMA}),
    ],
)
def test_the_api_the_page_and_the_feed_agree(clinic, query, expected):
    assert pmids(clinic, query) == expected
    feed = feedparser.parse(clinic.get(f"/feed.atom?{query}").content)
    assert {entry.id for entry in feed.entries} == {f"info:pmid/{pmid}" for pmid in expected}
    page = clinic.get(f"/new?{query}").text
    assert {pmid for pmid in (MELANOMA, BREAST, CYSTIC_FIBROSIS, NO_GENE) if f"PMID {pmid}" in page} == expected


@pytest.mark.parametrize(
    "url", ["/api/articles?", "/feed.atom?", "/new?", "/genes/672?", "/list?genes=BRCA1&", "/api/genes/672?"]
)
def test_every_answer_says_what_a_concepts_name_was_taken_for(clinic, url):
    assert "breast cancer is taken as Breast Neoplasms" in clinic.get(f"{url}disease=breast cancer").text
    refused = clinic.get(f"{url}disease=<i>nosuch")
    assert refused.status_code == 400
    assert "'<i>nosuch' is not known" in html.unescape(refused.text)
    assert "json" in refused.headers["content-type"] or "<i>" not in refused.text


def test_a_genes_page_offers_its_families_articles(clinic):
    page = clinic.get("/genes/5594").text
    assert f"PMID {MELANOMA}" not in page
    assert 'href="/concepts/family/FPLX:ERK"' in page
    assert 'href="/genes/5594?with_families=true"' in page
    assert f"PMID {MELANOMA}" in clinic.get("/genes/5594?with_families=true").text
    assert pmids(clinic, "genes=MAPK1&with_families=true") == {MELANOMA, BREAST}


@pytest.mark.parametrize("path", ["family/FPLX:ERK", "species/NCBITaxon:10090", "cell-line/A375", f"variant/{V600E}"])
def test_a_concept_of_any_type_has_a_page_and_a_feed(clinic, path):
    page = clinic.get(f"/concepts/{path}").text
    assert f"PMID {MELANOMA}" in page
    feed = feedparser.parse(clinic.get(html.unescape(re.search(r'href="(/feed[^"]+)"', page)[1])).content)
    assert [entry.id for entry in feed.entries] == [f"info:pmid/{MELANOMA}"]


def test_a_link_from_a_genes_page_keeps_the_variants_gene(clinic):
    assert "variant=NCBIGene:1080:p.F508del" in unquote(clinic.get("/genes/1080?variant=F508del").text)


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        ("type 2 diabetes", "/concepts/disease/MESH:D003924"),
        ("metformin", "/concepts/chemical/MESH:D008687"),
        ("BRAF V600E", f"/concepts/variant/{V600E}"),
        ("GJB2 c.109G>A", "/concepts/variant/NCBIGene:2706:c.109G>A"),
        ("KRAS BRAF", "/list"),
    ],
)
def test_the_search_box_knows_concepts(clinic, typed, path):
    answer = clinic.get("/find", params={"q": typed, "year_from": 1990}, follow_redirects=True)
    assert (answer.status_code, answer.url.path, answer.url.params["year_from"]) == (200, path, "1990")


def test_grounding_and_completion_by_type(clinic):
    asked = {"names": ["breast cancer", "nosuch"], "type": "disease"}
    answers = clinic.get("/api/ground", params=asked).json()
    assert [answer["id"] for answer in answers] == ["MESH:D001943", None]
    assert clinic.post("/api/ground", json=asked).json() == answers
    documented = clinic.get("/openapi.json").json()["components"]["schemas"]["GroundedConcept"]["properties"]
    assert answers[0].keys() == documented.keys()
    assert clinic.get("/api/complete?q=melanoma").json()[0]["id"] == "MESH:D008545"
    assert clinic.get("/api/complete?q=BRAF").json()[0]["id"] == "NCBIGene:673"
    assert clinic.get("/api/complete?q=").json() == []


@pytest.mark.parametrize(
    ("url", "status", "cause"),
    [
        ("/api/ground?names=a&type=planet", 400, "unknown type"),
        ("/api/ground?names=a&type=disease&species=mouse", 400, "applies to genes"),
        ("/api/changes?types=planet", 400, "unknown type"),
        ("/api/articles?variant=V600E", 400, "needs exactly one gene"),
        ("/concepts/disease/MESH:D000000", 404, "knows no disease"),
        ("/concepts/disease/MESH:D008545?disease=asthma", 400, "takes no disease filter"),
        ("/search/?text=@GENE_BRAF OR @DISEASE_Melanoma", 400, "of one type"),
        ("/search/?text=@VARIANT_p.V600E_NOSUCH9_human", 400, "NOSUCH9"),
        ("/publications/export/pubtator?pmids=1&concepts=planet", 400, "must be one of"),
    ],
)
def test_what_cannot_be_answered_gets_its_cause(clinic, url, status, cause):
    answer = clinic.get(url)
    assert (answer.status_code, cause in answer.text) == (status, True)


def test_pubtator3s_annotations_lead_back_to_their_articles(clinic):
    export = f"/publications/export/{{}}?pmids={MELANOMA},{CYSTIC_FIBROSIS},{NO_GENE}".format
    seen = {}
    for document in clinic.get(export("biocjson")).json()["PubTator3"]:
        for annotation in (one for passage in document["passages"] for one in passage["annotations"]):
            if accession := annotation["infons"]["accession"]:
                seen[accession] = annotation["infons"]
                found = clinic.get("/search/", params={"text": accession}).json()["results"]
                assert accession[1:] in {result["pmid"]: result["text_hl"] for result in found}[document["pmid"]]
    assert {"@DISEASE_Diabetes_Mellitus_Type_2", "@CHEMICAL_Metformin", "@VARIANT_p.V600E_BRAF_human"} <= seen.keys()
    melanoma = {"identifier": "MESH:D008545", "normalized_id": "D008545", "biotype": "disease", "valid": True}
    assert seen["@DISEASE_Melanoma"].items() >= melanoma.items()
    assert "\tDisease\tMESH:D008545" in clinic.get(export("pubtator")).text
    assert "\tDisease\t" not in clinic.get(export("pubtator") + "&concepts=gene,mutation").text


def test_pubtator3s_autocompletion_and_search_across_types(clinic):
    def first(query):
        return clinic.get(f"/entity/autocomplete/?{query}").json()[0]

    disease, variant = first("query=melanoma&concept=DISEASE"), first("query=BRAF V600E")
    assert disease.items() >= {"_id": "@DISEASE_Melanoma", "db_id": "D008545", "db": "ncbi_mesh"}.items()
    assert variant.items() >= {"_id": "@VARIANT_p.V600E_BRAF_human", "db_id": "#673#p.V600E"}.items()
    for text, expected in (
        (f"@GENE_BRAF AND {disease['_id']} AND {variant['_id']}", {MELANOMA}),
        ("@DISEASE_Melanoma AND @DISEASE_Cystic_Fibrosis", set()),
        ("@DISEASE_Melanoma OR @DISEASE_MESH:D003550", {MELANOMA, CYSTIC_FIBROSIS}),
    ):
        assert {one["pmid"] for one in clinic.get("/search/", params={"text": text}).json()["results"]} == expected
