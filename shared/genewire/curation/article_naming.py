"""What a name means on one article: the article's own concepts come first, and then its species."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection

from genewire.curation import naming
from genewire.curation.article_case import ArticleCase, tax_id_of
from genewire.curation.naming import Named
from genewire.documents.concepts import GENE, GENE_PREFIX, HUMAN, Concept, EntityType
from genewire.errors import GenewireError
from genewire.grounding import spelling
from genewire.grounding.groundings import SHOWN_RIVALS, Grounding, described
from genewire.index.stored_concepts import gene_concept
from genewire.lexicon.gene import Gene
from genewire.lexicon.species import Wanted, species_name
from genewire.models.model import Model


def own_concept(
    connection: Connection,
    case: ArticleCase,
    named: Named,
    kind: EntityType | None,
    species: Wanted = (),
    *,
    shown_first: bool = False,
) -> Concept:
    """One that the model or a curator has put forward for the article. Any other is refused."""
    concepts, model = case.concepts(connection), case.model
    found = concept_among(case, concepts, named, kind, species, shown_first=shown_first)
    if found.number not in {concept.number for concept in concepts}:
        others = [naming.describe(model, one) for one in concepts if one.type == found.type]
        has = f"it has {', '.join(others)}" if others else f"it has no {found.type.noun}"
        raise GenewireError(f"PMID {case.row.pmid} does not have {naming.describe(model, found)}; {has}")
    return found


def concept_among(
    case: ArticleCase,
    concepts: Sequence[Concept],
    named: Named,
    kind: EntityType | None,
    species: Wanted,
    *,
    shown_first: bool,
) -> Concept:
    """With `shown_first`, a concept that the article shows by this name comes before any below the cutoff."""
    if isinstance(named, Concept):
        return named
    model = case.model
    text, tax_ids = str(named).strip(), model.grounder.taxa(species)
    eligible = [one for one in concepts if kind in (None, one.type)]
    eligible = [one for one in eligible if not tax_ids or tax_id_of(model.catalog, one) in tax_ids]
    by_id = [one for one in eligible if one.id in (text, f"{GENE_PREFIX}{text}")]
    by_name = [one for one in eligible if one.name == text]
    by_words = [one for one in eligible if text in case.names_of(one)]
    in_any_case = [one for one in eligible if one.name.casefold() == text.casefold()]
    visible = case.visible(case.shown) if shown_first else []
    shown_by_name, shown_by_words = ([one for one in some if one.number in visible] for some in (by_name, by_words))
    meant = by_id or shown_by_name or shown_by_words or by_name or in_any_case or by_words
    meant = [one for one in meant if one.type == GENE] or meant
    if len(meant) > 1:
        raise naming.ambiguous(text, [naming.describe(model, one) for one in meant])
    return meant[0] if meant else new_concept(case, text, kind, species)


def right_concept(case: ArticleCase, wrong: Concept, named: Named | None, species: Wanted) -> Concept:
    """The replacement for `wrong`."""
    if named is None:
        return naming.replacement_for(case.model, wrong, None, species)
    right = new_concept(case, named, wrong.type, species, besides=wrong)
    return naming.checked_replacement(case.model, wrong, right, named)


def new_concept(
    case: ArticleCase, named: Named, kind: EntityType | None, species: Wanted, besides: Concept | None = None
) -> Concept:
    """Unless a species is given, a gene's name means the gene of one of the article's species."""
    model, text = case.model, str(named).strip()
    if species or not may_need_species(named, kind):
        return naming.concept_named(model, named, kind, species)
    alone = _grounded(model, text)
    is_id = alone.status == "exact" and not (alone.gene and _has_symbol(alone.gene, text))
    if is_id or alone.parts or not case.species:
        return naming.concept_named(model, named, kind)
    genes = _in_its_species(case, text, alone)
    genes = [gene for gene in genes if not besides or gene.gene_id != besides.number] or genes
    if not genes:
        other = naming.concept_named(model, named, kind)
        if other.type != GENE:
            return other
        its_own = " or ".join(map(species_name, case.species))
        lacking = f"PMID {case.row.pmid} is about {its_own}, where the model knows no {text}"
        raise GenewireError(f"{lacking}; for {naming.describe(model, other)}, give its species or its ID")
    genes = _likeliest(genes, text, {*case.visible(case.shown), *case.verdicts})
    if len(genes) > 1:
        raise naming.ambiguous(text, list(map(described, genes)), "its species or its ID")
    if not _goes_by(model, genes[0], text, alone):
        doubt = f"{text} is no name of {described(genes[0])}, the nearest gene in the species of PMID {case.row.pmid}"
        raise GenewireError(f"{doubt}; give the ID of the gene that you mean")
    return gene_concept(genes[0].gene_id, genes[0].symbol)


def may_need_species(named: Named, kind: EntityType | None) -> bool:
    """False for what plainly means the same on every article."""
    if isinstance(named, Concept) or kind not in (None, GENE):
        return False
    text = str(named).strip()
    return not (text.isdecimal() or ":" in text or spelling.with_species(text[: spelling.LONGEST_NAME]))


def _grounded(model: Model, text: str, *tax_ids: int) -> Grounding:
    return model.grounder.ground([text], tax_ids)[0]


def _in_its_species(case: ArticleCase, text: str, alone: Grounding) -> list[Gene]:
    """With them comes a gene of another species if this is its own symbol, as Trp53 is on a paper about patients."""
    genes: list[Gene] = []
    for tax_id in case.species:
        answer = _grounded(case.model, text, tax_id)
        rivals = answer.rivals[:SHOWN_RIVALS] if answer.status == "ambiguous" else ()
        genes += filter(None, (answer.gene, *rivals))
    is_taken = any(_has_symbol(gene, text) and gene.tax_id != HUMAN for gene in genes)
    if alone.gene and alone.symbol == text and alone.status == "exact" and alone.tax_id != HUMAN and not is_taken:
        genes.append(alone.gene)
    return list(dict.fromkeys(genes))


def _goes_by(model: Model, gene: Gene, text: str, alone: Grounding) -> bool:
    """Whether it has the name or is its usual meaning, and is not just the ortholog of some gene that has it."""
    if gene in model.catalog.named(text):
        return True
    return alone.gene is not None and gene in (alone.gene, *model.grounder.orthologs(alone.gene.gene_id))


def _likeliest(genes: list[Gene], text: str, own: Collection[int]) -> list[Gene]:
    """Capitals tell no species from another, for they are also how any species' protein is written."""
    in_own_case = [gene for gene in genes if gene.symbol == text and not text.isupper()]
    its_own = [gene for gene in genes if gene.gene_id in own]
    return in_own_case or its_own or [gene for gene in genes if _has_symbol(gene, text)] or genes


def _has_symbol(gene: Gene, text: str) -> bool:
    return gene.symbol.casefold() == text.casefold()
