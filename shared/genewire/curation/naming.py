"""From what a curator types to the one concept that it means. A name that could mean two is refused."""

from collections.abc import Sequence

from genewire.documents.concepts import GENE, GENE_PREFIX, Concept, EntityType
from genewire.errors import GenewireError
from genewire.grounding import groundings
from genewire.grounding.concept_groundings import described
from genewire.grounding.groundings import GeneList
from genewire.index.stored_concepts import gene_concept
from genewire.lexicon.species import Wanted, species_name
from genewire.models.concept_names import ground_concepts, of_any_type, refusal
from genewire.models.model import Model

Named = str | int | Concept
"""A concept, its ID or one of its names."""


def concept_named(model: Model, named: Named, kind: EntityType | None = None, species: Wanted = ()) -> Concept:
    """Without a type, a name is a gene's, and an ID that has its prefix may be of any type."""
    if isinstance(named, Concept):
        return named
    text = str(named).strip()
    may_be_other = kind is None and ":" in text and not text.startswith(GENE_PREFIX)
    if may_be_other and len(others := of_any_type(model, text)) == 1:
        return others[0]
    if kind is None or kind == GENE:
        return _gene_named(model, text, species)
    (answer,) = ground_concepts(model, kind, text)
    if not answer.concept:
        raise GenewireError(refusal(model, kind, answer))
    if answer.status == "ambiguous":
        raise ambiguous(text, [described(one) for one in (answer.concept, *answer.rivals)])
    return answer.concept


def replacement_for(model: Model, wrong: Concept, named: Named | None, species: Wanted) -> Concept:
    """Without a name, the ortholog in this species."""
    if named is None and not species:
        raise GenewireError("a replacement needs the right concept, or the right species")
    if named is None:
        return _ortholog_of(model, wrong, species)
    return checked_replacement(model, wrong, concept_named(model, named, wrong.type, species), named)


def checked_replacement(model: Model, wrong: Concept, right: Concept, named: Named) -> Concept:
    """`right` is what was taken for `named`."""
    if right.type == wrong.type and right.number != wrong.number:
        return right
    refused = f"{describe(model, wrong)} can only be replaced by another {wrong.type.noun}"
    if right.type == wrong.type == GENE and not isinstance(named, Concept):
        refused += f", and {named} was read as that same gene; give the right gene's species or its ID"
    raise GenewireError(refused)


def describe(model: Model, concept: Concept) -> str:
    """As in "Il6 (mouse, 16193)"."""
    gene = model.catalog.get(concept.number) if concept.type == GENE else None
    return groundings.described(gene) if gene else described(concept)


def _ortholog_of(model: Model, concept: Concept, species: Wanted) -> Concept:
    """Or else the species' gene that has the same symbol."""
    if concept.type != GENE:
        raise GenewireError(f"{described(concept)} is no gene, so name its replacement and not a species")
    tax_ids = model.grounder.taxa(species)
    genes = [gene for gene in model.grounder.orthologs(concept.number) if gene.tax_id in tax_ids]
    namesakes = (
        gene for gene in model.catalog.named(concept.name) if gene.symbol.casefold() == concept.name.casefold()
    )
    genes = genes or [gene for gene in namesakes if gene.tax_id in tax_ids and gene.gene_id != concept.number]
    wanted = f"{' or '.join(map(species_name, tax_ids))} ortholog of {describe(model, concept)}"
    if not genes:
        raise GenewireError(f"the model knows no {wanted}; name the gene that replaces it")
    if len(genes) > 1:
        raise ambiguous(f"the {wanted}", list(map(groundings.described, genes)))
    return gene_concept(genes[0].gene_id, genes[0].symbol)


def _gene_named(model: Model, text: str, species: Wanted) -> Concept:
    (answer,) = model.grounder.ground([text], species)
    if answer.parts:
        raise GenewireError(f"{text!r} names several genes; correct one at a time")
    if not answer.gene:
        problems = GeneList([answer]).problems() or ["No gene is named."]
        others = [] if text.removeprefix(GENE_PREFIX).isdecimal() else of_any_type(model, text)
        hints = [f"For the {one.type.noun} {described(one)}, give its type or ID." for one in others]
        raise GenewireError(" ".join([*problems, *hints]))
    if answer.status == "ambiguous":
        genes = answer.gene, *answer.rivals[: groundings.SHOWN_RIVALS]
        raise ambiguous(text, list(map(groundings.described, genes)))
    return gene_concept(answer.gene.gene_id, answer.gene.symbol)


def ambiguous(text: str, meanings: Sequence[str], needed: str = "the ID") -> GenewireError:
    return GenewireError(f"{text} may be {' or '.join(meanings)}; give {needed}")
