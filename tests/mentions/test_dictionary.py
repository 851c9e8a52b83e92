import pytest

from tests.support.tagging import found


def by_dictionary(text, **options):
    return found(text, method="dictionary", types=("gene", "family"), **options)


@pytest.mark.parametrize(
    ("subjects", "gene_id"),
    [("patients", 5728), ("mice", 19211), ("rats", 50557), ("Drosophila", 43991), ("humans and mice", 5728)],
)
def test_the_species_chooses_the_dictionary(subjects, gene_id):
    assert by_dictionary(f"PTEN was lost in {subjects}.")["PTEN"] == [gene_id]


def test_any_other_species_or_none_gets_every_dictionary():
    assert by_dictionary("fgf8a in medaka.")["fgf8a"] == by_dictionary("fgf8a was lost.")["fgf8a"] == [30538]
    assert "fgf8a" not in by_dictionary("fgf8a in patients.")


def test_mesh_names_the_species_too():
    assert by_dictionary("PTEN was lost.", mesh=("Animals", "Mice, Knockout"))["PTEN"] == [19211]


def test_joining_marks_go_and_greek_turns_roman():
    assert by_dictionary("Human IL-4 and PKC-alpha.") == {"IL-4": [3565], "PKC-alpha": [5578]}


def test_english_words_count_only_as_their_species_writes_them():
    assert by_dictionary("Patients set the impact. Met with a cat.") == {}
    assert by_dictionary("Patients with high MET.") == {"MET": [4233]}
    assert by_dictionary("The hedgehog gene of Drosophila.") == {"hedgehog": [42737]}


def test_a_new_symbol_before_gene_is_reported_unlinked():
    assert by_dictionary("The human Qzx77 oncogene, a large gene, and Qzx78 cells.") == {"Qzx77": []}


@pytest.mark.parametrize("method", ["dictionary", "crf", "best"])
def test_the_genetics_filter_is_off_unless_asked_for(method):
    text = "BRCA1 expression in patients."
    assert found(text, method=method)["BRCA1"] == [672]
    assert found(text, method=method, genetics_only=True) == {}
    assert "BRCA1" in found(text, method=method, genetics_only=True, mesh=("Germ-Line Mutation",))
    assert "BRCA1" in found(text, "Two genes were studied.", method=method, genetics_only=True)
