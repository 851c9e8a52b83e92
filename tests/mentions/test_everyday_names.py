"""What the starter makes of names that users have reported."""

import pytest

import genewire


def ids(text, types):
    return {mention.text: mention.concept_ids for mention in genewire.tag(text, types=types).mentions}


@pytest.mark.parametrize(
    ("text", "name", "gene_id"),
    [
        ("The m.1555A>G variant in MT-RNR1 causes hearing loss in patients.", "MT-RNR1", 4549),
        ("Boys had nonsense mutations in DMD.", "DMD", 1756),
        ("Macrophages of the mice were stained for F4/80 and CD11b.", "F4/80", 13733),
        ("ERK1 and ERK2 were active in the patients' tumours.", "ERK1", 5595),
    ],
)
def test_a_name_gets_its_one_gene(text, name, gene_id):
    assert ids(text, "gene")[name] == [f"NCBIGene:{gene_id}"]


def test_a_hormone_is_not_its_receptor():
    found = ids("Serum GLP-1 rose in patients given GLP-1 receptor agonists.", "gene")
    assert "NCBIGene:2740" in found["GLP-1 receptor"]
    assert "NCBIGene:2740" not in found["GLP-1"]


@pytest.mark.parametrize("variant", ["V617F", "Val617Phe"])
def test_a_symbol_joined_to_a_variant_gives_both(variant):
    found = ids(f"Most patients had JAK2{variant}.", "gene,variant")
    assert found == {"JAK2": ["NCBIGene:3717"], variant: ["NCBIGene:3717:p.V617F"]}


def test_a_cell_line_with_a_space_may_follow_its_cue():
    assert ids("It was made in human embryonic kidney cells (HEK 293).", "cell-line") == {"HEK 293": ["CVCL:0045"]}
