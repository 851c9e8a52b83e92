"""The starter's diseases and chemicals: figures on development data, within their noise, and what users rely on."""

import json

import pytest

from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.lexicon.mesh_types import CHEMICAL, DISEASE
from genewire.models import stages
from tests.support.models import genewire
from tests.support.tagging import starter

F1_NOISE, CALIBRATION_NOISE = 0.02, 0.015
FIGURES = {"disease": (0.845, 0.826, 0.029), "chemical": (0.843, 0.870, 0.027)}
"""The F1 of spans and of pairs, and the calibration error."""

DOCUMENTS = [
    Document(1, "Metformin and insulin resistance in patients with COVID-19", "Asthma was treated with aspirin."),
    Document(2, ""),
    Document(3, "BRCA1 in women with breast and ovarian cancer.", "Cystic fibrosis (CF) is inherited. CF needs CFTR."),
    Document(4, "Nothing to see."),
]


def rows(documents, *types):
    found = stages.annotate(starter(), documents, TagOptions(types=types or None))
    return {(documents[row[0]].pmid, *map(str, row[1:])) for row in found.assignments.tolist()}


def names(document):
    found = stages.annotate(starter(), [document], TagOptions(types=("disease", "chemical"))).above(starter().cutoff)
    return {found.concepts[number].name for number in found.assignments["concept"].tolist()}


@pytest.mark.parametrize("kind", FIGURES)
def test_spans_pairs_and_calibration_on_recent_articles(kind, data, tmp_path, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))
    figures = json.loads(genewire("evaluate", data / "gold/dev/recent.pubtator", "--type", kind, "--json").stdout)
    span, pair, calibration_error = FIGURES[kind]
    assert figures["span"]["f1"] >= span - F1_NOISE
    assert figures["pair"]["f1"] >= pair - F1_NOISE
    assert figures["calibration_error"] <= calibration_error + CALIBRATION_NOISE


def test_no_mention_runs_on_from_the_title():
    assert names(DOCUMENTS[0]) == {"Metformin", "Insulin Resistance", "COVID-19", "Asthma", "Aspirin"}


def test_each_member_of_a_list_is_linked():
    assert names(DOCUMENTS[2]) == {"Breast Neoplasms", "Ovarian Neoplasms", "Cystic Fibrosis"}


@pytest.mark.parametrize(
    ("title", "concepts"),
    [
        ("Mutations in patients with sporadic ALS", {"Amyotrophic Lateral Sclerosis"}),
        ("Survival in patients with lung and ovarian cancer", {"Lung Neoplasms", "Ovarian Neoplasms"}),
        ("Children with congenital heart disease", {"Heart Defects, Congenital"}),
        ("Patients with Angelman syndrome", {"Angelman Syndrome"}),
        ("Children with congenital disorders of glycosylation", {"Congenital Disorders of Glycosylation"}),
        ("Patients were treated with nitrous oxide", {"Nitrous Oxide"}),
        ("Patients were treated with statins", {"Hydroxymethylglutaryl-CoA Reductase Inhibitors"}),
    ],
)
def test_everyday_wordings(title, concepts):
    assert names(Document(1, title)) == concepts


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            "Catecholaminergic polymorphic ventricular tachycardia (CPVT) is inherited. Patients with CPVT faint.",
            "CPVT",
        ),
        ("Two patients with Becker muscular dystrophy", "Becker muscular dystrophy"),
        ("The CFTR mutation F508del in cystic fibrosis.", "cystic fibrosis"),
    ],
)
def test_a_name_is_tagged_as_it_is_grounded(text, name):
    assert starter().catalog_of(DISEASE).ground(name).concept.name in names(Document(1, text))


def test_a_rare_disease_is_not_also_another():
    assert names(Document(1, "Children with Dravet syndrome (DS)")) <= {"Dravet syndrome", "Epilepsies, Myoclonic"}


def test_a_disease_keeps_the_hormone_or_the_species_in_its_name():
    document = Document(1, "Insulin resistance in HIV infection")

    def mentions(*types):
        found = stages.annotate(starter(), [document], TagOptions(types=types or None)).mentions
        return [document.text[start:end] for start, end in found[["start", "end"]].tolist()]

    assert mentions() == ["Insulin resistance", "HIV infection"]
    assert mentions("gene", "species") == []


def test_an_ending_that_is_joined_to_a_gene_is_no_disease():
    document = Document(1, "Olaparib in human BRCA1-deficient breast cancer.")
    found = stages.annotate(starter(), [document], TagOptions(types=("disease",))).mentions
    assert [document.text[start:end] for start, end in found[["start", "end"]].tolist()] == ["breast cancer"]


def test_a_listed_substance_is_evidence():
    def confidence(**fields):
        document = Document(1, "The effect of glucose on growth", **fields)
        return stages.annotate(starter(), [document], TagOptions(types=("chemical",))).assignments["confidence"].item()

    assert confidence(substances=("Glucose",)) > confidence()


def test_rows_depend_neither_on_the_batch_nor_on_the_other_types():
    together = rows(DOCUMENTS, "gene", "disease", "chemical")
    assert together == {
        row for one in DOCUMENTS for kind in ("gene", "disease", "chemical") for row in rows([one], kind)
    }
    assert rows([]) == set()


def test_findings_pass_between_the_stages():
    tagged = stages.tag(starter(), DOCUMENTS)
    passed = stages.Tagged.from_bytes(starter(), tagged.to_bytes())
    assert (
        stages.score(starter(), passed).assignments.tobytes() == stages.score(starter(), tagged).assignments.tobytes()
    )


@pytest.mark.parametrize(
    ("kind", "name", "concept_id"),
    [
        (DISEASE, "Alzheimer's disease", "MESH:D000544"),
        (DISEASE, "MONDO:0004975", "MESH:D000544"),
        (DISEASE, "breast cancer", "MESH:D001943"),
        (DISEASE, "deafness", "MESH:D003638"),
        (DISEASE, "cancer", "MESH:D009369"),
        (DISEASE, "Parkinson's", "MESH:D010300"),
        (DISEASE, "congenital heart disease", "MESH:D006330"),
        (DISEASE, "MS", "MESH:D009103"),
        (DISEASE, "FH", "MESH:D006938"),
        (DISEASE, "SMA", "MESH:D009134"),
        (DISEASE, "covid", "MESH:D000086382"),
        (CHEMICAL, "Gleevec", "MESH:D000068877"),
        (DISEASE, "MONDO:0001056", "MESH:D013274"),
        (DISEASE, "adrenal hypoplasia congenita", "MONDO:0010264"),
        (DISEASE, "deficiency", "MESH:D003677"),
        (DISEASE, "autosomal recessive nonsyndromic hearing loss", "MESH:C564609"),
        (CHEMICAL, "Herceptin", "MESH:D000068878"),
        (CHEMICAL, "statins", "MESH:D019161"),
        (CHEMICAL, "metformin", "MESH:D008687"),
    ],
)
def test_the_starters_catalog(kind, name, concept_id):
    assert starter().catalog_of(kind).ground(name).concept.id == concept_id


def test_the_first_word_of_several_diseases_is_ambiguous():
    assert starter().catalog_of(DISEASE).ground("Becker").status == "ambiguous"


@pytest.mark.parametrize(
    ("name", "included", "unrelated"),
    [
        ("ALS", "Amyotrophic lateral sclerosis 1", "Muscular Atrophy, Spinal"),
        ("hypertrophic cardiomyopathy", "Cardiomyopathy, Hypertrophic, Familial", "Gonadal Dysgenesis, 46,XY"),
        ("osteogenesis imperfecta", "Osteogenesis imperfecta, type 3", "Osteoporosis"),
        ("ovarian cancer", "Carcinoma, Ovarian Epithelial", "Rhabdomyosarcoma"),
        ("hemophilia A", "Factor 8 deficiency, acquired", "Hemophilia B"),
        ("thalassemia", "beta-Thalassemia", "Hydrops Fetalis"),
        ("deafness", "Hearing Loss, Sensorineural", "Tinnitus"),
        ("hearing loss", "Deafness", "Tinnitus"),
    ],
)
def test_what_a_disease_includes(name, included, unrelated):
    catalog = starter().catalog_of(DISEASE)
    below = {concept.name for concept in catalog.below(catalog.ground(name).concept)}
    assert included in below
    assert unrelated not in below


@pytest.mark.parametrize(
    "wording", ["autosomal recessive nonsyndromic hearing loss (ARNSHL)", "nonsyndromic autosomal recessive deafness"]
)
def test_a_general_diagnosis_is_no_numbered_subtype(wording):
    found = names(Document(1, f"Mutations of OTOF in families with {wording}."))
    assert found
    assert not any(character.isdigit() for name in found for character in name)
