"""Carries out the Dockerfile's steps under a folder that stands for the image's root."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.installing import registry_environment
from tests.support.programs import CHECKOUT

FOLDERS = ("/opt/genewire", "/usr/src/genewire", "/srv/genewire", "/var/cache/genewire", "/passwords")
FOLDERS += ("/etc/prometheus", "/prometheus", "/alertmanager")


class Image:
    def __init__(self, root):
        self.root = root
        self.environment = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        self.user = "root"
        for folder in FOLDERS:
            Path(self.rooted(folder)).mkdir(parents=True)
        for line in (CHECKOUT / "deploy/Dockerfile").read_text().replace("\\\n", "").splitlines():
            instruction, _, rest = line.partition(" ")
            if instruction not in ("", "#", "FROM", "WORKDIR", "ENTRYPOINT"):
                getattr(self, instruction.lower() + "_step")(self.rooted(rest))

    def rooted(self, text):
        return re.sub(rf"(?<![\w/])({'|'.join(FOLDERS)})\b", lambda match: f"{self.root}{match[0]}", text)

    def env_step(self, text):
        for name, value in (setting.split("=", 1) for setting in shlex.split(text)):
            self.environment[name] = value.replace("$PATH", self.environment["PATH"])

    def user_step(self, text):
        self.user = text

    def copy_step(self, text):
        *sources, target = text.split()
        for source in sources:
            assert f"!{source}" in (CHECKOUT / ".dockerignore").read_text().split()
            copy = shutil.copytree if (CHECKOUT / source).is_dir() else shutil.copy
            copy(CHECKOUT / source, target)

    def run_step(self, text):
        if not text.startswith(("apt-get", "useradd")):  # which would change this machine
            subprocess.run(["sh", "-c", text], cwd=self.root, env=registry_environment() | self.environment, check=True)
