"""Seeded histories of an index, checked after every step against a reference that keeps every record and correction."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from msgspec.structs import replace
from sqlalchemy import insert

from genewire.curation import recording
from genewire.documents.annotations import ASSIGNMENT, LINK, MENTION, Annotations
from genewire.documents.document import Document
from genewire.documents.records import Deletion
from genewire.documents.tag_options import TagOptions
from genewire.index import assignments, files, schema
from genewire.index.annotation_blobs import pack_annotations
from genewire.index.annotator import Annotator
from genewire.index.corrections.log import Correction
from genewire.index.cursors import CursorError
from genewire.index.database import open_index, writing
from genewire.index.rows import Row
from genewire.index.status import rows_by_model
from genewire.index.turns import in_line
from genewire.index.unloading import unload
from genewire.index.writes import write_rows
from genewire.ingest.batches import Tally, start_batch
from genewire.ingest.joining import join_ahead
from genewire.models.model_store import ModelStore
from genewire.search import index_history
from genewire.settings import Settings
from tests.support import corrections
from tests.support.indexes import empty, pmids_about, table_rows

CUTOFF = 0.5
RETRACTION = "Retracted Publication"
PMIDS = (1, 2, 3, 4)
MODELS = {"a0": 0, "a1": 0.006, "a2": 0.012, "a3": 0.018, "b0": 0, "c0": 0}
"""Those with the same letter differ only by these small amounts."""


def confidences(model, citation):
    draw = random.Random(repr((model[0], citation.title, citation.abstract, citation.mesh, citation.body)))
    drawn = {gene: draw.choice([0, 0.07, 0.497, 0.9]) for gene in (1, 2, 3)}
    return {gene: float(np.float32(chance + MODELS[model])) for gene, chance in drawn.items() if chance}


def corrected(model, citation, log):
    return corrections.corrected(confidences(model, citation), citation, log)


def annotator(model):
    def annotate(rows, options):
        for row in rows:
            scored = [(0, gene, 9606, 1, np.nan, p, 0.7) for gene, p in confidences(model, row.citation).items()]
            title = np.array([(0, 0, len(row.citation.title), 0, 1)], MENTION)
            links = np.array([(0, gene) for _, gene, *_ in scored], LINK)
            (packed,) = pack_annotations(Annotations(title, links, np.array(scored, ASSIGNMENT)), 1)
            row.model, (row.mentions, row.links, row.assignments) = model, packed
        return {}

    return Annotator(model, CUTOFF, annotate=annotate)


class Entry(NamedTuple):
    """A record of a file."""

    order: tuple
    name: str
    record: Document | Deletion

    @property
    def own(self):
        return not self.name.startswith("pubmed")


def filled_in(lower, upper):
    fields = {name: getattr(upper, name) or getattr(lower, name) for name in Document.__struct_fields__}
    return Document(**fields | {"publication_types": lower.publication_types or upper.publication_types})


def is_text_of(text, citation):
    if isinstance(text.pmid, int):
        return text.pmid == citation.pmid
    return text.pmcid == citation.pmcid if text.pmcid and citation.pmcid else text.doi and text.doi == citation.doi


def expected_article(entries, pmid):
    """What queries see of one PMID."""
    in_order = sorted(entries, key=lambda entry: entry.order)
    texts = [entry.record for entry in in_order if getattr(entry.record, "body", ())]
    records = [entry for entry in in_order if entry.record.pmid == pmid and entry.record not in texts]
    stand_in = next((text for text in reversed(texts) if text.pmid == pmid), None)
    citation = expected_citation(records) if records else stand_in
    if not (text := citation and next((text for text in reversed(texts) if is_text_of(text, citation)), None)):
        return citation
    filled = {name: getattr(citation, name) or getattr(text, name) for name in ("title", "abstract", "pmcid", "doi")}
    return replace(citation, body=text.body, licence=text.licence, **filled)


def expected_citation(entries):
    nlm, own = {}, {}
    for entry in sorted(entries, key=lambda entry: entry.order):
        version = entry.record.version
        if entry.own:
            own.setdefault(version, []).append(entry.record)
        else:
            nlm[version], own[version] = entry.record, []
    standing = [nlm[version] for version in sorted(nlm) if isinstance(nlm[version], Document)]
    if nlm and not standing:
        return None
    for version in sorted(own, reverse=True):
        records = [*([nlm[version]] if version in nlm else standing[-1:]), *own[version]]
        if not isinstance(nlm.get(version), Deletion) and not isinstance(records[-1], Deletion):
            merged = records[-1]
            for lower in reversed(records):
                merged = filled_in(lower, merged) if isinstance(lower, Document) else merged
            return merged
    return None


class History:
    def __init__(self, engine, catalog, seed):
        self.engine, self.catalog, self.random = engine, catalog, random.Random(seed)
        self.clock, self.model, self.happened = 0, "a0", Counter()
        self.entries, self.pending, self.shown, self.dates = frozenset(), [], {}, {}
        self.log, self.earlier_log, self.racing = (), (), False
        self.saved = None
        self.copy, self.cursor = {}, 0

    def step(self):
        weights = {self.arrive: 4, self.commit: 10, self.unload: 2, self.switch: 2, self.rescore: 2}
        weights |= {self.back_up: 1, self.restore: 1, self.read: 4, self.foresee: 4}
        weights |= {self.correct: 4, self.race: 2}
        self.clock += 1
        self.check(self.random.choices(list(weights), list(weights.values()))[0]() or ())

    def record(self, own):
        pick = self.random.choice
        pmid, version = pick(PMIDS), pick([1, 1, 1, 2])
        if self.random.random() < 0.12:
            return Deletion(pmid, version)
        return Document(
            *(pmid, pick(["red", "green", *[""] * own]), pick(["", "long"]), version, pick([None, 1977, 2020])),
            mesh=pick([(), ("Mice",)]),
            publication_types=pick([(), (), (), (RETRACTION,)]),
            pmcid=pick(["", "", f"PMC{pmid}"]),
            doi=pick(["", f"10.1/{pmid}", f"10.1/{pmid}", "10.1/1"]),
        )

    def full_text(self):
        pick = self.random.choice
        number = pick(PMIDS)
        known_by = {"pmid": number, "pmcid": f"PMC{number}", "doi": f"10.1/{number}"}
        identifiers = {"pmid": "none"} | dict(self.random.sample(sorted(known_by.items()), pick([1, 1, 2])))
        body = (("results", pick(["up", "down"])),)
        return Document(title="blue", abstract=pick(["", "short"]), body=body, licence=pick(["", "CC0"]), **identifiers)

    def arrive(self):
        own = self.random.random() < 0.5
        number = None if own else self.random.randint(1, 5 + self.clock // 5)
        name = self.random.choice(["/own/a", "/own/b"]) if own else f"pubmed25n{number:04}.xml"
        baseline = not own and number <= 2
        records = [self.record(own) for _ in range(self.random.randint(1, 4))]
        records = [self.full_text() if own and self.random.random() < 0.4 else record for record in records]
        rows = start_batch(records, TagOptions())[0].rows
        with writing(self.engine) as connection:
            arrival = files.Arrival(name, name, number and 25, number, None, baseline, "{}", self.model)
            tally = Tally(*files.register(connection, arrival))
            files.set_state(connection, tally.file_id, "done")
        tally.stamp(rows)
        entries = [Entry(row.origin, name, record) for row, record in zip(rows, records, strict=True)]
        self.pending += [(rows[part::2], entries[part::2], not baseline) for part in (0, 1)]

    def commit(self):
        """Any waiting batch, which may come again later."""
        return self.worker()() if self.pending else ()

    def worker(self):
        place = self.random.randrange(len(self.pending))
        rows, entries, is_update = self.pending[place] if self.random.random() < 0.2 else self.pending.pop(place)
        rows = [copy(row) for row in rows]
        tagged = [row for row in rows if not row.deleted and row.pmid]
        annotator(self.model).annotate(tagged, None)
        for row in tagged:
            row.add_terms()
        self.entries |= set(entries)

        def work():
            with writing(self.engine) as connection:
                write_rows(connection, rows, annotator(self.model))
            by_any_identifier = PMIDS if any(row.is_full_text for row in rows) else ()
            return {entry.record.pmid for entry in entries}.union(by_any_identifier) if is_update else ()

        return work

    def foresee(self):
        """As a tag worker does, some time before the batch commits."""
        if self.pending:
            self.happened["joined ahead"] += join_ahead(self.engine, self.random.choice(self.pending)[0])

    def correct(self):
        made = self.curator()()
        self.log += tuple(made)
        self.happened.update("name" if one.name else one.action for one in made)
        return {one.pmid for one in made if not one.undoes}

    def curator(self, may_undo=True):
        standing = corrections.standing(self.log)
        if may_undo and standing and self.random.random() < 0.35:
            undoing = Correction(action="undo", curator="bob")
            write = partial(recording.undo, ids=[self.random.choice(standing).id], undoing=undoing)
        else:
            write = partial(recording.record, made=[corrections.drawn(self.random, PMIDS)])

        def work():
            with writing(self.engine) as connection:
                return write(connection, annotator=annotator(self.model))

        return work

    def race(self):
        """Two workers and two curators at once, among the same four articles."""
        workers = [self.worker() for _ in range(2) if self.pending]
        with ThreadPoolExecutor(4) as threads:
            done = [threads.submit(work) for work in (self.curator(), *workers, self.curator(may_undo=False))]
        first, *_, last = (future.result() for future in done)
        self.log += (*first, *last)
        self.racing = True
        self.happened["race"] += bool(workers)

    def unload(self):
        if names := sorted({entry.name for entry in self.entries if entry.own}):
            name = self.random.choice(names)
            with writing(self.engine) as connection:
                unload(connection, Path(name), annotator(self.model))
            self.entries = frozenset(entry for entry in self.entries if entry.name != name)
            self.pending = [(rows, [e for e in entries if e.name != name], up) for rows, entries, up in self.pending]
            self.happened["unload"] += 1

    def switch(self):
        self.model = self.random.choice([*MODELS, "a1", "a2"])

    def rescore(self):
        """Its batch waits with the others, while its citations may be revised or unloaded."""
        stale = [row.for_rescoring() for row in self.stored() if not row.deleted and row.model != self.model]
        self.pending.append((stale, [], False))

    def back_up(self):
        tables = {table: table_rows(self.engine, table, *table.c.keys()) for table in schema.metadata.tables.values()}
        self.saved = tables, self.entries, self.shown, dict(self.dates), self.log

    def restore(self):
        if not self.saved:
            return
        tables, self.entries, self.shown, dates, self.log = self.saved
        self.dates, self.pending = dict(dates), []
        empty(self.engine)
        with writing(self.engine) as connection:
            connection.execute(schema.totals.delete())
            for table, rows in tables.items():
                if rows:
                    connection.execute(insert(table), [dict(zip(table.c.keys(), row, strict=True)) for row in rows])
        self.happened["restore"] += 1

    def read(self):
        """One page, as the documentation says to."""
        with self.engine.connect() as connection:
            try:
                page = index_history.changes(connection, self.catalog, self.cursor, self.random.choice([2, 100]))
            except CursorError:
                assert self.happened["restore"]
                self.happened["refusal"] += 1
                self.copy, self.cursor = {}, 0
                return
        for change in page.changes:
            assert change.model in MODELS
            facts = change.year or 0, change.retracted, change.curated
            self.copy[change.pmid, change.gene_id] = change.confidence, *facts
            if change.removed:
                del self.copy[change.pmid, change.gene_id]
        assert self.cursor <= page.cursor < 2**53
        self.cursor = page.cursor
        if not page.more:
            truth = self.assignments("confidence", "year", "retracted", "curated")
            assert self.copy.keys() == truth.keys()
            for pair, (confidence, *facts) in self.copy.items():
                assert (confidence >= CUTOFF, *facts) == (truth[pair][0] >= CUTOFF, *truth[pair][1:])
                assert confidence == pytest.approx(truth[pair][0], abs=2 * assignments.SMALL_MOVE)

    def stored(self):
        return [Row(*row) for row in table_rows(self.engine, schema.citations, *schema.citations.c.keys())]

    def assignments(self, *columns):
        return {row[:2]: row[2:] for row in table_rows(self.engine, schema.assignments, "pmid", "gene_id", *columns)}

    def check(self, updated):
        found = {pmid: expected_article(self.entries, pmid) for pmid in PMIDS}
        earlier, self.shown = self.shown, {pmid: citation for pmid, citation in found.items() if citation}
        stored = self.stored()
        live = {row.pmid: row for row in stored if row.live}
        assert {pmid: row.citation for pmid, row in live.items()} == self.shown
        self.happened["with a body"] += any(citation.body for citation in self.shown.values())

        expected = {
            (pmid, gene): (*scores, citation.year or 0, citation.retracted, live[pmid].model)
            for pmid, citation in self.shown.items()
            for gene, scores in corrected(live[pmid].model, citation, self.log).items()
        }
        assert self.assignments("confidence", "curated", "year", "retracted", "model") == expected
        unfounded = {pair for citation in self.shown.values() for pair in corrections.unfounded(citation, self.log)}
        assert set(table_rows(self.engine, schema.lost_words)) == unfounded
        self.happened["second look"] += bool(unfounded)
        counts = Counter()
        for gene, _, articles in table_rows(self.engine, schema.gene_counts):
            counts[gene] += articles
        assert +counts == Counter(gene for _, gene in expected)
        assert table_rows(self.engine, schema.totals, "articles", "assignments") == [(len(live), len(expected))]
        cited, assigned = Counter(r.model for r in stored if not r.deleted), Counter(v[-1] for v in expected.values())
        with self.engine.connect() as connection:
            counted = {model: (rows.citations, rows.assignments) for model, rows in rows_by_model(connection).items()}
        assert counted == {model: (count, assigned[model]) for model, count in cited.items()}
        red = {pmid for pmid, gene in expected if gene == 2 and self.shown[pmid].title == "red"}
        assert pmids_about(self.engine, "red", 2) == red

        if self.racing:
            self.take_dates_of_race()
        for (pmid, gene), (confidence, first_indexed) in self.assignments("confidence", "first_indexed").items():
            if confidence < CUTOFF:
                continue
            if (pmid, gene) not in self.dates:
                before = corrected(live[pmid].model, earlier[pmid], self.earlier_log) if pmid in earlier else {}
                is_new = pmid in updated and before.get(gene, (0,))[0] < CUTOFF
                self.dates[pmid, gene] = self.clock if is_new else schema.NEVER_NEW
                self.happened["new" if is_new else "not new"] += 1
            assert first_indexed == self.dates[pmid, gene], (pmid, gene)
        self.earlier_log, self.racing = self.log, False

    def take_dates_of_race(self):
        """Whether a pair was news, or was visible for a moment, depends on who came first."""
        columns = "pmid", "gene_id", "first_indexed", "was_visible"
        for table in assignments.GENES:
            for pmid, gene, date, was_visible in table_rows(self.engine, table, *columns):
                if was_visible and (pmid, gene) not in self.dates:
                    assert date in (self.clock, schema.NEVER_NEW)
                    self.dates[pmid, gene] = date


def in_line_by_the_clock_of(story, connection, changes, insert):
    in_line(connection, changes, lambda place: insert(place._replace(clock=story.clock)))


def test_seeded_histories_agree_with_the_reference(database_url, tmp_path, monkeypatch):
    engine = open_index(Settings(db=database_url), create=True)
    catalog, happened = ModelStore(tmp_path).current().catalog, Counter()
    for seed in range(8):
        empty(engine)
        story = History(engine, catalog, seed)
        monkeypatch.setattr(assignments, "in_line", partial(in_line_by_the_clock_of, story))
        for _ in range(100):
            story.step()
        happened += story.happened
    engine.dispose()
    of_curators = "accept", "reject", "add", "replace", "name", "undo", "second look", "race"
    events = "unload", "restore", "refusal", "new", "not new", "with a body", "joined ahead", *of_curators
    assert min(happened[event] for event in events) >= 2, happened
