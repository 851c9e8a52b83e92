"""The package as users get it: outside the checkout, from a wheel or a git URL, and read-only."""

import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.installing import registry_environment
from tests.support.programs import CHECKOUT, program

pytestmark = pytest.mark.slow

AS_USER = {}
if os.geteuid() == 0:  # root can write anywhere
    AS_USER = {"user": "nobody", "group": pwd.getpwnam("nobody").pw_gid, "extra_groups": []}


def run(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def pip(*arguments):
    run(sys.executable, "-m", "pip", "--quiet", *arguments, env=registry_environment())


def users_python():
    """Root's own Python may lie where no other user can run it."""
    for python in filter(None, (Path(sys.executable).resolve(), shutil.which("python3", path=os.defpath))):
        try:
            run(python, "-c", "import sys; assert sys.version_info >= (3, 11)", cwd="/", **AS_USER)
        except (PermissionError, subprocess.CalledProcessError):
            continue
        return python
    pytest.skip("no Python 3.11 or later that a user other than root can run")


@pytest.fixture(scope="module")
def outside():
    with tempfile.TemporaryDirectory(prefix="genewire-installed-") as folder:
        Path(folder).chmod(0o755)
        run(users_python(), "-m", "venv", "--without-pip", Path(folder, "venv"))
        yield Path(folder)


@pytest.fixture(scope="module")
def repository(outside):
    """What would be committed from the work tree."""
    git, folder = program("git"), outside / "repository"
    run(git, "init", "--quiet", folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    for arguments in ["add", "--all"], [*identity, "commit", "--quiet", "--message", "The work tree"]:
        run(git, "--git-dir", folder / ".git", "--work-tree", CHECKOUT, *arguments, cwd=CHECKOUT)
    return folder


def install(outside, requirement):
    target = ("--python", outside / "venv/bin/python")
    pip(*target, "uninstall", "--yes", "genewire")
    pip(*target, "install", "--no-compile", "--constraint", CHECKOUT / "requirements.lock", requirement)


def index_and_search(outside, name, home, **account):
    folder = outside / name
    folder.mkdir()
    folder.chmod(0o777)
    shutil.copy(CHECKOUT / "examples/sample.xml", folder)
    environment = {"PATH": os.defpath, "HOME": str(home), "TMPDIR": str(folder)}
    genewire = outside / "venv/bin/genewire"
    run(genewire, "run", "sample.xml", cwd=folder, env=environment, **account)
    return run(genewire, "search", "BRCA1", "--format", "tsv", cwd=folder, env=environment, **account).splitlines()


def test_a_wheel_runs_when_the_install_and_the_home_are_read_only(outside):
    pip("wheel", "--no-deps", "--wheel-dir", outside, CHECKOUT)
    [wheel] = outside.glob("genewire-*.whl")
    install(outside, wheel)
    run("chmod", "-R", "a-w,a+rX", outside / "venv")
    try:
        _header, *rows = index_and_search(outside, "from-wheel", home=outside / "venv", **AS_USER)
    finally:
        run("chmod", "-R", "u+w", outside / "venv")
    assert rows
    assert all("BRCA1" in row for row in rows)


def test_an_install_from_a_git_url_runs(outside, repository):
    install(outside, f"git+{repository.as_uri()}")
    _header, *rows = index_and_search(outside, "from-git", home=outside)
    assert rows
    assert all("BRCA1" in row for row in rows)
