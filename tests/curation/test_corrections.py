from concurrent.futures import ThreadPoolExecutor
from types import NoneType

import pytest

from genewire import GenewireError, Query
from genewire.curation import recording
from genewire.curation.curating import ConflictError
from genewire.documents.concepts import Concept
from genewire.index import schema
from genewire.index.annotator import Annotator
from genewire.index.corrections.log import Correction
from genewire.index.database import writing
from genewire.index.stored_concepts import gene_concept
from genewire.index.writes import write_rows
from genewire.models.entity_types.sequence_variants import VARIANT
from tests.support.curated_index import IL6, MOUSE_IL6, PCSK1, PKD1, TP53
from tests.support.indexes import citation_row, table_rows

ARTICLES = {
    1: f"[PC1|{PKD1}|0.9] cleaves proinsulin, and [IL-6|{IL6}|0.6] rises in mice without Trp53",
    2: f"[PC-1|{PKD1}|0.8], the product of [PKD1|{PKD1}|0.8], in cysts",
    3: f"[p53|{TP53}|0.3] in melanoma",
    4: "The guardian of the genome",
}


def linked(curated, pmid):
    return {mention.text: mention.gene_ids for mention in curated.index.article(pmid).mentions}


def test_each_correction_is_obeyed_marked_and_undone(curated):
    curated.load(ARTICLES)
    before, alice = curated.index.articles([1, 2, 3, 4]), curated.alice
    made = [
        alice.reject(1, "PKD1", note="prohormone convertase"),
        alice.replace(1, "IL6", species="mouse"),
        alice.accept(3, "TP53"),
        alice.add(4, "TP53", words="guardian"),
    ]
    assert [curated.genes(pmid) for pmid in (1, 3, 4)] == [{"Il6": True}, {"TP53": True}, {"TP53": True}]
    assert (linked(curated, 1), linked(curated, 4)) == ({"PC1": [], "IL-6": [MOUSE_IL6]}, {"guardian": [TP53]})
    assert curated.index.counts([PKD1, IL6, MOUSE_IL6, TP53]) == {PKD1: 1, MOUSE_IL6: 1, TP53: 2}
    assert curated.found(Query(genes=["TP53"], topic="genome")) == [4]
    assert curated.found(Query(species="mouse", since="1d")) == [1]
    assert alice.corrections() == made
    assert (made[0].curator, made[0].words, made[0].confidence) == ("alice", ("PC1",), pytest.approx(0.9))

    curated.bob.undo(*(correction.id for correction in made))
    assert curated.index.articles([1, 2, 3, 4]) == before
    assert curated.found(Query(genes=["TP53"], topic="genome", min_confidence=0)) == []
    assert (alice.corrections(), len(alice.corrections(history=True))) == ([], 8)


def test_a_correction_outlasts_revisions_versions_and_a_deletion(curated):
    curated.load(ARTICLES)
    curated.alice.reject(1, PKD1)
    curated.alice.accept(1, IL6)
    revised = f"[PC1|{PKD1}|0.99] and IL-6"
    for titles, version in ({1: revised}, 1), ({1: revised}, 2), ({1: None}, 2):
        curated.load(titles, version=version)
        assert curated.genes(1) == {"IL6": True}
    curated.load({1: None})
    assert curated.found("IL6") == []
    curated.load({1: revised})
    assert linked(curated, 1) == {"PC1": [], "IL-6": [IL6]}


@pytest.mark.parametrize("rolled_back", [False, True])
def test_a_correction_follows_a_gene_whose_id_is_retired(on_sqlite, rolled_back):
    """PKD1 is taken to be the former ID of PCSK1. A model from before the retirement knows of no successor."""
    known, later = (PCSK1, PKD1) if rolled_back else (PKD1, PCSK1)
    on_sqlite.load(dict.fromkeys((1, 2, 3), f"[PC1|{known}|0.9]"))
    signed = {
        "curator": "alice",
        "concept": gene_concept(known, ""),
        "former_ids": {PKD1: PCSK1} if rolled_back else {},
    }
    made = [Correction(action="reject", pmid=1, **signed), Correction(action="accept", pmid=2, **signed)]
    with writing(on_sqlite.engine) as connection:
        recording.record(connection, [*made, Correction(action="reject", name="PC1", **signed)], Annotator())
    on_sqlite.load(
        dict.fromkeys((1, 2, 3), f"[PC1|{later}|0.9]"), successor={}.get if rolled_back else {PKD1: PCSK1}.get
    )
    assert table_rows(on_sqlite.engine, schema.assignments, "pmid", "gene_id", "curated") == [(2, later, True)]


def test_a_correction_of_a_name_covers_later_articles_but_not_an_accepted_pair(curated):
    curated.load(ARTICLES | {5: f"[PC1|{PKD1}|0.7] in cilia"})
    alice = curated.alice
    alice.accept(5, "PKD1")
    assert alice.preview_name("PC1", "PKD1").pmids == [1, 2]
    assert curated.found("PKD1") == [1, 2, 5]
    never = alice.correct_name("PC1", "PKD1")
    curated.load({6: f"[PC1|{PKD1}|0.9] again"})
    assert (curated.found("PKD1"), linked(curated, 2)) == ([2, 5], {"PC-1": [], "PKD1": [PKD1]})
    assert alice.corrections(6) == [never]
    with pytest.raises(GenewireError, match="already says that PC1 is never PKD1"):
        alice.correct_name("PC-1", "PKD1", "PCSK1")
    alice.undo(never.id)
    assert curated.found("PKD1") == [1, 2, 5, 6]
    alice.correct_name("PC1", "PKD1", "PCSK1")
    assert (curated.found(PCSK1), curated.index.article(6).genes[0].confidence) == ([1, 2, 6], 0.9)


@pytest.mark.parametrize("name_first", [False, True])
def test_a_name_and_an_articles_own_corrections_give_the_same_in_either_order(on_sqlite, name_first):
    titles = dict.fromkeys((1, 2), f"[PC1|{PKD1}|0.9]")
    on_sqlite.load(titles)
    alice = on_sqlite.alice
    steps = [
        lambda: (alice.reject(1, PKD1), alice.replace(2, PKD1, TP53)),
        lambda: alice.correct_name("PC1", "PKD1", "PCSK1"),
    ]
    for step in reversed(steps) if name_first else steps:
        step()
    expected = [{"PCSK1": True}, {"TP53": True}]
    assert [on_sqlite.genes(pmid) for pmid in titles] == expected
    on_sqlite.load(titles)
    assert [on_sqlite.genes(pmid) for pmid in titles] == expected


@pytest.mark.parametrize("revised", ["Nothing now", None])
def test_an_article_that_loses_a_name_no_longer_lists_its_correction(on_sqlite, revised):
    on_sqlite.load({1: f"[PC1|{PKD1}|0.9]"})
    never = on_sqlite.alice.correct_name("PC1", "PKD1")
    assert on_sqlite.alice.corrections(1) == [never]
    on_sqlite.load({1: revised})
    assert on_sqlite.alice.corrections(1) == []


def test_a_correction_of_a_variant_follows_its_genes_new_id(curated):
    """PKD1 is taken to be the former ID of PCSK1. The model finds the variant in articles 1 and 2, but not in 3."""
    old, new = (Concept(VARIANT, f"NCBIGene:{gene_id}:p.R80Q", "p.R80Q") for gene_id in (PKD1, PCSK1))

    def load(variant, rank, annotator):
        found = {1: {variant.number: 0.9}, 2: {variant.number: 0.3}, 3: {}}
        with writing(curated.engine) as connection:
            write_rows(connection, [citation_row(pmid, found[pmid], rank=rank) for pmid in found], annotator)

    load(old, 2, Annotator())
    actions = {1: "reject", 2: "accept", 3: "add"}
    made = [Correction(action=action, curator="alice", pmid=pmid, concept=old) for pmid, action in actions.items()]
    with writing(curated.engine) as connection:
        recording.record(connection, made, Annotator())
    load(new, 4, Annotator(successor={PKD1: PCSK1}.get))
    rows = table_rows(curated.engine, schema.concept_assignments, "pmid", "concept", "curated")
    assert rows == [(2, new.number, True), (3, new.number, True)]
    assert curated.index.concepts([new.number]) == {new.number: new}


def test_the_queue_has_what_nobody_has_seen_and_corrections_whose_words_are_gone(curated):
    def queued(query=None, **options):
        return [hit.article.pmid for hit in curated.bob.queue(query, **options).hits]

    curated.load(ARTICLES)
    assert (queued(), queued(offset=1), queued(Query(species="mouse"))) == ([1, 2], [2], [])
    assert queued(Query(genes=["PKD1"]), order="uncertain") == [2, 1]
    rejection, seen = curated.alice.reject(1, "PKD1"), curated.alice.seen(1)
    assert (queued(), curated.bob.queue().total, curated.bob.queue().second_looks) == ([2], 1, [])

    curated.load({1: f"[Polycystin-1|{PKD1}|0.9] in cysts"})
    assert curated.genes(1) == {}
    for query in (None, Query(genes=["PKD1"]), Query(species="human")):
        assert curated.bob.queue(query).second_looks == [rejection]
    assert curated.bob.queue(Query(species="mouse")).second_looks == []
    again = curated.bob.seen(1)
    assert curated.bob.queue().second_looks == []
    curated.bob.undo(seen.id, again.id, rejection.id)
    assert (queued(), curated.bob.queue().second_looks) == ([1, 2], [])


def test_the_later_of_two_curators_counts_unless_told_to_stop(on_sqlite):
    on_sqlite.load(ARTICLES)
    first = on_sqlite.alice.reject(1, "PKD1")
    with pytest.raises(ConflictError, match="alice has just rejected PKD1"):
        on_sqlite.bob.accept(1, "PKD1", unless_after=0)
    second = on_sqlite.bob.accept(1, "PKD1", unless_after=first.id)
    assert on_sqlite.genes(1)["PKD1"]
    on_sqlite.bob.undo(second.id)
    assert "PKD1" not in on_sqlite.genes(1)


def test_of_two_curators_who_disagree_at_the_same_moment_one_is_told(curated):
    pmids = range(1, 9)
    curated.load(dict.fromkeys(pmids, ARTICLES[1]))
    with ThreadPoolExecutor(2) as threads:
        for pmid in pmids:
            rivals = curated.alice.accept, curated.bob.reject
            attempts = [threads.submit(decide, pmid, PKD1, unless_after=0) for decide in rivals]
            assert {type(attempt.exception()) for attempt in attempts} == {ConflictError, NoneType}
    made = curated.alice.corrections()
    assert curated.found("PKD1") == [correction.pmid for correction in made if correction.action == "accept"]


def test_other_types_are_corrected_like_genes(curated):
    curated.load(ARTICLES)
    alice = curated.alice
    alice.add(3, "melanoma", type="disease")
    (disease,) = curated.index.article(3, types="disease").concepts
    assert (disease.id, disease.mentions, disease.curated) == ("MESH:D008545", 1, True)
    alice.replace(3, "melanoma", "asthma")
    alice.add(4, "MESH:D008687")
    assert [curated.found(Query(disease=name)) for name in ("melanoma", "asthma")] == [[], [3]]
    assert curated.found(Query(chemical="metformin")) == [4]
    assert curated.index.article(4).concepts == []


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda alice: alice.reject(9, "PKD1"), "PMID 9 is not in the index"),
        (lambda alice: alice.seen(2**70), "is not a PMID"),
        (lambda alice: alice.reject(3, "PKD1"), r"does not have PKD1 \(human, 5310\); it has TP53"),
        (lambda alice: alice.add(3, "BRCA1/2"), "several genes"),
        (lambda alice: alice.add(3, "PKD1", words="cysts"), "does not have the words 'cysts'"),
        (lambda alice: alice.replace(3, "TP53", "TP53"), "only be replaced by another gene"),
        (lambda alice: alice.replace(3, "TP53"), "needs the right concept"),
        (lambda alice: alice.seen(3, note="x" * 2001), "over the limit"),
        (lambda alice: alice.correct_name(" - ", "TP53"), "is empty"),
        (lambda alice: alice.undo(1), "there is no correction 1"),
    ],
)
def test_what_cannot_be_done_is_refused_and_writes_nothing(on_sqlite, attempt, message):
    on_sqlite.load(ARTICLES)
    with pytest.raises(GenewireError, match=message):
        attempt(on_sqlite.alice)
    assert on_sqlite.alice.corrections(history=True) == []
