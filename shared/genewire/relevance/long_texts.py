"""Joins what the model says of each window into what it says of the whole article."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from genewire.documents.annotations import LINK, Annotations, Table
from genewire.documents.concepts import DEFAULT_TYPES, GENE, EntityType, type_codes
from genewire.documents.contested_spans import with_mentions
from genewire.lexicon.mesh_types import DISEASE
from genewire.lexicon.name_index import Lexicon
from genewire.linking.shared_senses import WindowLinks, with_shared_senses
from genewire.mentions.bench_names import is_borrowed, is_no_disease, is_no_gene, is_reagent
from genewire.mentions.named_organisms import NamedOrganisms
from genewire.numeric.ragged import Array, Flags, Groups, Rows, among, positions
from genewire.relevance import long_text_scores
from genewire.relevance.long_text_features import Evidence
from genewire.relevance.species_context import SpeciesContext
from genewire.text.windows import Windows


def whole_articles(
    found: Annotations, windows: Windows, organisms: NamedOrganisms, lexicon: Lexicon, floor: float
) -> Annotations:
    """From annotations of windows to those of their documents. A short document's stay as they are."""
    short = with_mentions(found, ~windows.of_long_text[found.mentions["article"]])
    for table in (short.mentions, short.assignments):
        table["article"] = windows.document[table["article"]]
    long = LongTexts(found, windows, organisms, lexicon)
    return Annotations.joined([short, long.annotations().above(floor)])


class Spellings:
    """One row for the mentions of one article that have one type and one text."""

    def __init__(self, mentions: Table, windows: Windows) -> None:
        numbers: dict[tuple[int, int, str], int] = {}
        documents, texts = windows.document.tolist(), windows.texts
        spans = zip(*(mentions[column].tolist() for column in ("article", "start", "end", "type")), strict=True)
        keys = ((documents[window], code, texts[window][start:end]) for window, start, end, code in spans)
        self.of_mention: Rows = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
        first = mentions[Groups(self.of_mention).first]
        self.is_false: Flags = _in_body(is_no_gene, DEFAULT_TYPES, first, windows)
        self.is_false |= _in_body(is_no_disease, [DISEASE], first, windows)
        self.is_reagent: Flags = _in_body(is_reagent, DEFAULT_TYPES, first, windows)
        """Neither holds of a name that the title or the abstract has."""


class LongTexts:
    """The long texts' share of a batch. A mention that runs from one passage into the next is none."""

    def __init__(self, found: Annotations, windows: Windows, organisms: NamedOrganisms, lexicon: Lexicon) -> None:
        found = with_mentions(found, windows.of_long_text[found.mentions["article"]])
        pieces, piece = windows.pieces, windows.pieces_of(found.mentions)
        is_within = found.mentions["end"] <= (pieces.start + pieces.length)[piece]
        spellings = Spellings(found.mentions, windows)
        kept = is_within & ~spellings.is_false[spellings.of_mention]
        self._found, piece, spelling = with_mentions(found, kept), piece[kept], spellings.of_mention[kept]
        self._is_of_citation = windows.opening[self._found.assignments["article"]] == self._found.assignments["article"]

        self.mentions = self._found.mentions.copy()
        self.mentions["article"] = windows.document[self.mentions["article"]]
        self.mentions["start"] = windows.origins(self._found.mentions)
        self.mentions["end"] += self.mentions["start"] - self._found.mentions["start"]
        links = _links(self._found, lexicon)
        links = with_shared_senses(links.at(~spellings.is_reagent[spelling[links.mention]]), spelling)
        links = links.at(~_in_body(is_borrowed, [GENE], self._found.mentions, windows)[links.mention])
        taxon = self._found.assignments["tax_id"][links.verdict]
        species = SpeciesContext(organisms, windows, self._found.mentions[links.mention], taxon)
        self.evidence = Evidence(self.mentions, pieces.section[piece], links, species)

    def annotations(self) -> Annotations:
        table, verdicts = self.evidence, self._found.assignments
        assignments = verdicts[table.links.verdict[table.best]]
        assignments["article"], assignments["mentions"] = table.article, table.of_link.sum(table.is_kept)
        assignments["confidence"] = long_text_scores.confidence(table)
        if_right = verdicts["subject"] / verdicts["confidence"].clip(np.finfo(np.float32).tiny)
        in_citation = (if_right * self._is_of_citation)[table.links.verdict]
        assignments["subject"] = assignments["confidence"] * long_text_scores.subject(table, in_citation)
        linked = table.links.at(table.is_kept)
        links = np.empty(len(linked.mention), LINK)
        links["mention"], links["concept"] = linked.mention, verdicts["concept"][linked.verdict]
        return replace(self._found, mentions=self.mentions, links=links, assignments=assignments)


def _in_body(
    rule: Callable[[str, int, int], bool], kinds: Sequence[EntityType], mentions: Table, windows: Windows
) -> Flags:
    """Whether each mention is of one of these types, lies in a body, and meets the rule."""
    is_in_body = windows.opening[mentions["article"]] != mentions["article"]
    flags: Flags = is_in_body & among(mentions["type"], [kind.code for kind in kinds])
    spans = mentions[flags][["article", "start", "end"]].tolist()
    flags[flags.nonzero()] = [rule(windows.texts[window], start, end) for window, start, end in spans]
    return flags


def _links(found: Annotations, lexicon: Lexicon) -> WindowLinks:
    numbers, verdict = found.assignments["concept"], found.assignment_of_links()
    senses = numbers.copy()
    is_gene = type_codes(numbers) == GENE.code
    senses[is_gene] = lexicon.gene_id[lexicon.lead[positions(lexicon.gene_id, numbers[is_gene])]]
    columns = _ranks(numbers), _ranks(senses), found.assignments["confidence"]
    return WindowLinks(found.links["mention"].astype(np.int64), verdict, *(column[verdict] for column in columns))


def _ranks(numbers: Array) -> Rows:
    return np.unique(numbers, return_inverse=True)[1]
