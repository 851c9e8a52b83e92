import numpy as np
import pytest

from genewire.linking.forms import names_in
from genewire.linking.link_rules import is_defined_otherwise, is_in_a_false_list, is_lesser_member
from genewire.linking.meanings import MOST_RIVALS, likeliest
from genewire.linking.orthologs import announced_species
from tests.support.toy_lexicon import by_symbol, meanings, orthologs


def test_a_familys_name_is_linked_only_to_a_member_with_most_of_the_citations():
    assert by_symbol(meanings("ERK rose.", "ERK"), is_lesser_member) == {"MAPK1": False, "MAPK3": True}


def test_a_members_own_name_is_no_familys():
    assert by_symbol(meanings("ERK1 rose.", "ERK1"), is_lesser_member)["MAPK3"] is False


@pytest.mark.parametrize(
    ("text", "name", "withheld"),
    [
        ("In allergic rhinitis (AR), AR rose.", "AR", {"AR": True}),
        ("The androgen receptor (AR) rose.", "AR", {"AR": False}),
        ("AR rose.", "AR", {"AR": False}),
        ("Inflammatory cytokine levels (IL-6) rose.", "IL-6", {"IL6": False}),
    ],
)
def test_a_short_form_follows_its_definition(text, name, withheld):
    assert by_symbol(meanings(text, name), is_defined_otherwise) == withheld


def test_an_official_symbol_is_one_name_unless_it_is_plainly_more():
    assert names_in("NKX2-5", is_symbol=True) == ("NKX2-5",)
    assert names_in("ERK1/2", is_symbol=True) == ("ERK1", "ERK2")
    assert names_in("p-LEC", is_symbol=True) == ("LEC",)


def test_a_prefix_announces_a_species():
    assert list(map(announced_species, ["hTERT", "mTert", "rIL6", "hedgehog", ""])) == [9606, 10090, 10116, 0, 0]


def test_a_name_keeps_its_most_promising_meanings():
    name, promise = np.array([0] * 7 + [1]), np.array([1, 9, 8, 0, 7, 6, 5, 0])
    assert MOST_RIVALS == 5
    assert likeliest(name, promise).tolist() == [1, 2, 4, 5, 6, 7]


@pytest.mark.parametrize(
    ("text", "taxa"),
    [("IL6 rose.", [9606, 10090]), ("IL6 rose in rats.", [9606, 10090, 10116]), ("IL6 rose in chickens.", [])],
)
def test_human_and_mouse_are_presumed_unless_the_article_is_plainly_about_another_animal(text, taxa):
    assert orthologs(text, "IL6").tax_id.tolist() == taxa


@pytest.mark.parametrize(("name", "withheld"), [("MAPK1-3", False), ("IL6-12", True), ("IL6/7", False)])
def test_a_range_counts_if_most_of_its_members_are_genes(name, withheld):
    assert set(is_in_a_false_list(meanings(f"{name} rose.", name)).tolist()) == {withheld}
