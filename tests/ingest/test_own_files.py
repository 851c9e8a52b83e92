"""Own files over NLM's, and what is new, through the commands and the real model."""

from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from genewire.index.annotator import Annotator
from genewire.index.baseline import remove_outdated
from genewire.search import Index, Query
from genewire_services.cli.main import main
from tests.support.cluster import Cluster
from tests.support.medline import invented_record, write_medline

BRCA1, TP53 = (f"Mutations of the {gene} gene in human breast cancer." for gene in ("BRCA1", "TP53"))
MOUSE = "Expression of the Pax7 gene in mouse muscle."
FACTS = (
    "<Journal><JournalIssue><PubDate><Year>1977</Year></PubDate></JournalIssue><Title>Cases</Title></Journal>"
    '<ELocationID EIdType="doi">10.1000/1</ELocationID>'
    "<Abstract><AbstractText>We sequenced the human KRAS gene.</AbstractText></Abstract>"
    "<PublicationTypeList><PublicationType>Retracted Publication</PublicationType></PublicationTypeList>"
)
MESH = b"<MeshHeadingList><MeshHeading><DescriptorName>Humans</DescriptorName></MeshHeading></MeshHeadingList>"


def genewire(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def run(*arguments):
    return genewire("run", "--processes", 1, *arguments)


def full_record(pmid, title):
    return invented_record(pmid, title, FACTS).replace(b"</Article>", b"</Article>" + MESH)


def nlm(cluster, number, *records, deleted=(), year=25, folder="."):
    return write_medline(cluster.folder / folder / f"pubmed{year}n{number:04}.xml", records, deleted)


def own(cluster, name, titles):
    path = cluster.folder / name
    path.write_text("".join(f"{pmid}|t|{title}\n{pmid}|a|\n\n" for pmid, title in titles.items()))
    return path


def article(pmid):
    with Index() as index:
        return index.article(pmid)


def new_since(moment, gene):
    with Index() as index:
        return {hit.article.pmid for hit in index.search(Query(genes=gene, since=moment)).hits}


@pytest.fixture
def here(tmp_path, monkeypatch):
    with Cluster(tmp_path) as cluster:
        monkeypatch.setenv("GENEWIRE_HOME", str(cluster.settings.home))
        yield cluster


def test_an_export_that_is_run_again_destroys_nothing_and_unloads_without_a_trace(here, database_url, monkeypatch):
    monkeypatch.setenv("GENEWIRE_DB", database_url)
    with Cluster(here.folder / "view", database_url) as view:
        run(nlm(here, 1, full_record(1, BRCA1), full_record(2, TP53)))
        with Index() as index:
            (export := here.folder / "export.pubtator").write_bytes(b"".join(index.export("pubtator")))
        run(nlm(here, 2, deleted=[2]))
        before, first = view.contents(), article(1)
        assert (first.retracted, first.year, first.mesh, first.doi) == (True, 1977, ("Humans",), "10.1000/1")

        said = run(export)
        assert "ignored the annotations of 2 records" in said
        assert "1 record not shown, since NLM has deleted" in said
        assert (article(1), article(2)) == (first, None)
        export.unlink()
        assert "from 2 articles" in genewire("unload", export)
        assert view.contents() == before


def test_a_changed_title_is_tagged_together_with_what_it_lacks(here):
    run(nlm(here, 1, full_record(1, BRCA1), full_record(2, TP53)), own(here, "mine.pubtator", {1: TP53, 3: BRCA1}))
    merged, alike = article(1), article(2)
    assert {gene.symbol for gene in merged.genes} == {"TP53", "KRAS"}
    assert (merged.mentions, merged.genes, merged.retracted) == (alike.mentions, alike.genes, True)
    assert "1 fewer" in genewire("unload", "mine.pubtator")
    assert (article(1).title, article(3)) == (BRCA1, None)


def test_unload_takes_every_load_of_one_path_and_nothing_else(here):
    for pmid in (1, 2):
        run(own(here, "a.pubtator", {pmid: BRCA1}))
    run(own(here, "b.pubtator", {2: TP53}), update := nlm(here, 1, full_record(3, BRCA1)))
    assert "cannot be unloaded" in genewire("unload", here.folder / "a.pubtator", update, status=1)
    assert "is not one of your files" in genewire("unload", here.folder / "elsewhere/a.pubtator", status=1)
    assert article(1)
    genewire("unload", here.folder / "a.pubtator")
    assert (article(1), article(2).title) == (None, TP53)
    assert "is not one of your files" in genewire("unload", here.folder / "a.pubtator", status=1)


def test_the_services_give_the_same_layers(here, postgres_url, redis_server):
    first, second = own(here, "a.pubtator", {1: TP53, 2: TP53, 3: TP53}), own(here, "b.pubtator", {1: MOUSE})
    paths = [nlm(here, 1, full_record(1, BRCA1), deleted=[2]), first, second]
    run(*paths)
    with Cluster(here.folder / "services", postgres_url, redis_server.url) as services:
        services.command("submit", *paths)
        assert "still being loaded" in services.command("unload", first, status=1).stderr
        services.start("parse", "tag", "score")
        services.drain()
        assert services.contents() == here.contents()
        services.command("unload", second)
        genewire("unload", second)
        assert services.contents() == here.contents()


def test_an_outdated_year_is_said_to_store_nothing_and_does_not_return_from_under_an_own_file(here):
    mine = own(here, "mine.pubtator", {2: TP53})
    run(nlm(here, 1, full_record(2, BRCA1)), mine, nlm(here, 1, full_record(1, BRCA1), year=26, folder="baseline"))
    remove_outdated(here.engine, 26, Annotator())
    for _ in range(2):
        said = run(nlm(here, 2, full_record(3, BRCA1)))
        assert "nothing stored, since its year is outdated" in said
        assert "Indexed 0 records" in said
    assert article(2).title == TP53
    genewire("unload", mine)
    assert (article(2), article(3)) == (None, None)


def test_only_updates_and_own_files_are_new(here):
    start = datetime.now(UTC)
    run(nlm(here, 1, invented_record(1, BRCA1), invented_record(2, TP53), folder="baseline"))
    run(nlm(here, 2, invented_record(3, BRCA1)), "--baseline")
    run(nlm(here, 3, invented_record(1, BRCA1), invented_record(2, BRCA1), invented_record(4, BRCA1)))
    run(own(here, "mine.pubtator", {5: BRCA1}))
    assert new_since(start, "BRCA1") == {2, 4, 5}


def test_an_added_species_makes_no_old_paper_new(here):
    first = nlm(here, 1, *(invented_record(pmid, MOUSE) for pmid in (1, 2, 3)))
    run(first, "--species", "fly")
    start = datetime.now(UTC)
    revised = [invented_record(1, MOUSE), invented_record(2, f"{MOUSE} A correction."), invented_record(4, MOUSE)]
    run(nlm(here, 2, *revised), first)
    with Index() as index:
        assert index.count("18509") == 4
    assert new_since(start, "18509") == {4}


def test_a_name_that_two_files_have_is_ambiguous_and_repeated_loads_are_counted(here):
    (here.folder / "more").mkdir()
    for pmid, name in enumerate(["a.pubtator", "a.pubtator", "more/a.pubtator"], 1):
        run(own(here, name, {pmid: BRCA1}))
    assert "is the name of several" in genewire("unload", "a.pubtator", status=1)
    assert genewire("status").count("in the last of 2 loads") == 1


def test_a_reissue_takes_back_what_it_lacks_and_names_the_files_beneath(here):
    first = nlm(here, 1, full_record(1, BRCA1))
    run(first, nlm(here, 2, full_record(2, BRCA1), deleted=[1]))
    assert "only an earlier issue of this file said of 2 articles" in run(nlm(here, 2, full_record(3, BRCA1)))
    assert f"these again: {first.name}" in genewire("status")
    run(first)
    assert [bool(article(pmid)) for pmid in (1, 2, 3)] == [True, False, True]
    assert "again" not in genewire("status")
