import pytest

from genewire.linking import link_features, species_features
from genewire.linking.forest_plans import LINK, SPECIES
from genewire.numeric.features import RAISES, FeatureSet, ForestPlan
from tests.support.toy_lexicon import by_symbol, by_taxon, meanings, orthologs


def test_a_declaration_gives_a_feature_its_forests_and_direction():
    assert LINK.features["fame_margin"] == RAISES
    assert "fame_margin" not in SPECIES.features
    assert "fame_margin" not in LINK.without({"fame_margin"}).features


def test_a_forest_takes_a_name_once():
    feature = FeatureSet().declare(ForestPlan("toy", trees=1))
    feature(link_features.fame)
    with pytest.raises(ValueError, match="already has a feature fame"):
        feature(link_features.fame)


def test_every_feature_has_a_value_for_each_row():
    genes = orthologs("In mice, ERK and interleukin 6 (IL-6) rose.", "ERK", "IL-6")
    for features, table, rows in (
        (link_features.MEANING_FEATURES, genes.meanings, 3),
        (species_features.ORTHOLOG_FEATURES, genes, 4),
        (species_features.RETIRED_FEATURES, genes, 4),
    ):
        assert {values.shape for values in features.columns(table).values()} == {(rows,)}


def test_the_more_cited_meaning_has_the_margin():
    margins = by_symbol(meanings("ERK rose.", "ERK"), link_features.fame_margin)
    assert margins == pytest.approx({"MAPK1": 1, "MAPK3": -1}, abs=0.01)


def test_a_species_votes_by_how_near_it_stands():
    genes = orthologs("We bred rats. In patients, as in C. elegans, mouse IL6 rose.", "IL6")
    assert by_taxon(genes, species_features.species_just_before) == {9606: 0, 10090: 1, 10116: 0}
    assert by_taxon(genes, species_features.species_in_the_sentence) == {9606: 1, 10090: 1, 10116: 0}
    assert by_taxon(genes, species_features.species_named) == {9606: 0, 10090: 1, 10116: 1}
