import gzip
import json
import pickle
from pathlib import Path

import pytest

from genewire import limits
from genewire.documents.document import Document
from genewire.documents.records import Skipped
from genewire.errors import InputError
from genewire.formats.corpora import Label, read_corpus
from genewire.formats.input_source import open_source
from genewire.formats.inputs import expand, read, split

CASES = Path(__file__).parents[1] / "cases"
EXPECTED = [Document(1, "TNF-α, in mice.", "It rose."), Document(2, "Second.", "No more.")]
BIOC = [
    {"id": str(c.pmid), "passages": [{"offset": 0, "text": c.title}, {"offset": 30, "text": c.abstract}]}
    for c in EXPECTED
]
FILES = {
    "pubtator": "1|t|TNF-α, in mice.\n1|a|It rose.\n1\t0\t5\tTNF-α\tGene\t21926\n\n2|t|Second.\n2|a|No more.\n",
    "medline": "PMID- 1\nTI  - TNF-α, in\n      mice.\nAB  - It rose.\n\nPMID- 2\nTI  - Second.\nAB  - No more.\n",
    "tsv": "pmid\ttitle\tabstract\n1\tTNF-α, in mice.\tIt rose.\n2\tSecond.\tNo more.\n",
    "csv": 'Title,PMID,Abstract\n"TNF-α, in mice.",1,It rose.\n,,\nSecond.,2,"No\nmore."\n',
    "semicolons": "PMID;TITLE;ABSTRACT\n1;TNF-α, in mice.;It rose.\n2;Second.;No more.\n",
    "quoted tsv": '"pmid"\t"title"\t"abstract"\n1\t"TNF-α, in mice."\t"It rose."\n"2"\t"Second."\t"No more."\n',
    "pubtator from a spreadsheet": '"1|t|TNF-α, in mice."\t\t\n1|a|It rose.\t\t\n\t\t\n2|t|Second.\t\t\n2|a|No more.\n',
    "jsonl in capitals": "".join(
        json.dumps({"PMID": c.pmid, "Title": c.title, "ABSTRACT": c.abstract}) + "\n" for c in EXPECTED
    ),
    "headless tsv": "1\tTNF-α, in mice.\tIt rose.\n2\tSecond.\tNo more.\n",
    "jsonl": "".join(json.dumps({"pmid": c.pmid, "title": c.title, "abstract": c.abstract}) + "\n" for c in EXPECTED),
    "bioc json": json.dumps({"source": "", "documents": BIOC}, indent=1),
    "bioc json list": json.dumps([{"documents": BIOC[:1]}, BIOC[1]]),
    "pubtator3 json": json.dumps({"PubTator3": [{**document, "pmid": int(document["id"])} for document in BIOC]}),
    "bioc json lines": "\n".join(map(json.dumps, BIOC)),
    "bioc xml": '<?xml version="1.0"?>\n<collection>\n{}</collection>'.format(
        "".join(
            f"<document><id>{c.pmid}</id><passage><offset>0</offset><text>{c.title}</text></passage>\n<passage>"
            f"<offset>30</offset><sentence><offset>30</offset><text>{c.abstract}</text></sentence></passage></document>"
            for c in EXPECTED
        )
    ),
    "pubmed xml": '<?xml version="1.0"?>\n<MedlineCitationSet>\n{}</MedlineCitationSet>'.format(
        "".join(
            f"<MedlineCitation><PMID>{c.pmid}</PMID><Article><ArticleTitle>{c.title}</ArticleTitle>\n"
            f"<Abstract><AbstractText>{c.abstract}</AbstractText></Abstract></Article></MedlineCitation>"
            for c in EXPECTED
        )
    ),
}
SAVED_AS = {
    "clean": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "empty rows": lambda text: ("\n \n" + text.replace("\n", "\n\n")).encode(),
    "indented": lambda text: f"  {text}".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("layout", FILES)
def test_every_format_however_it_was_saved(file, layout, saved_as):
    assert list(read(file(SAVED_AS[saved_as](FILES[layout])))) == EXPECTED


@pytest.mark.parametrize("layout", FILES)
def test_a_title_row_is_passed_over_or_named(file, layout):
    path = file(f"My export\n{FILES[layout]}")
    if "xml" in layout or "json" in layout:
        with pytest.raises(InputError, match="text before its XML or JSON"):
            list(read(path))
    else:
        assert list(read(path)) == EXPECTED


def test_plain_text_is_one_article_named_after_its_file(file):
    path = file("\ufeff[A title]\r\n\r\n<5 mg of it\r\nsufficed.", "notes.txt")
    assert list(read(path)) == [Document("notes", "[A title]", "<5 mg of it sufficed.")]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.txt", "is empty"),
        ("BRCA1".encode("utf-16-le"), "a.txt", "UTF-16"),
        ("TNF-α ".encode() + "gène".encode("cp1252"), "a.txt", "not all in one of UTF-8"),
        ("Service unavailable", "a.xml", "is not XML"),
        ("<html><body>503</body></html>", "a.xml", "root element is <html>"),
        ("gene\tcount\nTP53\t1", "a.tsv", "is not a table"),
        ('{"documents": [{"id": "1"}]}', "a.json", "missing required field `passages`"),
        ('{"documents": [', "a.json", "truncated"),
        ('{"a": ' + "[" * 100_000, "a.json", "not BioC JSON"),
        ("1|t|A title that was\nwrapped.\n", "a.txt", "line 2 is not a title"),
        ("1|t|A title.\n2|a|Another's abstract.\n", "a.txt", "line 2 is the abstract of '2'"),
        ("PMID- 1\nTI  - A title that was\nwrapped.\n", "a.txt", "line 3 is neither"),
        ('pmid,title\n\n1,"Never closed\n2,Second\n', "a.csv", "row at line 3 has a stray quotation mark"),
        ('{"id": "1", "passages": [' + "{}," * 1_000_001 + "{}]}", "a.json", "limit of 1,000,000 values"),
        ("PMID- 1\n" + " x\n" * 1_000_001, "a.txt", "limit of 1,000,000 lines"),
        ("word " * 200_001, "a.txt", "limit of 1,000,000 characters"),
        ("1|t|" + "x" * 4_000_000, "a.txt", "line 1 is over the limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_by_name_and_cause(file, content, name, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        list(read(file(content, name)))
    assert name in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_a_json_file_of_too_many_values_is_refused(file):
    with pytest.raises(InputError, match="limit of 16,000,000 values"):
        list(read(file("[[]" + ",0" * 16_000_001 + "]")))


def test_medline_text_skips_a_record_without_a_pmid(file):
    records = list(read(file("PMID- 1\nTI  - One.\n\nTI  - Orphan.\nAB  - Text.\n\nPMID- x\nTI  - Bad.\n")))
    skipped = [Skipped("line 4", "the record has no PMID"), Skipped("line 7", "'x' is not a PMID")]
    assert records == [Document(1, "One."), *skipped]


def test_a_table_needs_its_pmids(file):
    records = list(read(file("pmid,title\n1.0,One.\n\n3.4E+07,Rounded.\n3,Unquoted, so cut.\n")))
    skipped = [Skipped("line 4", "'3.4E+07' is not a PMID"), Skipped("line 5", "it has too many cells")]
    assert records == [Document(1, "One."), *skipped]


def test_quotation_marks_that_are_text_stay_in_a_tab_separated_table(file):
    (citation,) = read(file('1\t"Good" or "bad"\t"It is ""bad""."\n'))
    assert (citation.title, citation.abstract) == ('"Good" or "bad"', 'It is "bad".')


def test_a_year_in_json_is_read_as_any_other(file):
    lines = (json.dumps({"pmid": 1, "title": "", "year": year}) for year in (2020, 2020.0, "2020 Jan", -5, None))
    assert [citation.year for citation in read(file("\n".join(lines)))] == [2020, 2020, 2020, None, None]


def test_lines_keep_their_numbers_across_blocks(file):
    lines = ["é" * (n * 7919 % 100_000) if n % 3 else " " for n in range(1, 20)]
    with open_source(file("\r\n".join(lines))) as source:
        assert list(source.lines()) == [(n, line) for n, line in enumerate(lines, 1) if n % 3]


def test_a_small_file_of_endless_empty_lines_is_refused_near_the_limit(file):
    path = file(gzip.compress(b"1|t|A\n") + gzip.compress(b"\n" * limits.MB) * 1000)
    with open_source(path) as source:
        with pytest.raises(InputError, match="250 times its size"):
            list(source.lines())
        assert source.position < limits.GZIP_FREE_BYTES + limits.MB


def test_long_texts_make_short_chunks(file):
    path = file("".join(f"{pmid}|t|{'word ' * 60_000}\n" for pmid in range(1, 11)))
    assert [len(chunk.records()) for chunk in split(path, limits.MB)] == [4, 4, 2]


def test_chunks_parse_elsewhere_and_in_any_order():
    chunks = [pickle.loads(pickle.dumps(chunk)) for chunk in split(CASES / "parsing.xml", 600)]
    parsed = [chunk.records() for chunk in reversed(chunks)]
    assert len(chunks) > 3
    assert [record for records in reversed(parsed) for record in records] == list(read(CASES / "parsing.xml"))


def test_a_folder_gives_its_inputs_only(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("b.XML.gz", "b.xml.gz.md5", "README.txt", ".hidden.xml", "expected.tsv", "sub/c.nbib", "a.txt"):
        (tmp_path / name).touch()
    assert [str(path.relative_to(tmp_path)) for path in expand([tmp_path])] == ["a.txt", "b.XML.gz", "sub/c.nbib"]
    with pytest.raises(InputError, match="no such file"):
        expand([tmp_path / "absent"])


def test_pubtator_labels(file):
    rows = "1\t0\t3\tABC\tGene\t1,2(Tax:9606)\n1\t4\t7\tflu\tDisease\tD007251\n1\tBind\t1\t2\tNovel\n"
    (document,) = read_corpus(file(f"1|t|ABC flu \n1|a|\n{rows}"))
    assert document.citation.title == "ABC flu "
    assert document.labels == (Label(0, 3, "ABC", "Gene", "1,2(Tax:9606)"), Label(4, 7, "flu", "Disease", "D007251"))
    assert [label.gene_ids for label in document.labels] == [(1, 2), ()]
    with pytest.raises(InputError, match=r"line 2 is not .* separated by tabs"):
        list(read_corpus(file("1|t|ABC\n1,0,3,ABC,Gene,1\n")))


@pytest.mark.parametrize(("name", "count"), [("dev/recent.pubtator", 160), ("bc2gm/train", 15000), ("formats/bioc", 3)])
def test_real_corpora_have_their_labels_on_their_text(data, name, count):
    documents = list(read_corpus(data / "gold" / name))
    labels = [(document.citation.text, label) for document in documents for label in document.labels]
    assert len(documents) == count <= len(labels)
    misplaced = [label.text for text, label in labels if text[label.start : label.end] != label.text]
    assert misplaced == (["translation upstream factor"] if "bc2gm" in name else [])  # the corpus's own slip
