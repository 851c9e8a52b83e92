import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.programs import CHECKOUT, GENEWIRE, program


def demo(folder, *settings):
    """With the installation that runs the tests, in place of a new one."""
    command = [program("make"), "-f", CHECKOUT / "Makefile", "-o", "install", f"BIN={Path(GENEWIRE).parent}"]
    return subprocess.run(
        [*command, "demo", *settings], cwd=folder, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def test_the_demo_keeps_its_invented_sample_out_of_the_users_index(tmp_path):
    shutil.copytree(CHECKOUT / "examples", tmp_path / "examples")
    os.environ["GENEWIRE_DB"] = f"sqlite:///{tmp_path}/mine.sqlite"
    assert "BRCA1" in demo(tmp_path).rpartition('search "BRCA1"')[2]
    assert {path.name for path in tmp_path.iterdir()} == {"examples", "genewire-demo"}


def test_the_demo_takes_a_file(tmp_path):
    (tmp_path / "my file.pubtator").write_text("1234567|t|Mutations of the TP53 gene in human tumours.\n1234567|a|\n")
    assert "1234567" in demo(tmp_path, "FILE=my file.pubtator", "GENE=TP53")
    assert (tmp_path / "genewire-data").is_dir()


@pytest.mark.parametrize(("system", "machine"), [("linux", "x86_64"), ("darwin", "arm64"), ("darwin", "x86_64")])
def test_the_lock_pins_every_dependency_by_name(system, machine):
    def applying(lines):
        platform = {"sys_platform": system, "platform_machine": machine}
        return [each for each in map(Requirement, lines) if not each.marker or each.marker.evaluate(platform)]

    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    lines = (CHECKOUT / "requirements.lock").read_text().splitlines()
    pins = applying(line for line in lines if not line.startswith("#"))
    assert not [pin for pin in pins if pin.url]
    versions = {pin.name: only.version for pin in pins for only in pin.specifier}
    extras = [line for extra in project["optional-dependencies"].values() for line in extra]
    for needed in applying(line for line in project["dependencies"] + extras if not line.startswith("genewire[")):
        version = versions.get(canonicalize_name(needed.name))
        assert version and version in needed.specifier, f"run `make lock` for {needed}"
