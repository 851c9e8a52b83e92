"""A curator of one species: what names mean on an article, and what a mark as seen covers."""

import pytest

from genewire import GenewireError, Query
from genewire.evaluation.gold_labels import read_gold
from tests.support.curated_index import IL6, MOUSE_IL6, PKD1, TP53, YEAST_UBR1, CuratedIndex
from tests.support.models import genewire

HUMAN_UBR1, MOUSE_UBR1 = 197131, 22222
YEAST, MOUSE, BOTH, WORM, UNSAID = range(1, 6)
ARTICLES = {
    YEAST: "Autophagy in Saccharomyces cerevisiae",
    MOUSE: "Sepsis in Balb/c mice",
    BOTH: "Sepsis in mice and humans",
    WORM: "Ageing in Caenorhabditis elegans",
    UNSAID: f"[Ubr1|{HUMAN_UBR1}|0.9] and [Doa10|10299|0.9] degrade it, as does the [E3|{MOUSE_UBR1}|0.1]",
}
TWO_SPECIES = f"[Il6|{MOUSE_IL6}|0.9] and [p53|{TP53}|0.9]"


@pytest.fixture
def loaded(on_sqlite, monkeypatch):
    on_sqlite.load(ARTICLES)
    monkeypatch.setenv("GENEWIRE_HOME", str(on_sqlite.home))
    return on_sqlite


def queued(curated, **query):
    return sorted(hit.article.pmid for hit in curated.bob.queue(Query(**query)).hits)


def test_an_added_name_means_the_gene_of_the_articles_species(loaded):
    asked = [(YEAST, "Atg8"), (YEAST, "Ubr1"), (MOUSE, "IL6"), (MOUSE, "p53"), (BOTH, "Il6"), (WORM, "DAF-16")]
    asked += [(MOUSE, "human PKD1"), (MOUSE, "HGNC:1100"), (MOUSE, "wg")]
    taken = [loaded.alice.add(pmid, name).concept.number for pmid, name in asked]
    assert taken == [852200, YEAST_UBR1, MOUSE_IL6, 22059, MOUSE_IL6, 172981, PKD1, 672, 34009]
    with pytest.raises(GenewireError, match=r"CD4 \(human, 920\) or Cd4 \(mouse, 12504\); give its species"):
        loaded.alice.add(BOTH, "CD4")
    with pytest.raises(GenewireError, match="is about yeast, where the model knows no IL6"):
        loaded.alice.add(YEAST, "IL6")
    for pmid, name in (WORM, "p53"), (YEAST, "Sae2"):  # the starter lacks cep-1's name p53, and yeast SAE2
        with pytest.raises(GenewireError, match=f"{name} is no name of"):
            loaded.alice.add(pmid, name)


@pytest.mark.parametrize("names", [("Ubr1",), ("UBR1",), ("UBR1", "UBR1")])
def test_the_gene_that_is_replaced_is_the_one_that_is_shown(loaded, names):
    made = loaded.alice.replace(UNSAID, *names, species="yeast")
    assert (made.concept.number, made.replacement.number) == (HUMAN_UBR1, YEAST_UBR1)


def test_a_replacement_that_is_read_as_the_same_gene_says_so(loaded):
    with pytest.raises(GenewireError, match="Doa10 was read as that same gene; give the right gene's species"):
        loaded.alice.replace(UNSAID, "MARCHF6", "Doa10")


@pytest.mark.parametrize(
    ("text", "options", "pairs", "said"),
    [
        ("PMID,Gene,Taxon,Stage\n3,IL6,10090,adult\n", [], ["Il6 (mouse"], "Column 'Stage' was not read"),
        ("PMID,Gene\n2,IL6\n1,Atg8\n3,CD4\n", [], ["ATG8 (yeast", "Il6 (mouse"], "PMID 3 on line 4: CD4 may be"),
        (f"3\tIL6\n3\t{TP53}\n", ["--species", "mouse"], ["Il6 (mouse"], "another species (PMID 3 on line 2)"),
        ("PMID,Gene,Species\n3,IL6,mouse\n3,IL6,moose\n", [], ["Il6 (mouse"], "does not know its species"),
    ],
)
def test_an_import_takes_the_species_of_the_row_the_option_or_the_article(loaded, text, options, pairs, said):
    (path := loaded.home / "pairs.csv").write_text(text)
    result = genewire("curate", "import", path, "--dry-run", "--list", *options)
    assert [line.removeprefix("added ").split(",")[0] for line in result.stdout.splitlines()[:-1]] == pairs
    assert (said in result.stderr, "1 mouse" in result.stderr) == (True, True)


def test_a_mark_for_one_species_leaves_the_article_in_the_other_queues(curated, tmp_path):
    curated.load({1: TWO_SPECIES, 2: f"[Il6|{MOUSE_IL6}|0.9] alone"})
    curated.alice.all_seen([1, 2], species="mouse")
    assert (queued(curated, species="mouse"), queued(curated, genes=[MOUSE_IL6])) == ([], [])
    assert (queued(curated, species="human"), queued(curated)) == ([1], [1])
    corpus = b"".join(curated.alice.export("pubtator", seen_only=True))
    assert (b"alone" in corpus, b"p53" in corpus) == (True, False)

    (table := tmp_path / "corrections.tsv").write_bytes(b"".join(curated.alice.export()))
    with CuratedIndex(tmp_path / "other", f"sqlite:///{tmp_path / 'other.sqlite'}") as other:
        other.load({1: TWO_SPECIES})
        assert other.bob.import_file(table).unread_columns == []
        assert (queued(other, species="mouse"), queued(other, species="human")) == ([], [1])
    with pytest.raises(GenewireError, match="--format pubtator"):
        read_gold(table)
    curated.bob.seen(1, species="human")
    assert b"p53" in b"".join(curated.alice.export("pubtator", seen_only=True))


def test_a_gene_that_a_revision_brings_is_queued_and_is_not_gold_until_seen(curated):
    def gold():
        return b"".join(curated.alice.export("pubtator", seen_only=True)).decode()

    curated.load({1: f"[p53|{TP53}|0.9] and IL-6"})
    curated.alice.seen(1)
    curated.alice.add(1, "BRCA1")
    curated.load({1: f"[p53|{TP53}|0.9] and [IL-6|{IL6}|0.9]"}, version=2)  # as from a later model
    assert (queued(curated), str(TP53) in gold(), str(IL6) in gold()) == ([], True, False)
    curated.load({1: f"[p53|{TP53}|0.9] and [PC1|{PKD1}|0.9]"}, version=3)
    assert (queued(curated), queued(curated, genes=[PKD1]), queued(curated, genes=[TP53]), gold()) == ([1], [1], [], "")
    curated.alice.seen(1)
    assert (queued(curated), str(PKD1) in gold()) == ([], True)


def test_several_articles_are_marked_together_or_not_at_all(loaded):
    with pytest.raises(GenewireError, match="PMID 999 is not in the index"):
        loaded.alice.all_seen([1, 999])
    assert loaded.alice.corrections() == []
    marked = genewire("curate", "seen", "PMID:1", "--species", "yeast").stdout
    assert marked == "Correction 1: marked PMID 1 as seen for yeast.\n"


def test_the_preview_of_a_name_tells_of_other_letter_cases_and_of_how_the_gene_was_read(loaded):
    assert loaded.alice.preview_name("ubr1", "UBR1").notes == ["Letter case counts, so this does not cover Ubr1."]
    assert "POL2 is taken as POLE (human" in loaded.alice.preview_name("Pol II", "POL2").notes[0]
