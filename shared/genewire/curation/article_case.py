"""One article as a curator finds it, and the corrections that can be made of it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from sqlalchemy import Connection

from genewire.documents.concepts import GENE, Concept
from genewire.documents.document import Document
from genewire.errors import GenewireError
from genewire.index.annotation_blobs import Packed, Scores
from genewire.index.corrections import log
from genewire.index.corrections.draft import Draft, occurrences
from genewire.index.corrections.kept import curated_concepts, uncorrected
from genewire.index.corrections.log import Action, Correction, Verdict
from genewire.index.corrections.overlay import latest_verdicts
from genewire.index.corrections.sightings import ANY_SPECIES, with_unseen_genes
from genewire.index.retired import retired_ids
from genewire.index.rows import Row
from genewire.index.stored_concepts import named_concepts
from genewire.index.writes import live_rows
from genewire.ingest.batch_commit import annotator_of
from genewire.lexicon.catalog import Catalog
from genewire.models.model import Model

ADDED_SUBJECT = 0.5
"""The least subject score of a concept that a curator adds, which is where "subject" starts."""


class ArticleCase:
    def __init__(self, row: Row, standing: Sequence[Correction], model: Model, *, is_seen: bool = False) -> None:
        self.row, self.standing, self.model = row, standing, model
        self.is_seen = is_seen
        """Whether it is marked as seen for the species of all its genes, and no revision has brought one since."""
        self._annotator = annotator_of(model)

    @cached_property
    def document(self) -> Document:
        return self.row.citation

    @cached_property
    def said(self) -> Draft:
        """By the model."""
        return Draft(self.document.text, uncorrected(self.row))

    @cached_property
    def shown(self) -> Draft:
        """With the corrections."""
        return Draft(self.document.text, Packed(self.row.mentions, self.row.links, self.row.assignments))

    @cached_property
    def verdicts(self) -> dict[int, Verdict]:
        """By the concept's current number: what the curators have last said of it."""
        return latest_verdicts(self.standing, self.said, self._annotator)

    @cached_property
    def species(self) -> list[int]:
        """The model's species that it names or shows genes of; else those that words such as "patients" point to."""
        from genewire.mentions.organisms import OUTSIDE, find_organisms
        from genewire.mentions.reading import Reading

        lexicon = self.model.lexicon
        organisms = find_organisms(Reading([self.document], self.model.vocabulary), lexicon)
        named, hinted = (lexicon.species[of[0, :OUTSIDE] > 0].tolist() for of in (organisms.named, organisms.signs))
        of_genes = {self.shown.scores[number].tax_id for number in self._confident(self.shown)}
        wanted = {*named, *of_genes}.intersection(self.model.grounder.species) or set(hinted)
        return [tax_id for tax_id in self.model.grounder.species if tax_id in wanted]

    def unvouched(self) -> set[int]:
        """The stored numbers of the concepts that no curator has seen or decided."""
        seen = {self._annotator.current(number) for correction in self.standing for number in correction.shown}
        unseen = {number for number in self.shown.scores if self._annotator.current(number) not in seen}
        return unseen.difference(curated_concepts(self.row.corrected))

    def concepts(self, connection: Connection) -> list[Concept]:
        """All that the model or a curator has put forward for it, at any confidence."""
        numbers = {*map(self._annotator.current, (*self.said.scores, *self.shown.scores)), *self.verdicts}
        known = {number: verdict.concept for number, verdict in self.verdicts.items()}
        known |= named_concepts(connection, self.model.catalog, numbers)
        return [known[number] for number in sorted(known)]

    def scores(self, draft: Draft, concept: Concept) -> Scores | None:
        stored = (draft.scores[number] for number in draft.numbers_of(concept.number, self._annotator.current))
        return max(stored, key=lambda scores: scores.confidence, default=None)

    def correction(
        self,
        blank: Correction,
        action: Action,
        concept: Concept,
        replacement: Concept | None = None,
        words: Sequence[str] = (),
    ) -> Correction:
        """`blank` has the curator, the note and the source. Without `words`, it rests on the concept's mentions."""
        if missing := [name for name in words if not self.shown.has_words(name)]:
            raise GenewireError(f"PMID {self.row.pmid} does not have the words {missing[0]!r}")
        said = self.scores(self.said, concept)
        scores = self.scores(self.shown, concept) or said
        subject = scores.subject if scores else ADDED_SUBJECT
        return replace(
            blank,
            action=action,
            pmid=self.row.pmid,
            concept=concept,
            replacement=replacement,
            tax_id=tax_id_of(self.model.catalog, replacement or concept) or (scores.tax_id if scores else 0),
            subject=max(subject, ADDED_SUBJECT) if action == "add" else subject,
            words=tuple(words or self.names_of(concept) or self._spellings_of(concept)),
            former_ids=former_ids_of(self.model.catalog, concept, replacement),
            model=self.row.model,
            confidence=said.confidence if said else None,
        )

    def sighting(self, blank: Correction, tax_id: int = ANY_SPECIES) -> Correction:
        """The mark that a curator has seen the article, and so has seen which of the corrections' words are gone."""
        words = dict.fromkeys(name for verdict in self.verdicts.values() for name in verdict.correction.words)
        gone = tuple(name for name in words if not self.shown.has_words(name))
        others = {one.concept for one in self.said.scores.values() if tax_id and one.tax_id not in (0, tax_id)}
        shown = tuple(sorted({self._annotator.current(number) for number in self._confident(self.said) - others}))
        mark = replace(blank, action="seen", pmid=self.row.pmid, model=self.row.model)
        return replace(mark, tax_id=tax_id, words=gone, shown=shown)

    def visible(self, draft: Draft) -> list[int]:
        """The current numbers of the concepts at or above the cutoff."""
        return sorted(set(map(self._annotator.current, self._confident(draft))))

    def _confident(self, draft: Draft) -> set[int]:
        return {one.concept for one in draft.scores.values() if one.confidence >= self._annotator.least_visible}

    def names_of(self, concept: Concept) -> list[str]:
        for draft in (self.shown, self.said):
            numbers = draft.numbers_of(concept.number, self._annotator.current)
            if names := [name for number in numbers for name in draft.names_of(number)]:
                return list(dict.fromkeys(names))
        return []

    def _spellings_of(self, concept: Concept) -> list[str]:
        """Of its own name. One that is all letters needs its case, or the gene WAS would be in most articles."""
        text = self.document.text
        any_case = concept.type != GENE or not concept.name.isalpha()
        return list(dict.fromkeys(text[start:end] for start, end in occurrences(concept.name, text, any_case=any_case)))


def read_cases(connection: Connection, model: Model, pmids: Collection[int]) -> dict[int, ArticleCase]:
    """Those that the index has."""
    standing = log.by_article(connection, pmids)
    marked = {pmid for pmid, own in standing.items() if any(correction.action == "seen" for correction in own)}
    seen = marked - with_unseen_genes(connection, marked, annotator_of(model).least_visible)
    return {
        row.pmid: ArticleCase(row, standing.get(row.pmid, []), model, is_seen=row.pmid in seen)
        for row in live_rows(connection, pmids)
    }


def tax_id_of(catalog: Catalog, concept: Concept) -> int:
    """0 for any but a gene of the catalog."""
    gene = catalog.get(catalog.successor(concept.number) or concept.number) if concept.type == GENE else None
    return gene.tax_id if gene else 0


def former_ids_of(catalog: Catalog, *concepts: Concept | None) -> dict[int, int]:
    return retired_ids(catalog, [concept.number for concept in concepts if concept and concept.type == GENE])
