"""Commands run in this process, and the small model stores that releases wrote."""

import tarfile
from pathlib import Path

from click.testing import CliRunner

from genewire_services.cli.main import main

RELEASED = Path(__file__).parents[1] / "models" / "released"


def genewire(*arguments, text=None, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), text, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def unpack_release(release, home):
    with tarfile.open(RELEASED / release / "models.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # since Python 3.11.4
        archive.extractall(home)
    return home / "models"
