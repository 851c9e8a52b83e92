"""Random corrections, and what they should make of a model's confidences.

In these articles, every gene that the model finds is named once, by the whole title.
"""

from genewire.index.corrections.log import Correction
from genewire.index.stored_concepts import gene_concept


def drawn(random, pmids):
    """The model never finds gene 4."""
    pick = random.choice
    concept, other = (gene_concept(gene, "") for gene in random.sample([1, 2, 3, 4], 2))
    if random.random() < 0.2:
        return Correction(action="reject", curator="alice", name=pick(["red", "green"]), concept=concept)
    action = pick(["accept", "reject", "add", "replace"])
    return Correction(
        action=action,
        curator="alice",
        pmid=pick(pmids),
        concept=concept,
        replacement=other if action == "replace" else None,
        tax_id=9606,
        words=pick([(), ("red",), ("green",)]),
    )


def standing(log):
    undone = {correction.undoes for correction in log}
    return [one for one in sorted(log, key=lambda one: one.id) if not one.undoes and one.id not in undone]


def latest(log, pmid):
    """By gene: whether the article has it, and the correction that says so."""
    decided = {}
    for correction in standing(log):
        if correction.pmid == pmid:
            decided[correction.concept.number] = correction.action in ("accept", "add"), correction
            if correction.replacement:
                decided[correction.replacement.number] = True, correction
    return decided


def corrected(confidences, citation, log):
    """By gene: the confidence, and whether it is curated."""
    never = {correction.concept.number for correction in standing(log) if correction.name == citation.title != ""}
    genes = {gene: (confidence, False) for gene, confidence in confidences.items() if gene not in never}
    for gene, (is_right, _) in latest(log, citation.pmid).items():
        genes.pop(gene, None)
        if is_right:
            genes[gene] = 1.0, True
    return genes


def unfounded(citation, log):
    """The (PMID, ID) of the corrections that need another look."""
    deciding = [correction for _, correction in latest(log, citation.pmid).values()]
    return {(citation.pmid, one.id) for one in deciding if one.words and citation.title not in one.words}
