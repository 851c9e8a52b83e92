"""Diseases and chemicals, which one tagger finds and links to MeSH."""

from functools import cache
from typing import TYPE_CHECKING

from genewire.documents.concepts import EntityType
from genewire.documents.type_catalog import TypeCatalog
from genewire.lexicon.mesh_types import MESH_TYPES, PART
from genewire.models.model import Model
from genewire.models.type_taggers import TypeTagger

if TYPE_CHECKING:
    from genewire.relevance.mesh_scorer import MeshFindings

TYPES = MESH_TYPES


def load(model: Model) -> "TypeTagger[MeshFindings]":
    from genewire.documents.contested_spans import yielding
    from genewire.models.mesh_tagger import MeshTagger
    from genewire.relevance.mesh_scorer import MeshFindings, MeshScorer

    arrays = model.part(PART)
    tagger = cache(lambda: MeshTagger(arrays, model.cutoff))  # which a worker of the score stage never needs
    scorer = MeshScorer(arrays)
    return TypeTagger(
        tag=lambda reading, options: tagger().tag(reading, options),
        score=lambda findings, genes: yielding(scorer.score(findings), genes, findings.last_words),
        findings=MeshFindings,
    )


def catalog(model: Model, kind: EntityType) -> TypeCatalog:
    from genewire.lexicon.mesh_catalog import MeshCatalog

    return MeshCatalog(model.part(PART), kind)
