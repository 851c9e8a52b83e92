"""Predicted labels against gold ones: exact spans and (article, concept) pairs, micro-averaged over gold articles."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import asdict, dataclass
from typing import Any, Literal, TypeVar

from genewire.documents.concepts import GENE
from genewire.evaluation.gold_labels import Labels, Pair, Span
from genewire.evaluation.measures import Counts
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.species import species_name

Item = TypeVar("Item", Span, Pair)


@dataclass(frozen=True)
class Error:
    article: str
    measure: Literal["span", "pair"]
    kind: Literal["missed", "false"]
    item: str
    """The offsets, or the concept's ID, with a gene's symbol."""
    text: str
    context: str


class Comparison:
    def __init__(self, gold: Labels, predicted: Labels, catalog: Catalog) -> None:
        self.gold = gold
        self.predicted = predicted
        self.catalog = catalog
        self.articles = set(gold.citations) or {*predicted.citations, *(article for article, _ in gold.pairs)}
        self.pairs = {pair for pair in predicted.pairs if pair[0] in self.articles}
        spans = {*predicted.spans, *(predicted.families if gold.families_are_genes else ())}
        self.spans = {span for span in spans if span[0] in self.articles or gold.alternatives is not None}

    def figures(self) -> dict[str, Any]:
        gold = self.gold
        if gold.alternatives is not None:
            missed, false = self._span_errors()
            official = Counts(len(gold.spans) - len(missed), len(false), len(missed))
            return {"official": official.rates(), "span": _count(gold.spans, self.spans).rates()}
        figures: dict[str, Any] = {
            "articles": len(self.articles),
            "articles_absent": len(self.articles - self.predicted.citations.keys()),
            "articles_wrong": len({article for article, _ in gold.pairs ^ self.pairs}),
            "pair": _count(gold.pairs, self.pairs).rates(),
        }
        if gold.spans:
            figures["span"] = _count(gold.spans, self.spans).rates()
        return figures | {"species": self._by_species() if gold.pairs and gold.kind == GENE else {}}

    def _by_species(self) -> dict[str, dict[str, Any]]:
        gold, gene_ids = self.gold, self.predicted.spans | self.gold.spans
        measures = {"pair": _count_by(lambda pair: self._species(pair[1:]), gold.pairs, self.pairs)}
        if gold.spans:
            measures["span"] = _count_by(lambda span: self._species(gene_ids.get(span, ())), gold.spans, self.spans)
        species: dict[str, dict[str, Any]] = {}
        for measure, groups in measures.items():
            for name, counts in groups.items():
                species.setdefault(name, {})[measure] = counts.rates() | asdict(counts)
        return species

    def errors(self) -> list[Error]:
        """By article. A wrong pair is shown with its first mention."""
        missed, false = self._span_errors() if self.gold.spans else (set(), set())
        errors = []
        sides: tuple[tuple[Literal["missed", "false"], Labels, set[Span], set[Pair]], ...] = (
            ("missed", self.gold, missed, self.gold.pairs - self.pairs),
            ("false", self.predicted, false, self.pairs - self.gold.pairs),
        )
        for kind, labels, spans, pairs in sides:
            errors += [Error(s[0], "span", kind, f"{s[1]}-{s[2]}", *self._quote(s)) for s in sorted(spans)]
            first = {(s[0], number): s for s in sorted(labels.spans, reverse=True) for number in labels.spans[s]}
            for pair in sorted(pairs):
                article, number = pair
                errors.append(Error(article, "pair", kind, self._named(number, labels), *self._quote(first.get(pair))))
        return sorted(errors, key=lambda error: (error.article, error.measure))

    def _span_errors(self) -> tuple[set[Span], set[Span]]:
        """In BC2GM a gold mention is also found by an accepted alternative that overlaps it."""
        accepted = defaultdict(list)
        for article, start, end in self.spans & (self.gold.alternatives or set()):
            accepted[article].append((start, end))
        missed = {
            (article, start, end)
            for article, start, end in self.gold.spans.keys() - self.spans
            if not any(other_start < end and start < other_end for other_start, other_end in accepted[article])
        }
        return missed, self.spans - self.gold.spans.keys() - (self.gold.alternatives or set())

    def _named(self, number: int, labels: Labels) -> str:
        if labels.kind != GENE:
            return labels.ids[number]
        gene = self.catalog.get(number)
        return f"{number} {gene.symbol} ({species_name(gene.tax_id)})" if gene else str(number)

    def _species(self, gene_ids: tuple[int, ...]) -> str:
        if not gene_ids:
            return "unlinked"
        gene = self.catalog.get(self.catalog.successor(gene_ids[0]) or gene_ids[0])
        return species_name(gene.tax_id) if gene else "not in the lexicon"

    def _quote(self, span: Span | None) -> tuple[str, str]:
        if span is None:
            return "", ""
        article, start, end = span
        labels = self.gold if article in self.gold.citations else self.predicted
        return labels.text(span), " ".join(labels.text((article, max(start - 40, 0), end + 40)).split())


def _count(gold: Collection[Item], predicted: set[Item]) -> Counts:
    hits = len(predicted.intersection(gold))
    return Counts(hits, len(predicted) - hits, len(gold) - hits)


def _count_by(group: Callable[[Item], str], gold: Iterable[Item], predicted: set[Item]) -> dict[str, Counts]:
    """The group with most gold items first."""
    groups: dict[str, tuple[set[Item], set[Item]]] = defaultdict(lambda: (set(), set()))
    for side, items in enumerate((gold, predicted)):
        for item in items:
            groups[group(item)][side].add(item)
    return {name: _count(*groups[name]) for name in sorted(groups, key=lambda name: (-len(groups[name][0]), name))}
