import numpy as np
import pytest

from genewire.documents.document import Document
from genewire.lexicon.mesh_entries import Entry, Source
from genewire.lexicon.mesh_habits import IndexedNames, habit_arrays
from genewire.lexicon.mesh_keys import meaning_key, stems
from genewire.lexicon.mesh_lexicon import MeshLexicon
from genewire.lexicon.mesh_types import DISEASE, as_section
from genewire.lexicon.vocabulary import Descriptor, Vocabulary
from genewire.linking.mesh_candidates import MeshNames
from genewire.linking.mesh_lookups import Route
from genewire.linking.mesh_modifiers import with_modifiers
from genewire.mentions.mesh_spans import settled_spans
from genewire.mentions.reading import Reading
from genewire.mentions.spans import Spans
from genewire.models.mesh_tagger import candidate_finder
from genewire.relevance.mesh_confidence import adjusted
from genewire.relevance.mesh_scorer import with_heading
from genewire.training.mesh_link_training import LinkedFold
from genewire.training.second_pass_training import Found
from tests.support.mesh import EXAMPLES, small_tables


@pytest.fixture(scope="module")
def finder(tmp_path_factory):
    return candidate_finder(small_tables(tmp_path_factory.mktemp("mesh")))


@pytest.fixture(scope="module")
def lexicon():
    names = "Chronic Pancreatitis", "Lung Cancer", "Breast Cancer"
    entries = [Entry(DISEASE, f"MESH:D00000{at}", {name: Source.HEADING}) for at, name in enumerate(names)]
    return MeshLexicon(MeshLexicon.arrays(entries, np.zeros(len(entries), int)))


def read(text, *marked):
    """Each mark is the last place of some words, with its probabilities as a disease and as a chemical."""
    vocabulary = Vocabulary(Vocabulary.build(["the"], [Descriptor(["Anemia"], ["C15"], [])]))
    reading = Reading([Document(1, text)], vocabulary)
    words, disease, chemical = zip(*marked, strict=True)
    start = np.array([text.rindex(one) for one in words])
    first, last = reading.touched(np.zeros(len(words), int), start, start + list(map(len, words)))
    return reading, Spans(first, last, np.float32(disease), np.float32(chemical))


def reached(finder, text, words, route):
    hits = finder.find(MeshNames(*read(text, (words, 1, 0))))[0].hits
    return {finder.concepts[concept].name for concept in hits.concept[hits.route == route].tolist()}


@pytest.mark.parametrize(
    ("name", "route", "concepts"),
    [
        ("breast and ovarian cancer", Route.MEMBER, {"Breast Neoplasms", "Ovarian Neoplasms"}),
        (
            "tumours of the breast, ovary or kidney",
            Route.MEMBER,
            {f"{o} Neoplasms" for o in ("Breast", "Ovarian", "Kidney")},
        ),
        ("gross renal carcinoma", Route.SITE, {"Kidney Neoplasms"}),
        ("pseudoanaemia", Route.ENDING, {"Anemia"}),
        ("severe anaemia", Route.HEAD, {"Anemia"}),
        ("breast inventoma", Route.SPELLING, {"Breast Neoplasms"}),
    ],
)
def test_routes_to_a_concept(finder, name, route, concepts):
    assert reached(finder, name, name, route) == concepts


def test_a_short_form_means_what_its_long_form_does(finder):
    assert reached(finder, "Atopic dermatitis (AD) is common. AD", "AD", Route.SPELLING) == {"Atopic Dermatitis"}


def test_a_short_form_takes_its_long_forms_type(lexicon):
    reading, spans = read("Carbon monoxide (CMO) binds. CMO", ("Carbon monoxide", 0, 0.9), ("CMO", 0.95, 0))
    spans = settled_spans(reading, reading.listed(lexicon), spans)
    assert reading.strings(spans.first, spans.last) == ["Carbon monoxide", "CMO", "CMO"]
    assert (spans.kindred > spans.own).all()


def test_a_span_grows_to_the_mesh_name_around_it(lexicon):
    reading, spans = read("In chronic pancreatitis", ("pancreatitis", 0.9, 0))
    spans = settled_spans(reading, reading.listed(lexicon), spans)
    assert reading.strings(spans.first, spans.last) == ["chronic pancreatitis"]


@pytest.mark.parametrize(
    ("before", "members"),
    [("In lung and ", "lung and "), ("In men, breast, lung, or ", "breast, lung, or "), ("In smokers and ", "")],
)
def test_a_span_grows_over_the_members_of_its_list(lexicon, before, members):
    reading, spans = read(f"{before}ovarian cancer", ("ovarian cancer", 0.9, 0))
    spans = settled_spans(reading, reading.listed(lexicon), spans)
    assert reading.strings(spans.first, spans.last) == [f"{members}ovarian cancer"]


def test_a_short_form_within_a_name_is_spelt_out(finder):
    text = "Atopic dermatitis (AtD) is common, as is severe AtD"
    assert reached(finder, text, "severe AtD", Route.HEAD) == {"Atopic Dermatitis"}


def test_a_training_article_is_not_linked_by_its_own_annotations(finder, lexicon):
    reading, spans = read("Anaemic", ("Anaemic", 1, 0))
    assert finder.find(MeshNames(reading, spans))[0].hits.annotated.any()
    candidates = LinkedFold(finder, lexicon, Found(EXAMPLES, reading, spans)).candidates
    assert not candidates.hits.annotated.any()
    assert not candidates.usage.any()


@pytest.mark.parametrize(("before", "grown"), [("In breast ", "breast "), ("In lung ", ""), ("Those with ", "")])
def test_a_span_grows_over_a_word_that_makes_it_another_known_name(finder, lexicon, before, grown):
    reading, spans = read(f"{before}tumours", ("tumours", 0.9, 0))
    spans = with_modifiers(reading, lexicon, spans, finder)
    assert reading.strings(spans.first, spans.last) == [f"{grown}tumours"]


def test_a_salt_is_part_of_its_drugs_name(finder, lexicon):
    reading, spans = read("Metformin HCl or sodium", ("Metformin", 0, 0.9), ("HCl", 0, 0.9), ("sodium", 0, 0.9))
    spans = settled_spans(reading, reading.listed(lexicon), spans)
    assert reading.strings(spans.first, spans.last) == ["Metformin HCl", "sodium"]
    assert [finder.concepts.names[at] for at in finder.find(MeshNames(reading, spans))[0].concept] == ["Metformin"]


def test_a_long_form_overrules_the_usual_sense_of_its_short_form(finder):
    assert reached(finder, "Atopical dermopathy (AD)", "AD", Route.SHORT_FORM) == {"Atopic Dermatitis"}
    assert reached(finder, "Aortic diameter (AD)", "AD", Route.SHORT_FORM) == set()


def test_an_unlisted_name_reaches_the_heading_of_the_articles_that_use_it(tmp_path, finder):
    key, anemia = meaning_key(DISEASE.code, stems("chlorosis")), finder.concepts.position(DISEASE, "MESH:D000006")
    articles = [IndexedNames([key], [anemia, at], {}) for at in range(3)]
    finder = candidate_finder(small_tables(tmp_path) | as_section("habits", habit_arrays(articles)))
    assert reached(finder, "chlorosis", "chlorosis", Route.INDEXED) == {"Anemia"}


def test_a_pair_worth_reporting_reaches_the_cutoff_and_the_others_stay():
    low, worth, high = adjusted(np.array([0.2, 0.43, 0.9]), np.zeros(3, bool), cutoff=0.5)
    assert (low, high) == pytest.approx((0.2, 0.9))
    assert 0.5 <= worth < 0.55


def test_only_a_heading_moves_the_confidence():
    plain, headed = with_heading(np.array([0.3, 0.3]), np.array([False, True]))
    assert plain == pytest.approx(0.3)
    assert 0.5 < headed < 1
