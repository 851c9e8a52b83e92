import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genewire.lexicon.catalog import Catalog
from genewire.lexicon.gene import Gene
from genewire.numeric.arrays import Strings, load_arrays, save_arrays

GENES = [
    Gene(2, 7955, "zorp1", xrefs=("ZFIN:ZDB-GENE-1-2",)),
    Gene(5, 10090, "Zorp1", synonyms=("QUX",), xrefs=("MGI:55",)),
    Gene(7, 9606, "ZORP1", "zorpin 1", "protein-coding", ("Zβ",), ("zed",), ("HGNC:9", "Ensembl:ENSG00000000007")),
    Gene(8, 9606, "ABC", synonyms=("ZORA",)),
    Gene(9, 7227, "qux", xrefs=("FLYBASE:FBgn0000009",)),
]


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    folder = tmp_path_factory.mktemp("catalog")
    accessions = [("P00001", 8), ("P00001", 7), ("NM_000007", 70), ("NM_001234", 1234)]
    Catalog.write(folder, reversed(GENES), [(7, 5), (5, 7), (2, 70), (7, 1234)], {70: 7, 71: 0}, accessions)
    return Catalog(folder)


def ids(genes):
    return [gene.gene_id for gene in genes]


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("Zorp1", [7, 5, 2]),
        ("qux", [5, 9]),
        *((term, [7]) for term in ("zΒ", "Zorpin 1", "hgnc:9", "ENSG00000000007")),
        ("ZDB-GENE-1-2", [2]),
        *((term, []) for term in ("", "ZORP", "55", "\ud800")),
    ],
)
def test_named(catalog, term, expected):
    assert ids(catalog.named(term)) == expected


def test_human_genes_are_found_among_those_of_other_species(catalog):
    assert ids(catalog.human_genes_named("zorp1")) == [7]
    assert catalog.human_genes_named("qux") == []


def test_terms_by_their_start(catalog):
    positions, is_symbol = catalog.starting_with("zor")
    found = set(zip(catalog.gene_ids[positions].tolist(), is_symbol.tolist(), strict=True))
    assert found == {(2, True), (5, True), (7, True), (7, False), (8, False)}


def test_accessions_follow_their_gene_to_its_successor(catalog):
    assert list(catalog.accessions) == [("NM_000007", 7), ("P00001", 7), ("P00001", 8)]
    found = [ids(catalog.with_accession(accession)) for accession in ("P00001", "NM_00000", "NM_0000077")]
    assert found == [[7, 8], [], []]


def test_lookup_by_id(catalog):
    assert list(catalog) == GENES
    assert (catalog.get(7), catalog.get(6), catalog.get(1 << 70)) == (GENES[2], None, None)
    assert catalog.symbols([8, 70, 6, 8]) == ["ABC", "ZORP1", "", "ABC"]
    assert (catalog.successor(70), catalog.successor(71), catalog.retired) == (7, None, {70: 7})
    assert catalog.ortholog_pairs.tolist() == [[2, 7], [5, 7]]


@settings(max_examples=40)
@given(st.lists(st.text(st.characters(categories=["L"]), min_size=1, max_size=4), max_size=8))
def test_every_symbol_leads_to_its_gene(tmp_path_factory, symbols):
    folder = tmp_path_factory.mktemp("catalog")
    genes = [Gene(number, 9606, symbol) for number, symbol in enumerate(symbols, 1)]
    Catalog.write(folder, genes)
    catalog = Catalog(folder)
    assert list(catalog) == genes
    assert all(gene in catalog.named(gene.symbol) for gene in genes)
    assert catalog.named("no such gene") == []


def test_strings_come_back_from_disk(tmp_path):
    save_arrays(tmp_path, Strings.of(["α", "", "b"]).to_arrays("words"))
    words = Strings.from_arrays(load_arrays(tmp_path), "words")
    assert (list(words), words[-1], words.blob.flags.writeable) == (["α", "", "b"], "b", False)
