from pathlib import Path

import pytest

from genewire import limits
from genewire.errors import GenewireError

CASES = Path(__file__).parents[1] / "cases" / "lists"


@pytest.mark.parametrize("expected", sorted(CASES.glob("*.expected")), ids=lambda path: path.stem)
def test_case(grounder, expected):
    found = grounder.read(expected.with_suffix(""))
    rows = [f"{match.gene.gene_id}\t{match.gene.symbol}" for match in found.matches]
    assert (rows, found.problems()) == (expected.read_text().splitlines()[1:], [])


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
        'gene,note\nBRCA1,"seen\ntwice, as was\n""KRAS"""\nTP53,"5 prime"\nPOU5F1,',
        'gene,note\nBRCA1,"stray\nTP53,"whole"\nPOU5F1,',
        'a,b,gene\n"one\ntwo","three\nfour",BRCA1\nx,y,TP53\nx,y,POU5F1',
        "ratio,gene\n#DIV/0!,BRCA1\n0.5,TP53\n0.25,POU5F1",
        "```\nBRCA1\nTP53\nPOU5F1\n```",
        "Gene list\ngene,rank\nBRCA1,1\nTP53,1\nPOU5F1,1",
        "Genes, 2024\nrank,gene\n1,BRCA1\n2,TP53\n3,POU5F1",
        "Gene list\nBRCA1,1\nTP53,1\nPOU5F1,1",
        "symbol,type\nBRCA1,gene\nTP53,gene\nPOU5F1,gene",
        "['BRCA1', 'TP53',\n 'POU5F1']",
        "array(['BRCA1', 'TP53', 'POU5F1'], dtype=object)",
        "['BRCA1' 'TP53' 'POU5F1']",
        "[672, 7157, 5460]",
        'genes <- c("BRCA1", "TP53", NA, "POU5F1")',
        "[1] BRCA1  TP53\n[3] POU5F1\nLevels: BRCA1 POU5F1 TP53",
        "0     BRCA1\n1      TP53\n2    POU5F1\nName: gene, dtype: object",
        "     gene  padj\n0   BRCA1   0.1\n1    TP53   0.2\n2  POU5F1   0.3",
        '"x"\n"1" "BRCA1"\n"2" "TP53"\n"3" "POU5F1"',
        "x\n1\tBRCA1\n2\tTP53\n3\tPOU5F1",
        ",0\n0,BRCA1\n1,TP53\n2,POU5F1",
        "0\nBRCA1\nTP53\nPOU5F1",
        "1. BRCA1\n2. TP53\n3. POU5F1",
        "- BRCA1\n- TP53\n- POU5F1",
        "| Gene | n |\n|---|---|\n| BRCA1 | 1 |\n| TP53 | 1 |\n| POU5F1 | 2 |",
        "BRCA1 1\nTP53 1\nPOU5F1 2",
        "BRCA1,TP53\nPOU5F1,BRCA1",
        "BRCA1 TP53\nPOU5F1 BRCA1",
        "BRCA1, TP53,\nPOU5F1",
        "BRCA1\nNA\nTP53\n#N/A\nPOU5F1",
        "hit,trend\nBRCA1,UP\nTP53,NS\nPOU5F1,UP",
        "UP\tBRCA1\nNS\tTP53\nUP\tPOU5F1",
        "672\tUP\n7157\tNS\n5460\tUP",
        "BRCA1,UP\nTP53,NS\nPOU5F1,UP",
        "ID,count,Entrez\n1,12,672\n2,13,7157\n3,14,5460",
        '"","entrez"\n"9",672\n"12",7157\n"13",5460',
        "Name\tTarget of the guide\nsg1\tBRCA1\nsg2\tTP53\nsg3\tPOU5F1",
        "ENSG00000012048,BRCA1\nENSG00000141510,TP53\nENSG00000204531,POU5F1",
        "BRCA1|672\nTP53|7157\nPOU5F1|5460",
        "symbol,entrez\nBRCA1,\n,7157\nPOU5F1,5460",
        "BRCA1,DNA repair associated\nTP53,tumour suppressor\nPOU5F1,stem cell factor",
        *(f"BRCA1{gap}3190\nTP53{gap}1544\nPOU5F1{gap}1376" for gap in " \t,"),
        "   3190 BRCA1\n   1544 TP53\n   1376 POU5F1",
        *(f"{heading}\nBRCA1\nTP53\nPOU5F1" for heading in ("My genes", "Top genes", "DEGs", "up", "Gen", "cluster 1")),
        "up,down\nBRCA1,MYC\nTP53,APC\nPOU5F1,PTEN",
        "sep=;\nGen;logFC\nBRCA1;1,2\nTP53;1,2\nPOU5F1;1,2",
        "# A tibble: 3 x 2\n  gene   padj\n  <chr> <dbl>\n1 BRCA1  0.01\n2 TP53  0.01\n3 POU5F1  0.01",
        "gene,go\nBRCA1,a;b\nTP53,a;b\nPOU5F1,c;d",
    ],
)
def test_a_list_as_people_save_it(grounder, text):
    found = grounder.resolve(text)
    assert (found.gene_ids, found.problems()) == ([672, 7157, 5460], [])


def test_a_table_has_an_answer_for_each_row_and_says_what_was_read(grounder):
    found = grounder.resolve(
        "Table 1\nn\tBait gene\tPrey\n1\tTP53\tMDM2\n2\t\tATM\n3\tTP53\tATR\n4\tNOSUCH1\t\n5\tp53\tEP300\n6\tMYC\t"
    )
    assert [row.status for row in found.rows] == ["exact", "blank", "exact", "unresolved", "inferred", "exact"]
    assert found.column == "Bait gene"
    assert found.notes()[:4] == [
        "Read 6 rows from column 'Bait gene'.",
        "Passed over the title 'Table 1'.",
        "Column 'Prey' holds other genes, and was not read.",
        "There is no name in 1 row.",
    ]


def test_a_line_with_two_genes_stays_one_row_in_a_column_of_names(grounder):
    found = grounder.resolve("TP53\nKRAS/NRAS\nMYC\nEGFR")
    assert ([row.status for row in found.rows], len(found.gene_ids)) == (["exact", "several", "exact", "exact"], 5)


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("connexin 26\ncaspase 3\ninterleukin 6", ["GJB2", "CASP3", "IL6"]),
        ("KRAS proto-oncogene, GTPase\nactin, beta", ["KRAS", "ACTB"]),
        ("IL 6\nCD 4\nTNF alpha", ["IL6", "CD4", "TNF"]),
        ("BRCA1\nIDS\nTP53", ["BRCA1", "IDS", "TP53"]),
        ("NOSUCH1,12\nNOSUCH2,13\nNOSUCH3,25", [None] * 3),
        ("my best guess\nBRCA1\nNOSUCH1", [None, "BRCA1", None]),
        ("NOSUCH1\t0.5\nBRCA1\t1\nTP53\t2", [None, "BRCA1", "TP53"]),
        ("KRAS\nBRCA1\t1\nTP53\t2", ["KRAS", "BRCA1", "TP53"]),
        ("KRAS,n.d.\nBRCA1,1\nTP53,2", ["KRAS", "BRCA1", "TP53"]),
        ("sample,hit\nS1,TP53\nS2,TP53\nC3,KRAS", ["TP53", "TP53", "KRAS"]),
        ('"KRAS proto-oncogene, GTPase",TP53', ["KRAS", "TP53"]),
        ("gene\tpadj\nBRCA1\t0.1", ["BRCA1"]),
        ("up\nwg\ndpp", ["up", "wg", "dpp"]),
        ("ND1\nCOX2\nCYTB", ["ND1", "COX2", "CYTB"]),
        ("1\n2\n9", ["A1BG", "A2M", "NAT1"]),
    ],
)
def test_no_row_is_lost_or_made_up(grounder, text, symbols):
    assert [row.symbol for row in grounder.resolve(text).rows] == symbols


def test_a_mix_of_species_is_pointed_out(grounder):
    assert "2 mouse, 1 human" in " ".join(grounder.resolve("Trp53\nIl6\nNrf2").notes())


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
def test_a_spreadsheets_dates_are_called_out(grounder, date):
    found = grounder.resolve(f"BRCA1\n{date}\nTP53")
    assert (found.gene_ids, found.dates) == ([672, 7157], [date])
    assert "spreadsheet" in found.problems()[0]


def test_limits(grounder, tmp_path):
    with pytest.raises(GenewireError, match="limit of 200,000 names"):
        grounder.ground(range(limits.GROUND_NAMES + 1))
    for line, limit in ("a,b\n", "200,000 names"), (",\n", "2,000,000 lines"):
        (tmp_path / "long.csv").write_text(line * (limits.LIST_LINES + 1 if "lines" in limit else 300_000))
        with pytest.raises(GenewireError, match=f"limit of {limit}"):
            grounder.read(tmp_path / "long.csv")
    many = grounder.resolve(range(1, 12_000))
    assert len(many.rows) == 11_999
    with pytest.raises(GenewireError, match="limit of 5,000 names"):
        _ = many.gene_ids
    (tmp_path / "list").write_text("\n,,\n")
    with pytest.raises(GenewireError, match="list: holds no gene names"):
        grounder.read(tmp_path / "list")


@pytest.mark.parametrize(
    ("text", "gene_ids"),
    [
        *((f"MDM2{gap}p53", [4193, 7157]) for gap in (",", ", ", "/", " and ", " vs ")),
        ("TP53,p63", [7157, 8626]),
        ("TP53,P21", [7157, 1026]),
        ("IL6,C3", [3569, 718]),
        ("cyclin D1/D2", [595, 894]),
        ("MDM2, p53 (mouse)", [17246, 22059]),
        ("p53 (mouse), p53 (rat)", [22059, 24842]),
        ("mouse Il6, human TNF, Tnf", [16193, 7124, 21926]),
        *((query, []) for query in ("BRCA1 AND BRCA2", "TP53 not MDM2", "KRAS in CRC")),
        ("Gene,Species\nIl6,rat\nIl6,10090\nIL6,Homo sapiens (Human)\nTnf,ferret\nTP53,", [24498, 16193, 3569, 7157]),
    ],
)
def test_each_name_of_a_list_is_its_own_gene(grounder, text, gene_ids):
    assert grounder.resolve(text).gene_ids == gene_ids


@pytest.mark.parametrize("gap", [", ", " "])
def test_shorthand_is_one_row_of_a_line(grounder, gap):
    names = ["TP53", "BRCA1/2", "EGFR"]
    assert [row.name for row in grounder.resolve(gap.join(names)).rows] == names


def test_a_genus_initial_needs_neither_its_point_nor_its_space(grounder):
    rows = grounder.resolve("gene,species\nlgg-1,C.elegans\nlgg-1,C elegans\nATG8,S.cerevisiae\nlgg-1,C.elgans\n").rows
    assert [row.species for row in rows] == ["worm", "worm", "yeast", None]
    assert rows[-1].why == "a name for a species that is not recognised"


def test_the_notes_on_a_clinical_panel_are_to_the_point(grounder):
    found = grounder.resolve("Gene;Inheritance\nGJB2;AR\nDFNB31;AR\nMYO7A;AR/AD\nKARS;AR\nPAX6;AD\nOTOF;AR")
    _, whirlin, synthetase = found.notes()
    assert whirlin == "DFNB31 is taken as WHRN (human, 25861)."
    assert synthetase.startswith("KARS is taken as KARS1 (human, 3735)")
