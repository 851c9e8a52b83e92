"""From the names in a query to the genes, species and MeSH headings that they stand for."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from sqlalchemy import Connection

from genewire.documents.concepts import Concept
from genewire.errors import GenewireError
from genewire.index import expressions, topics
from genewire.index.retired import former_ids
from genewire.index.terms import heading_term, words
from genewire.lexicon.headings import Headings, heading_key
from genewire.models.concept_names import of_any_type
from genewire.models.model import Model
from genewire.search.concept_resolving import asked_concepts
from genewire.search.query import CONCEPT_FIELDS, Query
from genewire.search.selection import Selection

_NAMES_TRIED = 3


def selection_of(connection: Connection, model: Model, query: Query) -> Selection:
    """A gene, a species or a concept that the model does not know is an error."""
    grounder = model.grounder
    tax_ids = sorted(set(grounder.taxa(query.species))) or grounder.species
    found = grounder.resolve(() if query.genes is None else query.genes, query.species)
    if problems := found.problems():
        raise GenewireError(" ".join([*problems, *_other_fields(model, found.unresolved[:_NAMES_TRIED])]))
    groups = [[gene_id] for gene_id in found.gene_ids]
    if query.orthologs:
        for group in groups:
            group += [gene.gene_id for gene in grounder.orthologs(group[0])]
    former = former_ids(connection, model.catalog, [gene_id for group in groups for gene_id in group])
    for group in groups:
        group += [old for old, successor in former.items() if successor in group]
    headings, heading_notes = _headings(connection, model, query.mesh.strip())
    species_notes = [] if query.orthologs else found.species_left_out(grounder.taxa(query.species))
    asked = asked_concepts(connection, model, query, groups)
    with_families = query.with_families and not asked.imply_gene
    families = [model.families.families_of(group[0]) for group in groups] if with_families else []
    by_number = {family.number: family for some in families for family in some}
    return Selection(
        query,
        groups,
        tax_ids=tax_ids if query.genes is None else [],
        min_confidence=model.cutoff if query.min_confidence is None else query.min_confidence,
        topic=expressions.parse(query.topic) if query.topic.strip() else None,
        headings=headings,
        former=former,
        notes=[
            *found.notes(),
            *species_notes,
            *asked.notes,
            *(_family_notes(by_number.values()) if with_families else []),
            *heading_notes,
        ],
        concept_numbers=asked.groups,
        narrower=asked.narrower,
        concepts=asked.known | by_number,
        families=[[family.number for family in some] for some in families] if by_number else [],
        by_concept=asked.imply_gene or (bool(asked.groups) and query.genes is None and not query.species),
    )


def _other_fields(model: Model, names: Sequence[str]) -> list[str]:
    """For `index.genes("epilepsy")`, where a disease was meant."""
    fields = {type_name: field for field, type_name in CONCEPT_FIELDS.items()}
    return [
        f"For the {concept.type.noun} {concept.name}, use Query({fields[concept.type.name]}={name!r})."
        for name in names
        for concept in of_any_type(model, name)
        if concept.type.name in fields
    ]


def _family_notes(families: Collection[Concept]) -> list[str]:
    names = ", ".join(family.name for family in families)
    return [f"Articles on these families are included: {names}." if names else "No gene asked for is in a family."]


def _headings(connection: Connection, model: Model, name: str) -> tuple[list[str], list[str]]:
    """The headings to look for, and what to say of them.

    The name itself is always among them, since an article may be older or newer than the model's edition of MeSH.
    """
    if not name:
        return [], []
    known = _table(model).find(name) or _table(model).find(" ".join(words(name)))
    if others := [heading for heading in known if heading_key(heading) != heading_key(name)]:
        return [name, *others], [f"{name} is taken as the MeSH heading {' or '.join(others)}."]
    if known or len(topics.matching(connection, expressions.Phrase((heading_term(name),)))):
        return [name], []
    if len(_table(model)):
        advice = "Leave out the subheading, since the index keeps none." if "/" in name else "Try it as a topic."
        raise GenewireError(f"No MeSH heading or entry term that the model knows is {name!r}. {advice}")
    return [name], [
        f"No article has the MeSH heading {name!r}. If that is an entry term, give its heading: "
        f"model {model.version} has no entry terms. The starter has them, and `genewire train --mesh` adds them."
    ]


@lru_cache(maxsize=1)
def _table(model: Model) -> Headings:
    return Headings(model.part("vocabulary"))
