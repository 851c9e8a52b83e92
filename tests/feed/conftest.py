import pytest

from genewire.index.database import open_index
from genewire.ingest.mirror import FolderMirror, WebMirror
from genewire.models import stages
from genewire.settings import Settings
from genewire.system.downloads import Downloader
from genewire_services.feed.follower import Follower
from tests.support.tagging import starter


@pytest.fixture(scope="session", autouse=True)
def kernels():
    """Loaded once here, and not again by each load's processes."""
    stages.warm_up(starter())


@pytest.fixture
def settings(tmp_path):
    return Settings(home=tmp_path / "home")


@pytest.fixture
def engine(settings):
    engine = open_index(settings, create=True)
    yield engine
    engine.dispose()


@pytest.fixture
def follow(settings, engine, mirror):
    """Makes a follower as a new process would, from what the last one left."""
    with Downloader(attempts=2, pause=0) as downloader:

        def follower(*, folder=None, latest=3, baseline=None, settings=settings, mirror=mirror):
            source = FolderMirror(folder) if folder else WebMirror(mirror.url, downloader, settings.downloads)
            made = Follower(settings, engine, source, None if folder else latest)
            if baseline:
                made.state.choose_baseline(True)
            return made

        yield follower
