"""Cutting a file into chunks and pruning them gives what plain lxml gives for the whole, or refuses what it refuses."""

import gzip
import os
import subprocess
import sys
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from genewire.documents.records import Skipped
from genewire.errors import InputError
from genewire.formats import pubmed_xml
from genewire.formats.inputs import read, split
from genewire.formats.xml_pruning import prune
from tests.formats.test_pubmed_xml import FULL

AUTHOR = '<Author A="1" B="2"><LastName>N</LastName><AffiliationInfo>Somewhere</AffiliationInfo></Author>'
RECORD = FULL.replace("</AuthorList>", f"{AUTHOR}</AuthorList><GrantList><Grant>Some text</Grant></GrantList>")
DOCUMENT = f"<PubmedArticleSet>\n{RECORD * 3}</PubmedArticleSet>".encode()
PIECES = [
    *[
        "<![CDATA[</PubmedArticle>]]>",
        "<![CDATA[<AuthorList>]]>",
        "<!--</PubmedArticle>-->",
        "<!--</GrantList>-->",
        "<!--",
        "-->\n",
        "",
        "",
        "",
        "<?x\t</PubmedArticle>?>",
        "<?pmcsd?>",
        "<?xml?>",
        "<?",
        "?>",
        "<![CDATA[",
        "]]>",
        "]]",
        "]",
        "<",
        ">",
        "/",
        "&",
        ";",
        '"',
        "'",
        "=",
        ":",
        "<b>",
        "</b>",
        "<b/>",
        "<b></c>",
        "<1/>",
        "<m:b/>\n",
        "",
        "",
        "",
        "<GrantList/>",
        "<GrantList>",
        "</GrantList>",
        "<Author/>",
        "<History/>",
        "<i><GrantList>x</GrantList></i>",
        "<Hour>1</Hour>\n",
        "",
        "",
        "",
        "&amp;",
        "&lt;",
        "&apos;",
        "&ampere;",
        "&nbsp;",
        "&#65;",
        "&#x3b1;",
        "&#X41;",
        "&#0;",
        "&#8;",
        "&#10;",
        "&#xD800;",
        "&#xFFFE;",
        "&#x110000;",
        "&#;",
        "&#x;",
        "&#1e;\n",
        "",
        "",
        "",
        "é",
        "α",
        "𝛼",
        "\ufffe",
        "\uffff",
        "\x01",
        "\x7f",
    ],
    " ",
    "\r\n",
    '<b a="1" a="2"/>',
    '<b a="1"b="2"/>',
    '<b a="<"/>',
    '<b a=">" />',
    "<b a='1'/>",
    "<b a=1/>",
    "<b a/>",
    ' A="3"',
    ' xmlns="urn:x"',
    '<m:b xmlns:m="urn:x"/>',
    "<b>" * 40 + "</b>" * 40,
    "<b>" * 260 + "</b>" * 260,
    "<b " + " ".join(f'a{n % 11}="1"' for n in range(12)) + "/>",
]
INSERTS = [piece.encode() for piece in PIECES] + [b"", b"\xc3", b"\xc0\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80"]
BETWEEN_TAGS = [at + 1 for at, byte in enumerate(DOCUMENT[:-1]) if byte == ord(">")]
EDITS = st.tuples(
    st.sampled_from(BETWEEN_TAGS) | st.integers(len("<PubmedArticleSet>"), len(DOCUMENT)),
    st.sampled_from([0, 0, 0, 0, 1, 9]),
    st.sampled_from(INSERTS),
)


def comparable(records):
    return [record.reason if isinstance(record, Skipped) else record for record in records]


def plain_lxml(document):
    try:
        root = etree.fromstring(document, etree.XMLParser(remove_comments=True, remove_pis=True))
    except etree.XMLSyntaxError:
        return "refused"
    return comparable(pubmed_xml.records(root))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("shortcuts") / "file.xml"


@settings(max_examples=1500)
@given(edits=st.lists(EDITS, max_size=3), size=st.sampled_from([100, 2000, 100_000]))
def test_any_edited_file(path, edits, size):
    document = DOCUMENT
    for at, removed, inserted in sorted(edits, reverse=True):
        document = document[:at] + inserted + document[at + removed :]
    path.write_bytes(document)
    with mock.patch.object(pubmed_xml, "_WORTH_PRUNING", 0):
        try:
            found = comparable(record for chunk in split(path, size) for record in chunk.records())
        except InputError:
            found = "refused"
    assert found == plain_lxml(document) == plain_lxml(prune(document))


def test_every_insertion_at_every_place_between_tags():
    for at in BETWEEN_TAGS[: len(BETWEEN_TAGS) // 3]:
        for inserted in INSERTS:
            document = DOCUMENT[:at] + inserted + DOCUMENT[at:]
            assert plain_lxml(prune(document)) == plain_lxml(document), (at, inserted)


def test_the_kernel_stays_in_bounds_wherever_its_input_ends(tmp_path):
    (tmp_path / "document").write_bytes(DOCUMENT.replace(b"Some text", '&amp;&#x41;𝛼]<b a="é" />'.encode()))
    script = (
        "from genewire.formats.xml_pruning import prune; document = open('document', 'rb').read()\n"
        "for end in range(len(document)): prune(document[:end]); prune(document[end:])"
    )
    environment = {**os.environ, "NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)


def test_what_is_never_read_is_cut():
    pruned = prune(DOCUMENT)
    assert not [tag for tag in (b"Grant", b"Reference", b"Affiliation", b"Qualifier") if tag in pruned]


@pytest.mark.parametrize("name", ["updatefiles/medline16n0902.xml.gz", "formats/pubmedsample18n0001.xml.gz"])
def test_real_files(data, name):
    parser = etree.XMLParser(remove_comments=True, remove_pis=True)
    with gzip.open(data / "medline" / name) as file:
        expected = list(pubmed_xml.records(etree.parse(file, parser).getroot()))
    assert list(read(data / "medline" / name)) == expected
