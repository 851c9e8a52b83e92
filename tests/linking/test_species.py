import numpy as np
import pytest

import genewire
from genewire.documents.document import Document
from genewire.linking.foreign_genes import is_alias_among_foreigners, is_spelt_as_bacterial
from genewire.linking.indexed_genes import indexed_gene_ids
from genewire.linking.link_features import local_fit
from genewire.linking.species_features import (
    evidence_over_orthologs,
    other_species,
    species_in_experiments,
    species_named,
)
from genewire.linking.species_priors import BITS, NAMED, SpeciesPrior, word_buckets
from genewire.mentions.organisms import find_organisms
from genewire.mentions.reading import Reading
from genewire.mentions.viral_proteins import viral_proteins
from genewire.training.indexed_articles import with_indexed_genes
from tests.support.toy_lexicon import by_symbol, by_taxon, lexicon, meanings, orthologs, read, vocabulary

HUMAN, MOUSE, RAT, VIRUS = 9606, 10090, 10116, 2697049


def test_a_distant_species_has_a_say_only_where_it_is_named():
    assert "FUS3" not in by_symbol(meanings("ERK1 rose.", "ERK1"), local_fit)
    fits = by_symbol(meanings("ERK1 rose in yeast.", "ERK1"), local_fit)
    assert fits["FUS3"] > fits["MAPK3"] == 0


def test_the_patients_of_the_opening_are_not_those_of_the_experiments():
    abstract = "Patients have much pain that nothing helps. We gave rats a drug, and IL6 fell. It may be of use."
    assert by_taxon(orthologs("A drug.", "IL6", abstract=abstract), species_in_experiments) == {
        HUMAN: 0,
        MOUSE: 0,
        RAT: 1,
    }


def test_a_species_is_weighed_against_the_best_of_its_rivals():
    table = orthologs("IL6 rose in rats, in other rats and in patients.", "IL6")
    assert by_taxon(table, evidence_over_orthologs) == {RAT: 1, HUMAN: -1, MOUSE: -2}


def test_a_virus_and_its_host_are_no_rivals():
    table = orthologs("In patients, SARS-CoV-2 spike raised IL6.", "spike", "IL6")
    assert by_taxon(table, other_species) == {VIRUS: 0, HUMAN: 0, MOUSE: 1}
    assert by_taxon(table, species_named)[VIRUS] == 1


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("The SARS-CoV-2 spike changed.", ["spike"]),
        ("In COVID-19, the spike (S) protein changed.", ["spike"]),
        ("A spike in COVID-19.", []),
        ("The spike protein of a phage.", []),
    ],
)
def test_a_viruss_protein_needs_the_virus_and_a_cue(text, found):
    reading = read(text)
    assert reading.strings(*viral_proteins(reading, reading.listed(lexicon()))) == found


def test_foreign_genes_are_withheld():
    assert by_symbol(meanings("The matK gene.", "matK"), is_spelt_as_bacterial) == {"MATK": True}
    assert by_symbol(meanings("The MATK gene.", "MATK"), is_spelt_as_bacterial) == {"MATK": False}
    assert by_symbol(meanings("HYL of E. coli.", "HYL"), is_alias_among_foreigners) == {"MATK": True}
    assert by_symbol(meanings("MATK and E. coli.", "MATK"), is_alias_among_foreigners) == {"MATK": False}
    assert by_symbol(meanings("HYL of patients.", "HYL"), is_alias_among_foreigners) == {"MATK": False}


@pytest.mark.parametrize(
    ("substances", "genes"),
    [
        (("Il6 protein, mouse", "interleukin-6, rat", "Insulin"), {8, 9}),
        (("ERK protein, human",), set()),
        (("MET protein, mouse", "IL6 protein, Candida albicans"), set()),
        (("spike protein, SARS-CoV-2",), {12}),
    ],
)
def test_a_substance_names_one_gene_of_its_species(substances, genes):
    assert indexed_gene_ids([Document(1, "", substances=substances)], lexicon()) == [genes]


def test_substances_and_keywords_point_to_species():
    documents = [Document(1, "", substances=("Il6 protein, rat",)), Document(2, "", keywords=("rats",))]
    named = find_organisms(Reading(documents, vocabulary()), lexicon()).named
    assert named[:, lexicon().species.tolist().index(RAT)].tolist() == [1, 1]


def test_only_the_wanted_articles_headings_are_read():
    reading = Reading([Document(pmid, "", keywords=("rats",)) for pmid in (1, 2, 3)], vocabulary())
    named = find_organisms(reading, lexicon(), wanted=np.array([1])).named
    assert named[:, lexicon().species.tolist().index(RAT)].tolist() == [0, 1, 0]


def test_a_prior_is_a_logistic_model_of_an_articles_distinct_words():
    reading = Reading([Document(1, "knockout mice knockout a pups"), Document(2, "knockout")], vocabulary())
    buckets = word_buckets(reading, find_organisms(reading, lexicon()), np.arange(2))
    knockout, pups, again = buckets.bucket.tolist()
    assert (buckets.offsets.tolist(), again) == ([0, 2, 3], knockout)
    weights = np.zeros((2, 2**BITS), np.float32)
    weights[1, knockout], weights[0, pups] = 3, 1
    arrays = {"prior.taxa": np.array([0, MOUSE]), "prior.weights": weights, "prior.bias": np.array([0.5, 0])}
    odds = SpeciesPrior(arrays, NAMED).odds(buckets, np.array([0, 1]), np.array([MOUSE, RAT]))
    for_mouse = np.array([2 / np.sqrt(3), 3 / np.sqrt(2)]) - 0.5
    assert odds.own == pytest.approx(1 / (1 + np.exp(for_mouse * [-1, 1])))


@pytest.mark.parametrize(("headings", "genes"), [(("Humans",), {12}), (("Humans", "Animals"), {9, 12})])
def test_a_record_on_humans_alone_has_no_animals_proteins(headings, genes):
    substances = "Il6 protein, rat", "spike protein, SARS-CoV-2"
    documents = [Document(1, "", mesh=(*headings, "Rat Proteins"), substances=substances)]
    assert indexed_gene_ids(documents, lexicon()) == [genes]
    named = find_organisms(Reading(documents, vocabulary()), lexicon()).named
    assert named[0, lexicon().species.tolist().index(RAT)] == (2 if "Animals" in headings else 0)


def test_substances_label_the_records_that_are_not_held_out():
    records = [Document(pmid, "IL-6 and MET in rats.", substances=("Il6 protein, rat",)) for pmid in (9, 10)]
    assert [set(genes) for _, genes in with_indexed_genes(((one, {7}) for one in records), lexicon())] == [{7, 9}, {7}]


@pytest.mark.parametrize(
    ("text", "species"),
    [
        ("daf-16 extends lifespan downstream of daf-2. In daf-2(e1370) mutants, DAF-16 induces sod-3.", {6239}),
        ("Loss of unc-18 paralyses worms. The unc-13 gene and the egl-30 gene act in motor neurons.", {6239}),
        ("Atg8 is recruited by Atg21 and Atg18. The Cvt pathway needs Atg11, Atg19 and Vps34.", {559292}),
        ("In patients, let-7 and miR-21 lower KRAS and PTEN.", {HUMAN}),
        ("In mice, Vps34 and Atg7 drive autophagy.", {MOUSE}),
    ],
)
def test_symbols_that_only_worms_or_yeasts_have_give_the_species_away(text, species):
    article = genewire.tag(text)
    assert {gene.tax_id for gene in article.genes} == species
