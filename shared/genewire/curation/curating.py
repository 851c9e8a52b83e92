"""The typed way for curators to correct an index. The command line, the pages and the API all go through here."""

import getpass
import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from sqlalchemy import Connection, or_, select

from genewire import limits
from genewire.curation import exporting, naming, queueing, recording
from genewire.curation.article_case import ArticleCase, read_cases
from genewire.curation.article_naming import may_need_species, new_concept, own_concept, right_concept
from genewire.curation.curation_results import Corrections, ImportReport, NamePreview, NextArticle, Queue
from genewire.curation.deeds import deed
from genewire.curation.importing import Importer
from genewire.curation.name_wide import check_name, name_correction
from genewire.curation.naming import Named
from genewire.curation.pair_files import PairFile
from genewire.documents.concepts import GENE, GENE_PREFIX, EntityType
from genewire.documents.records import whole_number
from genewire.documents.tag_options import ALL_TYPES
from genewire.errors import GenewireError
from genewire.formats.input_source import StrPath
from genewire.formats.output_names import CURATION_FORMATS
from genewire.index import curators
from genewire.index.corrections import log
from genewire.index.corrections.log import ANY_ARTICLE, STANDS, Correction, checked_text
from genewire.index.corrections.sightings import ANY_SPECIES
from genewire.index.database import writing
from genewire.index.files import printable
from genewire.index.schema import corrections, lost_words, name_matches
from genewire.ingest.batch_commit import annotator_of
from genewire.lexicon.species import Wanted
from genewire.models.type_taggers import type_named, type_names, types_named
from genewire.search.index_reader import Index, Types
from genewire.search.query import Query
from genewire.search.selection import Condition

_LAST_ID = 2**63 - 1


class ConflictError(GenewireError):
    """Another curator has decided otherwise in the meantime. Nothing was written."""


class NotIndexedError(GenewireError):
    """The index does not have the article."""


class Curation:
    """One curator's access to an index, which threads may share. Given the `index`, it costs nothing to make.

    A concept is a gene unless `type` says otherwise, or it is given by a prefixed ID, or the article has it.
    `unless_after` is the ID of the article's latest correction that the curator knew of, or 0 for none.
    """

    def __init__(self, index: Index | None = None, curator: str | None = None) -> None:
        """The default curator is GENEWIRE_CURATOR, or else the login name."""
        self.index, self._owns_index = index or Index(), index is None
        self._curator = curator

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._owns_index:
            self.index.close()

    @property
    def curator(self) -> str:
        name = _default_curator() if self._curator is None else self._curator
        if not (name := checked_text(" ".join(name.split()), "the curator's name", limits.NAME_CHARACTERS)):
            raise GenewireError("a correction needs the name of its curator; give one, or set GENEWIRE_CURATOR")
        return name

    def accept(
        self,
        pmid: int,
        concept: Named,
        *,
        type: str | None = None,
        species: Wanted = (),
        note: str = "",
        unless_after: int | None = None,
    ) -> Correction:
        """Vouch for a concept that the article has, at any confidence, or has had rejected."""
        with self._editing(pmid) as (connection, case):
            found = own_concept(connection, case, concept, _kind(type), species)
            return _record(connection, case, case.correction(self._blank(note), "accept", found), unless_after)

    def reject(
        self,
        pmid: int,
        concept: Named,
        *,
        type: str | None = None,
        species: Wanted = (),
        note: str = "",
        unless_after: int | None = None,
    ) -> Correction:
        with self._editing(pmid) as (connection, case):
            found = own_concept(connection, case, concept, _kind(type), species, shown_first=True)
            return _record(connection, case, case.correction(self._blank(note), "reject", found), unless_after)

    def add(
        self,
        pmid: int,
        concept: Named,
        *,
        type: str | None = None,
        species: Wanted = (),
        words: str | Sequence[str] = (),
        note: str = "",
        unless_after: int | None = None,
    ) -> Correction:
        """`words` are the article's names for the concept, which are then marked. The default is its own name."""
        added = new_concept(self._case(pmid), concept, _kind(type), species)
        names = [words] if isinstance(words, str) else words
        names = [checked_text(name, "the words", limits.NAME_CHARACTERS) for name in names if name.strip()]
        with self._editing(pmid) as (connection, case):
            correction = case.correction(self._blank(note), "add", added, words=names)
            return _record(connection, case, correction, unless_after)

    def replace(
        self,
        pmid: int,
        concept: Named,
        replacement: Named | None = None,
        *,
        type: str | None = None,
        species: Wanted = (),
        note: str = "",
        unless_after: int | None = None,
    ) -> Correction:
        """Give a concept's mentions to another. `species` is that of the replacement, and alone means the ortholog."""
        with self._editing(pmid) as (connection, case):
            wrong = own_concept(connection, case, concept, _kind(type), shown_first=True)
            right = right_concept(case, wrong, replacement, species)
            return _record(connection, case, case.correction(self._blank(note), "replace", wrong, right), unless_after)

    def seen(self, pmid: int, *, species: Wanted = (), note: str = "") -> Correction:
        """Take the article out of every queue, or out of those of one species."""
        return self.all_seen([pmid], species=species, note=note)[0]

    def all_seen(self, pmids: Collection[int], *, species: Wanted = (), note: str = "") -> Corrections:
        """Mark all of these articles as seen, or none."""
        model, blank, wanted = self.index.model, self._blank(note), list(dict.fromkeys(map(_pmid, pmids)))
        tax_id, *others = model.grounder.taxa(species) or [ANY_SPECIES]
        if others:
            raise GenewireError("an article is marked as seen for one species at a time, or for all")
        with recording.locked(self.index.engine, wanted) as connection:
            made = [case.sighting(blank, tax_id) for case in self._cases(connection, wanted)]
            return Corrections(recording.record(connection, made, annotator_of(model)))

    def preview_name(
        self,
        name: str,
        concept: Named,
        replacement: Named | None = None,
        *,
        type: str | None = None,
        species: Wanted = (),
    ) -> NamePreview:
        """The articles that `correct_name` would change. It writes nothing."""
        unsigned = Correction(action="reject", curator="")
        correction = self._of_name(unsigned, name, concept, replacement, _kind(type), species)
        assert correction.concept
        with self.index.engine.connect() as connection:
            check_name(connection, correction)
            pmids = recording.articles_touched(connection, correction, annotator_of(self.index.model))
            spellings = recording.other_cases(connection, correction)
        notes = [f"Letter case counts, so this does not cover {', '.join(spellings)}."] if spellings else []
        if correction.concept.type == GENE and may_need_species(concept, GENE):
            notes += self.index.model.grounder.resolve([concept], species).notes()
        return NamePreview(correction.name, correction.concept, correction.replacement, pmids, notes)

    def correct_name(
        self,
        name: str,
        concept: Named,
        replacement: Named | None = None,
        *,
        type: str | None = None,
        species: Wanted = (),
        note: str = "",
    ) -> Correction:
        """In every article, now and later, this name is not this concept; or else it is the replacement."""
        correction = self._of_name(self._blank(note), name, concept, replacement, _kind(type), species)
        annotator = annotator_of(self.index.model)
        with recording.locked(self.index.engine, [ANY_ARTICLE]) as connection:
            check_name(connection, correction)
            return recording.record(connection, [correction], annotator)[0]

    def undo(self, *ids: int, note: str = "") -> Corrections:
        """Take back all of these corrections, or none. Returns the undoings, which stay in the log."""
        if unknown := [id for id in ids if not whole_number(str(id), _LAST_ID)]:
            raise GenewireError(f"there is no correction {unknown[0]}")
        undoing, annotator = replace(self._blank(note), action="undo"), annotator_of(self.index.model)
        with writing(self.index.engine) as connection:
            return Corrections(recording.undo(connection, list(map(int, ids)), undoing, annotator))

    def corrections(
        self,
        pmid: int | None = None,
        *,
        curator: str | None = None,
        source: str | None = None,
        history: bool = False,
        before: int | None = None,
        limit: int | None = None,
    ) -> Corrections:
        """The standing corrections in order, or with `history` the whole log. An article has those of its names too.

        `limit` keeps the latest, and `before` those with a lower ID, which gives the page before.
        """
        row = corrections.c
        conditions: list[Condition] = [] if history else [STANDS]
        if pmid is not None:
            of_names = select(name_matches.c.correction).where(name_matches.c.pmid == _pmid(pmid))
            conditions.append(or_(row.pmid == _pmid(pmid), row.id.in_(of_names)))
        conditions += [] if curator is None else [row.curator == printable(curator)]
        conditions += [] if source is None else [row.source == printable(source)]
        conditions += [] if before is None else [row.id < min(before, _LAST_ID)]
        with self.index.engine.connect() as connection:
            return Corrections(log.read(connection, *conditions, last=limit))

    def queue(
        self, query: Query | None = None, *, order: queueing.QueueOrder = "best", limit: int = 20, offset: int = 0
    ) -> Queue:
        """The query's new articles that nobody has seen, and its corrections that need another look."""
        return queueing.queue(self.index, query or Query(), order, limit, offset)

    def import_file(
        self,
        path: StrPath,
        *,
        types: Types = ALL_TYPES,
        species: Wanted = (),
        complete: bool = False,
        dry_run: bool = False,
        listed: bool = False,
        note: str = "",
    ) -> ImportReport:
        """Add the pairs of a table, of gene2pubmed, or of a PubTator or BioC corpus, whose `types` can be chosen.

        A `complete` corpus lists all that its articles name: the model's other concepts are rejected, and each is seen.
        `species` is that of the names which have none. With `listed`, the report holds the corrections.
        """
        report = ImportReport(printable(Path(path).name), dry_run, listed=[] if listed else None)
        file = PairFile(Path(path), types_named(type_names(types)))
        blank = replace(self._blank(note), source=report.source)
        model = self.index.model
        Importer(self.index.engine, model, blank, file, complete, report, model.grounder.taxa(species)).run()
        return report

    def export(
        self, output: str = "tsv", *, types: Types = ALL_TYPES, history: bool = False, seen_only: bool = False
    ) -> Iterator[bytes]:
        """In pieces: the standing corrections or the `history` as a table, or the curated articles as a corpus."""
        if output not in CURATION_FORMATS:
            raise GenewireError(f"unknown format {output!r}: choose from {', '.join(CURATION_FORMATS)}")
        if output == "tsv" and (seen_only or type_names(types)):
            raise GenewireError("only a corpus can be narrowed to some types, or to the articles that were seen")
        if output == "tsv":
            return exporting.table(self.index.engine, history=history)
        if history:
            raise GenewireError("only the format tsv can hold the history")
        return exporting.corpus(self.index, output, types_named(type_names(types)), seen_only=seen_only)

    def open_next(
        self, query: Query | None = None, *, order: queueing.QueueOrder = "best", skip: Collection[int] = ()
    ) -> NextArticle:
        """The queue's first article that no other curator with a token has open. It is then kept from them."""
        with self.index.engine.connect() as connection:
            most_taken = len(curators.all_curators(connection))
        found = self.queue(query, order=order, limit=len(skip) + most_taken + 1)
        again, skipped = dict.fromkeys(correction.pmid for correction in found.second_looks), set(skip)
        waiting = [*again, *(int(hit.article.pmid) for hit in found.hits)]
        with writing(self.index.engine) as connection:
            pmid = curators.open_first_free(connection, self.curator, (one for one in waiting if one not in skipped))
        return NextArticle(pmid, found.total, len(again), found.species)

    def second_looks(self, pmid: int) -> Corrections:
        """Those of the article's corrections whose words a revision has removed."""
        unfounded = select(lost_words.c.correction).where(lost_words.c.pmid == _pmid(pmid))
        with self.index.engine.connect() as connection:
            return Corrections(log.read(connection, corrections.c.id.in_(unfounded)))

    def summary(self, correction: Correction) -> str:
        """What it does, in words. For an undoing, that includes whose correction it takes back, and what that did."""
        if not correction.undoes:
            return deed(self.index.model, correction)
        with self.index.engine.connect() as connection:
            (undone,) = log.read(connection, corrections.c.id == correction.undoes)
        return deed(self.index.model, correction, undone)

    def _blank(self, note: str) -> Correction:
        """This curator's signature, to be filled in."""
        note = checked_text(note, "the note", limits.NOTE_CHARACTERS)
        return Correction(action="seen", curator=self.curator, note=note)

    @contextmanager
    def _editing(self, pmid: int) -> Iterator[tuple[Connection, ArticleCase]]:
        with recording.locked(self.index.engine, [_pmid(pmid)]) as connection:
            yield connection, self._cases(connection, [_pmid(pmid)])[0]

    def _case(self, pmid: int) -> ArticleCase:
        """Read without a lock, since the first look-up of a name can take seconds."""
        with self.index.engine.connect() as connection:
            return self._cases(connection, [_pmid(pmid)])[0]

    def _cases(self, connection: Connection, pmids: Sequence[int]) -> list[ArticleCase]:
        cases = read_cases(connection, self.index.model, pmids)
        if missing := [pmid for pmid in pmids if pmid not in cases]:
            raise NotIndexedError(f"PMID {missing[0]} is not in the index")
        return [cases[pmid] for pmid in pmids]

    def _of_name(
        self,
        blank: Correction,
        name: str,
        concept: Named,
        replacement: Named | None,
        kind: EntityType | None,
        species: Wanted,
    ) -> Correction:
        model = self.index.model
        is_for_replacement = replacement is not None and str(concept).removeprefix(GENE_PREFIX).isdecimal()
        wrong = naming.concept_named(model, concept, kind, () if is_for_replacement else species)
        right = None if replacement is None else naming.replacement_for(model, wrong, replacement, species)
        return name_correction(model.catalog, blank, name, wrong, right)


def _record(connection: Connection, case: ArticleCase, correction: Correction, unless_after: int | None) -> Correction:
    if unless_after is not None:
        _check_unopposed(case, correction, unless_after)
    return recording.record(connection, [correction], annotator_of(case.model))[0]


def _check_unopposed(case: ArticleCase, correction: Correction, known: int) -> None:
    for concept, is_right, _ in correction.verdicts:
        if (other := case.verdicts.get(concept.number)) and other.is_right != is_right:
            rival = other.correction
            if rival.id > known and rival.curator != correction.curator:
                decided = f"{'accepted' if other.is_right else 'rejected'} {naming.describe(case.model, concept)}"
                raise ConflictError(f"{rival.curator} has just {decided} on PMID {rival.pmid} (correction {rival.id})")


def _kind(type_name: str | None) -> EntityType | None:
    return None if type_name is None else type_named(type_name)


def _pmid(given: object) -> int:
    if not (pmid := whole_number(str(given))):
        raise GenewireError(f"{str(given)[: limits.NAME_CHARACTERS]!r} is not a PMID")
    return pmid


def _default_curator() -> str:
    with suppress(KeyError, OSError):  # a container's user may have no name
        return os.environ.get("GENEWIRE_CURATOR") or getpass.getuser()
    return ""
