import os
import signal
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from tests.support.mirror import Mirror
from tests.support.offline import sitecustomize
from tests.support.programs import CHECKOUT
from tests.support.servers import PostgresServer, RedisServer

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

DATA = Path(os.environ.get("GENEWIRE_TEST_DATA", CHECKOUT.parent / "shared" / "data")).resolve()

SERVER_FIXTURES = {"postgres_server", "redis_server", "browser", "services", "manifests"}
SLOW_FIXTURES = {"data", "follow"}
SLOW_FOLDERS = {"learning", "training"}


def pytest_configure():
    for name in [name for name in os.environ if name.startswith("GENEWIRE_")]:
        del os.environ[name]
    os.environ["PYTHONPATH"] = str(Path(sitecustomize.__file__).parent)


def pytest_itemcollected(item):
    """Marks what `make check` leaves out, by a test's folder and by the fixtures that it uses, even indirectly."""
    if SERVER_FIXTURES.intersection(item.fixturenames):
        item.add_marker("server")
    if SLOW_FIXTURES.intersection(item.fixturenames) or item.path.parent.name in SLOW_FOLDERS:
        item.add_marker("slow")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") == "true" and reporter.stats.get("skipped"):
        reporter.write_line("\nCI allows no skipped test", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True, scope="session")
def interruptible():
    """A shell starts background jobs with SIGINT ignored, and the processes under test would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def environment():
    """No test leaves a setting behind for the next."""
    with mock.patch.dict(os.environ):
        yield


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip(f"the public test data is not in {DATA}: set GENEWIRE_TEST_DATA")
    return DATA


@pytest.fixture
def redis_server():
    with RedisServer() as server:
        yield server


@pytest.fixture(scope="session")
def postgres_server():
    with PostgresServer() as server:
        yield server


@pytest.fixture
def postgres_url(postgres_server):
    with postgres_server.database() as url:
        yield url


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.server)])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'index.sqlite'}"
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def mirror(tmp_path):
    with Mirror(tmp_path / "mirror") as server:
        yield server
