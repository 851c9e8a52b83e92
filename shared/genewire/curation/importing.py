"""Turning a file's claims into corrections.

The whole file is read first, so a bad one writes nothing. It is then written a few hundred articles at a time, which
keeps no worker waiting. What stands already is passed over, so an interrupted import is simply run again.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cache

from sqlalchemy import Connection, Engine, select

from genewire import limits
from genewire.curation import article_naming, naming, recording
from genewire.curation.article_case import ArticleCase, read_cases, tax_id_of
from genewire.curation.curation_results import ImportReport
from genewire.curation.name_wide import check_name, name_correction, same_name
from genewire.curation.pair_files import Claim, PairFile
from genewire.documents.concepts import Concept, EntityType
from genewire.errors import GenewireError
from genewire.index.bulk import among
from genewire.index.corrections.log import ANY_ARTICLE, Correction, verdicts_of
from genewire.index.corrections.sightings import ANY_SPECIES
from genewire.index.schema import citations
from genewire.ingest.batch_commit import annotator_of
from genewire.lexicon.species import species_name
from genewire.models.model import Model
from genewire.system.batching import batched

_LOOKED_UP = 20_000
_ARTICLES_PER_WRITE = 500
_NOT_INDEXED = "its article is not in the index"
_STANDS = "it stands already"
_UNKNOWN_SPECIES = "the model does not know its species"

_Proposal = tuple[Correction, str]
"""With its place in the file."""
_Concepts = tuple[Concept, Concept | None]
"""A concept and its replacement."""


@dataclass
class Importer:
    engine: Engine
    model: Model
    blank: Correction
    """Has the curator, the note and the source."""
    file: PairFile
    complete: bool
    report: ImportReport
    species: tuple[int, ...] = ()
    """Those of the names that have none. Genes of others are passed over."""

    def __post_init__(self) -> None:
        self._annotator, self._looked_up = annotator_of(self.model), cache(self._look_up)

    def run(self) -> None:
        by_article = self._indexed(self.file)
        if self.complete and not self.file.is_corpus:
            raise GenewireError("only a corpus can be complete; in a table, give rows the actions reject and seen")
        if self.complete and self.species:
            raise GenewireError("a complete corpus cannot be narrowed to a species")
        self.report.unread_columns = self.file.unread_columns
        self.report.passed_over.update(self.file.passed_over)
        for claim in by_article.pop(ANY_ARTICLE, []):
            with self._transaction([ANY_ARTICLE]) as connection:
                self._write(connection, self._of_name(connection, claim))
        for pmids in batched(sorted(by_article), _ARTICLES_PER_WRITE):
            with self._transaction(pmids) as connection:
                self._write(connection, self._of_articles(connection, pmids, by_article))

    def _transaction(self, pmids: Sequence[int]) -> AbstractContextManager[Connection]:
        return self.engine.connect() if self.report.dry_run else recording.locked(self.engine, pmids)

    def _write(self, connection: Connection, corrections: Iterable[Correction]) -> None:
        made = list(corrections)
        self.report.made.update(correction.action for correction in made)
        self.report.articles += len({correction.pmid for correction in made} - {ANY_ARTICLE})
        genes = (correction.replacement or correction.concept for correction in made)
        tax_ids = (tax_id_of(self.model.catalog, gene) for gene in genes if gene)
        self.report.species.update(species_name(tax_id) for tax_id in tax_ids if tax_id)
        if self.report.listed is not None:
            self.report.listed += made
        if made and not self.report.dry_run:
            recording.record(connection, made, self._annotator)

    def _indexed(self, claims: Iterable[Claim]) -> dict[int, list[Claim]]:
        """By PMID. Most of gene2pubmed is about other articles, and is never held in memory."""
        by_article: defaultdict[int, list[Claim]] = defaultdict(list)
        kept = 0
        wanted = (claim for claim in claims if claim.action != "seen" or self.complete or not self.file.is_corpus)
        for chunk in batched(wanted, _LOOKED_UP):
            with self.engine.connect() as connection:
                these = among(connection, citations.c.pmid, {claim.pmid for claim in chunk})
                known = {ANY_ARTICLE, *connection.scalars(select(citations.c.pmid).where(these, citations.c.live))}
            others: list[Claim] = []
            for claim in chunk:
                (by_article[claim.pmid] if claim.pmid in known else others).append(claim)
            self.report.pass_over_all(_NOT_INDEXED, (claim.place for claim in others), len(others))
            kept += len(chunk) - len(others)
            if kept > limits.IMPORTED_PAIRS:
                raise GenewireError(
                    f"the file is over the limit of {limits.IMPORTED_PAIRS:,} pairs; import it in parts"
                )
        return by_article

    def _of_articles(
        self, connection: Connection, pmids: list[int], claims: dict[int, list[Claim]]
    ) -> Iterator[Correction]:
        cases = read_cases(connection, self.model, pmids)
        for pmid in pmids:
            if pmid not in cases:
                self.report.pass_over_all(_NOT_INDEXED, [f"PMID {pmid}"], len(claims[pmid]))
            elif len(claims[pmid]) > limits.IMPORTED_PAIRS_PER_ARTICLE:
                reason = f"its article has over {limits.IMPORTED_PAIRS_PER_ARTICLE} pairs, as a screen does"
                self.report.pass_over_all(reason, [f"PMID {pmid}"], len(claims[pmid]))
            else:
                yield from self._new(cases[pmid], self._of_article(connection, cases[pmid], claims[pmid]))

    def _of_article(self, connection: Connection, case: ArticleCase, claims: list[Claim]) -> Iterator[_Proposal]:
        listed = set()
        for claim in claims:
            if claim.action == "seen":
                continue
            if concepts := self._concepts(connection, claim, case):
                listed.add(concepts[0].number)
                correction = case.correction(self._signed(claim), claim.action, *concepts)
                # A corpus may have another edition of the text. A table's words that are gone call for another look.
                words = tuple(filter(case.shown.has_words, claim.words)) if self.file.is_corpus else claim.words
                yield replace(correction, words=words or correction.words), claim.place
        if self.complete:
            unlisted = set(case.visible(case.shown)) - listed - _named_only_after(case, claims[-1].extent)
            for concept in case.concepts(connection):
                if concept.number in unlisted and concept.type in self.file.labelled_types:
                    yield case.correction(self.blank, "reject", concept), claims[-1].place
        for claim in (claim for claim in claims if claim.action == "seen"):
            for tax_id in self._seen_species(claim):
                yield case.sighting(self._signed(claim), tax_id), claim.place

    def _seen_species(self, claim: Claim) -> Sequence[int]:
        try:
            return self.model.grounder.taxa(claim.species or self.species) or [ANY_SPECIES]
        except GenewireError as error:
            self.report.pass_over(_UNKNOWN_SPECIES, f"{claim.place}: {error}")
            return []

    def _new(self, case: ArticleCase, proposals: Iterable[_Proposal]) -> Iterator[Correction]:
        """A file's last word on a concept counts. It does not overrule what a curator has decided by hand."""
        made = list(proposals)
        last_word = {verdict.concept.number: verdict for verdict in verdicts_of(one for one, _ in made)}
        seen_for = {correction.tax_id for correction in case.standing if correction.action == "seen"}
        for correction, place in made:
            own = [one for one in correction.verdicts if last_word[one.concept.number].correction is correction]
            earlier = [(other, one) for one in own if (other := case.verdicts.get(one.concept.number))]
            opposed = [other.correction for other, one in earlier if other.is_right != one.is_right]
            if correction.verdicts and not own:
                self.report.pass_over("a later row decides the same pair", place)
            elif any(not other.source for other in opposed):
                self.report.pass_over("a curator has decided otherwise by hand", place)
            elif (len(earlier) == len(own) and not opposed) if own else seen_for & {ANY_SPECIES, correction.tax_id}:
                self.report.pass_over(_STANDS)
            else:
                if correction.action == "seen":
                    seen_for.add(correction.tax_id)
                yield correction

    def _of_name(self, connection: Connection, claim: Claim) -> Iterator[Correction]:
        if not (concepts := self._concepts(connection, claim)):
            return
        correction = name_correction(self.model.catalog, self._signed(claim), claim.covered_name, *concepts)
        if self._gist(correction) in map(self._gist, same_name(connection, correction)):
            self.report.pass_over(_STANDS)
            return
        try:
            check_name(connection, correction)
        except GenewireError as error:
            self.report.pass_over("its name has another correction", str(error))
        else:
            yield correction

    def _gist(self, correction: Correction) -> tuple[tuple[int, bool], ...]:
        """What it says, whoever said it."""
        return tuple((self._annotator.current(one.concept.number), one.is_right) for one in correction.verdicts)

    def _signed(self, claim: Claim) -> Correction:
        curator, note = claim.curator or self.blank.curator, claim.note or self.blank.note
        return replace(self.blank, curator=curator, note=note, made_at=claim.made_at)

    def _concepts(self, connection: Connection, claim: Claim, case: ArticleCase | None = None) -> _Concepts | None:
        """None if they are unclear, or of a species that is not wanted."""
        reason = _UNKNOWN_SPECIES
        try:
            species = self.model.grounder.taxa(claim.species or ())
            reason = "the model does not know its concept, or knows several"
            concept, replacement = self._read(connection, claim, species, case)
        except GenewireError as error:
            self.report.pass_over(reason, f"{claim.place}: {error}")
            return None
        tax_id = tax_id_of(self.model.catalog, replacement or concept)
        if self.species and tax_id and tax_id not in self.species:
            self.report.pass_over("its gene is of another species", claim.place)
            return None
        if claim.concept.casefold() not in (concept.name.casefold(), concept.id.casefold(), str(concept.number)):
            self.report.readings.setdefault(claim.concept, set()).add(naming.describe(self.model, concept))
        return concept, replacement

    def _read(
        self, connection: Connection, claim: Claim, species: tuple[int, ...], case: ArticleCase | None
    ) -> _Concepts:
        """As the commands read them. So in a row with a replacement, the species is the replacement's."""
        if not species and article_naming.may_need_species(claim.replacement or claim.concept, claim.kind):
            species = self.species
        own_species = () if claim.replacement else species
        if not case or own_species or not article_naming.may_need_species(claim.concept, claim.kind):
            concept = self._looked_up(claim.concept, claim.kind, own_species)
        elif claim.action == "add":
            concept = article_naming.new_concept(case, claim.concept, claim.kind, ())
        else:
            known, is_wrong = case.concepts(connection), claim.action != "accept"
            concept = article_naming.concept_among(case, known, claim.concept, claim.kind, (), shown_first=is_wrong)
        if isinstance(concept, str):
            raise GenewireError(concept)
        if not claim.replacement:
            return concept, None
        if case:
            return concept, article_naming.right_concept(case, concept, claim.replacement, species)
        return concept, naming.replacement_for(self.model, concept, claim.replacement, species)

    def _look_up(self, named: str, kind: EntityType | None, species: tuple[int, ...]) -> Concept | str:
        """Or else what is wrong."""
        try:
            return naming.concept_named(self.model, named, kind, species)
        except GenewireError as error:
            return str(error)


def _named_only_after(case: ArticleCase, extent: int) -> set[int]:
    """A corpus of abstracts says nothing of the concepts that only the body of an indexed full text names."""
    if not case.document.body:
        return set()
    end = max(extent, len(f"{case.document.title} {case.document.abstract}"))
    early = {number for span in case.shown.spans if span.start < end for number in span.concepts}
    return case.shown.scores.keys() - early
