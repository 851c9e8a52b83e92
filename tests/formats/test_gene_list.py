import pytest

from genewire.errors import GenewireError
from genewire.formats.gene_list import read_names, resolve, split_names
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.gene import Gene


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    folder = tmp_path_factory.mktemp("catalog")
    genes = [
        Gene(672, 9606, "BRCA1", xrefs=("Ensembl:ENSG00000012048", "HGNC:1100")),
        Gene(7157, 9606, "TP53", "tumor protein p53", synonyms=("p53",)),
        Gene(2768677, 7227, "p53"),
        Gene(5460, 9606, "POU5F1", synonyms=("Oct-4",)),
        Gene(12189, 10090, "Brca1"),
        Gene(1, 9606, "A1BG"),
        Gene(3423, 9606, "IDS"),
        Gene(4065, 9606, "LY75", synonyms=("DEC-205", "Septin-14", "14-3-3", "Oct-11")),
        Gene(45352, 7227, "my"),
    ]
    Catalog.write(folder, genes)
    return Catalog(folder)


@pytest.mark.parametrize(
    "text",
    [
        "BRCA1\nTP53\nPOU5F1",
        "\ufeffbrca1\r\n\r\ntp53\r\n,,\r\npou5f1\r\n",
        "BRCA1, TP53;POU5F1,",
        "BRCA1 TP53  POU5F1",
        '"BRCA1"\t"TP53"\t"POU5F1"',
        "'BRCA1', 'TP53', 'POU5F1'",
        "# a comment\nBRCA1\nTP53\nBRCA1\nOct-4",
        "ENSG00000012048.23\ntumor protein p53\n5460",
        "my hits, 2024\n\nGENE SYMBOL\nBRCA1\nTP53\nPOU5F1",
        "rank,Gene,log2FC\n1,BRCA1,2.5\n2,TP53,-1\n3,POU5F1,NA",
        "Symbol;Note\nBRCA1;my\nTP53;\nPOU5F1;A1BG",
        "BRCA1\t1\nTP53\t0.5\nPOU5F1\t1",
        '"","baseMean","padj"\n"BRCA1",1,1e-5\n"TP53",3.2,NA\n"POU5F1",1,1',
        "baseMean\tpadj\nBRCA1\t1\t1e-5\nTP53\t3.2\tNA\nPOU5F1\t1\t1",
        "gene\tpadj\n1\tBRCA1\t1e-5\n2\tTP53\tNA\n3\tPOU5F1\t1",
        "672\t0.5\n7157\t1\n5460\t1",
        "672,7157\n5460",
        "IDs\n672.0\n7157.0\n5460.0",
        "gene_id;score\n672;2,5\n7157;1,5\n5460;1",
        "672;2,5\n7157;1,5\n5460;1",
        "BRCA1\t1,234.5\nTP53\t−1\nPOU5F1\t#N/A",
        "BRCA1,1,1\nTP53,1,\nPOU5F1,,1",
        "note\tsymbol\nup, a lot; twice\tBRCA1\ndown\tTP53\n\tPOU5F1",
        'note,symbol\n"the ""best"", 1",BRCA1\nGO:1;GO:2,TP53\na|b,POU5F1',
        "Gene list\ngene,rank\nBRCA1,1\nTP53,1\nPOU5F1,1",
        "Genes, 2024\nrank,gene\n1,BRCA1\n2,TP53\n3,POU5F1",
        "Gene list\nBRCA1,1\nTP53,1\nPOU5F1,1",
        "symbol,type\nBRCA1,gene\nTP53,gene\nPOU5F1,gene",
    ],
)
def test_a_list_as_people_save_it(catalog, text):
    found = resolve(catalog, split_names(text))
    assert (found.gene_ids, found.problems()) == ([672, 7157, 5460], [])


def test_a_title_row_is_reported_and_its_words_are_not_genes(catalog):
    found = resolve(catalog, split_names("my best genes\nBRCA1\nNOSUCH1"))
    assert (found.gene_ids, found.unresolved) == ([672], ["my best genes", "NOSUCH1"])
    assert resolve(catalog, split_names("BRCA1 1\nTP53 1")).gene_ids == [672, 7157]


@pytest.mark.parametrize(
    "date",
    [
        "1-Mar",
        "2. Sept.",
        "01. Mär",
        "Mar-11",
        "1.3.24",
        "9/2",
        "2-Sep",
        "Sep-02",
        "01/03/2024",
        "2024-09-02 00:00:00",
        "45352",
        "2.31E+13",
    ],
)
def test_a_spreadsheets_dates_are_called_out(catalog, date):
    found = resolve(catalog, split_names(f"BRCA1\n{date}\nTP53"))
    assert (found.gene_ids, found.dates) == ([672, 7157], [date])
    assert "spreadsheet" in found.problems()[0]


def test_names_that_look_like_headers_or_dates_are_genes(catalog):
    assert resolve(catalog, split_names("BRCA1\nIDS\nTP53")).gene_ids == [672, 3423, 7157]
    for name in ("DEC-205", "Septin-14", "14-3-3", "Oct-11"):
        assert resolve(catalog, [name]).gene_ids == [4065]


def test_a_title_does_not_turn_a_tables_numbers_into_genes(catalog):
    found = resolve(catalog, split_names("My hits\nDay two\nBRCA1\t1\nTP53\t1\nPOU5F1\t1"))
    assert (found.gene_ids, found.unresolved) == ([672, 7157, 5460], ["My hits", "Day two"])


def test_case_and_species_choose_among_genes(catalog):
    assert resolve(catalog, ["Brca1"]).gene_ids == resolve(catalog, ["BRCA1"], [10090]).gene_ids == [12189]
    assert [gene.gene_id for gene in resolve(catalog, ["BRCA1"]).matches[0].others] == [12189]
    assert [resolve(catalog, ["p53"], species).gene_ids for species in ((), [7227])] == [[7157], [2768677]]
    assert resolve(catalog, ["45352", "672"]).gene_ids == [45352, 672]


def test_limits(catalog, tmp_path):
    with pytest.raises(GenewireError, match="limit of 5,000 names"):
        resolve(catalog, [f"G{n}" for n in range(5001)])
    (tmp_path / "list").write_text("\n,,\n")
    with pytest.raises(GenewireError, match="list: holds no gene names"):
        read_names(tmp_path / "list")
