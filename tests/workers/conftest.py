from types import SimpleNamespace

import pytest

from tests.support.cluster import Cluster
from tests.support.medline import pmid_of, real_records, with_pmid, write_medline


@pytest.fixture(scope="session")
def stream(data, tmp_path_factory):
    """Two files of real records, and an undisturbed run's rows. The second revises and deletes some of the first's."""
    folder = tmp_path_factory.mktemp("stream")
    daily = real_records(data / "medline/updatefiles/pubmed21n1298.xml.gz", 1200)
    genetics = real_records(data / "medline/genetics/genetics-1.xml.gz", 400)
    first = [*genetics[:199], with_pmid(genetics[199], 666), *daily[:700]]
    revisions = [with_pmid(new, pmid_of(old)) for old, new in zip(genetics[:100], genetics[200:], strict=False)]
    second = [*revisions, *genetics[100:120], *daily[700:]]
    paths = [
        write_medline(folder / "pubmed25n0001.xml.gz", first),
        write_medline(folder / "pubmed25n0002.xml.gz", second, deleted=list(map(pmid_of, genetics[120:150]))),
    ]
    with Cluster(folder) as cluster:
        cluster.command("run", *paths)
        return SimpleNamespace(paths=paths, rows=cluster.contents())


@pytest.fixture
def cluster(tmp_path, postgres_url, redis_server):
    with Cluster(tmp_path, postgres_url, redis_server.url, lease_seconds=5) as cluster:
        yield cluster
