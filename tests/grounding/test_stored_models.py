import tarfile
from pathlib import Path

from genewire.models.model import Model

RELEASED = Path(__file__).parents[1] / "models" / "released" / "models.tar.xz"


def test_a_model_of_format_1_grounds_names(tmp_path):
    with tarfile.open(RELEASED) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # since Python 3.11.4
        archive.extractall(tmp_path)
    grounder = Model(tmp_path / "models" / "3cd568c111f4").grounder
    answers = grounder.ground(["BRCA1", "BRCA-1 protein", 672, "P38398"])
    assert [answer.gene_id for answer in answers] == [672, 672, 672, None]
    assert grounder.complete("BRC")[0].gene_id == 672
    assert 672 not in [gene.gene_id for gene in grounder.orthologs(672)]
