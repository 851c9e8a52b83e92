"""Ties each variant to a gene of its article, and gives forms that the article equates the same concepts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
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


def _within(genes: Sequence[GeneMention], start: int, end: int) -> list[GeneMention]:
    return [gene for gene in genes if start <= gene.start < end]


Tied = tuple[VariantMention, list[str], Tie | None]
"""A mention, its forms and its gene."""


def gene_beside(variant: VariantMention, genes: Sequence[GeneMention]) -> int | None:
    """The gene whose name ends just before the variant, or holds it: BRAF V600E, BRAFV600E."""
    if variant.after_comma and variant.points_ahead:  # "c.68del in BRCA1, c.5946del in BRCA2"
        return None
    earliest = variant.sentence_start if variant.in_table else 0
    before = [gene for gene in genes if earliest <= gene.start < variant.start <= gene.end + _ADJACENT]
    return max(before, key=lambda gene: (gene.start, gene.confidence)).gene_id if before else None


def gene_in_sentence(variant: VariantMention, genes: Sequence[GeneMention]) -> Tie | None:
    """The sentence's only gene; else one that follows closely, as in "V600E mutation in BRAF"; else the last before."""
    near = _within(genes, variant.sentence_start, variant.sentence_end)
    if not near:
        return None
    best_first = sorted(near, key=lambda gene: -gene.confidence)
    if len({gene.gene_id for gene in near}) == 1:
        return Tie(FOLLOWING, near[0].gene_id)
    reach = _JUST_AFTER if variant.points_ahead else _ADJACENT
    if following := [gene for gene in best_first if 0 <= gene.start - variant.end <= reach]:
        return Tie(IN_THE_SENTENCE, min(following, key=lambda gene: gene.start).gene_id)
    return Tie(
        IN_THE_SENTENCE,
        min(best_first, key=lambda gene: (gene.start > variant.start, abs(variant.start - gene.end))).gene_id,
    )


def gene_of_table(place: InTable, genes: Sequence[GeneMention]) -> Tie | None:
    """For a row with no gene: the only one of the fuller row above it, or of a table that has no gene column."""
    for stretch in filter(None, (place.fuller_row, None if place.has_gene_column else place.table)):
        if len(named := {gene.gene_id for gene in _within(genes, *stretch)}) == 1:
            return Tie(IN_THE_TABLE, named.pop())
    return None


def _ties(
    variant: VariantMention, genes: Sequence[GeneMention], customary: Mapping[str, Sequence[int]]
) -> Iterator[Tie]:
    named = {gene.gene_id for gene in genes}
    if beside := gene_beside(variant, genes):
        yield Tie(BESIDE, beside)
    yield from (Tie(CUSTOMARY, gene_id) for gene_id in customary.get(variant.form, ()) if gene_id in named)
    if tie := gene_in_sentence(variant, genes):
        yield tie
    place = variant.in_table
    if place and (place.has_gene_column or _within(genes, *place.table)):
        yield from filter(None, [gene_of_table(place, genes)])
    elif genes:
        yield Tie(IN_THE_ARTICLE, max(genes, key=lambda gene: gene.subject).gene_id)
    elif len(known := customary.get(variant.form, ())) == 1:
        yield Tie(IN_THE_ARTICLE, known[0])


def equated_forms(variants: Sequence[VariantMention]) -> dict[str, list[str]]:
    """For each form, itself and those that are the same variant. A set never has two forms of one kind."""
    same = {variant.form: [variant.form] for variant in variants if variant.form}
    for before, after in pairwise(variants):
        if after.joined and before.form and after.form and same[before.form] is not same[after.form]:
            merged = same[before.form] + same[after.form]
            if len(set(map(level, merged))) == len(merged):
                same |= dict.fromkeys(merged, merged)
    return same


def tie_to_genes(
    variants: Sequence[VariantMention],
    genes: Sequence[GeneMention],
    customary: Mapping[str, Sequence[int]],
    *,
    viral: bool = False,
) -> Iterator[Tied]:
    """One article's variants, each with its forms and its gene.

    A gene beside a mention is that mention's. Its other mentions take the gene with the strongest, and then the most,
    evidence over the article. In a `viral` article, a gene that is merely near is no evidence.
    """
    vouched = {variant.form for variant in variants if not variant.needs_gene or gene_beside(variant, genes)}
    variants = [variant for variant in variants if variant.form in vouched or not variant.needs_gene]
    least = CUSTOMARY if viral else 0
    same = equated_forms(variants)
    evidence: dict[str, Counter[Tie]] = defaultdict(Counter)
    for variant in variants:
        if variant.form:
            evidence[same[variant.form][0]].update(
                tie for tie in _ties(variant, genes, customary) if tie.strength >= least
            )
    for variant in variants:
        forms = same.get(variant.form, [])
        ties = evidence[forms[0]] if forms else Counter()
        beside = gene_beside(variant, genes)
        strongest = max(ties, key=lambda tie: (tie.strength, ties[tie]), default=None)
        yield variant, forms, Tie(BESIDE, beside) if beside else strongest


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
