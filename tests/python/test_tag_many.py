import numpy as np
import pandas as pd
import pytest

import genewire
from genewire import GenewireError
from genewire.models import article_tagging
from tests.python.conftest import SAMPLE

BRCA1, TP53 = "Mutations of the BRCA1 gene in women.", "The TP53 gene in human tumours."
TEXTS = [
    BRCA1,
    "",
    "Nothing is named here.",
    "  The <i>TP53</i> gene &amp; more.\n\nWe   sequenced the\u00a0KRAS gene in patients. ",
    "The TP53 gene in women.\nWe sequenced the\u2009KRAS gene.",
    BRCA1,
]


def symbols(articles):
    return [[gene.symbol for gene in article.genes] for article in articles]


@pytest.mark.parametrize("container", [list, iter, np.array, pd.Series])
def test_each_text_gets_what_it_gets_alone_however_the_batches_fall(container, monkeypatch):
    monkeypatch.setattr(article_tagging, "_BATCH_TEXTS", 2)
    articles = genewire.tag_many(container(TEXTS), types="all")
    assert articles == [genewire.tag(text, types="all") for text in TEXTS]
    for text, article in zip(TEXTS, articles, strict=True):
        assert all(text[mention.start : mention.end] == mention.text for mention in article.mentions)
    assert symbols(articles)[3] == ["KRAS", "TP53"]


def test_titles_and_abstracts_get_the_genes_of_their_file(tmp_path):
    without_mesh = (f"{one.pmid}|t|{one.title}\n{one.pmid}|a|{one.abstract}\n\n" for one in genewire.tag_file(SAMPLE))
    (tmp_path / "sample.pubtator").write_text("".join(without_mesh))
    filed = list(genewire.tag_file(tmp_path / "sample.pubtator"))
    frame = pd.DataFrame({"title": [one.title for one in filed], "abstract": [one.abstract or None for one in filed]})
    assert any(one.genes for one in filed)
    for given in frame, zip(frame.title, frame.abstract, strict=True):
        assert [one.mentions for one in genewire.tag_many(given)] == [one.mentions for one in filed]


def test_missing_texts_keep_their_places():
    texts = [None, BRCA1, float("nan"), pd.NA, (None, None), (pd.NA, TP53)]
    assert symbols(genewire.tag_many(texts)) == [[], ["BRCA1"], [], [], [], ["TP53"]]
    assert genewire.tag_many([]).to_pandas().empty


def test_rows_join_the_frame_that_the_texts_came_from():
    frame = pd.DataFrame({"note": [TP53, None, BRCA1]}, index=pd.Index(["c", "a", "b"], name="patient"))
    articles = genewire.tag_many(frame.note)
    joined = frame.join(articles.to_pandas())
    assert joined.name.dropna().to_dict() == {"c": "TP53", "b": "BRCA1"}
    assert articles[1:].to_pandas("mentions").text.to_dict() == {"b": "BRCA1"}
    assert articles[1:][1:].to_pandas().position.to_dict() == {"b": 2}
    assert genewire.tag_many([TP53, None, BRCA1]).to_pandas().gene_id.to_dict() == {0: 7157, 2: 672}
    assert frame.assign(article=articles).article["b"].genes[0].symbol == "BRCA1"


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (BRCA1, "are one str"),
        (None, "are one NoneType"),
        ({"a": BRCA1}, "are one dict"),
        (pd.DataFrame({"text": [BRCA1]}), "columns title and abstract"),
        ([BRCA1, 7], "at position 1, the text must be one string, but is of type int"),
        ([("a", "b", "c")], "at position 0"),
        (["", "x" * 1_000_001], "at position 1, the text is over the limit"),
    ],
    ids=range(7),
)
def test_what_is_no_list_of_texts_is_refused(texts, message):
    with pytest.raises(GenewireError, match=message):
        genewire.tag_many(texts)


@pytest.mark.parametrize(
    "texts",
    [
        ["Intake of vitamin C.", "A large new study of the common -511 C polymorphism"],
        ["Vaccines against SARS-CoV-2", "Membrane fusion by SARS-CoV-2"],
    ],
)
def test_no_word_of_one_text_is_a_cue_in_the_next(texts):
    assert genewire.tag_many(texts, types="all") == [genewire.tag(text, types="all") for text in texts]


@pytest.mark.parametrize("option", ["min_confidence", "min_mention_probability"])
@pytest.mark.parametrize("value", [50, -1, float("nan"), "0.5"])
def test_a_threshold_that_is_no_probability_is_refused(option, value):
    for tagging, given in ((genewire.tag, BRCA1), (genewire.tag_many, []), (genewire.tag_file, SAMPLE)):
        with pytest.raises(GenewireError, match=f"{option} must be a number from 0 to 1"):
            tagging(given, **{option: value})
