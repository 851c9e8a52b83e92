"""What the index shows of a full text: all of it where its licence allows that, and otherwise single sentences."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from genewire.documents.article import Article, Mention, text_pieces
from genewire.documents.concepts import GENE
from genewire.documents.document import Passage
from genewire.documents.licences import allows_whole_text
from genewire.documents.sections import is_body_only, section_bits
from genewire.text.sentences import sentence_starts

LONGEST_SENTENCE = 600
"""Characters. A longer one, such as a list or a row of a table, is cut around the mention."""
_QUOTED_SHARE, _ALWAYS_QUOTED = 0.1, 2000
"""The sentences add up to no more than this share of the body, or this many characters if that is more."""

_LONGEST_HEADING = 150


class Paragraph(NamedTuple):
    pieces: list[tuple[str, Mention | None]]
    """Its text, cut at its mentions."""
    is_heading: bool


def as_licensed(article: Article, *, non_commercial: bool, showing: Sequence[tuple[int, int]] = ()) -> Article:
    """The article itself, or one whose body is a sentence for each concept that only the body names.

    `showing` are the offsets of sentences that it must have.
    """
    if not article.body or allows_whole_text(article.licence, non_commercial=non_commercial):
        return article
    asked = [_piece(passage, start, end) for start, end in showing for passage in article.body if _has(passage, start)]
    return _reduced_to(article, sorted(_quoted(article, asked), key=lambda sentence: sentence.start))


def without_body(article: Article) -> Article:
    """Its title and abstract, with what they name."""
    if not article.passages:
        return article
    return replace(
        article,
        passages=[],
        mentions=[mention for mention in article.mentions if mention.start < article.abstract_end],
        genes=[gene for gene in article.genes if not is_body_only(section_bits(gene.sections))],
        concepts=[one for one in article.concepts if not is_body_only(section_bits(one.sections))],
        licence="",
        excerpted=False,
    )


def licence_note(article: Article) -> str:
    """What to tell the reader of a full text."""
    licence = f"the licence {article.licence}" if article.licence else "a licence that is not known"
    if article.excerpted:
        return f"The full text is under {licence}, so only single sentences of it are shown."
    return f"The full text is under {licence}. This copy may not be the latest."


def by_section(article: Article) -> list[tuple[str, list[Paragraph]]]:
    """The body's passages under their sections, in the order in which those first come.

    A heading that only repeats its section's name is left out.
    """
    text, starts = article.text, [mention.start for mention in article.mentions]
    sections: dict[str, list[Paragraph]] = {}
    for passage in article.body:
        own = article.mentions[bisect_left(starts, passage.start) : bisect_left(starts, passage.end)]
        paragraphs = sections.setdefault(passage.section, [])
        if passage.text.lower().strip("0123456789.:| ") != passage.section:
            pieces = list(text_pieces(text, own, passage.start, passage.end))
            paragraphs.append(Paragraph(pieces, not article.excerpted and _reads_as_heading(passage)))
    return list(sections.items())


def _reads_as_heading(passage: Passage) -> bool:
    """Passages are stored without their kind, so a short line with no closing mark passes for a heading."""
    text = passage.text.rstrip()
    is_running_text = passage.section not in ("table", "figure")
    return is_running_text and len(text) <= _LONGEST_HEADING and text[:1].isalnum() and text[-1] not in ".:;,"


def moved(sentence: tuple[int, int], whole: Article, licensed: Article) -> tuple[int, int]:
    """The offsets in `licensed` of a sentence of `whole` that it was to show."""
    start, end = sentence
    if licensed is whole or start <= whole.abstract_end:
        return sentence
    text = whole.text[start:end]
    return next((passage.start, passage.end) for passage in licensed.body if passage.text == text)


def body_sentences(article: Article, mentions: Iterable[Mention]) -> Iterator[Passage]:
    """The sentence of each of these mentions that is in the body."""
    body = article.body
    passage_starts = [passage.start for passage in body]
    bounds: dict[int, list[int]] = {}
    for mention in mentions:
        if (place := bisect_right(passage_starts, mention.start) - 1) < 0:
            continue
        passage = body[place]
        if place not in bounds:
            bounds[place] = [*(passage.start + start for start in sentence_starts(passage.text)), passage.end + 1]
        following = bisect_right(bounds[place], mention.start)
        start, end = bounds[place][following - 1], bounds[place][following] - 1
        if end - start > LONGEST_SENTENCE:
            start = max(start, mention.start - LONGEST_SENTENCE // 2)
            end = min(end, start + LONGEST_SENTENCE)
        yield _piece(passage, start, end)


def _quoted(article: Article, sentences: list[Passage]) -> list[Passage]:
    """Adds the first sentence of each concept while there is room: genes first, and each type by subject."""
    first_mentions = {name: mention for mention in reversed(article.mentions) for name in mention.concept_ids}
    concepts = sorted(article.concepts, key=lambda concept: (concept.type != GENE.name, -concept.subject))
    mentions = [first_mentions.get(one.id) for one in concepts if is_body_only(section_bits(one.sections))]
    room = max(_ALWAYS_QUOTED, _QUOTED_SHARE * sum(len(passage.text) for passage in article.body))
    for sentence in body_sentences(article, filter(None, mentions)):
        overlaps = any(sentence.start < other.end and other.start < sentence.end for other in sentences)
        if not overlaps and len(sentence.text) <= room:
            sentences.append(sentence)
            room -= len(sentence.text)
    return sentences


def _reduced_to(article: Article, sentences: Sequence[Passage]) -> Article:
    """Offsets count over what is left, as they always do over an article's `text`."""
    passages = article.passages[:2]
    mentions = [mention for mention in article.mentions if mention.start < article.abstract_end]
    starts = [mention.start for mention in article.mentions]
    for sentence in sentences:
        shift = passages[-1].end + 1 - sentence.start
        passages.append(replace(sentence, start=sentence.start + shift))
        own = article.mentions[bisect_left(starts, sentence.start) : bisect_right(starts, sentence.end)]
        mentions += [replace(m, start=m.start + shift, end=m.end + shift) for m in own if m.end <= sentence.end]
    return replace(article, passages=passages, mentions=mentions, excerpted=True)


def _has(passage: Passage, offset: int) -> bool:
    return passage.start <= offset < passage.end


def _piece(passage: Passage, start: int, end: int) -> Passage:
    return Passage(passage.section, start, passage.text[start - passage.start : end - passage.start])
