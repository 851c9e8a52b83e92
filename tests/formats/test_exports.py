"""What reference managers and databases export."""

import gzip
import json
from html import escape

import pytest

from genewire import limits
from genewire.documents.document import Document
from genewire.documents.records import Skipped
from genewire.errors import InputError
from genewire.formats.corpora import read_corpus
from genewire.formats.inputs import expand, read, split

TITLE, ABSTRACT = "IL-1β in “old” mice.", "It rose by 5% in Sjögren & others. So did Pten."
EXPECTED = [(11, TITLE, ABSTRACT, 2021), (12, "Second.", "", 2022)]
EUROPE_PMC = [
    {
        "id": "11",
        "source": "MED",
        "title": "IL-1&lt;i&gt;β&lt;/i&gt; in “old” mice.",
        "abstractText": "It rose by 5% in Sjögren &amp; others. So did <i>Pten</i>.",
        "pubYear": "2021",
        "authorList": {"author": []},
    },
    {"id": "12", "source": "MED", "pmid": "12", "title": "Second.", "pubYear": "2022"},
]
EXPORTS = {
    "ris": "1.\nTY  - JOUR\nT1  - IL-1β in\n“old” mice.\nAB  - It rose by 5% in Sjögren & others.\nAB  - So did Pten.\n"
    "Y1  - 2021//\nAN  - 11\nDP  - NLM\nER  - \nLink to the full text\n\n"
    "2.\nTY  - JOUR\nTI  - Second.\nPY  - 2022\nC2  - 12\nDB  - Scopus\nER  -",
    "endnote": "%0 Journal Article\n%T IL-1β in\n “old” mice.\n%X It rose by 5% in Sjögren & others.\nSo did Pten.\n"
    "%D 2021\n%M 11\n\n%0 Journal Article\n%T Second.\n%D 2022\n%U https://www.ncbi.nlm.nih.gov/pubmed/12\n",
    "refworks": f"RT Journal Article\nT1 {TITLE}\nAB {ABSTRACT}\nYR 2021\nPMID 11\n\n"
    "RT Journal Article\nT1 Second.\nYR 2022\nNO PMID: 12\n",
    "web of science": "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU A, B\n   C, D\nTI IL-1β in\n"
    "   “old” mice.\nAB It rose by 5% in Sjögren & others.\n   So did Pten.\nPY 2021\nPM 11\nER\n\n"
    "PT J\nTI Second.\nPY 2022\nPM 12\nER\n\nEF",
    "web of science table": f"PT\tTI\tAB\tPY\tPM\tUT\nJ\t{TITLE}\t{ABSTRACT}\t2021\t11\tWOS:1\t\n"
    "J\tSecond.\t\t2022\t12\tWOS:2\t\n",
    "bibtex": "% A comment\n@string{j = {Journal}}\n@ARTICLE{a,\n Title = {{IL}-1$\\beta$ in\n “old” mice.},\n"
    ' abstract = {It rose by 5% in Sj{\\"o}gren \\& others. So did \\textit{Pten}.},\n year = 2021, journal = j,\n'
    ' note = {Publisher: P\nPMID: 11},\n}\n@article{a, title = "Second.", date = {2022-03},\n'
    " eprint = {12}, eprinttype = {pubmed}}\n",
    "abstract text": "1. J Test. 2021 Mar;1(2):3-4. doi: 10.9999/a. Epub 2020\nDec 1.\n\nIL-1β in \n“old” mice.\n\n"
    "[Article in French]\n\nBrca A(1), de la Tour B; PARP1 Study Group.\n\nCollaborators: Kras A.\n\n"
    "Author information:\n(1)MYC Unit.\n\nComment in\n    J Test. 2022;1:1.\n\n"
    "It rose by 5% in Sjögren & others.\n\nSo did Pten.\n\n© 2021 APC Press.\n\n"
    "DOI: 10.9999/a\nPMCID: PMC5\nPMID: 11 [Indexed for MEDLINE]\n\nConflict of interest statement: None.\n\n\n"
    "2. J Test. 2022;1:1.\n\nSecond.\n\n[No authors listed]\n\nPMID: 12\n",
    "scopus": "Title,Year,Source title,Abstract,PubMed ID,Source,EID\n"
    f"{TITLE},2021,J,{ABSTRACT},11,Scopus,2-s2.0-1\nSecond.,2022,J,[No abstract available],12,Scopus,2-s2.0-2\n",
    "zotero": "Key,Publication Year,Title,Publication Title,Url,Abstract Note,Extra\n"
    f'AB12,2021,{TITLE},J,,{ABSTRACT},"Publisher: P\nPMID: 11 \nPMCID: PMC5"\n'
    "CD34,2022,Second.,J,https://pubmed.ncbi.nlm.nih.gov/12/,,\n",
    "r": f'"","pmid","title","abstractText","pubYear"\n"1",11,"{TITLE}","{ABSTRACT}",2021\n"2",12,"Second.",NA,2022\n',
    "tabs with a line break": f'pmid\tabstract\ttitle\tyear\n11\t"It rose by 5% in Sjögren & others.\nSo did Pten."\t'
    f"{TITLE}\t2021\n12\t\tSecond.\t2022\n",
    "europe pmc": json.dumps({"hitCount": 2, "resultList": {"result": EUROPE_PMC}}),
    "europe pmc pages": "\n".join(json.dumps({"resultList": {"result": [one]}}, indent=1) for one in EUROPE_PMC),
    "europe pmc lines": "\n".join(map(json.dumps, EUROPE_PMC)),
    "europe pmc xml": '<?xml version="1.0" encoding="UTF-8"?><responseWrapper><resultList><result><id>11</id>'
    f"<source>MED</source><title>{TITLE}</title><abstractText>{escape(ABSTRACT)}</abstractText><pubYear>2021</pubYear>"
    "</result><result><pmid>12</pmid><title>Second.</title><pubYear>2022</pubYear></result>"
    "</resultList></responseWrapper>",
    "endnote xml": f"<xml><records><record><titles><title><style>{TITLE}</style></title></titles>"
    "<dates><year>2021</year></dates>"
    f"<accession-num>11</accession-num><abstract>{escape(ABSTRACT)}</abstract></record><record><titles><title>"
    "Second.</title></titles><dates><year>2022</year></dates><notes>PMID: 12</notes></record></records></xml>",
    "ris from a word processor": f"TY  – JOUR\n  TI  - {TITLE}\nab  - {ABSTRACT}\nPY – 2021\nPMID- 11\nER  –\n"
    "TY - JOUR\nTI - Second.\nPY - 2022\nAN - 12\nER -",
    "csl json": json.dumps(
        [
            {"id": "a", "title": TITLE, "abstract": ABSTRACT, "note": "PMID: 11", "issued": {"date-parts": [[2021]]}},
            {"id": "b", "title": "Second.", "PMID": "12", "issued": {"date-parts": [["2022", 3]]}},
        ]
    ),
}
SAVED_AS = {
    "clean": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def essentials(path):
    return [(record.pmid, record.title, record.abstract, record.year) for record in read(path)]


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("export", EXPORTS)
def test_every_export_however_it_was_saved(file, export, saved_as):
    assert essentials(file(SAVED_AS[saved_as](EXPORTS[export]))) == EXPECTED


@pytest.mark.parametrize("export", ["ris", "endnote", "web of science", "bibtex", "abstract text", "scopus"])
def test_exports_joined_under_a_title_row(file, export):
    assert essentials(file(f"My export\n\n{EXPORTS[export]}\n\n\ufeff{EXPORTS[export]}")) == EXPECTED * 2


@pytest.mark.parametrize(
    ("fields", "identifier"),
    [
        ("AN  - 123\nDB  - Embase\nDB  - Medline", "123"),
        ("AN  - 123\nDB  - PubMed Central", "123"),
        ("AN  - 123\nDB  - Embase\nC5  - 11", 11),
        ("AN  - 2001234567", "2001234567"),
        ("AN  - MEDLINE:11", 11),
        ("ID  - 11\nDB  - Ovid MEDLINE(R)", 11),
        ("ID  - 7\nC2  - 123", "7"),
        ("AN  - WOS:1\nDO  - https://doi.org/10.9999/a", "10.9999/a"),
        ("N1  - Comment in: J Test. PMID: 5\nM1  - https://pubmed.ncbi.nlm.nih.gov/5", "a.ris:1"),
    ],
)
def test_only_a_pmid_is_taken_for_one(file, fields, identifier):
    (citation,) = read(file(f"TY  - JOUR\nTI  - A title\n{fields}\nER  - \n", "a.ris"))
    assert citation.pmid == identifier


@pytest.mark.parametrize(
    "content",
    ["id,text\n1,A <b>title</b>. More.\n", '{"id": 1, "text": "A title.\\nMore."}', "ID\tText\n1\tA title. More."],
)
def test_own_numbers_are_not_pmids(file, content):
    assert list(read(file(content))) == [Document("1", "A title.", "More.")]


def test_a_column_of_text_that_is_not_read_is_reported_once(file):
    rows = "".join(f"{pmid},A title,{'it was so ' * 20}\n" for pmid in (1, 2))
    report, *citations = read(file(f"pmid,title,resumen\n{rows}"))
    assert (report.where, len(citations)) == ("the column 'resumen'", 2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("TY  - JOUR\nTI  - Whole\nER  - \nTY  - JOUR\nTI  - Cut", "truncated: the record at line 4"),
        ("@article{a, title = {Whole}}\n@article{b, title = {Cut", "entry at line 2 is malformed"),
        (EXPORTS["abstract text"].removesuffix("PMID: 12\n"), "does not end in a PMID"),
        ("1: Author A. A title. J Test. 2021;1:1. PMID:\n11.\n", "Summary text"),
        ("Scopus\nEXPORT DATE: 1 May 2024\n\nAuthor A.\nA title\n", "export CSV"),
        ("pmid,title\n", "no usable record"),
        ("pmid,title\nx,A title\n", "no usable record; line 2: 'x' is not a PMID"),
        ("TY  - JOUR\nAU  - A\nER  - \n", "no usable record; line 1: it has neither"),
        ('{"pmid": 1, "journal": "J"}', "no usable record"),
        ('{"resultList": {"result": []}}', "no usable record"),
        ("<PubmedArticleSet></PubmedArticleSet>", "no usable record"),
        ("<PubmedArticleSet><PubmedArticle/></PubmedArticleSet>", "no usable record; line 1: the record has no PMID"),
        ("TY  - JOUR\n" + "x\n" * 1001, "limit of 1,000 lines"),
        ("1. J. 2021;1.\n\nPMID: 1\n\n2. J. 2021;1.\n\n" + "x\n\n" * 1001, "limit of 1,000 lines"),
        ("@article{a, title = " + "{" * 1001, "limit of 1,000 entries"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_cannot_be_used_fails(file, monkeypatch, content, cause):
    monkeypatch.setattr(limits, "RECORD_ROWS", 1000)
    monkeypatch.setattr(limits, "BIBTEX_VALUES", 1000)
    with pytest.raises(InputError, match=cause):
        list(read(file(content)))


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"NF-$\kappa$B, TNF-{$\alpha$} and {TGF}-\ensuremath{\beta}1", "NF-κB, TNF-α and TGF-β1"),
        (r"\emph{Lepr}\textsuperscript{db/db}, Apoe$^{-/-}$, Ca$^{2+}$, O$_2$", "Lepr db/db, Apoe-/-, Ca2+, O2"),
        (r"{\textless}i{\textgreater}TP53{\textless}/i{\textgreater} (P \textless{} 0.5)", "TP53 (P < 0.5)"),
        (r"Fran\c{c}ois, caf\'e, \$5, 1--2, a\_b, 5 {\textmu}M \textpm{} 1", "François, café, $5, 1-2, a_b, 5 µM ± 1"),
    ],
)
def test_latex(file, latex, text):
    (citation,) = read(file(f"@article{{a, title = {{{latex}}}}}"))
    assert citation.title == text


def test_a_retracted_article_and_a_book_in_abstract_text(file):
    retracted, book = read(
        file(
            "1. RETRACTED ARTICLE\n\nJ Test. 2021;1:1.\n\nA title.\n\nAuthor A.\n\nPMID: 11\n\n\n"
            "2. A Chapter.\n\nAuthor A(1).\n\nIn: Editor B, editor. A Book; 1993.\n\nIts text.\n\nPMID: 12\n"
        )
    )
    assert (retracted.retracted, retracted.title, retracted.journal) == (True, "A title.", "J Test")
    assert book == Document(12, "A Chapter.", "Its text.")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
@pytest.mark.parametrize("plain_rows", [0, 1, 3000])
def test_an_encoding_that_shows_late(file, encoding, plain_rows):
    content = "pmid,title\n" + "1,Nothing but plain letters\n" * plain_rows + "2,5 µM ± é ® ½ – “ß”\n"
    assert list(read(file(content.encode(encoding))))[-1] == Document(2, "5 µM ± é ® ½ – “ß”")


@pytest.mark.parametrize("padding", range(4))
def test_a_character_across_two_blocks(file, padding):
    text = "x" * (65_533 + padding) + "𝛼"
    assert [citation.title for citation in read(file(text))] == [text]


@pytest.mark.parametrize("size", [50, limits.MB])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_several_answers_in_one_file(file, size, encoding):
    def answer(record):
        prolog = '<?xml version="1.0" encoding="UTF-16"?>' if encoding == "utf-16" else '<?xml version="1.0"?>'
        return f'{prolog}\n<!DOCTYPE PubmedArticleSet SYSTEM "a.dtd">\n<PubmedArticleSet>{record}</PubmedArticleSet>\n'

    record = "<PubmedArticle><MedlineCitation><PMID>{}</PMID><Article/></MedlineCitation></PubmedArticle>"
    answers = [answer(record.format(1)), answer(""), answer(record.format("x")), answer(record.format(2))]
    chunks = split(file(b"".join(text.encode(encoding) for text in answers)), size)
    records = [record for chunk in chunks for record in chunk.records()]
    assert records == [Document(1, ""), Skipped("line 9", "'x' is not a PMID"), Document(2, "")]


@pytest.mark.parametrize(("infons", "identifier"), [({"article-id_pmid": "11"}, 11), ({"type": "front"}, "PMC5")])
def test_a_number_in_pmc_is_not_a_pmid(file, infons, identifier):
    passages = [{"text": "A title", "infons": infons}, {"text": "Cited", "infons": {"section_type": "REF"}}]
    assert list(read(file(json.dumps({"id": "5", "passages": passages})))) == [Document(identifier, "A title")]


def test_relations_are_passed_over(file):
    rows = (
        "1\tAssociate\tGene|1\tDisease|D1\nR1\tBind\t1\t2\nAssociation\tD1\t2\tNovel\n1|r|bind\n1\t0\t1\tA\tGene\t1\n"
    )
    path = file(f"1|t|A\n1|a|B\n{rows}")
    assert list(read(path)) == [Document(1, "A", "B")]
    assert [len(document.labels) for document in read_corpus(path)] == [1]


@pytest.mark.parametrize(
    ("content", "annotated"),
    [
        ("1|t|A\n1\t0\t1\tA\tGene\t1\n\n2|t|B\n", 1),
        ('{"pmid": 1, "title": "A", "genes": [{}]}\n{"pmid": 2, "title": "B", "mentions": []}', 1),
        (EXPORTS["ris"], 0),
    ],
)
def test_ignored_annotations_are_counted(file, content, annotated):
    assert sum(chunk.annotated for chunk in split(file(content))) == annotated


def test_a_folder_gives_its_exports_but_not_its_results(file, tmp_path):
    paths = [
        file(EXPORTS[export], name) for export, name in (("bibtex", "a.bib"), ("ris", "b.ris"), ("scopus", "c.csv"))
    ]
    file("pmid\tgene_id\ttitle\n1\t672\tA title\n", "genes.tsv")
    unreadable = file(b"\0", "d.csv")
    assert expand([tmp_path]) == [*paths, unreadable]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([{"PMID": "11", "title": 'A "b"', "issued": {"date-parts": [[2010, 1]]}}], indent=2),
        'Title,Abstract,Published Year,Accession Number,DOI\n"A ""b""",,2010,11,\n',
        '"pmid"\t"title"\t"year"\n"7"\t11\t"A \\"b\\""\t2010\n',
        'Key,Year,Title,Extra\nK1,2010,"A ""b""",Publisher: Elsevier PMID: 11 PMCID: PMC12\n',
        'TY  - JOUR\nT1  - A "b"\nPY  - 2010\nPM  - 11 [https://www.ncbi.nlm.nih.gov/pubmed/?term=11]\nER  - \n',
    ],
    ids=["indented CSL", "Covidence", "R", "Zotero", "Ovid Embase"],
)
def test_pmid_title_and_year_come_through(file, content):
    assert [(found.pmid, found.title, found.year) for found in read(file(content))] == [(11, 'A "b"', 2010)]


def test_another_articles_pmid_in_extra_is_not_taken(file):
    assert [found.pmid for found in read(file("Key,Title,Extra\nK1,A title,Comment on: Lancet. PMID: 11\n"))] == ["K1"]


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"PPAR{\textgamma}, IL-1$\upbeta$, {\textDelta}F, IFN-\textlambda{}1", "PPARγ, IL-1β, ΔF, IFN-λ1"),
        (r"PPAR{\unheardof} in \mathrm{mice}{\relax}", "PPAR unheardof in mice"),
        (r"From $5 to US$10, $5$ or TGF-$\beta$1", "From $5 to US$10, 5 or TGF-β1"),
    ],
)
def test_no_sign_is_lost_from_bibtex(file, latex, text):
    assert [found.title for found in read(file(f"@article{{k, title={{{latex}}}}}"))] == [text]


def test_scripts_and_comments_are_not_text(file):
    html = "TP53<script>if (a<b) KRAS=1</script><style>.MET{}</style><!-- MYC -->binds"
    assert [found.title for found in read(file(f"pmid,title\n1,{html}\n"))] == ["TP53 binds"]


def test_pandas_columns_are_refused_with_advice(file):
    with pytest.raises(InputError, match='orient="records"'):
        list(read(file('{"pmid": {"0": 11}, "title": {"0": "A title"}}')))


def test_a_record_of_abstract_text_without_a_pmid_does_not_take_the_next_ones(file):
    skipped, second = read(file(EXPORTS["abstract text"].replace("PMID: 11 [Indexed for MEDLINE]", "")))
    assert skipped == Skipped("line 1", "the record has no PMID")
    assert (second.pmid, second.title, second.abstract) == (12, "Second.", "")


def test_a_row_of_many_quoted_lines_has_a_limit(file, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_ROWS", 50)
    with pytest.raises(InputError, match="the record at line 3 is over the limit of 50 lines"):
        list(read(file("pmid,title\n1,One\n2," + '"a\nb",' * 100)))
