import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from genewire.errors import GenewireError
from genewire.index import following  # noqa: F401 (it declares tables)
from genewire.index.database import open_index, writing
from genewire.index.schema import REVISION, metadata
from genewire.settings import Settings
from tests.support.servers import free_port


def test_the_migrations_give_the_declared_schema(database_url):
    engine = open_index(Settings(db=database_url), create=True)
    with engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, metadata) == []
        assert context.get_current_revision() == REVISION
    engine.dispose()


def test_many_processes_can_create_one_index_at_once(database_url):
    code = (
        "import sys, genewire.index.migrations; from genewire.index.database import *;"
        f"print(flush=True); sys.stdin.read(); open_index(Settings(db={database_url!r}), create=True)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen([sys.executable, "-c", code], **pipes) for _ in range(4)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.close()
        process.stdout.close()
    assert [process.wait() for process in processes] == [0] * 4


def test_reading_creates_nothing(database_url, tmp_path):
    with pytest.raises(GenewireError, match=r"there is no index at .*genewire run"):
        open_index(Settings(db=database_url))
    assert not list(tmp_path.iterdir())


def test_an_index_of_a_later_release_is_refused(database_url):
    engine = open_index(Settings(db=database_url), create=True)
    with writing(engine) as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    engine.dispose()
    with pytest.raises(GenewireError, match="newer genewire"):
        open_index(Settings(db=database_url))


@pytest.mark.parametrize("create", [False, True])
def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path, create):
    (tmp_path / "index.sqlite").write_text("my notes\n" * 100)
    with pytest.raises(GenewireError, match=r"index.sqlite: file is not a database"):
        open_index(Settings(home=tmp_path), create=create)
    assert (tmp_path / "index.sqlite").read_text() == "my notes\n" * 100


@pytest.mark.parametrize(
    "url", ["postgres://me:hunter2@{}/db", "postgresql://{}/db?password=hunter2", "postgresql://me:a@hunter2@{}/db"]
)
def test_a_server_that_is_down_gives_one_line_without_the_password(url):
    with pytest.raises(GenewireError) as caught:
        open_index(Settings(db=url.format(f"127.0.0.1:{free_port()}")))
    assert "hunter2" not in str(caught.value)
    assert "\n" not in str(caught.value)
