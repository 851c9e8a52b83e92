"""What decisions teach the starter. The curators' habits are invented, and so are their articles."""

import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.learning import model_check
from genewire.learning.check_evidence import Evidence
from genewire.learning.teaching import ENOUGH_SEEN, Material, teach
from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.species import MOUSE
from genewire.lexicon.usage import SEEN, Usage
from genewire.linking.species_features import prior_if_silent
from genewire.models import stages
from genewire.relevance.adapter import adapter_arrays
from genewire.training import adapter_training
from genewire.training.curated_articles import Curated
from tests.support.tagging import found, starter

MAPK3, MOUSE_MAPK3, TP53, PCSK1, IL6, MOUSE_IL6, ACTB = 5595, 26417, 7157, 5122, 3569, 16193, 60
OTHERS = {"BRCA1": 672, "EGFR": 1956, "KRAS": 3845, "PTEN": 5728, "STAT3": 6774, "SOX2": 6657, "TLR4": 7099}
TYPES = "gene", "family"
NEW = "The JAK2 gene activates ERK in human tumour cells.", "Levels were normalised to the ACTB gene."


def taught(material, model=None):
    return starter().retaught(teach(model or starter(), material, lambda _: None))


def usage(model, name):
    (key,) = name_keys([name]).key.tolist()
    return {gene: count for (one, gene), count in Usage(model.taught).tallies()[0].items() if one == key}


def mouse_prior(model, title):
    findings, *_ = stages.tag(model, [Document(9, title)]).findings.values()
    return findings.candidates[prior_if_silent][findings.candidates.tax_id == MOUSE].max()


def articles(pmids):
    """These curators take ERK for MAPK3, and want no gene that is only a control."""
    some = []
    for pmid in pmids:
        symbol = random.Random(pmid).choice(list(OTHERS))
        citation = Document(pmid, f"The {symbol} gene activates ERK in {pmid} patients.", NEW[1])
        some.append(Curated(citation, frozenset({OTHERS[symbol], MAPK3}), frozenset({ACTB}), complete=True))
    return some


TAUGHT, HELD_OUT = articles(range(1, ENOUGH_SEEN + 1)), articles(range(101, 111))


@cache
def adapted():
    return taught(Material(TAUGHT, HELD_OUT))


def test_nothing_teaches_nothing():
    assert teach(adapted(), Material(), print) == {}


@pytest.mark.parametrize(
    ("title", "right", "wrong", "name", "counts"),
    [
        ("The p53 gene binds the IL-6 gene.", {TP53}, set(), "p53", {SEEN: 1, TP53: 1}),
        ("The p53 gene binds the IL-6 gene.", {TP53}, set(), "IL-6", {}),
        ("The p53 gene binds the IL-6 gene.", set(), {TP53}, "p53", {SEEN: 1}),
        ("The p53 gene binds the IL-6 gene.", {MOUSE_IL6}, {IL6}, "IL6", {SEEN: 1, IL6: 1}),
        ("Phosphorylation of ERK in mice.", {MOUSE_MAPK3}, set(), "ERK", {SEEN: 1, MAPK3: 1}),
        ("ERK1 is an ERK in human cells.", {MAPK3}, set(), "ERK", {}),
        ("The p53 gene binds.", {2**31 - 5}, set(), "p53", {}),
    ],
)
def test_a_decision_counts_for_the_name_that_it_is_about(title, right, wrong, name, counts):
    model = taught(Material([Curated(Document(1, title), frozenset(right), frozenset(wrong))]))
    assert usage(model, name) == counts


def test_a_correction_of_a_name_counts_as_an_article():
    assert usage(taught(Material(names=[("PC-1", [PCSK1]), ("PC1", [])])), "PC1") == {SEEN: 2, PCSK1: 1}


@pytest.mark.parametrize("source", ["curated", "indexed"])
def test_the_species_of_decided_or_indexed_genes_passes_to_articles_with_the_same_words(source):
    citations = [Document(pmid, "IL-6 expression after burrowing and gnawing.") for pmid in range(1, 6)]
    by_source = {
        "curated": [Curated(citation, frozenset({MOUSE_IL6})) for citation in citations],
        "indexed": [(citation, {MOUSE_IL6}) for citation in citations],
    }

    model, title = taught(Material(**{source: by_source[source]})), "STAT3 expression in burrowing and gnawing."
    assert mouse_prior(model, title) > mouse_prior(starter(), title) + 0.02


def test_curators_of_mice_alone_do_not_make_the_indexs_other_articles_mice():
    def citation(pmid, topic):
        return Document(pmid, f"Expression of the IL-6 gene was raised and the protein was secreted in {topic}.")

    curated = [Curated(citation(pmid, "burrowing"), frozenset({MOUSE_IL6})) for pmid in range(1, 41)]
    other = citation(99, "smokers")
    models = starter(), taught(Material(curated)), taught(Material(curated, sample=[other]))
    before, alone, anchored = (mouse_prior(model, other.title) for model in models)
    assert alone - before > 0.1 > 0.05 > abs(anchored - before)


def test_enough_seen_articles_adapt_the_scorer_to_the_curators_habits():
    before, after = (found(*NEW, model=model, cutoff=model.cutoff, types=TYPES) for model in (starter(), adapted()))
    assert (MAPK3 in before["ERK"], before["ACTB"]) == (False, [ACTB])
    assert after == {"JAK2": before["JAK2"], "ERK": [MAPK3], "ACTB": []}
    assert len(stages.annotate(adapted(), [Document(1, *NEW)], TagOptions(types=TYPES)).mentions) == len(after)


def test_too_few_or_unseen_articles_do_not_adapt_it():
    for some in (TAUGHT[1:], [replace(article, complete=False) for article in TAUGHT]):
        assert not adapter_arrays(taught(Material(some, HELD_OUT)).taught)


def test_an_adapter_serves_only_if_it_agrees_better_with_the_held_out_decisions():
    contrary = [replace(one, right=one.right - {MAPK3} | {ACTB}, wrong=frozenset()) for one in HELD_OUT]
    assert not adapter_arrays(taught(Material(TAUGHT, contrary), adapted()).taught)


def test_the_current_adapter_stays_until_a_new_one_is_better(monkeypatch):
    current = adapted()
    monkeypatch.setattr(adapter_training, "_OWN_PENALTY", 1e6)
    monkeypatch.setattr(adapter_training, "_BORROWED_PENALTY", 1e6)
    kept = taught(Material(TAUGHT, HELD_OUT), current).taught
    assert np.array_equal(kept["adapter.weights"], adapted().taught["adapter.weights"])


def test_the_check_refuses_a_model_that_agrees_worse_with_the_curators(monkeypatch):
    monkeypatch.setattr(model_check._Trial, "_against_probe", lambda trial: None)
    evidence = Evidence(curated=HELD_OUT)
    assert model_check.check(starter(), adapted(), evidence).better
    assert "curators' held-out articles fell" in model_check.check(adapted(), starter(), evidence).faults[0]

    silent = [Curated(one.citation, one.right - {MAPK3}) for one in HELD_OUT]
    assert not model_check.check(adapted(), starter(), Evidence(curated=silent)).faults


@pytest.mark.parametrize(
    "options", [{}, {"method": "crf"}, {"method": "dictionary"}, {"families": "member"}, {"tax_ids": (10090,)}]
)
def test_an_adapted_model_keeps_the_stages_promises(options):
    citations = [Document(1, *NEW), Document(2, "No name here."), Document(3, "ERK and PI3K, in mice lacking Pten.")]
    tagged = stages.tag(adapted(), citations, TagOptions(**options))
    together = stages.score(adapted(), stages.Tagged.from_bytes(adapted(), tagged.to_bytes()))
    alone = [stages.annotate(adapted(), [citation], TagOptions(**options)).assignments for citation in citations]
    columns = ["concept", "confidence", "mentions"]
    assert together.assignments[columns].tolist() == np.concatenate(alone)[columns].tolist()
    places = together.mentions[["article", "start"]].tolist()
    assert len(set(places)) == len(places)
