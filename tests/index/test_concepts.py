"""A type that the index has never heard of, given as data."""

import json
import random
import re
from collections import Counter
from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import numpy as np
import pytest
import zstandard
from msgspec import msgpack
from sqlalchemy import select, update

from genewire import Index, Query
from genewire.documents.annotations import ASSIGNMENT, LINK, MENTION, Annotations
from genewire.documents.concepts import Concept, EntityType
from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.errors import GenewireError
from genewire.index import files, jobs, schema
from genewire.index.database import open_index, writing
from genewire.index.live_articles import live_articles
from genewire.index.rows import pack_citations, unpack_citations
from genewire.index.status import holdings
from genewire.index.unloading import unload
from genewire.ingest import local_run, rescore
from genewire.ingest.batch_commit import annotator_of
from genewire.ingest.convergence import Convergence
from genewire.ingest.intake import queue_file
from genewire.ingest.service_steps import Steps
from genewire.models import rules_stamp, stages, type_taggers
from genewire.models.model_store import ModelStore
from genewire.search import ranking, shared_articles
from genewire.settings import Settings
from tests.support.indexes import contents, table_rows

COLOUR = EntityType("colour", code=127, label="Colour")
RED, REDDISH, BLUE, GREEN = COLOURS = [
    Concept(COLOUR, f"HUE:{number}", name) for number, name in enumerate(["red", "reddish", "blue", "green"])
]
BRCA1 = "BRCA1 gene mutations in breast cancer"


def tag_colours(documents):
    """A colour is the subject if it is in the title, and doubtful before a question mark."""
    mentions, links, assignments = [], [], {}
    for article, document in enumerate(documents):
        if "poison" in document.text:
            raise ValueError("it is poison")
        for found in re.finditer(r"\b(red|reddish|blue|green)\b(\??)", document.text):
            (number,) = (colour.number for colour in COLOURS if colour.name == found[1])
            links.append((len(mentions), number))
            mentions.append((article, *found.span(1), COLOUR.code, 1))
            scores = 0.1 if found[2] else 0.9, 0.8 if found.start() < len(document.title) else 0.2
            assignments.setdefault((article, number), (article, number, 0, 1, np.nan, *scores))
    tables = np.array(mentions, MENTION), np.array(links, LINK), np.array(sorted(assignments.values()), ASSIGNMENT)
    return Annotations(*tables, {colour.number: colour for colour in COLOURS})


class Home:
    def __init__(self, folder, url, monkeypatch):
        self.folder, self.monkeypatch = folder, monkeypatch
        self.settings = Settings(folder / "home", url)
        self.engine = open_index(self.settings, create=True)
        self.index = Index(folder / "home", url)
        self.model = self.index.model
        self.release("first")

    def release(self, stamp):
        self.monkeypatch.setattr(rules_stamp, "source_stamp", lambda *modules: stamp)

    def write(self, name, articles):
        (path := self.folder / f"{name}.jsonl").write_text(
            "".join(json.dumps({"pmid": pmid, **fields}) + "\n" for pmid, fields in articles.items())
        )
        return path

    def run(self, name, articles):
        (outcome,) = local_run.load(self.settings, [self.write(name, articles)], processes=1)
        assert not outcome.error

    def serve(self, name, articles):
        steps, path = Steps(self.settings, self.engine, ModelStore(self.settings.models)), self.write(name, articles)
        queue_file(self.engine, steps.spool, path, files.describe(path, self.model.version, TagOptions()))
        for stage in ("parse", "tag", "score"):
            with writing(self.engine) as connection:
                job = jobs.claim(connection, connection.scalar(select(schema.jobs.c.id)), stage, "worker")
            getattr(steps, stage)(job)

    def pmids(self, *groups, **filters):
        query = Query(concepts=[[colour.number for colour in group] for group in groups], **filters)
        found = [hit.article.pmid for hit in self.index.search(query, limit=100).hits]
        assert self.index.count(query) == len(found)
        return found


@pytest.fixture
def home(tmp_path, database_url, monkeypatch):
    tagger = type_taggers.by_rule(lambda reading, options: tag_colours(reading.documents))
    module = SimpleNamespace(__name__="colours", TYPES=(COLOUR,), load=lambda model: tagger)
    monkeypatch.setitem(type_taggers.types_by_code(), COLOUR.code, COLOUR)
    monkeypatch.setattr(stages, "type_modules", lambda: [*type_taggers.type_modules(), module])
    made = Home(tmp_path, database_url, monkeypatch)
    yield made
    made.index.close()
    made.engine.dispose()


ARTICLES = {
    1: {"title": BRCA1, "abstract": "BRCA1 was red. BRCA1 was not.", "year": 2020},
    2: {"title": "A red sky", "abstract": "It was blue before.", "year": 2019},
    3: {"title": BRCA1},
}


@pytest.mark.parametrize("load", [Home.run, Home.serve])
def test_it_is_stored_beside_the_genes_and_read_back(home, load):
    load(home, "a", ARTICLES | {4: {"title": "Red poison"}})
    index = home.index
    assert table_rows(home.engine, schema.set_aside, "place", "stage") == [("PMID 4", "tag")]
    assert table_rows(home.engine, schema.assignments, "pmid", "gene_id") == [(1, 672), (3, 672)]
    with home.engine.connect() as connection:
        assert holdings(connection, 0).stored_assignments == 2
    assert {found.concept for _, genes in live_articles(home.engine) for found in genes} == {672}
    assert {(c.type, c.id, c.name) for c in index.article(2, types="all").concepts} == {
        ("colour", "HUE:0", "red"),
        ("colour", "HUE:2", "blue"),
    }
    assert (index.article(2).concepts, index.article(2).mentions) == ([], [])
    assert (home.pmids([RED]), home.pmids([RED], topic="sky"), home.pmids(topic="sky")) == ([2, 1], [2], [])
    (hit,) = index.search(Query(genes="BRCA1", concepts=[[RED.number, BLUE.number]])).hits
    assert ([c.name for c in hit.concepts], hit.article.text[slice(*hit.sentence)]) == (["red"], "BRCA1 was red.")


def test_concepts_are_looked_up(home):
    home.run("a", {1: {"title": "Some reddish, some red and some blue"}})
    index = home.index
    assert index.concepts([RED.number, RED.number + 1, 672]) == {RED.number: RED}
    assert (index.find_concepts("RE"), index.find_concepts("hue:2")) == ([RED, REDDISH], [BLUE])
    assert index.find_concepts("green") == index.find_concepts("%") == index.find_concepts("red", types="gene") == []
    for concepts in ([RED.number], [[672]], [["red"]], [[2**63]]):
        with pytest.raises(GenewireError, match="lists of concepts"):
            Query(concepts=concepts)


def test_changes_and_exports_are_of_genes_unless_types_are_chosen(home):
    home.run("a", ARTICLES)
    index = home.index

    def rows(query=None, **types):
        lines = b"".join(index.export("gene2pubtator3", query, **types)).decode().splitlines()
        return {(int(line.split("\t")[0]), line.split("\t")[2]) for line in lines}

    assert rows() == {(1, "672"), (3, "672")}
    assert rows(types="colour") == {(1, "HUE:0"), (2, "HUE:0"), (2, "HUE:2")}
    assert rows(Query(concepts=[[RED.number]])) == {(1, "672")}
    assert rows(Query(concepts=[[RED.number]]), types="gene,colour") == {(1, "672"), (1, "HUE:0"), (2, "HUE:0")}
    for query in (Query(year_to=2019), Query(topic="sky", since=date(2000, 1, 1))):
        assert rows(query, types="all") == {(2, "HUE:0"), (2, "HUE:2")}
    assert b"A red sky" not in b"".join(index.export("jsonl", Query(year_to=2019)))

    genes, colours = index.changes(), index.concept_changes("colour")
    assert ([c.pmid for c in genes.changes], len(colours.changes)) == ([1, 3], 3)
    names = Counter(c.name for c in index.concept_changes("all").changes)
    assert names == {"BRCA1": 2, "Breast Neoplasms": 2, "red": 2, "blue": 1}
    home.run("b", {2: {"title": "A green sky"}})
    assert index.changes(genes.cursor).changes == []
    changed = index.concept_changes("colour", colours.cursor).changes
    assert [(c.name, c.removed) for c in changed] == [("green", False), ("red", True)]


def test_reuse_layers_and_unloading_keep_it(home):
    home.run("a", ARTICLES)
    before, dates = contents(home.engine), table_rows(home.engine, schema.concept_assignments, "first_indexed")
    home.run("b", {1: ARTICLES[1], 2: {"title": "A green sky"}})
    assert (home.pmids([RED]), home.pmids([GREEN], [BLUE], topic="before")) == ([1], [2])
    with writing(home.engine) as connection:
        unload(connection, home.folder / "b.jsonl", annotator_of(home.model))
    assert contents(home.engine) == before
    assert table_rows(home.engine, schema.concept_assignments, "first_indexed") == dates


@pytest.mark.parametrize(("few_rows", "rows_per_lookup"), [(2, 1), (3000, 50)])
def test_every_question_obeys_the_groups(home, monkeypatch, few_rows, rows_per_lookup):
    monkeypatch.setattr(shared_articles, "ROWS_PER_LOOKUP", rows_per_lookup)
    monkeypatch.setattr(shared_articles, "_FIRST_BOUND", few_rows)
    monkeypatch.setattr(ranking, "FEW_ROWS", few_rows)
    pick, articles = random.Random(0), {}
    for pmid in range(1, 61):
        said = [colour.name + pick.choice(["", "", "?"]) for colour in pick.sample(COLOURS, pick.randrange(4))]
        title = " ".join([pick.choice([BRCA1, "Paint"]), *said[:1]])
        abstract = " ".join([*said[1:], pick.choice(["wet", "dry"])])
        articles[pmid] = {"title": title, "abstract": abstract, "year": pick.randrange(2018, 2022)}
    home.run("a", articles)
    with writing(home.engine) as connection:
        for table in (schema.assignments, schema.concept_assignments):
            connection.execute(update(table).values(retracted=table.c.pmid % 3 == 0))
    said = {pmid: set(f"{a['title']} {a['abstract']}".split()) for pmid, a in articles.items()}
    with_gene = set(home.pmids(genes="BRCA1"))
    assert 10 < len(with_gene) < 50
    for _ in range(40):
        groups = [pick.sample(COLOURS, pick.choice([0, 1, 1, 1, 2, 2, 3])) for _ in range(pick.choice([1, 1, 2]))]
        genes = pick.choice([{}, {}, {"genes": ["BRCA1"]}, {"species": [9606]}])
        filters = {"topic": pick.choice(["", "wet"]), "retracted": pick.choice([None, None, False])}
        filters |= {"since": pick.choice([None, date(2000, 1, 1)]), **genes}
        expected = [
            pmid
            for pmid, words in said.items()
            if all(any(colour.name in words for colour in group) for group in groups)
            and (pmid in with_gene or not genes)
            and filters["topic"] in ("", *words)
            and (filters["retracted"] is None or pmid % 3)
        ]
        assert sorted(home.pmids(*groups, **filters)) == expected
        assert home.pmids(*groups, **filters, order="indexed") == expected[::-1]
        newest = sorted(expected, key=lambda pmid: (articles[pmid]["year"], pmid), reverse=True)
        query = Query(concepts=[[colour.number for colour in group] for group in groups], **filters, order="newest")
        assert [hit.article.pmid for hit in home.index.search(query, limit=3).hits] == newest[:3]
        assert home.index.overview(query).years == Counter(articles[pmid]["year"] for pmid in expected)
        assert [
            json.loads(line)["pmid"] for line in b"".join(home.index.export("jsonl", query)).splitlines()
        ] == expected
        assert b"".join(home.index.export("network", query)).count(b"\n") == 1
        (summary,) = home.index.summarize(replace(query, genes=["BRCA1"]), top=100).genes
        assert summary.articles == len(summary.top) == len(with_gene.intersection(expected))


def test_a_body_is_kept_and_searched(home):
    body = [{"section": "methods", "start": 0, "text": "Dyes"}, {"section": "results", "start": 0, "text": "went red."}]
    home.run("a", {1: {"title": "Paint", "abstract": "A study.", "passages": body}})
    (hit,) = home.index.search(Query(concepts=[[RED.number]], section="results")).hits
    assert [passage.section for passage in hit.article.passages] == ["title", "abstract", "results"]
    assert hit.article.text[slice(*hit.sentence)] == "went red."
    assert (home.pmids([RED], section="methods"), home.pmids([RED], topic="dyes")) == ([], [])


def test_a_record_has_a_version_and_one_without_is_read():
    document = Document(1, "A title")
    (record,) = pack_citations([document])
    assert unpack_citations([record, zstandard.compress(msgpack.encode([1, "A title"]))]) == [document] * 2
    with pytest.raises(GenewireError, match="newer"):
        unpack_citations([b"\x03" + record[1:]])


def test_changed_rules_reach_the_rows_and_two_releases_settle(home, monkeypatch):
    def converge(stamp):
        home.release(stamp)
        return Convergence(home.settings, home.engine).advance()

    home.run("a", ARTICLES)
    assert (converge("first"), home.index.stale_notice()) == (0, "")
    home.release("second")
    monkeypatch.setitem(globals(), "COLOURS", [GREEN._replace(name="red"), BLUE])
    assert "3 citations" in home.index.stale_notice()
    home.run("a", {1: ARTICLES[1]})
    assert (home.pmids([GREEN]), home.pmids([RED])) == ([1], [2])
    assert [converge(stamp) for stamp in ("first", "second", "first", "second")] == [0, 2, 0, 0]
    assert (home.pmids([GREEN]), home.pmids([GREEN], since=date(2000, 1, 1))) == ([2, 1], [])
    assert home.index.concepts([GREEN.number])[GREEN.number].name == "red"
    assert home.index.article(2).model == home.model.version
    home.release("first")
    assert sum(rescore.rescore_here(home.engine, home.model, 1)) == 3


def test_rescoring_waits_for_the_tag_workers_of_an_earlier_release(home):
    home.run("a", ARTICLES)
    home.release("second")
    convergence = Convergence(replace(home.settings, broker="redis://localhost"), home.engine)
    for stamp, queued in (("first", 0), ("second", 3)):
        with writing(home.engine) as connection:
            home.release(stamp)
            jobs.heartbeat(connection, "worker", "tag", home.model.version)
        home.release("second")
        assert convergence.advance() == queued
