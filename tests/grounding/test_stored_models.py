from genewire.models.current_model import current_model
from tests.support.models import genewire, unpack_release


def test_a_model_of_format_1_grounds_names_once_upgraded(tmp_path, monkeypatch):
    unpack_release("0.1.0", tmp_path)
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))
    genewire("ground", "BRCA1")
    grounder = current_model().grounder
    answers = grounder.ground(["BRCA1", "BRCA-1 protein", 672, "P38398"])
    assert [answer.gene_id for answer in answers] == [672, 672, 672, None]
    assert grounder.complete("BRC")[0].gene_id == 672
    assert 672 not in [gene.gene_id for gene in grounder.orthologs(672)]
