"""The choices that a user can make about tagging."""

from dataclasses import dataclass
from typing import Literal

Method = Literal["best", "crf", "dictionary"]
FamilyConvention = Literal["family", "member"]
ALL_TYPES = "all"
DEFAULT_TYPE_NAMES = ("gene", "family")


@dataclass(frozen=True, kw_only=True)
class TagOptions:
    method: Method = "best"
    tax_ids: tuple[int, ...] = ()
    """Link only to these species' genes; empty for all."""
    genetics_only: bool = False
    """Leave untagged the citations that have neither a genetics MeSH heading nor a word like "gene"."""
    min_mention_probability: float | None = None
    """None for the model's own threshold."""
    types: tuple[str, ...] | None = None
    """The names of the entity types to find; None for all."""
    families: FamilyConvention = "family"
    """Whether ERK is linked to its family or, as PubTator3 does, to its best-known member."""
