import os
import subprocess

import pytest

from genewire import Index
from tests.support.programs import CHECKOUT, GENEWIRE

SAMPLE = CHECKOUT / "examples/sample.xml"
MELANOMA, AWKWARD = 99900201, 99900202
_TEXTS = {
    MELANOMA: (
        "Vemurafenib in patients with melanoma and the BRAF V600E mutation.",
        "The BRAF inhibitor vemurafenib lowered ERK phosphorylation in A375 cells and in mice.",
    ),
    AWKWARD: ("<script>alert(1)</script> for $5 or $6: the KRAS gene in human lung cancer.", ""),
}


@pytest.fixture(scope="package")
def home(tmp_path_factory):
    """An index of the invented sample, an article with concepts of every type, and one with markup in its title."""
    folder = tmp_path_factory.mktemp("home")
    records = (f"{pmid}|t|{title}\n{pmid}|a|{abstract}\n\n" for pmid, (title, abstract) in _TEXTS.items())
    (folder / "more.pubtator").write_text("".join(records))
    environment = os.environ | {"GENEWIRE_HOME": str(folder)}
    subprocess.run(
        [GENEWIRE, "run", SAMPLE, folder / "more.pubtator"], env=environment, check=True, capture_output=True
    )
    return folder


@pytest.fixture(scope="package")
def index(home):
    with Index(home) as opened:
        yield opened
