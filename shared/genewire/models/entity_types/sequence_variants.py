"""Sequence variants: an rs number, or a gene with a short HGVS form."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from genewire.documents.annotations import Annotations
from genewire.documents.concepts import GENE, GENE_PREFIX, Concept, EntityType
from genewire.documents.sightings import Sighting, annotations_of
from genewire.documents.type_catalog import Named
from genewire.models.model import Model
from genewire.models.type_taggers import TypeTagger

if TYPE_CHECKING:
    from genewire.linking.variant_genes import GeneMention
    from genewire.linking.variant_mentions import VariantFindings

VARIANT = EntityType(
    "variant",
    code=4,
    label="Variant",
    bare_prefix=rf"{GENE_PREFIX}\d+:",
    other_labels=(
        *("SequenceVariant", "DNAMutation", "ProteinMutation", "SNP", "DNAAllele", "ProteinAllele", "AcidChange"),
        *("OtherMutation", "RS"),
    ),
    database="litvar",
    accession_prefix="@VARIANT_",
)
TYPES = (VARIANT,)

_ID = re.compile(rf"(?:{GENE_PREFIX}(\d{{1,10}}):)?(rs\d+|[pcgmrn]\.\S+)")
_NEED_NO_GENE = ("rs", "m.")
_JOINT = re.compile(r"[\s:(-]+|(?=[A-Z]\d{2,4}[A-Z]$)")
"""Between a gene and a variant, which may be nothing: BRAFV600E."""
_FAR_AWAY = -1000
"""The offset at which a window of a full text sees the genes of its abstract."""
_IN_TITLE, _PER_MENTION = 0.9, 0.2
"""The subject score of a variant in the title, and otherwise of each of its first few mentions."""


def variant_concept(form: str, gene_id: int | None, symbol: str) -> Concept | None:
    """Any form but an rs number or a place in the mitochondrial genome is a variant only of a gene."""
    if form.startswith(_NEED_NO_GENE):
        return Concept(VARIANT, form, form)
    return Concept(VARIANT, f"{GENE_PREFIX}{gene_id}:{form}", f"{symbol} {form}") if gene_id else None


def gene_mentions(genes: Annotations, articles: set[int], cutoff: float) -> dict[int, list["GeneMention"]]:
    """By article: the linked mentions of its confident genes."""
    from genewire.linking.variant_genes import GeneMention
    from genewire.numeric.ragged import among

    mention, assignment = genes.links["mention"], genes.assignment_of_links()
    article, confidence = genes.mentions["article"][mention], genes.assignments["confidence"][assignment]
    is_sure = confidence.astype(float) >= cutoff
    (rows,) = (is_sure & (genes.mentions["type"][mention] == GENE.code) & among(article, list(articles))).nonzero()
    mention, assignment = mention[rows], assignment[rows]
    columns = [genes.mentions[name][mention].tolist() for name in ("start", "end")]
    columns += [genes.assignments[name][assignment].tolist() for name in ("concept", "confidence", "subject")]
    found = defaultdict(list)
    for at, gene in zip(article[rows].tolist(), map(GeneMention, *columns), strict=True):
        found[at].append(gene)
    return found


def customary_genes(arrays: Mapping[str, Any]) -> dict[str, list[int]]:
    """The genes that articles have often written just before each form."""
    genes = defaultdict(list)
    for form, gene_id in zip(arrays["forms"].tolist(), arrays["gene_ids"].tolist(), strict=True):
        genes[form].append(gene_id)
    return dict(genes)


def load(model: Model) -> "TypeTagger[VariantFindings]":
    from genewire.linking.variant_genes import settled, tie_to_genes
    from genewire.linking.variant_mentions import VariantFindings, find_variant_mentions

    customary = customary_genes(model.part("variants"))

    def sightings(findings: VariantFindings, genes: Annotations) -> Iterator[Sighting]:
        articles = {variant.article for variant in findings.mentions} | set(findings.openings.values())
        by_article = gene_mentions(genes, articles, model.cutoff)
        for window, opening in findings.openings.items():
            by_article[window] += [gene._replace(start=_FAR_AWAY, end=_FAR_AWAY) for gene in by_article[opening]]
        viral = set(findings.viral)
        tied = [
            one
            for article, group in groupby(findings.mentions, attrgetter("article"))
            for one in tie_to_genes(list(group), by_article[article], customary, viral=article in viral)
        ]
        gene_ids = list({tie.gene_id for _, _, tie in tied if tie})
        symbols = dict(zip(gene_ids, model.catalog.symbols(gene_ids), strict=True))
        uses = Counter((variant.article, variant.form) for variant in findings.mentions)
        for variant, forms, tie in settled(tied, findings.openings) if findings.openings else tied:
            gene_id = tie.gene_id if tie else None
            named = [variant_concept(form, gene_id, symbols.get(gene_id or 0, "")) for form in forms]
            strength = tie.strength if tie and not variant.form.startswith(_NEED_NO_GENE) else 1
            by_uses = min(_PER_MENTION * uses[variant.article, variant.form], _IN_TITLE)
            subject = _IN_TITLE if variant.in_title else by_uses
            concepts = tuple(filter(None, named))
            yield Sighting(
                variant.article, variant.start, variant.end, VARIANT, concepts, variant.probability * strength, subject
            )

    return TypeTagger(
        tag=lambda reading, options: find_variant_mentions(reading, model.lexicon),
        score=lambda findings, genes: (
            annotations_of(sightings(findings, genes)) if findings.mentions else Annotations()
        ),
        findings=VariantFindings,
    )


@dataclass(frozen=True)
class VariantCatalog:
    """Variants are not listed anywhere: a name is one if it is well formed."""

    model: Model

    def get(self, concept_id: str) -> Concept | None:
        found = _ID.fullmatch(concept_id)
        gene = found and found[1] and self.model.catalog.get(int(found[1]))
        return found and (
            variant_concept(found[2], gene.gene_id, gene.symbol) if gene else variant_concept(found[2], None, "")
        )

    def ground(self, name: str) -> Named:
        """An rs number, an ID, or a gene and a variant in either order: BRAF V600E, CFTR:ΔF508."""
        from genewire.lexicon.variant_notation import short_form

        if concept := self.get(name.strip()):
            return Named("exact", "its ID", concept)
        if form := short_form(name):
            concept = variant_concept(form, None, "")
            return Named("exact", "its short form", concept) if concept else Named("unresolved", f"{form} needs a gene")
        for joint in _JOINT.finditer(name):
            head, tail = name[: joint.start()], name[joint.end() :].strip()
            for gene_name, written in ((head, tail.removesuffix(")" * ("(" in joint[0]))), (tail, head)):
                has_another_variant = " " in gene_name and any(map(short_form, gene_name.split()))
                if has_another_variant or not gene_name:
                    continue
                if (form := short_form(written)) and (gene := self.model.grounder.ground([gene_name])[0].gene):
                    concept = variant_concept(form, gene.gene_id, gene.symbol)
                    exact = concept is not None and concept.name == name
                    return Named("exact" if exact else "inferred", "its gene and short form", concept)
        return Named("unresolved", "it is not written like a variant, such as BRAF V600E, GJB2 c.35delG or rs113488022")

    def complete(self, prefix: str, limit: int) -> Sequence[Concept]:
        concept = self.ground(prefix).concept
        return [concept] if concept else []

    def below(self, concept: Concept) -> Sequence[Concept]:
        return []


def catalog(model: Model, kind: EntityType) -> VariantCatalog:
    return VariantCatalog(model)
