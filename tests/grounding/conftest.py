import pytest

from tests.support.tagging import starter


@pytest.fixture(scope="session")
def grounder():
    return starter().grounder
