"""Makes a model's taught part from curators' decisions and from the substances of the index's records."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from genewire.documents.concepts import GENE
from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.evaluation.predictions import Predictions
from genewire.learning.curator_agreement import squared_error
from genewire.lexicon.usage import Tally, Usage
from genewire.linking.species_priors import ANNOTATED, NAMED
from genewire.mentions.reading import Reading
from genewire.models.model import Model
from genewire.numeric.arrays import Arrays
from genewire.numeric.ragged import Array
from genewire.relevance.adapter import adapter_arrays
from genewire.system.batching import batched
from genewire.text.wording import counted
from genewire.training.adapter_training import Decided, decided, fit_adapter
from genewire.training.curated_articles import Curated, Uses, curated_uses, uses_of_name
from genewire.training.prior_changes import prior_changes
from genewire.training.prior_training import SpeciesShares, by_species, word_table
from genewire.training.profile_training import Linked
from genewire.training.usage_training import linked_usage

ENOUGH_SEEN = 50
"""The complete articles, besides those held out, from which the scorer is adapted."""
MOST_SEEN = 5000
_FOLDS = 5
_BATCH = 1000
_GENES = TagOptions(types=(GENE.name,))


@dataclass
class Material:
    """What there is to learn from."""

    curated: Sequence[Curated] = ()
    held_out: Sequence[Curated] = ()
    """Never learnt. They choose the adapter."""
    names: Sequence[tuple[str, Sequence[int]]] = ()
    """The corrections that cover a name, each with any gene ID that it is to mean."""
    indexed: Sequence[Linked] = ()
    """Records whose substances name genes."""
    sample: Sequence[Document] = ()
    """Of the whole index, for what the curators' articles are unlike."""

    def __bool__(self) -> bool:
        return bool(self.curated or self.names or self.indexed)


def _with_genes(model: Model, citations: Sequence[Document]) -> list[Document]:
    labels = Predictions.of(model, citations, _GENES).labels(model.cutoff)
    return [labels.citations[article] for article in sorted({article for article, _ in labels.pairs})]


def teach(model: Model, material: Material, report: Callable[[str], None]) -> dict[str, Array]:
    """The arrays of the part; none if there is nothing to learn. Only the model's adapter may outlast this."""
    if not material:
        return {}
    teacher = _Teacher(model.retaught({}), material, report)
    counts = teacher.counts()
    seen = [article for article in material.curated if article.complete][-MOST_SEEN:]
    if len(seen) < ENOUGH_SEEN or not material.held_out:
        if material.curated:
            needed = f"{ENOUGH_SEEN} seen articles besides those held out for the check"
            report(f"not adapting the scorer: that needs {needed}, and there are {len(seen)}")
        return counts
    report(f"adapting the scorer to {counted(len(seen), 'seen article')}")
    adapters = {
        "no adapter": {},
        "the current adapter": adapter_arrays(model.taught),
        "a new adapter": teacher.adapter(seen),
    }
    citations = [article.citation for article in material.held_out]

    def disagreement(choice: str) -> float:
        predictions = Predictions.of(model.retaught(counts | adapters[choice]), citations, _GENES)
        return squared_error(material.held_out, predictions)

    best = min(adapters, key=disagreement)
    report(f"{best} agrees best with the curators on {counted(len(citations), 'held-out article')}")
    return counts | adapters[best]


class _Teacher:
    def __init__(self, untaught: Model, material: Material, report: Callable[[str], None]) -> None:
        self.model, self.material, self.confidence = untaught, material, untaught.part("confidence")
        if material.indexed:
            report(f"learning names and species from the substances of {counted(len(material.indexed), 'record')}")
        self.linked = linked_usage(untaught.tagger, untaught.vocabulary, material.indexed)
        self.named_prior = prior_changes(self.confidence, NAMED, self._shares(material.indexed))

        if material.curated:
            report(f"learning names and species from {counted(len(material.curated), 'curated article')}")
        self.uses: dict[int | str, Uses] = {}
        for batch in batched(material.curated, _BATCH):
            uses = curated_uses(untaught.tagger, self._read(batch), batch)
            self.uses.update(zip((article.citation.pmid for article in batch), uses, strict=True))

        others = [citation for citation in material.sample if citation.pmid not in self.uses] if self.uses else []
        self.anchors = word_table(_with_genes(untaught, others), untaught.lexicon, untaught.vocabulary)

    def counts(self, without: Sequence[Curated] = ()) -> dict[str, Array]:
        """The usage, and the changes to the priors."""
        left_out = {article.citation.pmid for article in without}
        curated = [article for article in self.material.curated if article.citation.pmid not in left_out]
        of_articles = (self.uses[article.citation.pmid] for article in curated)
        of_names = (uses_of_name(name, meant, self.model.lexicon) for name, meant in self.material.names)
        usage = Usage.build(Tally(chain(*of_articles, *of_names)), self.linked)
        genes: list[Linked] = [(article.citation, article.right) for article in curated]
        return usage | self.named_prior | prior_changes(self.confidence, ANNOTATED, self._shares(genes), self.anchors)

    def adapter(self, seen: Sequence[Curated]) -> dict[str, Array]:
        """Each article is tagged with the counts of the others, as a new article will be."""
        folds = [seen[fold::_FOLDS] for fold in range(_FOLDS)]
        return fit_adapter([one for fold in folds for one in self._decided(fold, self.counts(without=fold))])

    def _decided(self, articles: Sequence[Curated], counts: Arrays) -> Iterator[Decided]:
        model, usage = self.model.retaught(counts), Usage(counts)
        tagger = replace(model.tagger, curated_names=usage.annotated_names())
        for batch in batched(articles, _BATCH):
            findings = tagger.tag(self._read(batch), _GENES)
            if findings.candidates:
                links, _ = model.scorer.judge(findings)
                yield decided(model.scorer.contenders(findings, links, usage), batch)

    def _shares(self, articles: Sequence[Linked]) -> SpeciesShares | None:
        return by_species(articles, self.model.lexicon, self.model.vocabulary)

    def _read(self, articles: Sequence[Curated]) -> Reading:
        return Reading([article.citation for article in articles], self.model.vocabulary)
