import gzip

import pytest
from click.testing import CliRunner

from genewire.formats.obo import identifiers, read_terms
from genewire.lexicon import vocabulary_sources
from genewire.lexicon.mesh_tables import read_mesh
from genewire.lexicon.taxonomy import read_taxonomy
from genewire.lexicon.vocabulary_sources import VocabularySources
from genewire.system.downloads import Downloader, DownloadError
from genewire_services.cli.main import main
from tests.lexicon.gene_tables import publish_ncbi
from tests.support.vocabularies import mesh_file, publish_vocabularies, taxdump


@pytest.fixture
def urls(mirror, monkeypatch):
    """The mirror stands in for the publishers too."""
    urls = publish_vocabularies(mirror)
    monkeypatch.setattr(vocabulary_sources, "PUBLISHERS", urls)
    monkeypatch.setattr("genewire.lexicon.gene_sources.NCBI", mirror.url)
    return urls


@pytest.fixture
def sources(tmp_path):
    return VocabularySources(tmp_path / "home" / "sources")


def download(sources, **mirrors):
    with Downloader(attempts=2, pause=0) as downloader:
        return sources.download(downloader, mirrors=mirrors)


def tables(sources):
    return {path.name: path.read_bytes() for path in sources.folder.glob("*.gz")}


@pytest.mark.usefixtures("urls")
def test_the_command_fetches_only_the_types_asked_for_and_remembers_them(mirror, sources, tmp_path):
    def fetched(*arguments, home=sources.folder.parent):
        mirror.requests.clear()
        result = CliRunner().invoke(main, ["sources", *arguments], env={"GENEWIRE_HOME": str(home)})
        assert result.exit_code == 0, result.output
        return {"gene" if path.lower().startswith("gene") else path.split("/")[0] for path in mirror.requests}

    publish_ncbi(mirror)
    assert fetched("--species", "human", home=tmp_path / "other") == {"gene"}
    assert fetched("--types", "disease") == {"mesh", "mondo"}
    assert fetched() == {"mesh", "mondo"}
    assert fetched("--types", "cell-line", "--species", "human") == {"gene", "mesh", "mondo", "cellosaurus"}
    assert "nothing to download" in CliRunner().invoke(main, ["sources", "--types", "variant"]).output


def test_files_are_cut_down_resumed_and_not_fetched_twice(mirror, urls, sources):
    for name in ("mesh/desc2026.gz", "taxonomy/taxdump.tar.gz"):
        mirror.fail(name, "cut off")
    rows = download(sources, **urls)
    taxa = read_taxonomy(*sources.files.taxonomy)
    assert taxa["NCBITaxon:9999003"].parents == ["NCBITaxon:9999001"]
    assert rows["taxonomy-names.dmp.gz"] == 4
    terms = {term["id"][0]: identifiers(term, "xref") for term in read_terms(sources.files.mondo)}
    assert terms == {"MONDO:0999003": [], "MONDO:0999004": ["MESH:D000999001"]}
    mirror.sent.clear()
    assert download(sources) == rows
    assert set(mirror.sent) == {"taxonomy/taxdump.tar.gz.md5"}


def test_the_publishers_own_samples_are_read(data, mirror, urls, sources):
    samples = data / "vocabulary-formats"
    for kind in ("desc", "supp"):
        mirror.publish(f"mesh/{kind}2026.gz", (samples / f"mesh.{kind}-samples.xml.gz").read_bytes())
    mirror.publish("mondo/mondo.obo", gzip.decompress((samples / "mondo.excerpt.obo.gz").read_bytes()))
    download(sources, mesh=urls["mesh"], mondo=urls["mondo"])
    records = {record.ui: record for path in sources.files.mesh for record in read_mesh(path)}
    assert records["D000001"].names[0] == "Calcimycin"
    assert "A23187" in records["D000001"].names
    assert records["D000001"].trees[0].startswith("D03.")
    assert records["C025735"].mapped == ["D001286", "D002164", "D004338", "D012602"]
    assert {term["id"][0].split(":")[0] for term in read_terms(sources.files.mondo)} == {"MONDO"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("mesh/desc2026.gz", b"<html></html>", "not MeSH's XML"),
        ("mesh/supp2026.gz", mesh_file("SupplementalRecordSet")[:-9], "truncated"),
        ("mondo/mondo.obo", b"<html></html>", "no record"),
        ("taxonomy/taxdump.tar.gz", taxdump()[:60], "truncated"),
        ("taxonomy/taxdump.tar.gz", b"<html></html>", "not NCBI Taxonomy's dump"),
        ("taxonomy/taxdump.tar.gz", taxdump(name_length=5_000_000), "over the limit"),
    ],
    ids=["page for XML", "truncated XML", "page for OBO", "truncated dump", "page for dump", "endless line"],
)
def test_a_bad_file_is_named_and_leaves_the_old_tables(mirror, urls, sources, name, content, cause):
    download(sources, **urls)
    before = tables(sources)
    mirror.publish(name, content)
    with pytest.raises(DownloadError, match=f"{name}: .*{cause}"):
        download(sources)
    assert tables(sources) == before


def test_a_dump_that_fails_its_checksum_is_not_used(mirror, urls, sources):
    mirror.fail("taxonomy/taxdump.tar.gz", "corrupt", "corrupt")
    with pytest.raises(DownloadError, match="md5"):
        download(sources, taxonomy=urls["taxonomy"])
    assert sources.files.taxonomy is None
