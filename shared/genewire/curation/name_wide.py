"""Corrections that cover a name, as in "PC1 is never PKD1"."""

from dataclasses import replace

from sqlalchemy import Connection

from genewire import limits
from genewire.curation.article_case import former_ids_of, tax_id_of
from genewire.documents.concepts import Concept
from genewire.errors import GenewireError
from genewire.index.corrections import log
from genewire.index.corrections.draft import spelling
from genewire.index.corrections.log import ANY_ARTICLE, STANDS, Correction, checked_text
from genewire.index.schema import corrections
from genewire.lexicon.catalog import Catalog


def name_correction(
    catalog: Catalog, blank: Correction, name: str, concept: Concept, replacement: Concept | None
) -> Correction:
    if not spelling(name := checked_text(name, "the name", limits.NAME_CHARACTERS)):
        raise GenewireError("the name to be corrected is empty")
    return replace(
        blank,
        action="replace" if replacement else "reject",
        name=name,
        concept=concept,
        replacement=replacement,
        tax_id=tax_id_of(catalog, replacement) if replacement else 0,
        former_ids=former_ids_of(catalog, concept, replacement),
    )


def same_name(connection: Connection, correction: Correction) -> list[Correction]:
    """The standing corrections of its name."""
    standing = log.read(connection, corrections.c.pmid == ANY_ARTICLE, STANDS)
    return [other for other in standing if spelling(other.name) == spelling(correction.name)]


def check_name(connection: Connection, correction: Correction) -> None:
    """Two corrections of one name may have a replacement in common, but no other concept."""
    own = {verdict.concept.number: verdict.is_right for verdict in correction.verdicts}
    for concept, is_right, other in log.verdicts_of(same_name(connection, correction)):
        number = correction.former_ids.get(concept.number, concept.number)
        if number in own and not (is_right and own[number]):
            said = f"{other.name} is {'' if is_right else 'never '}{concept.name}"
            raise GenewireError(f"correction {other.id} already says that {said}; undo it first")
