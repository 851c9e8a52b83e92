"""Turning a file's claims into corrections.

The whole file is read first, so a bad one writes nothing. It is then written a few hundred articles at a time, which
keeps no worker waiting. What stands already is passed over, so an interrupted import is simply run again.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from sqlalchemy import Connection, Engine, select

from genewire import limits
from genewire.curation import naming, recording
from genewire.curation.article_case import ArticleCase, read_cases
from genewire.curation.curation_results import ImportReport
from genewire.curation.name_wide import check_name, name_correction, same_name
from genewire.curation.pair_files import Claim, PairFile
from genewire.documents.concepts import Concept, EntityType
from genewire.errors import GenewireError
from genewire.index.bulk import among
from genewire.index.corrections.log import ANY_ARTICLE, Correction, verdicts_of
from genewire.index.schema import citations
from genewire.ingest.batch_commit import annotator_of
from genewire.models.model import Model

_LOOKED_UP = 20_000
_ARTICLES_PER_WRITE = 500
_STANDS = "it stands already"


@dataclass
class Importer:
    engine: Engine
    model: Model
    blank: Correction
    """Has the curator, the note and the source."""
    file: PairFile
    complete: bool
    report: ImportReport

    def __post_init__(self) -> None:
        self._annotator, self._looked_up = annotator_of(self.model), cache(self._look_up)

    def run(self) -> None:
        by_article = self._indexed(self.file)
        if self.complete and not self.file.is_corpus:
            raise GenewireError("only a corpus can be complete; in a table, give rows the actions reject and seen")
        self.report.passed_over.update(self.file.passed_over)
        for claim in by_article.pop(ANY_ARTICLE, []):
            with self._transaction([ANY_ARTICLE]) as connection:
                self._write(connection, self._of_name(connection, claim))
        for pmids in recording.batches(by_article, _ARTICLES_PER_WRITE):
            with self._transaction(pmids) as connection:
                self._write(connection, self._of_articles(connection, pmids, by_article))

    def _transaction(self, pmids: Sequence[int]) -> AbstractContextManager[Connection]:
        return self.engine.connect() if self.report.dry_run else recording.locked(self.engine, pmids)

    def _write(self, connection: Connection, corrections: Iterable[Correction]) -> None:
        made = list(corrections)
        self.report.made.update(correction.action for correction in made)
        self.report.articles += len({correction.pmid for correction in made} - {ANY_ARTICLE})
        if made and not self.report.dry_run:
            recording.record(connection, made, self._annotator)

    def _indexed(self, claims: Iterable[Claim]) -> dict[int, list[Claim]]:
        """By PMID. Most of gene2pubmed is about other articles, and is never held in memory."""
        by_article, kept = defaultdict(list), 0
        wanted = (claim for claim in claims if claim.action != "seen" or self.complete or not self.file.is_corpus)
        while chunk := list(islice(wanted, _LOOKED_UP)):
            with self.engine.connect() as connection:
                these = among(connection, citations.c.pmid, {claim.pmid for claim in chunk})
                known = {ANY_ARTICLE, *connection.scalars(select(citations.c.pmid).where(these, citations.c.live))}
            for claim in chunk:
                if claim.pmid in known:
                    by_article[claim.pmid].append(claim)
                    kept += 1
                else:
                    self.report.pass_over("its article is not in the index", f"PMID {claim.pmid}")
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
                self.report.pass_over("its article is not in the index", f"PMID {pmid}", len(claims[pmid]))
            elif len(claims[pmid]) > limits.IMPORTED_PAIRS_PER_ARTICLE:
                reason = f"its article has over {limits.IMPORTED_PAIRS_PER_ARTICLE} pairs, as a screen does"
                self.report.pass_over(reason, f"PMID {pmid}", len(claims[pmid]))
            else:
                yield from self._new(cases[pmid], self._of_article(connection, cases[pmid], claims[pmid]))

    def _of_article(self, connection: Connection, case: ArticleCase, claims: list[Claim]) -> Iterator[Correction]:
        listed = set()
        for claim in claims:
            if claim.action == "seen":
                continue
            if concepts := self._concepts(claim):
                listed.add(concepts[0].number)
                correction = case.correction(self._signed(claim), claim.action, *concepts)
                # A corpus may have another edition of the text. A table's words that are gone call for another look.
                words = tuple(filter(case.shown.has_words, claim.words)) if self.file.is_corpus else claim.words
                yield replace(correction, words=words or correction.words)
        if self.complete:
            unlisted = set(case.visible(case.shown)) - listed - _named_only_after(case, claims[-1].extent)
            for concept in case.concepts(connection):
                if concept.number in unlisted and concept.type in self.file.labelled_types:
                    yield case.correction(self.blank, "reject", concept)
        yield from (case.sighting(self._signed(claim)) for claim in claims if claim.action == "seen")

    def _new(self, case: ArticleCase, corrections: Iterable[Correction]) -> Iterator[Correction]:
        """A file's last word on a concept counts. It does not overrule what a curator has decided by hand."""
        made = list(corrections)
        last_word = {verdict.concept.number: verdict for verdict in verdicts_of(made)}
        is_seen = case.is_seen
        for correction in made:
            own = [one for one in correction.verdicts if last_word[one.concept.number].correction is correction]
            earlier = [(other, one) for one in own if (other := case.verdicts.get(one.concept.number))]
            opposed = [other.correction for other, one in earlier if other.is_right != one.is_right]
            if correction.verdicts and not own:
                self.report.pass_over("a later row decides the same pair", f"PMID {correction.pmid}")
            elif any(not other.source for other in opposed):
                self.report.pass_over("a curator has decided otherwise by hand", f"PMID {correction.pmid}")
            elif (len(earlier) == len(own) and not opposed) if own else is_seen:
                self.report.pass_over(_STANDS)
            else:
                is_seen |= correction.action == "seen"
                yield correction

    def _of_name(self, connection: Connection, claim: Claim) -> Iterator[Correction]:
        if not (concepts := self._concepts(claim)):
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

    def _concepts(self, claim: Claim) -> tuple[Concept, Concept | None] | None:
        """The concept and its replacement, unless either is unclear."""
        found = self._looked_up(claim.concept, claim.kind, claim.species, claim.replacement)
        if isinstance(found, str):
            self.report.pass_over("the model does not know its concept, or knows several", found)
            return None
        return found

    def _look_up(
        self, named: str, kind: EntityType | None, species: str, replacement: str
    ) -> tuple[Concept, Concept | None] | str:
        """Or else what is wrong."""
        try:
            concept = naming.concept_named(self.model, named, kind, species or ())
            if named.casefold() not in (concept.name.casefold(), concept.id.casefold(), str(concept.number)):
                self.report.readings[named] = naming.describe(self.model, concept)
            return concept, naming.replacement_for(self.model, concept, replacement, ()) if replacement else None
        except GenewireError as error:
            return str(error)


def _named_only_after(case: ArticleCase, extent: int) -> set[int]:
    """A corpus of abstracts says nothing of the concepts that only the body of an indexed full text names."""
    if not case.document.body:
        return set()
    end = max(extent, len(f"{case.document.title} {case.document.abstract}"))
    early = {number for span in case.shown.spans if span.start < end for number in span.concepts}
    return case.shown.scores.keys() - early
