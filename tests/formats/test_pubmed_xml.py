import csv
import gzip
import json
from datetime import date
from pathlib import Path

import pytest
from msgspec.structs import replace

from genewire import limits
from genewire.documents.document import Document
from genewire.documents.records import Deletion, Skipped
from genewire.errors import InputError
from genewire.formats.inputs import read, read_citations, split

CASES = Path(__file__).parents[1] / "cases"
FULL = """<PubmedArticle><MedlineCitation><PMID Version="2">7</PMID><Article>
<Journal><JournalIssue><PubDate><Year>2019</Year></PubDate></JournalIssue><Title>A journal</Title></Journal>
<ArticleTitle>A title.</ArticleTitle><ELocationID EIdType="doi">10.1/own</ELocationID>
<Abstract><AbstractText Label="UNLABELLED">One.</AbstractText><AbstractText Label="AIM:">Two.</AbstractText></Abstract>
<AuthorList><Author><CollectiveName>A consortium</CollectiveName></Author></AuthorList>
<DataBankList><DataBank><AccessionNumberList><AccessionNumber>X1</AccessionNumber></AccessionNumberList></DataBank>
</DataBankList><PublicationTypeList><PublicationType>Retracted Publication</PublicationType></PublicationTypeList>
</Article><MeshHeadingList><MeshHeading><DescriptorName>Mice</DescriptorName><QualifierName>genetics</QualifierName>
</MeshHeading></MeshHeadingList><ChemicalList><Chemical><RegistryNumber>EC 2.7.10.1</RegistryNumber>
<NameOfSubstance UI="C1">Egfr protein (long), mouse</NameOfSubstance></Chemical></ChemicalList>
<KeywordList Owner="NASA"><Keyword>space</Keyword></KeywordList>
<KeywordList Owner="NOTNLM"><Keyword><i>Egfr</i> gene</Keyword><Keyword/></KeywordList>
</MedlineCitation><PubmedData><History>
<PubMedPubDate PubStatus="entrez"><Year>2019</Year><Month>3</Month><Day>4</Day></PubMedPubDate></History>
<ArticleIdList><ArticleId IdType="pmc">PMC5</ArticleId></ArticleIdList><ReferenceList><Reference><ArticleIdList>
<ArticleId IdType="doi">10.1/cited</ArticleId></ArticleIdList></Reference></ReferenceList></PubmedData></PubmedArticle>
"""
FULL_AS_TEXT = """PMID- 7
DP  - 2019 Winter
TI  - A
      title.
LID - 10.1/own [doi]
AB  - One. AIM: Two.
CN  - A consortium
SI  - GENBANK/X1
PT  - Retracted Publication
JT  - A journal
MH  - *Mice/genetics
RN  - EC 2.7.10.1 (Egfr protein (long),
      mouse)
OT  - space
OT  - *Egfr gene
PMC - PMC5
CRDT- 2019/03/04 06:00
"""


def article(pmid, title="A title."):
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>{title}</ArticleTitle></Article>"
        "</MedlineCitation></PubmedArticle>\n"
    )


@pytest.fixture
def xml(tmp_path):
    def write(body, prolog=""):
        path = tmp_path / "file.xml"
        path.write_text(f"{prolog}<PubmedArticleSet>\n{body}</PubmedArticleSet>\n")
        return path

    return write


def test_parsing_cases():
    expected = [json.loads(line) for line in (CASES / "parsing.expected.jsonl").read_text().splitlines()]
    for citation, case in zip(read(CASES / "parsing.xml"), expected, strict=True):
        assert (citation.pmid, citation.year, citation.title) == (case["pmid"], case["year"], case["title"])
        assert citation.abstract == " ".join(case["abstract_contains"])


def test_every_real_file_has_its_counts(data):
    with (data / "medline/counts.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows
    for row in rows:
        records = list(read(data / "medline" / row["file"]))
        pmids = [record.pmid for record in records if isinstance(record, Document)]
        deletions = sum(isinstance(record, Deletion) for record in records)
        assert len(pmids) + deletions == len(records)
        counted = [row["file"], str(len(pmids)), str(len(set(pmids))), str(deletions)]
        assert counted == list(row.values())


def test_every_field_is_kept_from_xml_and_from_medline_text(xml, tmp_path):
    expected = Document(
        7,
        "A title.",
        "One. AIM: Two.",
        version=2,
        year=2019,
        entry_date=date(2019, 3, 4),
        journal="A journal",
        first_author="A consortium",
        doi="10.1/own",
        pmcid="PMC5",
        publication_types=("Retracted Publication",),
        mesh=("Mice",),
        substances=("Egfr protein (long), mouse",),
        keywords=("space", "Egfr gene"),
        accessions=("X1",),
    )
    assert list(read(xml(FULL))) == [expected]
    (tmp_path / "saved.nbib").write_text(FULL_AS_TEXT)
    assert list(read(tmp_path / "saved.nbib")) == [replace(expected, version=1)]


def test_a_book_chapter(data):
    (chapter,) = read(data / "medline/formats/pubmed-bookarticle.xml")
    assert (chapter.title, chapter.journal, chapter.year) == ("Giant Axonal Neuropathy", "GeneReviews", 2003)
    assert chapter.abstract.startswith("DISEASE CHARACTERISTICS: Giant")


def test_an_unusable_record_is_skipped_with_its_line(xml):
    deletions = '<DeleteCitation><PMID Version="3">9</PMID><PMID>²</PMID></DeleteCitation>'
    path = xml(article(1) * 6000 + article("x") + article(2**31) + article(2, "y" * 1_000_001) + deletions)
    assert list(read(path))[6000:] == [
        Skipped("line 6002", "'x' is not a PMID"),
        Skipped("line 6003", "'2147483648' is not a PMID"),
        Skipped("PMID 2", "its text is over the limit of 1,000,000 characters"),
        Deletion(9, 3),
        Skipped("line 6005", "'²' is not a PMID"),
    ]


def test_a_fault_in_an_element_that_is_never_read_is_refused_with_its_line(xml):
    broken = FULL.replace("10.1/cited", "a & b")
    with pytest.raises(InputError, match=r"file\.xml: is malformed or truncated XML at line 32017: "):
        list(read(xml(FULL * 2000 + broken + FULL * 1000)))


@pytest.mark.parametrize("gzipped", [False, True])
def test_a_file_cut_anywhere_is_refused(xml, gzipped):
    path = xml(article(1) + article(2), '<?xml version="1.0"?>')
    whole = gzip.compress(path.read_bytes()) if gzipped else path.read_bytes().rstrip()
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError):
            [chunk.records() for chunk in split(path, 50)]


def test_corrupt_gzip_is_refused(xml):
    path = xml(FULL)
    packed = gzip.compress(path.read_bytes())
    for place in (40, len(packed) - 6):
        path.write_bytes(packed[:place] + bytes([packed[place] ^ 255]) + packed[place + 1 :])
        with pytest.raises(InputError):
            list(read(path))


def test_entities_and_dtds_are_never_resolved(xml, tmp_path):
    (tmp_path / "own.dtd").write_text('<!ENTITY name "resolved">')
    with pytest.raises(InputError, match="Entity 'name' not defined"):
        list(read(xml(article(1, "&name;"), f'<!DOCTYPE PubmedArticleSet SYSTEM "{tmp_path}/own.dtd">')))
    with pytest.raises(InputError, match="declares XML entities"):
        list(read(xml(article(1, "&name;"), '<!DOCTYPE PubmedArticleSet [<!ENTITY name "resolved">]>')))


def test_a_declared_encoding_is_honoured(tmp_path):
    text = f'<?xml version="1.0" encoding="ISO-8859-1"?><PubmedArticleSet>{article(1, "Ã©") * 5000}</PubmedArticleSet>'
    (tmp_path / "old.xml").write_bytes(text.encode("latin-1"))
    assert {citation.title for citation in read_citations(tmp_path / "old.xml")} == {"Ã©"}


@pytest.mark.parametrize(
    ("title", "cause"),
    [
        (lambda: "<b>" * 300 + "</b>" * 300, "depth"),
        (lambda: "x" * (limits.RECORD_BYTES + 1), "limit of 64 MB"),
        (lambda: "<b/>" * (limits.RECORD_TAGS * 2), "limit of 2,000,000 tags"),
        (lambda: '<b c="" d="" e=""/>' * (limits.RECORD_TAGS // 2), "tags and attributes"),
    ],
)
def test_limits_on_a_record(xml, title, cause):
    with pytest.raises(InputError, match=cause):
        list(read(xml(article(1, title()))))


def test_limit_on_decompressed_size(tmp_path):
    path = tmp_path / "bomb.xml.gz"
    path.write_bytes(gzip.compress(b"<PubmedArticleSet>") + gzip.compress(article(1).encode() * 10_000) * 1000)
    with pytest.raises(InputError, match="250 times its size"):
        list(map(id, split(path)))


def test_a_revision_that_adds_substances_or_keywords_is_another_input():
    plain = Document(1, "A title.", mesh=("Mice",))
    revised = [plain, replace(plain, substances=("Insulin",)), replace(plain, keywords=("Insulin",))]
    assert len({document.input_hash() for document in revised}) == len(revised)
