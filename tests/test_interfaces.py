"""The command line, Python, the API and the pages give the same articles and counts, and the right ones."""

import json
import re
from dataclasses import fields, replace
from datetime import date

import pytest
from click.testing import CliRunner
from lxml import html

from genewire import Query
from genewire_services.cli.main import main
from tests.support.serving import serving
from tests.support.world import World, random_queries

PAGE, OFFSET = 7, 2
BEFORE_ALL = date(1970, 1, 1)


def given(query):
    """The fields that are set, and the order, whose default differs from page to page."""
    values = {field.name: getattr(query, field.name) for field in fields(Query)}
    return {name: value for name, value in values.items() if value != getattr(Query(), name)} | {"order": query.order}


def search(query, *words):
    values = given(query)
    arguments = ["search", *values.pop("genes", ()), *words, "--all" if values.pop("all_genes", False) else "--any"]
    for name, value in values.items():
        option = name.replace("_", "-")
        if isinstance(value, bool):
            arguments.append(f"--{option}" if value else f"--no-{option}")
        else:
            arguments += [f"--{option}", value[0] if name == "species" else value]
    if not (query.genes or query.species):
        arguments += ["--species", "human,mouse"]
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def get(site, path, query, without=(), **others):
    values = {name: value for name, value in given(query).items() if name not in without}
    values = {name: ",".join(map(str, v)) if isinstance(v, list | tuple) else v for name, v in values.items()}
    return site.get(path, params=values | others).raise_for_status()


def from_python(index, query):
    results = index.search(query, limit=PAGE, offset=OFFSET)
    assert index.count(query) == results.total
    return [hit.article.pmid for hit in results.hits], results.total


def from_command(query):
    result = search(query, "--limit", PAGE, "--offset", OFFSET)
    total = len(search(query, "--limit", 0, "--format", "jsonl").stdout.splitlines())
    assert re.findall(r"of (\d+) articles;", result.stderr) == [str(total)] * (total > OFFSET + PAGE)
    return [int(line.split()[0]) for line in result.stdout.splitlines()[1:]], total


def from_api(site, query):
    page = get(site, "/api/articles", query, limit=PAGE, offset=OFFSET).json()
    return [hit["article"]["pmid"] for hit in page["hits"]], page["total"]


def from_page(site, path, query, without=()):
    page = html.fromstring(get(site, path, query, without, limit=OFFSET + PAGE).text)
    pmids = [int(re.search(r"/articles/(\d+)", href)[1]) for href in page.xpath("//*[@class='hits']//h3//a/@href")]
    total = re.search(r"Articles \d+–\d+\s+of (\d+)", page.text_content())
    return pmids[OFFSET:], int(total[1]) if total else 0


@pytest.fixture
def world(tmp_path, database_url, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))
    monkeypatch.setenv("GENEWIRE_DB", database_url)
    with World(tmp_path, database_url) as made:
        yield made.fill()


def test_all_interfaces_agree_with_the_reference(world, tmp_path, database_url):
    with serving(tmp_path, db=database_url) as site:
        for query in random_queries(40, seed=3):
            pmids = list(world.matches(query))
            one_gene = len(query.genes or ()) == 1
            answers = {
                "Python": from_python(world.index, query),
                "command line": from_command(query),
                "API": from_api(site, query),
                "/new": from_page(site, "/new", replace(query, since=query.since or BEFORE_ALL)),
            }
            if one_gene:
                answers["gene page"] = from_page(site, f"/genes/{query.genes[0]}", query, ("genes", "all_genes"))
            assert answers == dict.fromkeys(answers, (pmids[OFFSET : OFFSET + PAGE], len(pmids))), query

            overviews = [json.loads(search(query, "--overview", "--format", "jsonl").stdout)]
            if one_gene:
                details = get(site, f"/api/genes/{query.genes[0]}", query, ("genes", "all_genes", "order"))
                overviews.append(details.json()["overview"])
            for overview in overviews:
                assert {int(year): count for year, count in overview["years"].items()} == world.years(pmids), query
                named_with = [(gene["gene_id"], gene["articles"]) for gene in overview["named_with"]]
                assert named_with == world.named_with(query, pmids), query
