import csv
import gzip
import io

import pytest

from genewire.errors import InputError
from genewire.lexicon.gene import Gene
from genewire.lexicon.gene_tables import read_genes
from genewire.lexicon.link_tables import (
    read_accessions,
    read_gene2accession,
    read_gene2pubmed,
    read_history,
    read_orthologs,
)
from genewire.lexicon.species import tax_id
from tests.lexicon.gene_tables import gene_info

GENE_INFO = gene_info(
    (9606, 1, "ZORP1", "ZP-1|ZRP", "MIM:600001|HGNC:HGNC:7|AllianceGenome:HGNC:7", "zorpin 1, long"),
    (9606, 2, "QUX2", "-", "-", 'quxin B" subunit', "protein-coding", '"odd quxin|quxin; type 2'),
    (10090, 3, "Zorp1"),
    (10116, 4, "Zorp1"),
    (9606, 5, "NEWENTRY", "-", "-", "-", "other"),
    (9606, 6, "LOC6", "-", "-", "an enhancer", "biological-region"),
    (63221, 7, "ND1"),
)


@pytest.fixture
def read(tmp_path):
    def read(*texts, **options):
        paths = [tmp_path / f"table{number}.txt" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return {gene.gene_id: gene for gene in read_genes(paths, **options)}

    return read


def resaved(text, delimiter, quoting=csv.QUOTE_MINIMAL):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(line.split("\t") for line in text.splitlines())
    return file.getvalue()


def test_gene_info_gives_names_and_ids_of_what_articles_name(read):
    genes = read(GENE_INFO)
    assert list(genes) == [1, 2, 3, 4]
    assert genes[1] == Gene(
        1, 9606, "ZORP1", "zorpin 1, long", "protein-coding", ("ZP-1", "ZRP"), (), ("MIM:600001", "HGNC:7")
    )
    assert genes[2].designations == ('"odd quxin', "quxin; type 2")


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + GENE_INFO.replace("\n", "\r\n"),
        "My genes, 2024\n\n" + GENE_INFO.replace("\n", "\n\t\t\n"),
        GENE_INFO.replace("GeneID", "GENEID").replace("#tax_id", "Tax ID"),
        GENE_INFO.partition("\n")[2],
        "My genes\n" + resaved(GENE_INFO.partition("\n")[2], ";", csv.QUOTE_ALL).replace("\r", ";\r"),
        GENE_INFO + GENE_INFO,
        resaved(GENE_INFO, ","),
        resaved(GENE_INFO, ";", csv.QUOTE_ALL) + ";;;\n",
        resaved(GENE_INFO, "\t"),
        gzip.compress(GENE_INFO.encode(), mtime=0),
    ],
    ids=[
        "windows",
        "title",
        "case",
        "headless",
        "headless and resaved",
        "joined",
        "comma",
        "semicolon",
        "quoted",
        "gzip",
    ],
)
def test_a_resaved_table_gives_the_same_genes(read, variant):
    assert read(variant) == read(GENE_INFO)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("", "no header found"),
        ("ZORP1\tzed\n", "columns gene and name"),
        (gene_info(), "no rows"),
        (GENE_INFO[:-45] + "\n9606\t9\tCUT", "cut off"),
        (gzip.compress(GENE_INFO.encode(), mtime=0)[:-20], "truncated"),
        (GENE_INFO.encode("utf-16-le"), "UTF-16"),
        (gene_info((9606, "x1", "A")), "line 2: expected a numeric ID"),
        (gene_info((9606, 9, "2-Sep")), "spreadsheet"),
        ("gene\tname\n1-Mar\tx\n", "spreadsheet"),
        ("gene\tname\n\nZorp1\tzed\n", "line 3: Zorp1 could be gene 3 .* 4 "),
        ("gene\tname\n1\tSep-02\n", "spreadsheet"),
        ("gene,name\n1,zorpin, long\n", "line 2: the row has more cells"),
        ("gene\tname\nNOPE\tzed\n", "no gene has the symbol 'NOPE'"),
        ("gene\tname\n99\tzed\n", "give its symbol and species"),
        ("gene\tname\n1\t\n\tzed\n", "line 3: .*no gene"),
        ("gene\tname\tspecies\nZorp1\tzed\tunicorn\n", "line 2: unknown species"),
        ("HGNC ID\tApproved symbol\nHGNC:7\tZORP1\n", "NCBI Gene ID"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(read, table, cause):
    with pytest.raises(InputError, match=rf"table1\.txt: .*{cause}"):
        read(GENE_INFO, table)


def test_own_names_go_by_id_or_symbol_in_any_order_of_files(read):
    own = "Gene,Synonyms,Species\n2.0,Q2|the quxin,\nZORP1,Z1,\nzorp1,rZ1,rat\n"
    new = "gene_id\tsymbol\ttax_id\tname\n99\tNEW9\t9606\tnovelin nine\n"
    genes = read(own, new, GENE_INFO)
    assert (genes[2].synonyms, genes[2].designations[-1]) == (("Q2",), "the quxin")
    assert (genes[1].synonyms[-1], genes[3].synonyms, genes[4].synonyms) == ("Z1", (), ("rZ1",))
    assert genes[99] == Gene(99, 9606, "NEW9", designations=("novelin nine",))


def test_omim_gives_the_names_of_genes_but_not_of_diseases(read, data):
    titles = "# Copyright\n" + (data / "gene-formats/mimTitles.header.txt").read_text().strip()
    titles += "\nAsterisk\t600001\tZORPIN 1; ZORP1\tZED PROTEIN; ZEDP;; OLD ZED, FORMERLY; OZ, FORMERLY\t\n"
    titles += "Number Sign\t600002\tQUX SYNDROME; QXS\t\t\nPlus\t600003\tQUXIN TWO; QX2\t\t\n# The end\n"
    genemap = (data / "gene-formats/genemap2.header.txt").read_text().strip()
    genemap += "\nchr1\t1\t2\t1p\t\t600003\tQUX2, QXB\tQuxin b\tQUX2\t2\t\t\t\t\nchr1\t1\t2\t1p\t\t600004\tLOCUS\tx\n"
    genes = read(titles, genemap, "#MIM number\tGeneID\ttype\n600002\t2\tphenotype\n", GENE_INFO)
    assert genes[1].synonyms == ("ZP-1", "ZRP", "ZEDP", "OZ")
    assert genes[1].designations == ("ZORPIN 1", "ZED PROTEIN", "OLD ZED")
    assert genes[2].synonyms == ("QXB", "QX2")


def test_a_refresh_keeps_old_names_and_moves_a_retired_genes_to_its_successor(read):
    base = read(GENE_INFO).values()
    genes = read(gene_info((9606, 1, "ZORPA")), "gene\tname\n2\tmine\n", base=base, retired={2: 1, 4: 0})
    assert list(genes) == [1, 3]
    assert (genes[1].symbol, genes[1].synonyms) == ("ZORPA", ("ZORP1", "ZP-1", "ZRP", "QUX2", "mine"))


def test_the_published_layouts(data):
    folder = data / "gene-formats"
    paths = [*folder.glob("[DS]*.gene_info.gz"), folder / "hgnc_complete_set.first2000.txt.gz"]
    genes = {gene.gene_id: gene for gene in read_genes(paths)}
    assert {gene.tax_id for gene in genes.values()} == {7955, 9606, 559292}
    assert genes[30037].xrefs == ("ZFIN:ZDB-GENE-980526-104", "Ensembl:ENSDARG00000021948")
    assert (genes[852457].symbol, "YBR160W" in genes[852457].synonyms) == ("CDC28", True)
    assert genes[503538].synonyms == ("FLJ23569", "NCRNA00181", "A1BGAS", "A1BG-AS")
    assert genes[503538].designations[0] == "non-protein coding RNA 181"
    custom = {gene.gene_id: gene for gene in read_genes([data / "genes/hgnc_custom_download.tsv.gz"])}
    assert custom[503538].synonyms == genes[503538].synonyms
    assert custom[503538].xrefs == ("HGNC:37133", "Ensembl:ENSG00000268895")


def test_a_species_under_two_taxa_has_each_gene_once(tmp_path):
    yeast = (4932, 1, "atp6"), (4932, 2, "NEWENTRY"), (559292, 3, "ATP6"), (559292, 4, "CDC28")
    others = (4530, 5, "NEWENTRY"), (39947, 6, "LOC6"), (284812, 7, "NEWENTRY"), (4896, 8, "cdc2")
    (tmp_path / "genes").write_text(gene_info(*yeast, *others))
    found = {gene.symbol: gene.tax_id for gene in read_genes([tmp_path / "genes"])}
    assert found == {"ATP6": 559292, "CDC28": 559292, "LOC6": tax_id("rice"), "cdc2": tax_id("fission yeast")}
    assert [tax_id(number) for number in ("4932", "39947", "4896")] == [559292, 4530, 284812]


def test_published_link_tables(data):
    history = read_history(data / "gene-formats/gene_history.rat.sample")
    assert (len(history), history[369142], history[369155]) == (40, 369187, 0)
    accessions = read_gene2accession(data / "gene-formats/selected_gene2accession.gz", {"NM_001090", "XX_1"})
    assert accessions == {"NM_001090": {23}}
    assert {("NM_001090", 23), ("NP_001081", 23), ("Q8NE71", 23)} <= set(
        read_accessions(data / "gene-formats/selected_gene2accession.gz")
    )
    assert read_orthologs(data / "genes/gene_orthologs.derived.gz")[:2].tolist() == [[1, 117586], [1, 140656]]


def test_links_and_chains_of_successors(tmp_path):
    path = tmp_path / "table"
    path.write_text("PubMed_ID,GeneID,tax_id\n30,2,9606\n")
    assert [column.tolist() for column in read_gene2pubmed(path)] == [[9606], [2], [30]]
    path.write_text("article,gene,taxon\n30,2,9606\n")
    with pytest.raises(InputError, match="no header found"):
        read_gene2pubmed(path)
    rows = (2, 1), (3, 2), ("-", 5), (5, 4), (7, 6), (6, 7)
    path.write_text("".join(f"9606\t{new}\t{old}\tX\t20200101\n" for new, old in rows))
    assert read_history(path) == {1: 3, 2: 3, 4: 0, 5: 0, 6: 0, 7: 0}
