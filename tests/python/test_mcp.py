"""`genewire mcp`, driven over standard input and output by the official client."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

import genewire
from genewire import Query
from tests.python.conftest import MELANOMA
from tests.support.programs import GENEWIRE


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def ask(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert not result.is_error, result.content
        return json.loads(result.content[0].text)

    def refused(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert result.is_error
        return result.content[0].text


@contextmanager
def connected(home, **options):
    command = StdioServerParameters(command=str(GENEWIRE), args=["mcp"], env=os.environ | {"GENEWIRE_HOME": str(home)})
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(command, **options)) as client:
        yield Agent(portal, client)


@pytest.fixture(scope="module")
def agent(home):
    with connected(home) as made:
        yield made


def test_the_tools_are_described_and_read_only(agent):
    tools = agent.portal.call(agent.client.list_tools).tools
    assert [tool.name for tool in tools] == ["ground", "tag", "search", "genes", "article"]
    assert all(tool.description and tool.annotations.read_only_hint for tool in tools)


def test_names_are_grounded_in_order(agent):
    names = agent.ask("ground", names=["p53", 672, "no such gene"])["names"]
    assert [name.get("id") for name in names] == ["NCBIGene:7157", "NCBIGene:672", None]
    assert agent.ask("ground", names="p53", species="mouse")["names"][0]["symbol"] == "Trp53"
    assert agent.ask("ground", names=["asthma"], type="disease")["names"][0]["id"] == "MESH:D001249"


def test_a_text_is_tagged_as_in_python(agent):
    text = "TNF-α in women with breast cancer."
    found, article = agent.ask("tag", text=text, offsets=True), genewire.tag(text, types="all")
    assert {concept["id"] for concept in found["concepts"]} == {concept.id for concept in article.concepts}
    assert [(one["start"], one["end"]) for one in found["mentions"]] == [(m.start, m.end) for m in article.mentions]
    (gene,) = agent.ask("tag", text=text, types=["gene"])["concepts"]
    assert (gene["name"], gene["species"], gene["written"]) == ("TNF", "human", ["TNF-α"])


def test_a_search_pages_through_the_hits_of_python_and_says_what_is_covered(agent, index):
    hits = index.search("BRCA1").hits
    first = agent.ask("search", genes="BRCA1", limit=1, topic=None)
    rest = agent.ask("search", genes=[672], offset=first["next_offset"])
    articles = first["articles"] + rest["articles"]
    assert [(one["pmid"], one.get("sentence", one["title"])) for one in articles] == [
        (hit.article.pmid, hit.sentence_text) for hit in hits
    ]
    assert [one.get("retracted", False) for one in articles] == [hit.article.retracted for hit in hits]
    assert (rest["total"], rest["coverage"]) == (len(hits), index.coverage().describe())
    assert "next_offset" not in rest
    by_disease = agent.ask("search", disease="malignant melanoma", chemical="vemurafenib")
    assert [one["pmid"] for one in by_disease["articles"]] == [MELANOMA]
    assert by_disease["notes"] == index.notes(Query(disease="malignant melanoma", chemical="vemurafenib"))


def test_genes_are_ranked_as_in_python(agent, index):
    rows = index.genes(Query(disease="breast cancer"), limit=3, pmids=3).rows
    found = agent.ask("genes", disease="breast cancer", limit=3)
    assert rows and [(one["symbol"], one["articles"], one["pmids"], one["sentence"]) for one in found["genes"]] == [
        (row.symbol, row.articles, row.pmids, row.sentence) for row in rows
    ]
    assert "Breast Neoplasms" in found["notes"][0]


def test_an_article_has_its_text_and_every_type(agent):
    article = agent.ask("article", pmid=MELANOMA)
    assert "A375" in article["abstract"]
    assert {concept["type"] for concept in article["concepts"]} >= {"gene", "disease", "chemical", "variant"}


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("search", {"genes": ["zzzz"]}, "No gene is called 'zzzz'"),
        ("search", {"gene": "BRCA1"}, "gene: Extra inputs"),
        ("genes", {"year": 2020}, "year_from, year_to"),
        ("search", {"limit": 51}, "limit: "),
        ("genes", {}, "give a disease"),
        ("article", {"pmid": 1}, "PMID 1 is not in this index"),
        ("article", {"pmid": 10**30}, "is not in this index"),
        ("tag", {}, "text: Field required"),
        ("ground", {"names": ["a"], "type": "tissue"}, "tissue"),
        ("unload", {}, "choose from ground"),
    ],
)
def test_a_mistake_comes_back_as_words(agent, tool, arguments, message):
    assert message in agent.refused(tool, **arguments)


def test_a_confidence_as_it_is_shown_finds_the_article_again(agent):
    (hit,) = agent.ask("search", genes="BRAF", limit=1)["articles"]
    again = agent.ask("search", genes="BRAF", limit=1, min_confidence=hit["confidence"])
    assert again["articles"][0]["pmid"] == hit["pmid"]


def test_without_an_index_an_older_client_can_still_ground_and_nothing_is_written(tmp_path):
    with connected(tmp_path, mode="legacy") as agent:
        assert agent.ask("ground", names=["BRCA1"])["names"][0]["status"] == "exact"
        assert "no index" in agent.refused("search", genes=["BRCA1"]).lower()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("extra", "program"),
    [
        ("mcp", "from genewire_services.cli.main import main; main(['mcp'])"),
        ("spacy", "import genewire.spacy_component"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(extra, program):
    hidden = f"import sys; sys.modules['{extra}'] = None; {program}"
    ended = subprocess.run([sys.executable, "-c", hidden], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert ended.returncode == 1
    assert ended.stderr.strip().endswith(f"needs {extra}, which is optional: pip install 'genewire[{extra}]'")
