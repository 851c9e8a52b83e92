"""Tells which files are inputs, and each one's format from its content."""

import re
from collections.abc import Callable, Iterable
from enum import Enum
from pathlib import Path

from genewire.errors import InputError
from genewire.formats import (
    abstract_text,
    article_table,
    bibtex,
    bioc,
    jats,
    jsonl,
    nbib,
    pubmed_xml,
    pubtator,
    reference_xml,
    tagged_text,
    xml_chunks,
)
from genewire.formats.input_source import STDIN, Source, StrPath, open_source
from genewire.formats.references import Role


class Format(Enum):
    PUBMED_XML = "PubMed XML"
    MEDLINE = "MEDLINE text"
    PUBTATOR = "PubTator"
    BIOC_XML = "BioC XML"
    JATS = "JATS"
    ARCHIVE = "a tar archive"
    ABSTRACT_TEXT = "PubMed's Abstract text"
    RIS = "RIS"
    ENDNOTE = "EndNote's tagged text"
    REFWORKS = "RefWorks's tagged text"
    WEB_OF_SCIENCE = "Web of Science's plain text"
    BIBTEX = "BibTeX"
    REFERENCE_XML = "the XML of Europe PMC or EndNote"
    JSON = "JSON"
    JSONL = "JSON Lines"
    TABLE = "a table"
    TEXT = "plain text"


DIALECTS = {
    Format.RIS: tagged_text.RIS,
    Format.ENDNOTE: tagged_text.ENDNOTE,
    Format.REFWORKS: tagged_text.REFWORKS,
    Format.WEB_OF_SCIENCE: tagged_text.WEB_OF_SCIENCE,
}
_TABLE = "a table of articles, which has the columns pmid or id, and title, abstract or text"
SUFFIXES = {
    ".xml": "XML",
    ".nxml": Format.JATS.value,
    ".tar": Format.ARCHIVE.value,
    ".tgz": Format.ARCHIVE.value,
    ".bioc": "BioC",
    ".json": Format.JSON.value,
    ".jsonl": Format.JSONL.value,
    ".nbib": Format.MEDLINE.value,
    ".medline": Format.MEDLINE.value,
    ".pubtator": Format.PUBTATOR.value,
    ".ris": Format.RIS.value,
    ".enw": Format.ENDNOTE.value,
    ".ciw": Format.WEB_OF_SCIENCE.value,
    ".bib": Format.BIBTEX.value,
    ".bibtex": Format.BIBTEX.value,
    ".tsv": _TABLE,
    ".csv": _TABLE,
}
"""What a name promises. Such a file is never taken for plain text."""
_FOLDER_SUFFIXES = sorted({*SUFFIXES, ".txt"})

_XML = re.compile(
    rf"<(\?xml|!DOCTYPE|!--|html|xml>|responseWrapper|{'|'.join(pubmed_xml.RECORD_TAGS)}|{bioc.XML_ROOT}"
    rf"|(?:{'|'.join(jats.RECORD_TAGS)})[\s>])",
    re.IGNORECASE,
)
_JSON = re.compile(r'\{\s*["}]|\[\s*[\[{\]]')
_LINE_FORMATS: dict[Format, Callable[[str], object]] = {
    Format.MEDLINE: nbib.SIGNATURE.match,
    Format.PUBTATOR: pubtator.SIGNATURE.match,
    **{found: dialect.signature.match for found, dialect in DIALECTS.items()},
    Format.BIBTEX: bibtex.SIGNATURE.match,
    Format.TABLE: article_table.header_roles,
}
_PRINTED_LISTS = {
    re.compile(r"1: .{,5000}?\sPMID:\s+[0-9]", re.DOTALL): "PubMed's Summary text; save the format PubMed or Abstract",
    re.compile(r"Scopus\s+EXPORT DATE:"): "Scopus's plain text; export CSV, RIS or BibTeX",
    re.compile(r"Reference Type: .*\s+Record Number: "): "EndNote's list of all fields; export RIS or XML",
}
"""Lists of articles that are laid out for the eye. As plain text, each would be one article."""
_TITLE_ROWS = 20


def suffix(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix


def expand(paths: Iterable[StrPath]) -> list[Path]:
    """The files named, and those at any depth in the folders named, each folder's in the order of their paths."""
    files = []
    for path in map(Path, paths):
        if str(path) != STDIN and not path.exists():
            raise InputError(path, "no such file or folder")
        if not path.is_dir():
            files.append(path)
        elif found := sorted(file for file in path.rglob("*") if _is_input(file, path)):
            files += found
        else:
            endings = ", ".join(_FOLDER_SUFFIXES)
            raise InputError(path, f"holds no file that ends in {endings}; a table without abstracts must be named")
    return files


def _is_input(file: Path, folder: Path) -> bool:
    hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
    if hidden or file.name.lower().startswith("readme") or suffix(file.name) not in _FOLDER_SUFFIXES:
        return False
    if not file.is_file() or (suffix(file.name) == ".json" and _is_pmc_metadata(file)):
        return False
    return SUFFIXES.get(suffix(file.name)) != _TABLE or _has_abstracts(file)


def _is_pmc_metadata(file: Path) -> bool:
    """PMC's bucket has it beside each article."""
    try:
        with open_source(file) as source:
            return jsonl.is_pmc_metadata(source.opening)
    except InputError:
        return False  # so that reading it reports the fault


def _has_abstracts(table: Path) -> bool:
    """Other tables that lie in a folder are results and lists, even if they have PMIDs and titles."""
    try:
        with open_source(table) as source:
            lines = _top_lines(source.opening.decode(errors="replace"))
    except InputError:
        return True  # so that reading it reports the fault
    return any(article_table.header_roles(line) & {Role.ABSTRACT, Role.TEXT} for line in lines)


def _top_lines(opening: str) -> list[str]:
    return [line for line in re.split(r"[\r\n]+", opening) if line.strip()][:_TITLE_ROWS]


def detect(source: Source) -> Format:
    if source.is_archive:
        return Format.ARCHIVE
    opening = source.opening.decode(errors="replace")
    if not opening:
        raise source.error("is empty")
    if _XML.match(opening) or (opening.startswith("<") and suffix(source.name) in (".xml", ".nxml")):
        root = xml_chunks.read_prolog(source).root
        if root in reference_xml.LAYOUTS:
            return Format.REFERENCE_XML
        if root in jats.RECORD_TAGS:
            return Format.JATS
        if root != bioc.XML_ROOT and root not in pubmed_xml.RECORD_TAGS:
            raise source.error(f"is not PubMed XML, JATS or BioC: its root element is <{root}>")
        return Format.BIOC_XML if root == bioc.XML_ROOT else Format.PUBMED_XML
    if _JSON.match(opening):
        return Format.JSONL if jsonl.is_jsonl(source) else Format.JSON
    lines = _top_lines(opening)
    for line in lines:
        if _XML.match(line) or _JSON.match(line) or line.rstrip() == "{":
            raise source.error("has text before its XML or JSON starts; remove that text")
        for found, matches in _LINE_FORMATS.items():
            if matches(line.lstrip(" ")):
                return found
    if abstract_text.is_abstract_text(opening):
        return Format.ABSTRACT_TEXT
    for beginning, advice in _PRINTED_LISTS.items():
        if beginning.match(opening):
            raise source.error(f"is {advice} instead")
    if SUFFIXES.get(suffix(source.name)) == Format.BIBTEX.value and bibtex.SIGNATURE.search(opening):
        return Format.BIBTEX  # under a long comment
    if 2 * sum(bool(article_table.BARE_ROW.match(line)) for line in lines) > len(lines):
        return Format.TABLE
    if promised := SUFFIXES.get(suffix(source.name)):
        raise source.error(f"is not {promised}: it starts with {opening[:40]!r}")
    return Format.TEXT
