"""Ties each variant to a gene of its article, and gives forms that the article equates the same concepts."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from genewire.linking.variant_mentions import VariantMention, level
from genewire.linking.variant_tables import InTable

_ADJACENT = 3
"""Characters: a space, a dash or a bracket."""
_JUST_AFTER = len(" polymorphism in the human ")

# How strongly each kind of evidence ties a variant to a gene, and so how sure the tie is.
BESIDE, CUSTOMARY, FOLLOWING, IN_THE_SENTENCE, IN_THE_TABLE, IN_THE_ARTICLE = 0.98, 0.97, 0.9, 0.85, 0.8, 0.7


class GeneMention(NamedTuple):
    start: int
    end: int
    gene_id: int
    confidence: float
    subject: float


class Tie(NamedTuple):
    strength: float
    gene_id: int


class ArticleGenes:
    """The genes' mentions in one article."""

    def __init__(self, mentions: Sequence[GeneMention]) -> None:
        self.named = {gene.gene_id for gene in mentions}
        self.main = max(mentions, key=attrgetter("subject")).gene_id if mentions else None
        self._mentions = sorted(mentions, key=attrgetter("start"))
        self._starts = [gene.start for gene in self._mentions]
        self.longest = max([gene.end - gene.start for gene in mentions], default=0)

    def within(self, start: int, end: int) -> list[GeneMention]:
        """Those that start there, in order."""
        return self._mentions[bisect_left(self._starts, start) : bisect_left(self._starts, end)]


Tied = tuple[VariantMention, list[str], Tie | None]
"""A mention, its forms and its gene."""


def gene_beside(variant: VariantMention, genes: ArticleGenes) -> int | None:
    """The gene whose name ends just before the variant, or holds it: BRAF V600E, BRAFV600E."""
    if variant.after_comma and variant.points_ahead:  # "c.68del in BRCA1, c.5946del in BRCA2"
        return None
    earliest = variant.sentence_start if variant.in_table else 0
    near = genes.within(max(earliest, variant.start - _ADJACENT - genes.longest), variant.start)
    before = [gene for gene in near if variant.start <= gene.end + _ADJACENT]
    return max(before, key=attrgetter("start", "confidence")).gene_id if before else None


def gene_in_sentence(variant: VariantMention, genes: ArticleGenes) -> Tie | None:
    """The sentence's only gene; else one that follows closely, as in "V600E mutation in BRAF"; else the last before."""
    near = genes.within(variant.sentence_start, variant.sentence_end)
    if not near:
        return None
    if len({gene.gene_id for gene in near}) == 1:
        return Tie(FOLLOWING, near[0].gene_id)
    best_first = sorted(near, key=lambda gene: -gene.confidence)
    reach = _JUST_AFTER if variant.points_ahead else _ADJACENT
    if following := [gene for gene in best_first if 0 <= gene.start - variant.end <= reach]:
        return Tie(IN_THE_SENTENCE, min(following, key=lambda gene: gene.start).gene_id)
    return Tie(
        IN_THE_SENTENCE,
        min(best_first, key=lambda gene: (gene.start > variant.start, abs(variant.start - gene.end))).gene_id,
    )


def gene_of_table(place: InTable, genes: ArticleGenes) -> Tie | None:
    """For a row with no gene: the only one of the fuller row above it, or of a table that has no gene column."""
    for stretch in filter(None, (place.fuller_row, None if place.has_gene_column else place.table)):
        if len(named := {gene.gene_id for gene in genes.within(*stretch)}) == 1:
            return Tie(IN_THE_TABLE, named.pop())
    return None


def _strongest_ties(variant: VariantMention, genes: ArticleGenes, customary: Sequence[int]) -> list[Tie]:
    """For a mention with no gene beside it. `customary` has its form's genes."""
    if ties := [Tie(CUSTOMARY, gene_id) for gene_id in customary if gene_id in genes.named]:
        return ties
    if tie := gene_in_sentence(variant, genes):
        return [tie]
    place = variant.in_table
    if place and (place.has_gene_column or genes.within(*place.table)):
        return list(filter(None, [gene_of_table(place, genes)]))
    if genes.main is not None:
        return [Tie(IN_THE_ARTICLE, genes.main)]
    return [Tie(IN_THE_ARTICLE, customary[0])] if len(customary) == 1 else []


def equated_forms(variants: Sequence[VariantMention]) -> dict[str, list[str]]:
    """For each form, itself and those that are the same variant. A set never has two forms of one kind."""
    same = {variant.form: [variant.form] for variant in variants if variant.form}
    for before, after in pairwise(variants):
        if after.joined and before.form and after.form and same[before.form] is not same[after.form]:
            merged = same[before.form] + same[after.form]
            if len(set(map(level, merged))) == len(merged):
                same |= dict.fromkeys(merged, merged)
    return same


def _strongest(ties: Sequence[Tie], least: float) -> Tie | None:
    """Between equals, the commonest."""
    different = [tie for tie in dict.fromkeys(ties) if tie.strength >= least]
    if len(different) > 1:
        return max(different, key=lambda tie: (tie.strength, ties.count(tie)))
    return different[0] if different else None


def tie_to_genes(
    variants: Sequence[VariantMention],
    gene_mentions: Sequence[GeneMention],
    customary: Mapping[str, Sequence[int]],
    *,
    viral: bool = False,
) -> Iterator[Tied]:
    """One article's variants, each with its forms and its gene.

    A gene beside a mention is that mention's. Its other mentions take the gene with the strongest, and then the most,
    evidence over the article. In a `viral` article, a gene that is merely near is no evidence.
    """
    genes = ArticleGenes(gene_mentions)
    beside = [(variant, gene_beside(variant, genes)) for variant in variants]
    vouched = {variant.form for variant, gene_id in beside if gene_id or not variant.needs_gene}
    beside = [(variant, gene_id) for variant, gene_id in beside if variant.form in vouched]
    same = equated_forms([variant for variant, _ in beside])
    evidence: dict[str, list[Tie]] = defaultdict(list)
    for variant, gene_id in beside:
        if variant.form:
            usual = customary.get(variant.form, ())
            ties = [Tie(BESIDE, gene_id)] if gene_id else _strongest_ties(variant, genes, usual)
            evidence[same[variant.form][0]] += ties
    strongest = {form: _strongest(ties, CUSTOMARY if viral else 0) for form, ties in evidence.items()}
    for variant, gene_id in beside:
        forms = same.get(variant.form, [])
        if gene_id:
            yield variant, forms, Tie(BESIDE, gene_id)
        else:
            yield variant, forms, strongest[forms[0]] if forms else None


def settled(tied: Sequence[Tied], openings: Mapping[int, int]) -> Iterator[Tied]:
    """Where a long text's windows give a form to several genes, it goes to the one that is written beside most forms.

    Between equals, the form's mentions vote. A gene keeps a form that is beside it anywhere, or customary for it.
    Tables are left as they are.
    """
    long_texts = set(openings.values())
    texts = [openings.get(variant.article, variant.article) for variant, _, _ in tied]
    in_prose = [
        (row, texts[row], variant.form, tie)
        for row, (variant, _, tie) in enumerate(tied)
        if tie and variant.form and texts[row] in long_texts and not variant.in_table
    ]
    sure_forms: dict[tuple[int, int], set[str]] = defaultdict(set)
    votes: dict[tuple[int, str], Counter[int]] = defaultdict(Counter)
    for _, text, form, tie in in_prose:
        votes[text, form][tie.gene_id] += 1
        if tie.strength >= CUSTOMARY:
            sure_forms[text, tie.gene_id].add(form)
    overruled = {}
    for row, text, form, tie in in_prose:
        claims = {gene_id: (len(sure_forms[text, gene_id]), count) for gene_id, count in votes[text, form].items()}
        leader = max(claims, key=claims.__getitem__)
        if form not in sure_forms[text, tie.gene_id] and claims[tie.gene_id] < claims[leader]:
            overruled[row] = tie._replace(gene_id=leader)
    return ((variant, forms, overruled.get(row, tie)) for row, (variant, forms, tie) in enumerate(tied))
