import pytest

from genewire.lexicon.gene import Gene
from genewire.lexicon.mesh_tables import MeshRecord
from genewire.lexicon.protein_concepts import product_named, with_mesh_names


@pytest.mark.parametrize(
    ("term", "product"),
    [
        ("Il6 protein, mouse", ("Il6", 10090)),
        ("MIRN21 microRNA, human", ("MIR21", 9606)),
        ("unc-70 protein, C elegans", ("unc-70", 6239)),
        ("retinol-binding protein, rat", ("retinol-binding protein", 10116)),
        ("S protein, SARS-CoV-2", ("S protein", 2697049)),
        ("Receptors, Androgen", None),
        ("human", None),
    ],
)
def test_a_term_gives_a_name_and_a_species(term, product):
    assert product_named(term) == product


def names_gained(gene, others, *terms):
    records = [MeshRecord("C1", list(terms), [], [], []), MeshRecord("D1", ["Heart Failure"], ["C14"], [], [])]
    found, *_ = with_mesh_names([gene, *others], records)
    return {*found.synonyms, *found.designations}


def test_a_gene_gains_the_terms_of_its_concept():
    terms = "Apg8 protein, S cerevisiae", "ATG8 protein, S cerevisiae", "autophagy 8 protein, S cerevisiae"
    assert names_gained(Gene(1, 559292, "ATG8"), [], *terms) == {"Apg8", "autophagy 8"}


def test_a_mammal_gains_no_name_that_is_short_or_anothers():
    names = ("Zorp1", "ZP", "TP53", "zorpin 1", "dilute", "heart failure", "kinase Zorp1")
    terms = (f"{name} protein, mouse" for name in names)
    assert names_gained(Gene(1, 10090, "Zorp1"), [Gene(2, 9606, "TP53")], *terms) == {"zorpin 1"}


def test_a_polyprotein_gains_all_that_is_cut_from_it():
    gained = names_gained(Gene(1, 2697049, "ORF1ab", "ORF1a polyprotein"), [], "NSP2 protein, SARS-CoV-2")
    assert gained == {"NSP2", "nsp1", "nsp2", "nonstructural protein 1", "nonstructural protein 2"}
