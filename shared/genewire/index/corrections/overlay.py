"""Laying the standing corrections over the citations that are being written.

Every write of a live citation comes through here, so a revision, a rescore or a new baseline cannot lose a correction.
The citation is stored as corrected, so no reader needs to know of corrections. What the model said is kept beside it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from genewire.documents.concepts import GENE_PREFIX, Concept
from genewire.index.annotation_blobs import unpack_assignments
from genewire.index.annotator import Annotator
from genewire.index.bulk import among, insert_rows
from genewire.index.corrections import log
from genewire.index.corrections.draft import CERTAIN, Draft
from genewire.index.corrections.kept import pack_kept, uncorrected
from genewire.index.corrections.log import ANY_ARTICLE, Correction, Verdict
from genewire.index.rows import Row
from genewire.index.schema import lost_words, name_matches
from genewire.index.stored_concepts import by_number, store_concepts

_OF_GENE = re.compile(rf"{GENE_PREFIX}(?P<gene>[0-9]+):(?P<form>.+)")
"""The ID of a variant, which changes with its gene's."""


class Effects(NamedTuple):
    matched: Sequence[Correction] = ()
    """Those that cover a name which the article uses for their concept."""
    unfounded: Sequence[Correction] = ()
    """Those whose words the article no longer has."""
    renamed: Sequence[Concept] = ()
    """The variants that they give it under a new ID, which the index may not have met."""


def lay_over(connection: Connection, shown: Mapping[int, Row | None], annotator: Annotator) -> None:
    """Correct the citations that are about to be live, and store the effects. None stands for a deleted article."""
    matched_before = select(name_matches.c.pmid).where(among(connection, name_matches.c.pmid, shown))
    effects = dict.fromkeys(connection.scalars(matched_before), Effects()) | correct_all(connection, shown, annotator)
    if not effects:
        return
    for table in (name_matches, lost_words):
        connection.execute(delete(table).where(among(connection, table.c.pmid, effects)))
    insert_rows(connection, name_matches, [(pmid, one.id) for pmid in effects for one in effects[pmid].matched])
    insert_rows(connection, lost_words, [(pmid, one.id) for pmid in effects for one in effects[pmid].unfounded])
    renamed = {concept.number: concept for effect in effects.values() for concept in effect.renamed}
    known = by_number(connection, renamed)
    store_concepts(connection, {number: renamed[number] for number in renamed.keys() - known.keys()})


def correct_all(connection: Connection, rows: Mapping[int, Row | None], annotator: Annotator) -> dict[int, Effects]:
    """In place. Only the articles that a correction may bear on are unpacked, and only those are in the answer."""
    standing = log.by_article(connection, [ANY_ARTICLE, *rows])
    by_concept = _by_concept(standing.pop(ANY_ARTICLE, []), annotator)
    effects = dict.fromkeys(standing, Effects())
    for pmid, row in rows.items():
        of_names = _bearing_on(row, by_concept, annotator) if row and by_concept else []
        if row and (pmid in standing or of_names or row.corrected):
            effects[pmid] = correct(row, standing.get(pmid, []), of_names, annotator)
    return effects


def correct(row: Row, own: Sequence[Correction], of_names: Sequence[Correction], annotator: Annotator) -> Effects:
    """Start again from what the model said. An article's own corrections come before those that cover a name."""
    citation, original = row.citation, uncorrected(row)
    draft = Draft(citation.text, original)
    verdicts = latest_verdicts(own, draft, annotator)
    curated = set(verdicts)
    matched = [one for one in of_names if _apply_to_name(draft, one, verdicts, curated, annotator)]
    for number, verdict in verdicts.items():
        _apply(draft, number, verdict, curated, annotator)

    is_corrected = bool(verdicts or matched)
    row.mentions, row.links, row.assignments = draft.packed() if is_corrected else original
    row.corrected = pack_kept(original, curated) if is_corrected else None
    row.terms = ""
    row.add_terms(citation)
    affirmed = {one.concept for one in (*verdicts.values(), *log.verdicts_of(matched)) if one.is_right}
    renamed = {_as_of_today(concept, annotator) for concept in affirmed} - affirmed
    return Effects(matched, _unfounded(draft, verdicts.values(), own), list(renamed))


def latest_verdicts(own: Iterable[Correction], draft: Draft, annotator: Annotator) -> dict[int, Verdict]:
    """By the concept's number under this model. Of two corrections of one concept, the later counts."""
    latest: dict[int, Verdict] = {}
    for verdict in log.verdicts_of(own):
        aliases = _numbers(verdict.concept, verdict.correction, annotator)
        found = aliases.intersection(map(annotator.current, draft.scores))
        latest |= dict.fromkeys(found or [_number_today(verdict.concept, annotator)], verdict)
    return latest


def _apply(draft: Draft, number: int, verdict: Verdict, curated: set[int], annotator: Annotator) -> None:
    correction, stored = verdict.correction, draft.numbers_of(number, annotator.current)
    curated.update(stored)
    if not verdict.is_right:
        for one in stored:
            draft.drop(one)
        return
    for one in stored or [number]:
        draft.link(one, draft.spans_for(one, correction.words), correction.tax_id, CERTAIN, correction.subject)


def _apply_to_name(
    draft: Draft, correction: Correction, verdicts: Mapping[int, Verdict], curated: set[int], annotator: Annotator
) -> bool:
    """Whether it has changed anything. A replacement takes over the scores."""
    changed, covered = False, _covered(correction, annotator)
    for number in [stored for stored in draft.scores if annotator.current(stored) in covered]:
        verdict, scores = verdicts.get(annotator.current(number)), draft.scores[number]
        spans = draft.spans_called(correction.name, number)
        if not spans or (verdict and not _leaves_open(verdict, correction)):
            continue
        changed = True
        draft.unlink(number, spans)
        if number not in draft.scores:
            curated.add(number)
        if correction.replacement:
            replacement = _number_today(correction.replacement, annotator)
            draft.link(replacement, spans, correction.tax_id, scores.confidence, scores.subject)
            curated.add(replacement)
    return changed


def _leaves_open(own: Verdict, of_name: Correction) -> bool:
    """An article's own verdict settles a name, unless it only rejects and the name's correction has a replacement."""
    return not own.is_right and not own.correction.replacement and of_name.replacement is not None


def _covered(correction: Correction, annotator: Annotator) -> set[int]:
    assert correction.concept
    return _numbers(correction.concept, correction, annotator)


def _numbers(concept: Concept, correction: Correction, annotator: Annotator) -> set[int]:
    """Those under which this model may know a correction's concept, if it is later or earlier than the correction's."""
    former = [old for old, new in correction.former_ids.items() if new == concept.number]
    return set(map(annotator.current, [concept.number, _as_of_today(concept, annotator).number, *former]))


def _number_today(concept: Concept, annotator: Annotator) -> int:
    return annotator.current(_as_of_today(concept, annotator).number)


def _as_of_today(concept: Concept, annotator: Annotator) -> Concept:
    """A variant under its gene's current ID. Any other concept stays as it is."""
    if variant := _OF_GENE.fullmatch(concept.id):
        return concept._replace(id=f"{GENE_PREFIX}{annotator.current(int(variant['gene']))}:{variant['form']}")
    return concept


def _by_concept(of_names: Iterable[Correction], annotator: Annotator) -> dict[int, list[Correction]]:
    by_concept = defaultdict(list)
    for correction in of_names:
        for number in _covered(correction, annotator):
            by_concept[number].append(correction)
    return by_concept


def _bearing_on(row: Row, by_concept: Mapping[int, list[Correction]], annotator: Annotator) -> list[Correction]:
    """In the order in which they were made."""
    numbers = {annotator.current(found.concept) for found in unpack_assignments(uncorrected(row).assignments)}
    bearing = {one.id: one for number in numbers & by_concept.keys() for one in by_concept[number]}
    return [bearing[id] for id in sorted(bearing)]


def _unfounded(draft: Draft, verdicts: Iterable[Verdict], own: Sequence[Correction]) -> list[Correction]:
    """Those whose words are all gone, unless a curator has since seen the article without them."""
    deciding = {verdict.correction.id: verdict.correction for verdict in verdicts}
    sightings = [correction for correction in own if correction.action == "seen"]
    return [
        correction
        for correction in deciding.values()
        if correction.words
        and not any(map(draft.has_words, correction.words))
        and not any(seen.id > correction.id and set(seen.words) >= set(correction.words) for seen in sightings)
    ]
