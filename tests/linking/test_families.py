"""The rules for families' names on an invented ontology, and what the starter makes of real ones."""

from functools import cache

import numpy as np
import pytest

import genewire
from genewire.documents.concepts import FAMILY
from genewire.documents.document import Document
from genewire.documents.labels import Label, Labelled
from genewire.documents.tag_options import TagOptions
from genewire.errors import GenewireError
from genewire.formats.obo import read_terms
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.famplex import FamilyCatalog
from genewire.lexicon.gene import Gene
from genewire.lexicon.name_index import Lexicon
from genewire.linking.family_linker import FamilyLinker
from genewire.mentions.organisms import find_organisms
from genewire.models import stages
from genewire.training.family_training import FamilyTrainer
from tests.support.tagging import starter
from tests.support.toy_lexicon import read, spans_of

# ID, taxon, symbol, full name, synonyms, citations
GENES = [
    (1, 9606, "MAPK1", "mitogen-activated protein kinase 1", ("ERK", "ERK2"), 600),
    (2, 9606, "MAPK3", "mitogen-activated protein kinase 3", ("ERK1",), 300),
    (3, 9606, "EIF2AK3", "initiation factor kinase 3", ("PERK",), 100),
    (4, 9606, "AKT1", "thymoma kinase 1", ("AKT",), 900),
    (5, 9606, "AKT2", "thymoma kinase 2", (), 90),
    (6, 9606, "SRC", "sarcoma kinase", (), 500),
    (7, 9606, "FYN", "Fyn kinase", (), 400),
    (8, 9606, "COX4", "cytochrome oxidase 4", (), 20),
    (9, 9606, "COX5", "cytochrome oxidase 5", (), 10),
    (10, 9606, "PTGS2", "cyclooxygenase 2", ("COX2",), 900),
    (11, 10090, "Mapk1", "mitogen-activated protein kinase 1", (), 0),
    (12, 7227, "erk", "rolled", (), 0),
]
TERMS = {
    "MAPK": "inverse_is_a: FPLX:ERK",
    "ERK": 'synonym: "ERK1/2" EXACT []\ninverse_is_a: HGNC:MAPK1\ninverse_is_a: HGNC:MAPK3',
    "AKT": "inverse_is_a: HGNC:AKT1\ninverse_is_a: HGNC:AKT2",
    "SRC": "inverse_is_a: HGNC:SRC\ninverse_is_a: HGNC:FYN",
    "COX": "has_part: HGNC:COX4\nhas_part: HGNC:COX5",
}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """From the gene IDs that abstracts give Akt, to the lexicon, the families and their linker."""
    folder = tmp_path_factory.mktemp("families")
    (folder / "toy.obo").write_text("".join(f"[Term]\nid: FPLX:{n}\nname: {n}\n{rest}\n" for n, rest in TERMS.items()))
    genes = [Gene(*row[:4], "protein-coding", row[4]) for row in GENES]
    Catalog.write(folder, genes)
    lexicon = Lexicon(Lexicon.build(genes, np.array([[1, 11]]), np.array([row[5] for row in GENES])))

    @cache
    def train(akt="444"):
        corpus = [Labelled(Document(at, "Akt"), (Label(0, 3, "Akt", "Gene", one),)) for at, one in enumerate(akt)]
        trainer = FamilyTrainer(read_terms(folder / "toy.obo"), lexicon, Catalog(folder), corpus)
        families = trainer.families()
        return lexicon, families, FamilyLinker(families, trainer.spellings(families))

    return train


def recognised(trained, text, *names, kindred=False):
    lexicon, families, linker = trained
    reading = read(text)
    spans, organisms = spans_of(reading, *names), find_organisms(reading, lexicon)
    found = linker.recognise(reading, lexicon, organisms, spans, np.full(len(names), kindred))
    return [families[at].name if at >= 0 else None for at in found.family]


@pytest.mark.parametrize(
    ("name", "family"),
    [
        *((name, "ERK") for name in ("ERK", "Erk", "ERKs", "p-ERK", "phospho-ERK", "ERK family")),
        *((name, None) for name in ("ERK2", "ERK1/2", "PERK", "SRC", "Akt", "p-Akt", "COX")),
        ("SRC family", "SRC"),
        ("Akt isoforms", "AKT"),
        ("cytochrome oxidase", "COX"),
    ],
)
def test_which_names_are_families(trained, name, family):
    assert recognised(trained(), f"{name} rose.", name) == [family]


@pytest.mark.parametrize("linked", ["44", "4445"])
def test_a_name_is_a_genes_own_only_if_enough_abstracts_agree(trained, linked):
    assert recognised(trained(linked), "Akt rose.", "Akt") == ["AKT"]


def test_a_genes_own_name_is_a_familys_where_the_crf_rules_the_gene_out(trained):
    assert recognised(trained(), "SRC rose.", "SRC", kindred=True) == ["SRC"]


def test_an_official_name_in_the_articles_species_stays_a_gene(trained):
    assert recognised(trained(), "ERK rose in Drosophila.", "ERK") == [None]


def test_a_long_form_decides(trained):
    assert recognised(trained(), "Cellular oxidase (COX) rose.", "Cellular oxidase", "COX") == ["COX", "COX"]
    assert recognised(trained(), "The early renal knot (ERK) grew. ERK rose.", "ERK") == [None]


def test_a_part_does_not_stand_for_its_complex_by_citations_alone(trained):
    stand_ins = {family.name: family.stand_in for family in trained()[1]}
    assert (stand_ins["ERK"], stand_ins["COX"]) == ("MAPK1", "")


def test_the_catalog(trained):
    catalog = FamilyCatalog(trained()[1], lambda gene_id: {1: [11], 11: [1]}.get(gene_id, []))
    erk, mapk = catalog.get("FPLX:ERK"), catalog.get("FPLX:MAPK")
    assert [catalog.ground(name).concept for name in ("erk", "fplx:erk", "ERK family", "ERK2")] == [erk] * 3 + [None]
    assert [catalog.meant_by(name) for name in ("Erk", "Akt", "SRC", "COX")] == [erk, None, None, None]
    assert catalog.complete("er", 5) == catalog.below(mapk) == [erk]
    assert (catalog.members(mapk), catalog.members(erk, orthologs=True)) == ([1, 2], [1, 2, 11])
    assert catalog.families_of(11) == [erk, mapk]


TEXT = "In mice, TNF activated ERK and NF-κB signalling, and p53 and EGFR expression rose."


def test_the_starter_links_families_and_not_their_members():
    article = genewire.tag(TEXT)
    families = {mention.text: mention.concept_ids for mention in article.mentions if mention.type == "FamilyName"}
    assert families == {"ERK": ["FPLX:ERK"], "NF-κB": ["FPLX:NFkappaB"]}
    assert {gene.symbol for gene in article.genes} == {"Tnf", "Trp53", "Egfr"}
    assert all(0 < one.subject < one.confidence <= 1 for one in article.concepts if one.type == "family")


def test_members_are_of_the_articles_species():
    article = genewire.tag(TEXT, families="member")
    assert {gene.symbol for gene in article.genes} == {"Tnf", "Trp53", "Egfr", "Mapk1", "Nfkb1"}
    assert {mention.type for mention in article.mentions} == {"Gene"}
    with pytest.raises(GenewireError, match="choose from family, member"):
        genewire.tag(TEXT, families="members")


def test_families_pass_between_the_stages():
    tagged = stages.tag(starter(), [Document(1, TEXT)], TagOptions(types=("family",)))
    annotations = stages.score(starter(), stages.Tagged.from_bytes(starter(), tagged.to_bytes()))
    assert starter().catalog_of(FAMILY).get("FPLX:ERK") in annotations.concepts.values()
    assert len(annotations.assignments) == 2


def test_grounding_says_that_a_name_is_a_familys():
    erk, akt = genewire.ground(["ERK", "Akt"])
    assert (erk.status, erk.family, [gene.symbol for gene in erk.rivals]) == ("ambiguous", "FPLX:ERK", ["MAPK3"])
    assert erk.note().startswith("ERK is a family or complex, FPLX:ERK, of MAPK1, MAPK3. Only MAPK1")
    assert (akt.symbol, akt.family) == ("AKT1", None)
