"""`genewire curate`, its imports and exports, and the marks in what other commands write."""

import csv
import json

import pytest

from genewire import GenewireError, Query
from genewire.documents.concepts import GENE
from genewire.evaluation.gold_labels import read_gold
from genewire.formats.corpora import read_corpus
from genewire.training.examples import examples
from tests.support.curated_index import IL6, MOUSE_IL6, PCSK1, PKD1, TP53, CuratedIndex
from tests.support.models import genewire
from tests.support.serving import serving

ARTICLES = {
    1: f"[PC1|{PKD1}|0.9] cleaves proinsulin, and [IL-6|{IL6}|0.6] rises in mice",
    2: f"[PC-1|{PKD1}|0.8] in cysts",
    3: "The guardian of the genome",
}


@pytest.fixture
def curated(on_sqlite, monkeypatch):
    on_sqlite.load(ARTICLES)
    monkeypatch.setenv("GENEWIRE_HOME", str(on_sqlite.home))
    monkeypatch.setenv("GENEWIRE_CURATOR", "alice")
    return on_sqlite


def curate(*arguments, **options):
    return genewire("curate", *arguments, **options)


def rows(result):
    return list(csv.DictReader(result.stdout.splitlines(), delimiter="\t"))


def written(curated, text, name="pairs.tsv"):
    (curated.home / name).write_text(text)
    return curated.home / name


def test_a_days_work_on_the_command_line(curated):
    assert "curated" not in rows(genewire("export"))[0]
    cursor = curated.index.changes().cursor
    assert [row["pmid"] for row in rows(curate("queue", "PKD1", "--format", "tsv"))] == ["1", "2"]
    assert curate("reject", 1, "PKD1").stdout == "Correction 1: rejected PKD1 (human, 5310) on PMID 1.\n"
    assert "by Il6 (mouse, 16193)" in curate("replace", 1, "IL6", "--species", "mouse").stdout
    curate("add", 3, "TP53", "--note", "no name")
    curate("accept", 2, PKD1)
    assert "overrules correction 4, by alice" in curate("reject", 2, "pkd1", "--curator", "bob").stderr
    assert (
        "undid correction 5, by bob: rejected PKD1 (human, 5310) on PMID 2" in curate("undo", "--curator", "bob").stdout
    )
    curate("seen", 1, 2)
    assert "1 of 1 unseen article" in curate("queue", "--order", "uncertain").stderr
    assert "alice  added TP53 (human, 7157) on PMID 3; no name" in curate("list", 3).stdout

    marks = [(row["pmid"], row["symbol"], row["curated"]) for row in rows(genewire("export"))]
    assert marks == [("1", "Il6", "true"), ("2", "PKD1", "true"), ("3", "TP53", "true")]
    assert "[curated] The guardian" in genewire("search", "TP53").stdout
    changes = map(json.loads, genewire("changes", "--cursor", cursor).stdout.splitlines())
    changed = {(one["pmid"], one["name"]): one["removed"] for one in changes if one["curated"]}
    assert changed == {(1, "PKD1"): True, (1, "IL6"): True, (1, "Il6"): False, (2, "PKD1"): False, (3, "TP53"): False}


def test_a_feed_obeys_corrections_and_marks_them(curated):
    curated.alice.reject(1, "PKD1")
    curated.alice.add(3, "PKD1")
    with serving(curated.home) as site:
        entries = site.get("/feed.atom", params={"genes": "PKD1"}).text.split("<entry>")[1:]
    assert [("info:pmid/3" in entry, 'term="curated"' in entry) for entry in entries] == [(True, True), (False, False)]


def test_a_name_is_corrected_only_after_its_preview_is_confirmed(curated):
    assert "in 2 articles (1, 2)" in curate("name", "PC1", "PKD1").stdout
    assert curated.found("PKD1") == [1, 2]
    assert "PC1 is PCSK1 (human, 5122), and never PKD1" in curate("name", "PC1", "PKD1", "PCSK1", "--yes").stdout
    assert curated.found(PCSK1) == [1, 2]


def test_an_exported_table_makes_another_index_the_same(curated, tmp_path):
    alice = curated.alice
    alice.correct_name("PC1", "PKD1", "PCSK1")
    alice.replace(1, "IL6", species="mouse", note='=1+1, "said" Bob')
    alice.undo(alice.reject(2, "PCSK1").id)
    curated.bob.add(3, "TP53", words="guardian")
    alice.add(3, "melanoma", type="disease")
    for decide in (alice.reject, alice.accept, alice.reject):
        decide(1, "PCSK1")
    alice.seen(3)
    path = written(curated, curate("export", "--history").stdout)
    assert "\t=1" not in path.read_text()
    with CuratedIndex(tmp_path / "other", f"sqlite:///{tmp_path / 'other.sqlite'}") as other:
        other.load(ARTICLES)
        assert other.bob.import_file(path).made.total() == 6
        assert other.bob.import_file(path).made.total() == 0
        assert other.index.articles([1, 2, 3], types="all") == curated.index.articles([1, 2, 3], types="all")
        original, copied = (
            {(one.curator, one.note, one.made_at.replace(microsecond=0)) for one in side.alice.corrections()}
            for side in (curated, other)
        )
        assert copied <= original


@pytest.mark.parametrize(
    "text",
    [
        f"#tax_id\tGeneID\tPubMed_ID\n10090\t{MOUSE_IL6}\t1\n9606\t{TP53}\t3\n",
        f"10090\t{MOUSE_IL6}\t1\n9606\t{TP53}\t3\n",
        f"1\t{MOUSE_IL6}\n3\tp53\n",
        "My pairs\nID;PMID;Gene;Species\n7;1;IL6;mouse\n\n8;PMID: 3;TP53;\n",
    ],
)
def test_pairs_are_read_in_any_layout(curated, text):
    curated.alice.import_file(written(curated, text))
    assert (curated.genes(1), curated.genes(3)) == ({"PKD1": False, "IL6": False, "Il6": True}, {"TP53": True})


def test_a_note_may_have_line_breaks(curated):
    curate("import", written(curated, 'pmid,gene,note\n3,TP53,"see\n1,PCSK1"\n', "pairs.csv"))
    assert [(row["pmid"], row["note"]) for row in rows(curate("export"))] == [("3", "see 1,PCSK1")]


def test_an_import_reports_what_it_passes_over_and_is_undone_whole(curated):
    curated.bob.reject(1, "PKD1")
    path = written(curated, "pmid\tgene\n1\tPKD1\n2\tPKD1\n2\t5310\n3\tp53\n3\tZORP99\n9\tTP53\n")
    dry = curate("import", path, "--dry-run")
    assert (dry.stdout, curated.genes(3)) == ("pairs.tsv would make 2 corrections (2 add) on 2 articles.\n", {})
    for said in (
        "by hand (PMID 1 on line 2)",
        "a later row",
        "3 on line 6: No gene is called 'ZORP99'",
        "index (PMID 9 on line 7)",
        "p53 is taken as TP53",
    ):
        assert said in dry.stderr
    assert curate("import", path).stderr == dry.stderr
    assert curated.found(Query(genes=["TP53"], since="1d")) == []
    assert (curated.found("TP53"), curate("undo", "--source", path).stdout) == ([3], "Undid 2 corrections.\n")
    assert curated.found("TP53") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pmid\tgene\n3\tTP53\nx\tTP53\n", "line 3: expected a PMID"),
        ("pmid\tgene\n#N/A\tTP53\n", "line 2: expected a PMID"),
        ("#tax_id\tGeneID\n3\t7157\n", "two columns under a comment"),
        ("pmid\tgene\taction\n3\tTP53\tdelete\n", "line 2: unknown action 'delete'"),
        ("pmid\tgene\taction\n3\tTP53\treplace\n", "needs a replacement"),
        ("id\tpmid\tgene\n672\t3\t\n", "names no gene"),
        ("gene\nTP53\n", "no header found"),
        ("", "no header found"),
    ],
)
def test_a_bad_file_writes_nothing(curated, text, message):
    with pytest.raises(GenewireError, match=f"pairs.tsv: .*{message}"):
        curated.alice.import_file(written(curated, text))
    assert curated.alice.corrections() == []


@pytest.mark.parametrize("output", ["pubtator", "biocxml", "biocjson"])
def test_a_corpus_is_read_by_evaluate_and_train_and_imported_again(curated, output):
    alice = curated.alice
    made = [alice.reject(1, "PKD1"), alice.replace(1, "IL6", species="mouse"), alice.seen(1), alice.add(3, "TP53")]
    path = written(curated, curate("export", "--format", output).stdout, "corpus")
    gold = read_gold(path, GENE)
    assert (gold.pairs, list(map(gold.text, gold.spans))) == ({("1", MOUSE_IL6), ("3", TP53)}, ["IL-6"])
    learnt = examples("corpus", read_corpus(path), curated.index.model.lexicon, pytest.fail)
    assert [(len(one.labels), one.partial) for one in learnt] == [(1, False), (0, True)]
    assert b"guardian" not in b"".join(alice.export(output, seen_only=True))

    alice.undo(*(correction.id for correction in made))
    assert alice.import_file(path, complete=True).made == {"add": 2, "reject": 2, "seen": 2}
    assert (curated.genes(1), curated.genes(3)) == ({"Il6": True}, {"TP53": True})
    assert curated.index.article(1).genes[0].mentions == 1


def test_a_complete_corpus_of_abstracts_rejects_nothing_that_only_a_body_names(curated):
    curated.load({4: f"[PC1|{PKD1}|0.9] and [IL-6|{IL6}|0.9]"}, body=f"Also [p53|{TP53}|0.9].")
    corpus = written(curated, f"4|t|PC1 and IL-6\n4|a|\n4\t0\t3\tPC1\tGene\t{PKD1}\n", "gold.pubtator")
    curated.alice.import_file(corpus, complete=True)
    assert curated.genes(4) == {"PKD1": True, "TP53": False}
