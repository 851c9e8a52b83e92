"""The record that every reader yields and every stage takes."""

from dataclasses import dataclass
from datetime import date
from hashlib import blake2b
from itertools import chain

import msgspec

SECTIONS = ("title", "abstract", "introduction", "methods", "results", "discussion", "figure", "table", "other")
RETRACTED = "Retracted Publication"
"""NLM's publication type."""


@dataclass(frozen=True, slots=True)
class Passage:
    section: str
    """One of SECTIONS."""
    start: int
    """Its offset in the document's text."""
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Document(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One version of one article. `pmid` is a string only for a document whose identifier is not a PMID."""

    pmid: int | str
    title: str
    abstract: str = ""
    version: int = 1
    year: int | None = None
    entry_date: date | None = None
    journal: str = ""
    first_author: str = ""
    doi: str = ""
    pmcid: str = ""
    publication_types: tuple[str, ...] = ()
    mesh: tuple[str, ...] = ()
    """Descriptor names, without qualifiers."""
    accessions: tuple[str, ...] = ()
    body: tuple[tuple[str, str], ...] = ()
    """The section and text of each passage after the abstract. A citation has none."""
    substances: tuple[str, ...] = ()
    """The names in NLM's ChemicalList: chemicals, and proteins with their species, as in "Il6 protein, mouse"."""
    keywords: tuple[str, ...] = ()
    """The authors', or those of an indexer other than NLM."""
    licence: str = ""
    """A full text's, as `licences.licence_code` gives it: "CC BY", "CC BY-NC", "TDM". Empty if it is unknown."""

    @property
    def passages(self) -> list[Passage]:
        passages, start = [], 0
        for section, text in (("title", self.title), ("abstract", self.abstract), *self.body):
            passages.append(Passage(section, start, text))
            start += len(text) + 1
        return passages

    @property
    def text(self) -> str:
        """What offsets count over: the passages, joined by one space."""
        opening = f"{self.title} {self.abstract}"
        return " ".join((opening, *(text for _, text in self.body))) if self.body else opening

    @property
    def retracted(self) -> bool:
        return RETRACTED in self.publication_types

    @property
    def retraction_notice(self) -> bool:
        """Whether this is the notice that retracts another article. NLM has had two names for the type."""
        return not {"Retraction of Publication", "Retraction Notice"}.isdisjoint(self.publication_types)

    def input_hash(self) -> int:
        """A signed 64-bit hash of all that the model reads."""
        inputs = "\0".join((self.title, self.abstract, *self.mesh, *chain(*self.body)))
        if self.substances or self.keywords:  # stored records that have neither keep their hash
            inputs = "\1".join((inputs, "\0".join(self.substances), "\0".join(self.keywords)))
        digest = blake2b(inputs.encode(errors="surrogatepass"), digest_size=8).digest()
        return int.from_bytes(digest, "little", signed=True)
