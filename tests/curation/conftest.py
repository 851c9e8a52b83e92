import pytest

from tests.support.curated_index import CuratedIndex


@pytest.fixture
def curated(database_url, tmp_path):
    with CuratedIndex(tmp_path, database_url) as made:
        yield made


@pytest.fixture
def on_sqlite(tmp_path):
    with CuratedIndex(tmp_path, f"sqlite:///{tmp_path / 'index.sqlite'}") as made:
        yield made
