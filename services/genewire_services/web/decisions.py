"""What a curator can decide on one article: a row for each concept that it has, might have or has had rejected."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from genewire.documents.article import Article, ConceptAssignment
from genewire.documents.concepts import GENE, GENE_PREFIX, Concept
from genewire.documents.tag_options import ALL_TYPES
from genewire.index.corrections.log import Correction, Verdict
from genewire.lexicon.gene import Gene
from genewire.models.type_taggers import type_named
from genewire.search import Index
from genewire.search.stored_articles import best_sentence

_MOST_ORTHOLOGS = 9
"""Each has a digit for its key."""


@dataclass
class DecisionRow:
    concept: Concept
    confidence: float | None
    """None once it has been rejected."""
    words: Sequence[str]
    """The article's names for it."""
    verdict: Verdict | None
    gene: Gene | None
    orthologs: Sequence[Gene]
    body_sentence: str = ""
    """The best one, if only the body of a full text names it, which is far from its row."""


def decision_rows(
    index: Index, pmid: int, log: Sequence[Correction], is_asked: Callable[[DecisionRow], bool]
) -> list[DecisionRow]:
    """The likely ones that were asked for come first, then the other genes, then the other types."""
    article = index.article(pmid, min_confidence=0, types=ALL_TYPES)
    if not article:
        return []
    verdicts = _standing_verdicts(index, log)
    found = sorted(article.concepts, key=lambda one: -one.subject)
    rows = [_assigned(index, article, one, verdicts) for one in found]
    held = {row.concept.id for row in rows}
    rows += [
        _row(index, verdict.concept, None, verdict.correction.words or [verdict.correction.name], verdict)
        for concept_id, verdict in verdicts.items()
        if concept_id not in held and not verdict.is_right
    ]

    def place(row: DecisionRow) -> tuple[bool, ...]:
        is_likely = (row.confidence or 0) >= index.model.cutoff
        return not (is_likely and is_asked(row)), row.concept.type != GENE, not is_likely

    return sorted(rows, key=place)


def _standing_verdicts(index: Index, log: Sequence[Correction]) -> dict[str, Verdict]:
    """By the concept's ID of today. The later counts, and the article's own count before those of names."""
    standing = sorted((one for one in log if one.stands), key=lambda one: (bool(one.pmid), one.id))
    return {verdict.concept.id: verdict for verdict in _under_current_ids(index, standing)}


def _under_current_ids(index: Index, corrections: Sequence[Correction]) -> Iterator[Verdict]:
    for verdict in (verdict for correction in corrections for verdict in correction.verdicts):
        concept = verdict.concept
        if concept.type == GENE and (successor := index.model.catalog.successor(concept.number)):
            concept = concept._replace(id=f"{GENE_PREFIX}{successor}")
        yield verdict._replace(concept=concept)


def _assigned(index: Index, article: Article, found: ConceptAssignment, verdicts: dict[str, Verdict]) -> DecisionRow:
    mentions = [mention for mention in article.mentions if found.id in mention.concept_ids]
    words = dict.fromkeys(mention.text for mention in mentions)
    concept = Concept(type_named(found.type), found.id, found.name)
    row = _row(index, concept, found.confidence, list(words), verdicts.get(found.id))
    if mentions and mentions[0].start >= article.abstract_end:
        start, end = best_sentence(article, {found.id}, about=found.id)
        row.body_sentence = article.text[start:end]
    return row


def _row(
    index: Index, concept: Concept, confidence: float | None, words: Sequence[str], verdict: Verdict | None
) -> DecisionRow:
    gene = index.model.catalog.get(concept.number) if concept.type == GENE else None
    orthologs = index.model.grounder.orthologs(gene.gene_id)[:_MOST_ORTHOLOGS] if gene else []
    return DecisionRow(concept, confidence, list(filter(None, words)), verdict, gene, orthologs)
