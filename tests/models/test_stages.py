import os
import subprocess
import sys
from itertools import islice

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.errors import GenewireError
from genewire.formats.inputs import read_citations
from genewire.models import stages
from genewire.models.explanation import explain
from genewire.numeric.arrays import to_bytes
from tests.support.programs import CHECKOUT
from tests.support.tagging import found, starter

METHODS = ["best", "crf", "dictionary"]
PIECES = [
    "BRCA1",
    "TNF-α",
    "IL",
    "mice",
    "gene",
    "tumor necrosis factor",
    "MMP-2 and -9",
    "𝛼",
    "\ud800",
    *" ()[]-/,.;1\0",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=30).map("".join)


@settings(max_examples=150, deadline=None)
@given(st.lists(st.tuples(texts, texts), max_size=3), st.sampled_from(METHODS))
@example([("(" * 300, "α" * 5000), ("", ""), ("a (AB) " * 200, "1," * 200)], "best")
@example([("AB[[[[[[[[alpha beta]", "")], "best")
def test_any_text_gives_mentions_that_lie_on_it(pairs, method):
    citations = [Document(at, *pair) for at, pair in enumerate(pairs)]
    annotations = stages.annotate(starter(), citations, TagOptions(method=method))
    mentions, links, assignments = annotations.mentions, annotations.links, annotations.assignments
    previous = (0, 0)
    for article, start, end in mentions[["article", "start", "end"]].tolist():
        text = citations[article].text
        assert previous <= (article, start)
        assert start < end <= len(text)
        assert text[start:end] == text[start:end].strip()
        previous = (article, end)
    linked = set(zip(mentions["article"][links["mention"]].tolist(), links["concept"].tolist(), strict=True))
    assert sorted(linked) == assignments[["article", "concept"]].tolist()
    assert ((assignments["confidence"] >= 0) & (assignments["confidence"] <= 1)).all()


@pytest.mark.slow
def test_the_kernels_stay_in_bounds(tmp_path):
    checked = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    test = f"{__file__}::{test_any_text_gives_mentions_that_lie_on_it.__name__}"
    run = subprocess.run([sys.executable, "-m", "pytest", "-q", test], env=checked, cwd=CHECKOUT, capture_output=True)
    assert run.returncode == 0, run.stdout.decode()


@pytest.fixture(scope="module")
def citations(data):
    return list(islice(read_citations(data / "medline/genetics/genetics-1.xml.gz"), 300))


@pytest.mark.parametrize("method", METHODS)
def test_batching_changes_nothing(citations, method):
    options = TagOptions(method=method)
    together = stages.annotate(starter(), citations, options)
    alone = [stages.annotate(starter(), [citation], options) for citation in citations]
    assert len(together.assignments) > 300
    for table in ("mentions", "assignments"):
        rows = np.concatenate([getattr(annotations, table) for annotations in alone])
        rows["article"] = np.repeat(range(len(alone)), [len(getattr(annotations, table)) for annotations in alone])
        assert rows.tobytes() == getattr(together, table).tobytes()


def test_candidates_come_back_from_a_file_unchanged(citations):
    findings = stages.tag(starter(), citations)
    direct = stages.score(starter(), findings)
    loaded = stages.score(starter(), stages.Tagged.from_bytes(starter(), findings.to_bytes()))
    assert to_bytes(direct) == to_bytes(loaded)


def test_species_limits_the_links_and_fills_in_for_a_silent_text():
    text = "Loss of PTEN expression in tumours."
    assert found(text, cutoff=starter().cutoff)["PTEN"] == [5728]
    assert found(text, cutoff=starter().cutoff, tax_ids=(10116,))["PTEN"] == [50557]


def test_a_species_that_the_model_lacks_is_refused():
    with pytest.raises(GenewireError, match="no genes of rice; it has those of"):
        found("RAD52", tax_ids=(39947,))


def test_a_gene_without_a_profile_is_assigned_with_no_ep():
    citations = [Document(1, "Pten loss in chickens."), Document(2, "PTEN loss in patients.")]
    found = stages.annotate(starter(), citations, TagOptions(types=("gene",)))
    chicken, human = found.above(starter().cutoff).assignments
    assert np.isnan(chicken["ep"])
    assert 0 < human["ep"] < 1


def test_the_subject_outranks_a_passing_mention():
    abstract = "We sequenced MLH1 in 90 patients. MLH1 mRNA was normalised to GAPDH. Loss of MLH1 came early."
    assignments = stages.annotate(starter(), [Document(1, "MLH1 mutations in colon cancer.", abstract)]).assignments
    subject = dict(assignments[["concept", "subject"]].tolist())
    assert subject[4292] > 2 * subject[2597]


def test_an_explanation_gives_names_species_rivals_and_words():
    citation = Document(1, "Human p21 arrests the cell cycle.", "CDKN1A is a cyclin-dependent kinase inhibitor.")
    explanation = explain(starter(), citation)[1026]
    assert explanation.names == ["p21", "CDKN1A"]
    assert explanation.species.startswith("human stands just before the name")
    assert explanation.rivals
    assert all(gene_id != 1026 and 0 < probability < 0.5 for gene_id, probability in explanation.rivals)
    assert {"cdkn1a", "p21"} <= {word for word, _ in explanation.words[:3]}


@pytest.mark.parametrize(
    ("text", "name", "gene_ids"),
    [
        ("NKX2-5 mutations in patients with heart disease.", "NKX2-5", [1482]),
        ("P-Rex1 promotes invasion of human melanoma cells by activating Rac1.", "P-Rex1", [57580]),
        ("Expression of CYP1A1/1A2 in human liver.", "CYP1A1/1A2", [1543, 1544]),
        ("Guidelines for BRCA1/2 testing in patients.", "BRCA1/2", [672, 675]),
        ("Levels of TIMP-1 and -2 rose in patients.", "TIMP-1 and -2", [7076, 7077]),
        ("The GSK-3β/β-catenin pathway in human cells.", "GSK-3β", [2932]),
        ("The lncRNA PAX8-AS1 in patients.", "PAX8-AS1", [654433]),
        ("OIP5-AS1 and NGFR were overexpressed in tumours of patients.", "OIP5-AS1", [729082]),
        ("Knockout mice had less interleukin-6 protein.", "interleukin-6", [16193]),
        ("The white gene of Drosophila melanogaster.", "white", [31271]),
        ("Arabidopsis plants that lack the ABI1 gene.", "ABI1", [828714]),
        ("Rice plants that lack the ABI1 gene.", "ABI1", []),
    ],
)
def test_names_that_are_easy_to_misread(text, name, gene_ids):
    assert found(text, cutoff=0.3)[name] == gene_ids


@pytest.mark.parametrize(
    ("text", "absent", "present"),
    [
        ("Curcumin blocked PI3K signalling and lowered STAT3 in human cells.", {5291, 5293, 5294}, 6774),
        ("Hypoxia raised IFN-β mRNA in human monocytes.", {3569}, 3456),
        ("The lncRNA lnc-ISG20 raises AKT1 expression in patients.", {3669}, 207),
        ("The RNA hsa_circ_0000520 raises CDK2 expression in human cells.", {213}, 1017),
        ("Patients with allergic rhinitis (AR) had more CRP. AR expression rose.", {367}, 1401),
        ("FISH showed amplification of the ERBB2 gene, and FISH agreed with staining.", set(), 2064),
    ],
)
def test_families_and_look_alikes_are_not_assigned(text, absent, present):
    genes = {gene for linked in found(text, cutoff=starter().cutoff).values() for gene in linked}
    assert present in genes
    assert not genes & absent


def test_an_animal_outside_the_lexicon_gets_no_human_gene():
    assert found("Expression of the CRY2 gene in the retina of migratory birds.", "The birds were kept indoors.") == {
        "CRY2": []
    }


def test_a_text_without_a_gene_passes_through_a_file_and_has_nothing_to_explain():
    citation = Document(1, "Waiting times in rural clinics.")
    findings = stages.Tagged.from_bytes(starter(), stages.tag(starter(), [citation]).to_bytes())
    assert not any(map(len, vars(stages.score(starter(), findings)).values()))
    assert explain(starter(), citation) == {}
