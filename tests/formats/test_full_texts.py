"""JATS, archives of it, and BioC's full texts."""

import bz2
import gzip
import io
import json
import lzma
import tarfile

import pytest
from msgspec.structs import replace

from genewire import limits
from genewire.documents.article import Article
from genewire.documents.document import Document
from genewire.documents.licences import allows_whole_text, licence_code
from genewire.documents.records import Skipped
from genewire.errors import InputError
from genewire.formats.corpora import read_corpus
from genewire.formats.inputs import expand, read
from genewire.formats.outputs import OUTPUTS
from genewire.formats.sections import LEFT_OUT, section_of
from tests.support.jats import CC_BY, PMID, article, sec

CITE = '<xref ref-type="bibr" rid="r">{}</xref>'.format
PMC = '<article-id pub-id-type="pmc">77</article-id>'
DOI = '<article-id pub-id-type="doi">10.1000/X</article-id>'


def packed(members, mode="w:gz"):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=mode) as archive:
        for name, text in members.items():
            header, data = tarfile.TarInfo(name), text if isinstance(text, bytes) else text.encode()
            header.size = len(data)
            archive.addfile(header, io.BytesIO(data))
    return content.getvalue()


def test_sections_captions_and_cells_are_kept_and_the_rest_is_not(file):
    figure = "<fig><object-id>10.1/f</object-id><label>Fig 1</label><caption><p>A caption.</p></caption></fig>"
    table = "<table-wrap><table><tr><td>IL</td><td/><td><p>6</p><p>7</p></td></tr></table></table-wrap>"
    body = (
        f"<p>Unheaded.</p>{sec('2. Materials and Methods', f'Before{figure}after.')}"
        f"<sec><title>Results and discussion</title>{sec('Methods differ', 'Inner.')}{table}</sec>"
        f"{sec('Competing interests', 'TP53')}"
    )
    after = (
        f"<back><ack><p>TP53</p></ack><app-group><app><p>An appendix.</p></app></app-group><ref-list><p>TP53</p>"
        f"</ref-list></back><sub-article><body>{sec('Results', 'TP53')}</body></sub-article>"
    )
    abstract = sec("Background", "One.") + sec("Results:", "Two.") + "<p><bold>DOI:</bold> http://dx.doi.org/10.1/a</p>"
    (found,) = read(file(article(body, abstract=abstract, after=after)))
    assert (found.pmid, found.abstract, found.licence) == (99000001, "Background: One. Results: Two.", "CC BY")
    assert found.body == (
        ("introduction", "Unheaded."),
        ("methods", "2. Materials and Methods"),
        ("methods", "Before after."),
        ("figure", "A caption."),
        ("results", "Results and discussion"),
        ("results", "Methods differ"),
        ("results", "Inner."),
        ("table", "IL | 6 7"),
        ("other", "An appendix."),
    )


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (f"BRCA1<sup>{CITE(12)}</sup> binds", "BRCA1 binds"),
        (f"BRCA1<sup>{CITE(12)},{CITE(13)}</sup>.", "BRCA1."),
        (f"<italic>BRCA1</italic>{CITE('<sup>12</sup>')}<sup>,</sup>{CITE('<sup>13</sup>')}and", "BRCA1 and"),
        (f"BRCA1{CITE(12)}–{CITE(14)}, BRCA2", "BRCA1, BRCA2"),
        (f"BRCA1 [{CITE(12)}] ({CITE('Wu, 2001')})", "BRCA1 [12] (Wu, 2001)"),
        (f"BRCA1{CITE('Wu')}", "BRCA1 Wu"),
        ('TP53<xref ref-type="table-fn"><sup>a</sup></xref>', "TP53"),
        ('in<italic toggle="yes">MLH1</italic>, IL-1<italic>β</italic>, Ca<sup>2+</sup>', "in MLH1, IL-1β, Ca2+"),
        ("Lepr<sup>db/db</sup> and Bcl-x<sub>L</sub>", "Lepr db/db and Bcl-xL"),
        ("TNF&alpha;&nbsp;&lt;\n  x<break/>y &amp;lt; &#x3b2;", "TNFα < x y &lt; β"),
        ("a<inline-formula><tex-math>\\documentclass</tex-math></inline-formula> <!-- c --><?p q?>b", "a b"),
        ("a <!-- <ref-list> --> b <ref-list/> c <ref-list><ref-list/></ref-list>", "a b c"),
        ("<![CDATA[a <b> c]]>", "a <b> c"),
    ],
)
def test_inline_markup(file, written, text):
    (found,) = read(file(article(f"<p>{written}</p>")))
    assert found.body == (("other", text),)


@pytest.mark.parametrize(
    "place",
    [
        "<sec><title>Authors' contributions</title>{}</sec>",
        "<sec><title>Declarations</title><sec><title>Funding</title>{}</sec></sec>",
        "<ack><title>Thanks</title>{}</ack>",
    ],
)
@pytest.mark.parametrize("in_the_back", [False, True])
def test_figures_and_tables_with_captions_outlive_a_section_that_is_left_out(file, place, in_the_back):
    figure = "<fig><caption><p>A caption.</p></caption></fig>"
    table = "<table-wrap><caption><p>Genes.</p></caption><table><tr><td>GJB2</td></tr></table></table-wrap>"
    roles = "<table-wrap><table><tr><td>AB</td><td>Writing</td></tr></table></table-wrap>"
    last = place.format(f"<p>AB wrote it.{figure}</p>{table}{roles}")
    text = article("<p>Text.</p>", after=f"<back>{last}</back>") if in_the_back else article(f"<p>Text.</p>{last}")
    (found,) = read(file(text))
    assert found.body[1:] == (("figure", "A caption."), ("table", "Genes."), ("table", "GJB2"))


def test_text_outside_paragraphs_is_kept(file):
    (found,) = read(file(article("<fig><caption>A <italic>b</italic></caption></fig>", abstract="Bare")))
    assert (found.abstract, found.body) == ("Bare", (("figure", "A b"),))


def test_an_article_goes_by_its_best_identifier(file):
    articles = "\n".join(article(ids=ids) for ids in (PMC + DOI, DOI, ""))
    path = file(f"<pmc-articleset>{articles}<error>PMC1 is not available</error></pmc-articleset>")
    *found, skipped = read(path)
    assert [(one.pmid, one.pmcid, one.doi) for one in found] == [
        ("PMC77", "PMC77", "10.1000/X"),
        ("10.1000/X", "", "10.1000/X"),
        (f"{path}:3", "", ""),
    ]
    assert "PMC1 is not available" in skipped.reason


def test_an_answer_of_oai_pmh_has_articles_in_a_namespace_and_deleted_records(file):
    spaced = article(sec("Results", "<italic>Two</italic>")).replace("<article ", '<article xmlns="urn:jats" ')
    records = f'<record><metadata>{spaced}</metadata></record><record><header status="deleted"/></record>'
    found, skipped = read(file(f'<OAI-PMH xmlns="urn:oai"><ListRecords>{records}</ListRecords></OAI-PMH>'))
    assert found.body[-1] == ("results", "Two")
    assert isinstance(skipped, Skipped)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (article()[:-20], "malformed or truncated"),
        (article(after="<back><ref-list><ref></back>"), "malformed or truncated"),
        (article("<p><italic>a</bold></p>"), "malformed or truncated"),
        (article("<p>&unheard;</p>"), "malformed or truncated"),
        ('<!DOCTYPE article [<!ENTITY a "b">]>' + article(), "declares XML entities"),
        (article("<sec>" * 300 + "</sec>" * 300), "malformed or truncated"),
        (article(f"<p>{'word ' * 300_000}</p>"), "over the limit of 1,000,000 characters"),
        ("<article><body/></article>", "no <article-meta>"),
        (packed({"a.xml": article()})[:-30], "truncated"),
        (packed({"a.xml": article(), "b.xml": article()}, "w")[:1024], "truncated archive"),
        (packed({"a.xml": article()}, "w") * 2, "more data after"),
        (packed({"x" * 70_000 + ".xml": article()}), "a header is over the limit"),
        (packed({"a.pdf": bytes(40 * limits.MB)}), "decompresses to over the limit"),
        (packed({"a.xml": gzip.compress(article().encode())}), "gzipped inside its archive"),
        (packed({"a.xml": packed({"b.xml": article()}, "w")}), "is not text"),
        (packed({"a.pdf": "%PDF"}), "no usable record"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_bad_files_are_refused_with_their_cause(file, content, cause):
    with pytest.raises(InputError, match=cause):
        list(read(file(content)))


def test_a_bad_file_in_a_package_is_reported_and_the_others_are_read(file, monkeypatch):
    metadata = json.dumps({"pmcid": "PMC1", "pmid": 1, "title": "T", "license_code": "TDM", "is_pmc_openaccess": False})
    members = {"PMC1/a.nxml": article(), "PMC1/f.jpg": b"\0", "b.xml": article()[:-9], "m.json": metadata}
    path = file(packed(members), "package.tar.gz")
    assert expand([path.parent]) == [path]
    found, *skipped = read(path)
    assert (found.pmid, [one.where for one in skipped]) == (99000001, ["b.xml", "m.json, PMC's metadata"])
    monkeypatch.setattr(limits, "ARCHIVE_MEMBERS", 3)
    with pytest.raises(InputError, match="limit of 3 files"):
        list(read(path))


def passage(offset, text, kind, section_type=None, **infons):
    return {"offset": offset, "text": text, "infons": {"type": kind, "section_type": section_type, **infons}}


def test_bioc_keeps_its_passages_and_offsets(file):
    passages = [
        passage(0, "Title", "front", "TITLE", **{"article-id_pmid": "5", "article-id_pmc": "77"}),
        passage(6, "TNF-α", "abstract", "ABSTRACT"),
        passage(13, "Thanks", "paragraph", "ACK_FUND"),
        passage(20, "Cells", "paragraph", "METHODS"),
        passage(26, "a\tb", "table", "TABLE"),
        passage(30, "Cited", "ref", "REF"),
    ]
    (found,) = read(file(json.dumps({"id": "77", "infons": {"license": "CC BY-NC"}, "passages": passages})))
    assert (found.pmid, found.pmcid, found.licence) == (5, "PMC77", "CC BY-NC")
    assert [(one.section, one.start, one.text.rstrip()) for one in found.passages] == [
        ("title", 0, "Title"),
        ("abstract", 6, "TNF-α"),
        ("methods", 20, "Cells"),
        ("table", 26, "a\tb"),
    ]


def test_an_absurd_offset_moves_with_its_text(file):
    passages = [passage(0, "T", "front"), passage(400_000, "a", "paragraph")]
    (found,) = read(file(json.dumps({"id": "1", "passages": passages})))
    assert found.text == "T  a"


def test_older_bioc_is_cut_by_its_headings(file):
    kinds = {
        "T": "front",
        "Methods": "title_1",
        "a": "paragraph",
        "b": "fig_caption",
        "Funding": "title_1",
        "c": "paragraph",
    }
    (found,) = read(file(json.dumps({"id": "1", "passages": [passage(0, *one) for one in kinds.items()]})))
    assert (found.abstract, found.body) == ("", (("methods", "Methods"), ("methods", "a"), ("figure", "b")))


def test_the_labels_of_a_real_bioc_full_text_stay_on_their_text(data, tmp_path):
    with tarfile.open(data / "fulltext/formats.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    (found,) = read_corpus(tmp_path / "formats/nlm-chem.6051333.BioC.xml")
    assert len(found.labels) > 80
    assert not any(label.misses(found.citation.text) for label in found.labels)
    others = [one for one in read(data / "fulltext/formats.tar.gz") if isinstance(one, Document)]
    assert {one.pmcid: (one.licence, bool(one.body)) for one in others} == {
        "PMC3040717": ("TDM", False),
        "PMC11832904": ("CC BY", True),
        "PMC6051333": ("CC BY", True),
        "PMC8885717": ("CC BY", True),
    }


@pytest.mark.parametrize(
    ("statement", "code", "allowed"),
    [
        ("http://creativecommons.org/licenses/by/4.0/ and creativecommons.org/publicdomain/zero/1.0/", "CC BY", True),
        ("https://creativecommons.org/publicdomain/zero/1.0/", "CC0", True),
        ("https://creativecommons.org/licenses/by-nc-nd/4.0/", "CC BY-NC-ND", False),
        ("the Creative Commons Attribution‐NonCommercial License", "CC BY-NC", False),
        ("CC BY-SA", "CC BY-SA", True),
        ("TDM", "TDM", False),
        ("NO-CC CODE", "", False),
        ("All rights reserved.", "", False),
    ],
)
def test_licences(statement, code, allowed):
    assert (licence_code(statement), allows_whole_text(code)) == (code, allowed)


@pytest.mark.parametrize(
    ("heading", "section"),
    [
        ("STAR★Methods", "methods"),
        ("Patients and methods", "methods"),
        ("II. Experimental Procedures", "methods"),
        ("4 | CONCLUSIONS", "discussion"),
        ("Authors’ contributions", LEFT_OUT),
        ("Reference genes", None),
    ],
)
def test_headings(heading, section):
    assert section_of(heading) == section


BY = "https://creativecommons.org/licenses/by/4.0/"
WAIVER = "The Creative Commons Public Domain Dedication waiver (creativecommons.org/publicdomain/zero/1.0/) applies to"


@pytest.mark.parametrize(
    ("terms", "code"),
    [
        (f"All rights reserved. {WAIVER} the data only.", ""),
        (f"{WAIVER} the data made available in this article.", ""),
        (f"It is distributed under CC BY 4.0. {WAIVER} the data made available in this article.", "CC BY"),
        ("The author has applied a CC BY public copyright licence to any Author Accepted Manuscript.", ""),
        ("This article is not covered by the Creative Commons Attribution license.", ""),
        ("The CC BY licence does not apply to this version.", ""),
        ("The abstract is under CC BY. The figures are under CC0.", ""),
        (f"After six months it is available under {BY}", ""),
        (f"It is under {BY}, which does not permit commercial exploitation.", "CC BY-NC"),
        (f"It is under {BY}, for any purpose, even commercially. If material is not included, ask.", "CC BY"),
        (f'<license_ref start_date="2999-01-01">{BY}</license_ref>', ""),
        (f'<license_ref start_date="soon">{BY}</license_ref>', ""),
        (f'<license_ref specific-use="am">{BY}</license_ref>', ""),
        (f'<license_ref start_date="2020-01-01">{BY}</license_ref>', "CC BY"),
    ],
)
def test_a_licence_that_is_not_surely_open_is_closed(file, terms, code):
    (found,) = read(file(article("<p>A</p>", meta=f"<permissions><license>{terms}</license></permissions>")))
    assert found.licence == code


@pytest.mark.parametrize("prolog", ["", '\n<?xml version="1.0"?>\n<!DOCTYPE article SYSTEM "a.dtd">\n'])
def test_articles_that_were_joined_in_one_file_stay_apart(file, prolog):
    texts = [article(f"<p>{number}</p>", ids=ids, meta="") for number, ids in enumerate((PMC, DOI))] + [article(ids="")]
    path = file("".join(prolog + text for text in texts))
    *apart, last = read(path)
    assert apart == [next(read(file(text, "alone"))) for text in texts[:2]]
    assert (last.pmid, last.licence) == (f"{path}:{3 * prolog.count(chr(10)) + 1}", "CC BY")
    with pytest.raises(InputError, match="malformed or truncated"):
        list(read(file(texts[0] + prolog + texts[1][:-20])))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.4\n1 0 obj", "a PDF"),
        (b"PK\x03\x04\x14\0", "a zip archive"),
        (bz2.compress(b"text"), "bzip2"),
        (lzma.compress(b"text"), "xz"),
        (packed({}), "an empty archive"),
        (b'<?xml version="1.0" encoding="UTF-8"?>' + article("<p>é</p>").encode("cp1252"), "save it as UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_of_a_kind_that_is_not_read_is_named_as_such(file, content, cause):
    with pytest.raises(InputError, match=cause):
        list(read(file(content)))


def test_articles_in_an_archive_that_are_not_read_are_reported(file):
    members = {"a.xml": article(), "b.xml.gz": gzip.compress(article().encode()), "c.tar.gz": packed({}), "d.ris": "TY"}
    _, *skipped = read(file(packed(members)))
    assert [one.where for one in skipped] == ["b.xml.gz", "c.tar.gz", "d.ris"]


def test_the_metadata_in_a_copy_of_pmcs_bucket_is_passed_over(file):
    file(json.dumps({"pmcid": "PMC1", "license_code": None, "is_pmc_openaccess": True}), "PMC1.1.json")
    inputs = [file(article(), "PMC1.1.xml"), file("{", "cut.json"), file('{"pmid": 1, "title": "T"}', "own.json")]
    assert expand([inputs[0].parent]) == inputs


@pytest.mark.parametrize("layout", ["biocxml", "biocjson", "jsonl"])
@pytest.mark.parametrize("ids", [PMID + PMC + DOI, PMID, PMC, DOI], ids=["all", "pmid", "pmcid", "doi"])
def test_a_full_text_that_genewire_wrote_is_read_back(file, layout, ids):
    keywords = "<kwd-group><kwd>Rett syndrome</kwd></kwd-group>"
    (text,) = read(file(article(sec("Results", "One."), ids=ids, meta=CC_BY + keywords)))
    fields = {name: getattr(text, name) for name in Article.__dataclass_fields__ if hasattr(text, name)}
    written = OUTPUTS[layout].write([[Article(**fields, model="", mentions=[], genes=[])]])
    (back,) = read(file(b"".join(written)))
    assert back == (text if layout == "jsonl" else replace(text, keywords=()))
