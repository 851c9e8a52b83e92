"""Markup, and text given to `tag`."""

from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import genewire
from genewire.formats import markup, pasted
from genewire.formats.inputs import read_citations
from genewire.models.article_tagging import explain_article
from genewire.models.current_model import current_model
from genewire_services.cli.commands.tag import command

CASES = Path(__file__).parents[1] / "cases"
PIECES = [
    "<b>",
    "</b>",
    "<sup>",
    "<p>",
    "&amp;",
    "&beta;",
    "&nbsp;",
    "&#1;",
    "&x1;",
    "&ltx;",
    " ",
    "\n",
    "and",
    "TP53",
    "<",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))


@pytest.mark.parametrize("expected", sorted((CASES / "articles").glob("*.expected")), ids=lambda path: path.stem)
def test_the_genes_of_each_case(expected):
    result = CliRunner().invoke(command, [str(expected.with_suffix("")), "--format", "tsv"], catch_exceptions=False)
    found = ["\t".join(row.split("\t")[:3]) for row in result.stdout.splitlines()]
    assert sorted(found) == sorted(expected.read_text().splitlines())


@pytest.mark.parametrize("plain", [markup.xml_text, markup.without_markup])
@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("in<i>MLH1</i>and a<b><i>p53</i></b>mutant", "in MLH1 and a p53 mutant"),
        ("NSCLC<i>EGFR</i>mRNA, the<i>Rb</i>gene", "NSCLC EGFR mRNA, the Rb gene"),
        ("Kras<sup>G12D</sup>mice, <i>Rb</i><sup>fl/fl</sup>", "Kras G12D mice, Rb fl/fl"),
        ("p47<sup>phox</sup>, p16<sup>INK4a</sup>", "p47phox, p16INK4a"),
        ("BRCA1<sup>12</sup>", "BRCA1 12"),
        ("IL-1<i>β</i>, NF-<i>κ</i>B, <i>At</i>EDS1, <i>OBP</i>s", "IL-1β, NF-κB, AtEDS1, OBPs"),
        ("<b>T</b>est, <i>trans</i>membrane, <b>BRCA</b>1, <i>Pt</i><i>en</i>", "Test, transmembrane, BRCA1, Pten"),
        ("Ca<sup>2+</sup>, m<sup>6</sup>A, <sup>99m</sup>Tc, 25<sup>th</sup>", "Ca2+, m6A, 99mTc, 25th"),
        ("Bcl-x<sub>L</sub>, Apoe<sup>-/-</sup>, P&lt;0.5 &amp;amp;", "Bcl-xL, Apoe-/-, P<0.5 &amp;"),
    ],
)
def test_markup_parts_words_but_not_names(plain, marked, text):
    assert plain(marked) == text


@pytest.mark.parametrize("text", ["a<b and c>d", "Lepr<db> mice", "P<0.05 or >3", "R&D; AT&T", "x&notin y"])
def test_what_only_looks_like_html_stays(text):
    assert markup.without_markup(text) == text


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Toxins of E. coli vs. Vibrio. p53 rose.", "Toxins of E. coli vs. Vibrio."),
        ("[Hepatitis B]. It rose.", "[Hepatitis B]."),
        ("Lack of vitamin D. We saw it.", "Lack of vitamin D."),
        ("One. Two\nThree.", "One. Two"),
        ("<h1>A title</h1><p>It rose.</p>", "A title"),
        ("One. " + "Long " * 200 + "\nMore.", "One."),
    ],
    ids=lambda value: value[:20],
)
def test_where_the_title_ends(text, title):
    assert pasted.title_and_abstract(text)[0] == title


@given(TEXTS, TEXTS)
def test_every_clean_character_leads_back_to_its_place(title, abstract):
    given_text, clean = f"{title} {abstract}", f"{pasted.clean(title)} {pasted.clean(abstract)}"
    assert " ".join(pasted.title_and_abstract(title)).strip() == pasted.clean(title)
    for character, (start, end) in zip(clean, pasted.origins(title, abstract), strict=True):
        assert character == " " or character in markup.without_markup(given_text[start:end])


def test_text_gives_what_a_file_gives():
    path = CASES / "tagging.pubtator"
    for citation, article in zip(read_citations(path), genewire.tag_file(path), strict=True):
        assert genewire.tag(title=citation.title, abstract=citation.abstract).genes == article.genes
        assert genewire.tag(f"{citation.title}\r\n\r\n{citation.abstract}").genes == article.genes
        assert genewire.tag(citation.text).genes == article.genes


def test_html_changes_no_gene_and_enters_no_mention():
    html = '<p>Human <b>tumor necrosis factor</b>  rose. So did <a href="x">IL-1<i>&beta;</i></a> in patients.</p>'
    article = genewire.tag(html)
    assert article.title == html
    assert article.genes == genewire.tag("Human tumor necrosis factor rose. So did IL-1β in patients.").genes
    assert [(mention.text, html[mention.start : mention.end]) for mention in article.mentions] == [
        ("tumor necrosis factor", "tumor necrosis factor"),
        ("IL-1β", "IL-1<i>&beta;"),
    ]
    assert explain_article(current_model(), article)[7124].names == ["tumor necrosis factor"]
    piped = CliRunner().invoke(command, ["-", "--format", "gene2pubmed"], input=html).stdout
    assert [int(row.split("\t")[1]) for row in piped.splitlines()[1:]] == [gene.gene_id for gene in article.genes]


@pytest.mark.parametrize("title", [None, float("nan"), " <i>Patients</i> "])
def test_offsets_count_over_the_title_and_abstract_as_given(title):
    article = genewire.tag(title=title, abstract=" Loss of <i>BRCA1</i> in tumours.")
    assert [article.text[mention.start : mention.end] for mention in article.mentions] == ["BRCA1"]


@pytest.mark.parametrize("value", [["BRCA1"], None, float("nan"), b"BRCA1", 672])
def test_only_a_string_is_a_text(value):
    with pytest.raises(genewire.GenewireError, match="must be one string"):
        genewire.tag(value)


def test_a_text_and_a_title_are_not_both_taken():
    with pytest.raises(genewire.GenewireError, match="either"):
        genewire.tag("BRCA1", title="TP53")
