from functools import cache

import pytest

from genewire.documents.document import Document
from genewire.lexicon.short_forms import short_forms_in
from genewire.lexicon.vocabulary import Vocabulary
from genewire.linking.forms import Forms, find_names
from genewire.mentions.false_friends import without_false_friends
from genewire.mentions.false_genes import without_false_genes
from genewire.mentions.homonyms import Homonyms
from genewire.mentions.reading import Reading
from genewire.training.type_parts.short_form_part import Sample, short_form_part
from tests.support.toy_lexicon import ENGLISH, lexicon, read, spans_of, whole_batch

# A text, the name that the tagger finds in it, and how many articles have it.
ARTICLES = [
    ("Pollen and sneezing in allergic rhinitis (AR).", "AR", 6),
    ("Prostate growth needs the androgen receptor (AR).", "androgen receptor", 6),
    ("Growth needs extracellular regulated kinase (ERK).", "extracellular regulated kinase", 3),
    ("Nothing here is about either sense.", "Nothing", 200),
]


@cache
def part():
    sample, vocabulary = Sample(), Vocabulary(Vocabulary.build(ENGLISH, []), lexicon())
    for text, name, count in ARTICLES:
        reading = Reading([Document(1, text)], vocabulary)
        spans = spans_of(reading, name)
        for _ in range(count):
            sample.add(reading, spans._replace(own=spans.own * 0.6))
    return short_form_part(sample, lexicon())


def kept(text, *names, probability=0.6):
    reading = read(text)
    spans = spans_of(reading, *names)
    spans.own[:1] = probability
    spans = without_false_friends(reading, reading.listed(lexicon()), spans, Homonyms(part()))
    return reading.strings(spans.first, spans.last)


def test_the_senses_of_a_short_form_are_counted():
    assert short_forms_in(part()) == [
        ("AR", 6, 6, "", "allergic rhinitis"),
        ("ERK", 3, 0, "extracellular regulated kinase", ""),
    ]


def test_the_words_around_a_name_tell_its_sense():
    assert kept("Pollen causes sneezing in AR", "AR") == []
    assert kept("Prostate growth and AR", "AR") == kept("Nothing about AR", "AR") == ["AR"]


@pytest.mark.parametrize(
    ("text", "names"),
    [("the AR gene", ["AR"]), ("AR, IL6", ["AR", "IL6"]), ("AR, which is the androgen receptor", ["AR"])],
)
def test_a_name_stays_if_its_article_shows_it_to_be_a_gene(text, names):
    assert kept(f"Pollen causes sneezing by {text}", *names) == names


def test_a_sure_mention_stays():
    assert kept("Pollen causes sneezing in AR", "AR", probability=0.99) == ["AR"]


def test_what_patients_have_is_no_gene_unless_it_is_an_official_symbol():
    assert kept("Patients with ERK1 were seen.", "ERK1") == []
    assert kept("Patients with ERK1 loss were seen.", "ERK1") == ["ERK1"]
    assert kept("Patients with MET were seen.", "MET") == ["MET"]


def test_a_principal_component_is_no_gene():
    assert kept("PC3 explained 9% of the total variance.", "PC3") == []
    assert kept("PC3 cleaves proinsulin.", "PC3") == ["PC3"]


@pytest.mark.parametrize(
    ("text", "partner"),
    [("ERK rose.", "extracellular regulated kinase"), ("An early red knot (ERK).", "early red knot")],
)
def test_a_short_form_has_its_customary_long_form_unless_its_article_defines_it(text, partner):
    reading = read(text)
    forms = Forms(reading, spans_of(reading, "ERK"))
    names = find_names(reading, lexicon(), forms, Homonyms(part()).long_forms, lists=True)
    assert names.texts[names.partner[0]] == partner


def test_a_list_of_genes_does_not_go_on_into_the_next_text():
    reading, spans = whole_batch(("We measured IL6,", "IL6"), ("AR brings sneezing in the pollen season.", "AR"))
    spans.own[1] = 0.6
    spans = without_false_friends(reading, reading.listed(lexicon()), spans, Homonyms(part()))
    assert reading.strings(spans.first, spans.last) == ["IL6"]


@pytest.mark.parametrize("names", [("rs693", "rs-693"), ("rs-693", "rs693")])
def test_each_spelling_is_a_variant_or_not_on_its_own(names):
    reading, spans = whole_batch(*((f"We typed {name}.", name) for name in names))
    spans = without_false_genes(reading, reading.listed(lexicon()), spans, None)
    assert reading.strings(spans.first, spans.last) == ["rs-693"]
