import gzip

import pytest
from click.testing import CliRunner

from genewire.lexicon.gene_sources import WELL_STUDIED, Sources, well_studied_species
from genewire.lexicon.gene_tables import read_genes
from genewire.lexicon.link_tables import read_gene2accession, read_gene2pubmed, read_history, read_orthologs
from genewire.system.downloads import Downloader, DownloadError
from genewire_services.cli.main import main
from tests.lexicon.gene_tables import HUMAN_FILE, gene_info, publish_ncbi


@pytest.fixture
def ncbi(mirror):
    publish_ncbi(mirror)
    return mirror


@pytest.fixture
def sources(tmp_path):
    return Sources(tmp_path / "home" / "sources")


def download(sources, *tax_ids, **options):
    with Downloader(attempts=3, pause=0) as downloader:
        return sources.download(downloader, tax_ids, **options)


def test_the_command_keeps_only_the_chosen_species_and_remembers_them(ncbi, sources):
    def run(*arguments):
        result = CliRunner().invoke(main, ["sources", *arguments], env={"GENEWIRE_HOME": str(sources.folder.parent)})
        assert result.exit_code == 0, result.output
        return result.output

    assert "tables for human are" in run("--source", ncbi.url, "--species", "human")
    assert read_gene2pubmed(sources.gene2pubmed)[1].tolist() == [900000001]
    assert read_orthologs(sources.orthologs).tolist() == [[900000001, 22059]]
    assert read_history(sources.history) == {29974: 900000001}
    assert sources.gene2accession is None

    assert "human, pig, yeast" in run("--species", "4932,pig", "--accessions")
    assert [gene.symbol for gene in read_genes(sources.gene_tables)] == ["CDC28", "ZORP1", "PIG1"]
    assert read_gene2accession(sources.gene2accession, {"AB000001", "AB000002"}) == {"AB000001": {900000001}}
    assert len(read_orthologs(sources.orthologs)) == 2


def test_a_species_is_well_studied_by_its_articles_not_its_rows(ncbi):
    rows = [f"4932\t1\t{number}\n7\t{number}\t1\n" for number in range(WELL_STUDIED)]
    ncbi.publish("gene2pubmed.gz", gzip.compress(f"#tax_id\tGeneID\tPubMed_ID\n{''.join(rows)}".encode()))
    with Downloader() as downloader:
        assert well_studied_species(downloader, ncbi.url, lambda *_: None) == {559292}


def test_rows_across_blocks_survive_a_cut_off_download(ncbi, sources):
    rows = "".join(f"{(9606, 96060, 19606)[pmid % 3]}\t1\t{pmid}\n" for pmid in range(600_000))
    ncbi.publish("gene2pubmed.gz", gzip.compress(f"#tax_id\tGeneID\tPubMed_ID\n{rows}".encode(), 1))
    ncbi.fail("gene2pubmed.gz", "cut off", 503)
    download(sources, 9606, url=ncbi.url)
    assert read_gene2pubmed(sources.gene2pubmed)[2].tolist() == list(range(0, 600_000, 3))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<html>", "not whole gzip"),
        (gzip.compress(b"a\tb\n"), "header"),
        (gzip.compress(b"#tax_id\t" * 99)[:-9], "gzip"),
    ],
    ids=["html", "other table", "truncated"],
)
def test_a_failed_refresh_leaves_the_old_tables(ncbi, sources, content, cause):
    download(sources, 9606, url=ncbi.url)
    before = {path: path.read_bytes() for path in sources.folder.iterdir() if path.is_file()}
    ncbi.publish("gene_history.gz", content)
    with pytest.raises(DownloadError, match=f"gene_history.gz: .*{cause}"):
        download(sources, 559292)
    assert {path: path.read_bytes() for path in sources.folder.iterdir() if path.is_file()} == before
    assert ncbi.requests.count(HUMAN_FILE) == 2


def test_a_species_without_genes_is_refused(ncbi, sources):
    with pytest.raises(DownloadError, match="no genes of taxon 123"):
        download(sources, 123, url=ncbi.url)
    assert not sources.exists()


def test_a_placeholder_is_no_gene(ncbi, sources):
    ncbi.publish("gene_info.gz", gzip.compress(gene_info((4530, 1, "NEWENTRY"), (9823, 2, "PIG1")).encode()))
    with pytest.raises(DownloadError, match=r"no genes of rice$"):
        download(sources, 4530, 9823, url=ncbi.url)


@pytest.mark.parametrize(("asked", "filed"), [(4530, 39947), (39947, 39947), (284812, 4896), (4896, 284812)])
def test_a_species_is_found_under_either_of_its_taxa(ncbi, sources, asked, filed):
    ncbi.publish("gene_info.gz", gzip.compress(gene_info((asked, 1, "NEWENTRY"), (filed, 2, "abc1")).encode()))
    ncbi.publish("gene2pubmed.gz", gzip.compress(b"#tax_id\tGeneID\tPubMed_ID\n%d\t2\t10\n" % filed))
    download(sources, asked, url=ncbi.url)
    assert [gene.symbol for gene in read_genes(sources.gene_tables)] == ["abc1"]
    assert read_gene2pubmed(sources.gene2pubmed)[1].tolist() == [2]


def test_only_what_changed_is_fetched_again(ncbi, sources):
    rows = download(sources, 9606, url=ncbi.url)
    ncbi.sent.clear()
    assert (download(sources), ncbi.sent) == (rows, {})

    ncbi.publish(HUMAN_FILE, gzip.compress(gene_info((9606, 7, "NEW1")).encode()))
    sources.history.unlink()
    ncbi.fail("gene_orthologs.gz", 404)
    with pytest.raises(DownloadError):
        download(sources)
    assert set(ncbi.sent) == {HUMAN_FILE, "gene_history.gz"}
    ncbi.sent.clear()
    assert (download(sources), ncbi.sent) == (rows, {})
    assert [gene.symbol for gene in read_genes(sources.gene_tables)] == ["NEW1"]

    assert download(sources, 559292)["gene2pubmed.gz"] == 2
