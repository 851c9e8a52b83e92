"""The catalogs of species and cell lines, read from files as their publishers write them."""

import gzip

import pytest

from genewire.errors import InputError
from genewire.lexicon.cell_line_sources import add_annotated, read_cell_lines
from genewire.lexicon.listed_concepts import ListedConcepts, Listing, listing_arrays
from genewire.lexicon.listed_types import CELL_LINE, SPECIES_TYPE, cell_line_id, taxon_id
from genewire.lexicon.taxonomy import add_common_species, read_taxonomy
from tests.support.toy_taxa import CELLOSAURUS, EFO, NAMES_DMP, NODES_DMP, written


@pytest.fixture
def dump(tmp_path):
    return written(tmp_path, "names.dmp", NAMES_DMP), written(tmp_path, "nodes.dmp", NODES_DMP)


@pytest.fixture
def species(dump):
    taxa = read_taxonomy(*dump)
    add_common_species(taxa)
    return ListedConcepts(listing_arrays(list(taxa.values())), SPECIES_TYPE, taxon_id)


def lines_of(lines):
    return ListedConcepts(listing_arrays(list(lines.values())), CELL_LINE, cell_line_id)


@pytest.fixture
def lines(tmp_path):
    return lines_of(read_cell_lines([written(tmp_path, "e.obo", EFO), written(tmp_path, "c.obo", CELLOSAURUS)]))


@pytest.mark.parametrize("name", ["9606", "NCBITaxon:9606", "txid9606", "HUMAN", " homo_sapiens ", "H. sapiens"])
def test_a_species_by_name_or_id(species, name):
    assert species.ground(name).concept == (SPECIES_TYPE, "NCBITaxon:9606", "Homo sapiens")


@pytest.mark.parametrize("name", ["", "...", "999", "unicorn", "Staphylococcus sp. X1"])
def test_what_is_not_listed_is_unresolved(species, name):
    assert species.ground(name).status == "unresolved"


def test_a_genus_includes_its_species_and_their_strains(species):
    below = species.below(species.ground("Staphylococcus").concept)
    assert [one.id for one in below] == ["NCBITaxon:1280", "NCBITaxon:46170"]


def test_a_whole_name_is_completed_first(species):
    assert [one.name for one in species.complete("staphylococcus", 2)] == ["Staphylococcus", "Staphylococcus aureus"]
    assert species.complete(" ", 5) == []


def test_a_dump_saved_on_windows_and_packed_reads_the_same(dump, tmp_path):
    packed = tmp_path / "names.dmp.gz"
    packed.write_bytes(gzip.compress(NAMES_DMP.replace("\n", "\r\n\r\n").encode("utf-8-sig")))
    assert read_taxonomy(packed, dump[1]) == read_taxonomy(*dump)


@pytest.mark.parametrize(
    ("names", "nodes", "cause"),
    [
        (NODES_DMP, NAMES_DMP, "names.dmp.*no scientific name"),
        (NAMES_DMP, NAMES_DMP, "nodes.dmp.*no taxon of the rank species"),
        ("9606,human\n", NODES_DMP, "names.dmp.*line 1: expected"),
        (NAMES_DMP, "", "nodes.dmp.*is empty"),
    ],
    ids=["swapped", "names twice", "commas", "empty"],
)
def test_a_wrong_dump_is_refused(tmp_path, names, nodes, cause):
    with pytest.raises(InputError, match=cause):
        read_taxonomy(written(tmp_path, "names.dmp", names), written(tmp_path, "nodes.dmp", nodes))


@pytest.mark.parametrize("name", ["hela", "HeLa cells", "He-La", "CVCL_0030", "RRID:CVCL_0030", "EFO:0001185"])
def test_a_line_has_the_id_of_cellosaurus(lines, name):
    assert lines.ground(name).concept == (CELL_LINE, "CVCL:0030", "HeLa")


def test_a_class_includes_its_lines_and_those_derived_from_them(lines):
    assert {one.name for one in lines.below(lines.ground("cancer cell line").concept)} == {"HeLa", "HeLa S3"}


def test_an_annotated_id_replaces_that_of_efo(tmp_path):
    lines = read_cell_lines([written(tmp_path, "e.obo", EFO)])
    add_annotated(lines, [("Hela", "CVCL:0030")])
    assert lines_of(lines).get("EFO:0001185") == (CELL_LINE, "CVCL:0030", "HeLa")


def test_another_ontology_is_refused(tmp_path):
    with pytest.raises(InputError, match="no term with an ID of Cellosaurus or EFO"):
        read_cell_lines([written(tmp_path, "m.obo", "[Term]\nid: MONDO:1\nname: flu\n")])


def test_namesakes_with_equal_claims_are_ambiguous():
    twins = {one: Listing(one, "C2", claims={"C2": 1}) for one in ("CVCL:0001", "CVCL:0002")}
    named = lines_of(twins).ground("C2")
    assert (named.status, len(named.rivals)) == ("ambiguous", 1)
