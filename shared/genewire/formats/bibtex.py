"""BibTeX and BibLaTeX."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from genewire import limits
from genewire.documents.document import Document
from genewire.documents.records import Skipped
from genewire.formats.cells import column_name
from genewire.formats.input_source import Source
from genewire.formats.references import COLUMNS, Reference, Role

SIGNATURE = re.compile(r"@[A-Za-z]+\s*\{")

_KEY = "citation key"
_NAMES = {**COLUMNS, Role.KEY: _KEY, Role.JOURNAL: "journal journaltitle booktitle", Role.NOTE: "note annote extra"}
_TAGS = {"textit": "i", "emph": "i", "mathit": "i", "textbf": "b", "textsuperscript": "sup", "textsubscript": "sub"}
_LATEX = re.compile(
    rf"""\\(?P<style>{"|".join(_TAGS)})\s*\{{
    | (?P<script>[_^])\{{
    | \\(?P<escaped>[%&_$\#{{}}])
    | (?P<symbol> \\(?: [`'^"~=.] | [cvuHkr](?![A-Za-z]) ) \s* (?: \{{\\?\w?\}} | \\?\w ) | \\[A-Za-z]+\s* | \\. )
    | (?<![^\s(S]) (?P<dollar>\$) (?=\d) (?! [^$]{{0,40}} [^\s$(S] \$ )
    | \$[_^](?!\{{) | [{{}}$] | ---?(?!/)""",
    re.VERBOSE | re.DOTALL,
)
_UPRIGHT_GREEK = re.compile(r"\\(?:text|up|(?P<capital>Up))(?:var)?(?P<letter>[A-Za-z]+)")
_FONT_SWITCH = re.compile(r"\\(?:relax|em|it|bf|rm|sc|sf|sl|tt|\w+(?:shape|series|family|size))")
_NOT_IN_PYLATEXENC = {r"\textless": "<", r"\textgreater": ">", r"\textunderscore": "_", r"\textbar": "|", r"\\": " "}

logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # its faults are raised here, with the file's name


def read(source: Source) -> Iterator[Document | Skipped]:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry, ParsingFailedBlock

    content = source.whole(limits.BIBTEX_BYTES, "BibTeX; export it in parts")
    if sum(map(content.count, b"@={")) > limits.BIBTEX_VALUES:
        raise source.error(f"is over the limit of {limits.BIBTEX_VALUES:,} entries, fields and braces for BibTeX")
    library = parse_string(content.decode().replace("\r\n", "\n").replace("\r", "\n"))
    for block in library.blocks:
        line = (block.start_line or 0) + 1
        entry = block
        while isinstance(entry, ParsingFailedBlock):  # one whose only fault is a repeated key or field is whole
            if entry.ignore_error_block is None:
                raise source.error(f"the BibTeX entry at line {line} is malformed or truncated")
            entry = entry.ignore_error_block
        if isinstance(entry, Entry):
            reference = Reference(source.name, line, _NAMES)
            reference.add(_KEY, entry.key)
            for field in entry.fields:
                value = str(field.value) if entry is block else str(field.value).strip('"')
                name = field.key.rpartition("\n")[2]  # without a comment above it
                reference.add(column_name(name), _as_html(value))
            yield reference.citation()


def _as_html(latex: str) -> str:
    """Piece by piece, for exports are seldom valid LaTeX: read whole, a bare % would hide the rest of an abstract."""
    closings: list[str] = []

    def convert(found: re.Match[str]) -> str:
        if tag := _TAGS.get(found["style"]) or {"^": "sup", "_": "sub"}.get(found["script"]):
            closings.append(f"</{tag}>")
            return f"<{tag}>"
        if found[0] == "{":
            closings.append("")
        elif found[0] == "}" and closings:
            return closings.pop()
        if command := (found["symbol"] or "").strip():
            return _symbol(command) or (f" {command[1:]} " if _is_a_sign(found) else "")
        return found["escaped"] or found["dollar"] or "-" * ("-" in found[0])

    return _LATEX.sub(convert, latex)


def _is_a_sign(command: re.Match[str]) -> bool:
    """Whether it has nothing to act on, so that it stands for a character. Dropped, it would change the word."""
    name = command[0].strip()
    ends = command.string.startswith(("}", "{}", "$"), command.end())
    return ends and name[1:].isalpha() and not _FONT_SWITCH.fullmatch(name)


@lru_cache(maxsize=4096)
def _symbol(command: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    if command == "\\":  # before a space
        return " "
    known = _NOT_IN_PYLATEXENC.get(command) or str(LatexNodes2Text().latex_to_text(command + "{}{}"))
    if not known and (greek := _UPRIGHT_GREEK.fullmatch(command)):  # of the packages textgreek and upgreek
        case = "CAPITAL" if greek["capital"] or greek["letter"].istitle() else "SMALL"
        with suppress(KeyError):
            return unicodedata.lookup(f"GREEK {case} LETTER {greek['letter'].lower().replace('lambda', 'lamda')}")
    return known
