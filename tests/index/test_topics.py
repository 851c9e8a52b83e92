"""Topics and MeSH headings as people type them, on SQLite and PostgreSQL."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genewire import GenewireError, Index, Query
from genewire.documents.article import Mention
from genewire.index.expressions import parse
from genewire.lexicon.headings import Headings
from genewire.search import query_resolving
from genewire.search.stored_articles import best_sentence
from tests.index.test_released import RELEASES, restore
from tests.support.world import BRCA1, World

TEXTS = {
    1: ("Ovarian cancer", "Long QT syndrome was absent."),
    2: ("Breast and ovarian cancers", "The QT interval was long."),
    3: ("Breast cancer is long", "QT was measured. Vitamin A and IL-6 rose."),
    4: ("Sjögren’s syndrome", "Vitamin D, TNF‐α and CYP2D6*4 in 6 of the IL group."),
}
ANSWERS = {
    "ovarian NOT breast": [1],
    "ovarian AND NOT breast": [1],
    "NOT breast": [1, 4],
    "ovarian OR vitamin": [1, 2, 3, 4],
    "ovarian or vitamin": [1, 2, 3, 4],
    "syndrome OR breast NOT ovarian": [1, 3, 4],
    "(syndrome OR breast) NOT ovarian": [3, 4],
    "long QT": [1, 2, 3],
    '"long QT"': [1],
    "“Long qt”": [1],
    'long NOT "long QT"': [2, 3],
    '"breast and ovarian"': [2],
    '"breast ovarian"': [],
    "cancer": [1, 3],
    "cancer*": [1, 2, 3],
    '"ovarian canc*"': [1, 2],
    '"ovarian canc"*': [1, 2],
    '"ova* cancer"': [1],
    "vitamin A": [3],
    "was": [1, 2, 3],
    "IL-6": [3],
    "tnf-Α": [4],
    "CYP2D6*4": [4],
    "sjogren's": [4],
    "SJÖGREN": [4],
    "breast, ovarian": [2],
}


@pytest.fixture
def world(tmp_path, database_url):
    with World(tmp_path, database_url) as made:
        put(made, TEXTS)
        yield made


def put(world, texts, **fields):
    genes = {BRCA1: (0.9, 0.5)}
    world.put({pmid: ({"title": t, "abstract": a, **fields}, genes) for pmid, (t, a) in texts.items()})


def found(world, **asked):
    return sorted(hit.article.pmid for hit in world.index.search(Query(**asked)).hits)


def test_operators_and_words(world):
    assert {topic: found(world, topic=topic) for topic in ANSWERS} == ANSWERS
    assert {topic: found(world, genes=[BRCA1], topic=topic) for topic in ANSWERS} == ANSWERS


@pytest.mark.parametrize(
    ("topic", "cause"),
    [
        ('"long QT', "not closed"),
        ("(a OR b", "not closed"),
        ("a OR b)", "has no [(]"),
        ("cancer OR", "missing at its end"),
        ("cancer NOT", "missing at its end"),
        ("AND cancer", "missing before AND"),
        ("a OR OR b", "missing before OR"),
        ("cancer ()", "missing before [)]"),
        ('cancer ""', "no word"),
        ("?!", "no word"),
        ("*", "only end a word"),
        ("*cancer", "only end a word"),
        ("tum*r", "only end a word"),
        ("c*", "at least 2"),
        ("tumo?r", "only wildcard"),
        ("ovarian -breast", "write NOT"),
        ("ovarian not breast", "write NOT"),
        ("ovarian|breast", "write OR"),
        ("cancer[tiab]", "no field tags"),
        ("long NEAR/2 QT", "operators are"),
        ("(" * 11 + "a" + ")" * 11, "levels of brackets"),
        ("a " * 1001, "longer than"),
    ],
    ids=lambda value: value[:30],
)
def test_a_malformed_topic_is_refused(topic, cause):
    with pytest.raises(GenewireError, match=cause):
        Query(topic=topic)


def test_any_topic_is_answered_or_refused(world):
    pieces = st.sampled_from([*'"()* ', " OR ", " NOT ", " AND ", "ab", "long"]) | st.characters()

    @settings(max_examples=150)
    @given(st.lists(pieces, max_size=8).map("".join))
    def check(topic):
        with suppress(GenewireError):
            query = Query(topic=topic)
            opposite = Query(topic=f"NOT ({topic})" if topic.strip() else "absentee")
            assert world.index.count(query) + world.index.count(opposite) == len(TEXTS)

    check()
    assert found(world, genes=[BRCA1], topic="x OR y NOT (" * 10 + "long" + ")" * 10) == []
    assert found(world, topic="long " * 400) == [1, 2, 3]


def test_a_revision_or_deletion_leaves_no_word_behind(world):
    put(world, {1: ("Ovarian cancer", "QT long")})
    world.put({2: None})
    assert (found(world, topic='"long QT"'), found(world, topic='"QT long"')) == ([], [1])
    assert found(world, topic="NOT vitamin") == found(world, topic="ovarian") == [1]


def test_an_index_of_the_first_revision_gains_phrases(tmp_path, database_url):
    restore(RELEASES[0], database_url)
    articles = [json.loads(line) for line in (RELEASES[0] / "articles.jsonl").read_bytes().splitlines()]
    with Index(tmp_path, database_url) as index:
        for article in filter(lambda article: article["genes"], articles):
            ending = article["abstract"].split()[-4:] or article["title"].split()
            for words, expected in ((ending, True), (ending[::-1], False)):
                hits = index.search(Query(topic=f'"{" ".join(words)}"', min_confidence=0)).hits
                assert (article["pmid"] in [hit.article.pmid for hit in hits]) == expected


def test_a_very_long_text_keeps_its_words(world):
    filler = " ".join(f"w{number}" for number in range(20_000))
    put(world, {5: ("Long", f"short phrase {filler} {'x' * 3000} finale")})
    assert found(world, topic=f'"short phrase" finale w17000 {"x" * 500}') == [5]


def test_a_topic_in_the_title_ranks_higher(world):
    assert [hit.article.pmid for hit in world.index.search(Query(topic="syndrome")).hits] == [4, 1]
    assert [hit.article.pmid for hit in world.index.search(Query(topic="ovarian OR vitamin")).hits] == [2, 1, 4, 3]


def test_the_best_sentence_heeds_the_topic(world):
    sentences = ["BRCA1 causes long QT.", "The QT was long in BRCA1 mice.", "Mice died young.", "BRCA1 matters."]
    put(world, {5: ("A title", " ".join(sentences))})
    article = world.index.article(5)
    starts = [at for at in range(len(article.text)) if article.text.startswith("BRCA1", at)]
    article.mentions = [Mention(start, start + 5, "BRCA1", "Gene", [BRCA1], 1.0, ["NCBIGene:672"]) for start in starts]
    for topic, best in {"": 3, '"long QT"': 0, "mice": 1, "die*": 2, "causes NOT matters": 0, "NOT mice": 3}.items():
        start, end = best_sentence(article, {"NCBIGene:672"}, parse(topic) if topic else None)
        assert article.text[start:end] == sentences[best]
    start, end = world.index.search(Query(topic="died")).hits[0].sentence
    assert article.text[start:end] == sentences[2]


def test_brackets_that_touch_a_word_are_part_of_it(world):
    put(world, {5: ("The t(9;22) and poly(A)", ""), 6: ("Troponin T in 9 of 22", "A poly tube")})
    answers = {
        "t(9;22)": [5],
        "poly(A)": [5],
        "t (9;22)": [5, 6],
        "(t(9;22) OR sjogren)": [4, 5],
        "poly NOT(tube)": [5],
    }
    assert {topic: found(world, topic=topic) for topic in answers} == answers


def test_a_heading_may_have_accents_but_no_subheading(world):
    put(world, {5: ("A title", "")}, mesh=("Sjogren's Syndrome",))
    assert found(world, mesh="Sjögren's syndrome") == [5]
    with pytest.raises(GenewireError, match="Leave out the subheading"):
        found(world, mesh="Breast Neoplasms/genetics")


def test_a_heading_that_the_model_does_not_know(world, monkeypatch):
    put(world, {5: ("A title", "")}, mesh=("Newly Coined Heading",))
    assert found(world, mesh="newly coined heading") == [5]
    monkeypatch.setattr(query_resolving, "_table", lambda _: Headings({}))  # as in a model of release 0.2.0
    assert found(world, mesh="newly coined heading") == [5]
    assert "has no entry terms" in world.index.search(Query(mesh="breast cancer")).notes[0]


def test_the_table_of_entry_terms():
    table = Headings(Headings.build([["Mice", "Mouse", "Mus"], ["MUS", "Shared"], ["Rats", "Rat", "shared"]]))
    names = ["mouse", "MICE", "mus", "shared", "vole"]
    assert list(map(table.find, names)) == [["Mice"], ["Mice"], ["MUS"], ["MUS", "Rats"], []]
    assert Headings({}).find("mouse") == []


@pytest.mark.parametrize("topic", ["mutat$", "mutat$3", "wom#n", "breast adj3 cancer", "'breast cancer'"])
def test_ovids_syntax_is_refused(topic):
    with pytest.raises(GenewireError, match="cannot be read"):
        parse(topic)


def test_an_apostrophe_is_no_quotation_mark():
    assert parse("Crohn's 5' end patients' 3'UTR") == parse("Crohn-s 5 end patients 3-UTR")
