from genewire import Query
from genewire.search.remembering import remembering
from tests.support.world import BRCA1, World

QUERIES = [
    Query(genes=[BRCA1], **asked)
    for asked in ({}, {"topic": "red"}, {"topic": "blue"}, {"year_from": 2020}, {"min_confidence": 0.95})
]


def put(world, pmid, title, year):
    world.put({pmid: ({"title": title, "year": year}, {BRCA1: (0.9, 0.5)})})


def test_questions_that_share_their_work_keep_their_own_answers_and_later_ones_see_changes(tmp_path, database_url):
    with World(tmp_path, database_url) as world:
        for pmid, title, year in (1, "red", 2010), (2, "red", 2015), (3, "blue", 2021):
            put(world, pmid, title, year)
        world.index.prepare_associations()
        with remembering():
            assert list(map(world.index.count, QUERIES)) == [3, 2, 1, 1, 0]
        put(world, 4, "blue", 2022)
        with remembering():
            assert list(map(world.index.count, QUERIES)) == [4, 2, 2, 2, 0]
