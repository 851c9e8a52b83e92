"""Genes, and their families."""

from typing import TYPE_CHECKING

from genewire.documents.concepts import FAMILY, GENE, EntityType
from genewire.documents.type_catalog import TypeCatalog
from genewire.models.model import Model
from genewire.models.type_taggers import TypeTagger

if TYPE_CHECKING:
    from genewire.relevance.findings import Findings

TYPES = (GENE, FAMILY)


def catalog(model: Model, kind: EntityType) -> TypeCatalog:
    return model.families


def load(model: Model) -> "TypeTagger[Findings]":
    from genewire.relevance.findings import Findings

    # A worker of one stage loads only that stage's parts.
    return TypeTagger(
        tag=lambda reading, options: model.tagger.tag(reading, options),
        score=lambda findings, _: model.scorer.score(findings),
        findings=Findings,
    )
