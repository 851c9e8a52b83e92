import pickle
import subprocess
import sys

import pandas as pd
import pytest
from IPython.lib.pretty import pretty
from lxml import html
from pandas.api.types import is_scalar

import genewire
from genewire import GenewireError, Query
from tests.python.conftest import AWKWARD, MELANOMA, SAMPLE

TEXT = "Mutations of the BRCA1 gene in women with breast cancer."
RESULTS = {
    "tag": lambda _: genewire.tag(TEXT * 50, types="all"),
    "tag_many": lambda _: genewire.tag_many([TEXT] * 50),
    "tag_file": lambda _: genewire.tag_file(SAMPLE),
    "ground": lambda _: genewire.ground(["p53", "BRCA1/2", None, "zzz"]),
    "one grounding": lambda _: genewire.ground("p53")[0],
    "ground diseases": lambda _: genewire.ground(["asthma", "zzz"], type="disease"),
    "one disease": lambda index: index.ground("asthma", "disease")[0],
    "resolve": lambda index: index.resolve("p53 KRAS"),
    "search": lambda index: index.search("BRCA1"),
    "one hit": lambda index: index.search(Query(disease="melanoma")).hits[0],
    "hits": lambda index: next(iter(list(index.hits("BRCA1")))),
    "a slice": lambda index: index.search("BRCA1").hits[:1],
    "counts": lambda index: index.counts([672, 673]),
    "article": lambda index: index.article(MELANOMA, types="all"),
    "articles": lambda index: index.articles([MELANOMA, AWKWARD]),
    "explain": lambda index: index.explain(index.article(MELANOMA)),
    "complete": lambda index: index.complete("cystic"),
    "families": lambda index: index.families("MAPK1"),
    "summarize": lambda index: index.summarize(Query(genes=["BRCA1", "TP53"])),
    "overview": lambda index: index.overview("BRCA1"),
    "genes": lambda index: index.genes(Query(disease="breast cancer")),
    "known": lambda index: index.known(Query(genes=["BRCA1", "CFTR"], disease="breast cancer")),
    "associated": lambda index: index.associated("BRAF"),
    "changes": lambda index: index.changes(),
    "concept_changes": lambda index: index.concept_changes("all"),
    "coverage": lambda index: index.coverage(),
}


def shown(result):
    return html.fromstring(result._repr_html_())


@pytest.mark.parametrize("ask", RESULTS.values(), ids=RESULTS)
def test_every_result_has_flat_tables_a_short_repr_and_a_display(index, ask):
    result = ask(index)
    assert len(repr(result).replace(str(SAMPLE), "")) < 200
    assert pretty(result) == repr(result)
    assert shown(result).text_content()
    for name in result.tables():
        frame = ask(index).to_pandas(name)
        assert len(frame) and frame.columns.is_unique
        assert frame.map(is_scalar).all(axis=None)
        frame.to_parquet()


def test_ids_stay_whole_numbers_beside_gaps():
    frame = genewire.tag(TEXT, types="gene,disease").to_pandas().set_index("type")
    assert str(frame.gene_id.dtype) == "Int64"
    assert (frame.gene_id["gene"], frame.id["disease"]) == (672, "MESH:D001943")


def test_a_search_gives_its_sentences_and_highlights_only_what_was_asked(index):
    results = index.search(Query(genes="BRAF", chemical="vemurafenib"))
    (row,) = results.to_pandas().itertuples()
    assert (row.pmid, row.genes, row.sentence) == (MELANOMA, "BRAF", results.hits[0].sentence_text)
    assert {text.lower() for text in shown(results).xpath("//mark/text()")} == {"braf", "vemurafenib"}


def test_a_ranking_highlights_each_gene_and_what_it_goes_with(index):
    ranking = index.genes(Query(chemical="vemurafenib"))
    (row,) = ranking.rows
    assert {row.sentence[mention.start : mention.end].lower() for mention in row.mentions} == {"braf", "vemurafenib"}
    assert shown(ranking).xpath("//mark/text()") == [mention.text for mention in row.mentions]
    assert ranking.to_pandas().sentence.tolist() == [row.sentence]


def test_no_hits_still_give_the_columns(index):
    frame = index.search(Query(genes=[])).to_pandas()
    assert frame.empty and list(frame) == list(index.search("BRCA1").to_pandas())


def test_a_display_keeps_text_as_text(index):
    article = index.article(AWKWARD)
    for result in article, index.articles([AWKWARD]), index.search("KRAS"), genewire.tag_many([article.title]):
        page = shown(result)
        assert not page.xpath("//script") and "KRAS" in page.xpath("//mark/text()")
        assert article.title in page.text_content()
        assert max(text.count("$") for text in page.itertext()) == 1


def test_a_long_display_is_cut_and_says_so():
    page = shown(genewire.tag_many([TEXT] * 30))
    assert len(page.xpath("//tbody/tr")) == 20 and "first 20 rows" in page.text_content()


def test_showing_a_file_takes_none_of_its_articles():
    articles = genewire.tag_file(SAMPLE)
    repr(articles), shown(articles)
    assert list(articles) == list(genewire.tag_file(SAMPLE))


def test_results_can_be_pickled(index):
    for result in genewire.tag_many([TEXT]), genewire.ground("p53"), index.search("BRCA1"):
        assert pickle.loads(pickle.dumps(result)).to_pandas().equals(result.to_pandas())


def test_an_unknown_table_is_refused(index):
    with pytest.raises(GenewireError, match="choose from years, named_with"):
        index.overview("BRCA1").to_pandas("genes")


def test_only_to_pandas_needs_pandas_and_says_how_to_get_it():
    program = """
import sys
sys.modules["pandas"] = None
import genewire
names = genewire.ground("BRCA1")
print(names, names._repr_html_())
names.to_pandas()
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "672" in ended.stdout
    assert ended.stderr.strip().endswith("to_pandas needs pandas, which is optional: pip install 'genewire[pandas]'")


@pytest.mark.parametrize(("kind", "name"), [("gene", "TP53"), ("disease", "Asthma")])
def test_every_type_takes_its_names_in_the_same_ways(kind, name):
    for given in (name, name.encode(), [name], pd.DataFrame({"heading": [name]})):
        assert [row.symbol for row in genewire.ground(given, type=kind)] == [name]
    with pytest.raises(GenewireError, match="give one column"):
        genewire.ground(pd.DataFrame({"a": [name], "b": [name]}), type=kind)


def test_one_gene_id_is_one_name():
    assert [row.symbol for row in genewire.ground(672)] == ["BRCA1"]
