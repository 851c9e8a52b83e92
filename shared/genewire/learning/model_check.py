"""Whether a candidate is no worse than the model that serves, nor than the baseline, against which drift adds up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.evaluation.comparison import Comparison
from genewire.evaluation.gold_labels import Labels
from genewire.evaluation.predictions import Predictions
from genewire.learning.check_evidence import Evidence
from genewire.learning.curator_agreement import as_gold, where_decided
from genewire.learning.probe import probe
from genewire.learning.round_outcome import Measure
from genewire.lexicon.gene import Gene
from genewire.lexicon.name_tables import name_key, name_keys
from genewire.models import starter
from genewire.models.manifest import Checksum
from genewire.models.model import TAUGHT_PART, Model
from genewire.relevance.adapter_features import ADAPTER

JUMP = 0.1
"""The share of the sample's assignments that may be gained, or lost."""
JUMP_OF_RETRAINED = 0.2
"""The same for another CRF, confidence model or adapter, since two good ones differ by more than a tenth."""
NOISE = 0.005
"""How far an F1 against annotations may fall."""
PROBE_NOISE = 0.02
"""The same on the invented abstracts, whose few sentences repeat."""
PROBE_TRADE = 0.04
"""How far precision or recall may fall there, whatever the other gains."""

_FEW_ASSIGNMENTS = 3


@dataclass
class Verdict:
    measures: list[Measure] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    better: bool = False
    """Whether annotations of real articles show the candidate to be better than the baseline."""


def check(current: Model, candidate: Model, evidence: Evidence, baseline: Model | None = None) -> Verdict:
    verdict = _Trial(current, candidate, evidence).run()
    if baseline and baseline.version not in (current.version, candidate.version):
        overall = _Trial(baseline, candidate, evidence).run()
        verdict.better = overall.better
        verdict.faults = verdict.faults or [f"since model {baseline.version}, {fault}" for fault in overall.faults]
    return verdict


class _Trial:
    """A candidate against one earlier model."""

    def __init__(self, earlier: Model, candidate: Model, evidence: Evidence) -> None:
        self.earlier, self.candidate, self.evidence = earlier, candidate, evidence
        self.verdict = Verdict()
        self.species = set(earlier.lexicon.species.tolist()) & set(candidate.lexicon.species.tolist())

    def run(self) -> Verdict:
        evidence = self.evidence
        if self.species:
            self._against_probe()
        better_on_gold = evidence.gold is not None and self._against_gold(evidence.gold)
        better_on_links = bool(evidence.held_out) and self._against_links()
        better_for_curators = bool(evidence.curated) and self._against_curators()
        if evidence.sample:
            self._compare_sample(may_jump=better_on_gold or self.candidate.version == starter.version())
        self.verdict.better = better_on_gold or better_on_links or better_for_curators
        return self.verdict

    def _against_probe(self) -> None:
        gold = probe(self.earlier, self.species)
        both = self._predict(list(gold.citations.values()))
        self._compare("span F1 on invented abstracts", gold, both, ("span", "f1"), PROBE_NOISE)
        self._compare("pair F1 on invented abstracts", gold, both, ("pair", "f1"), PROBE_NOISE)
        # The starter's balance of the two is the intended one, so going back to it may cost either.
        before, after, shipped = map(_learnt_files, (self.earlier, self.candidate, Model(starter.unpacked())))
        trade = 1 if before != after == shipped else PROBE_TRADE
        for rate in ("precision", "recall"):
            self._compare(f"{rate} on invented abstracts", gold, both, ("pair", rate), trade)

    def _against_gold(self, gold: Labels) -> bool:
        """True if the candidate's genes are better."""
        both = self._predict(list(gold.citations.values()))
        self._compare("span F1 on the gold file", gold, both, ("span", "f1"), NOISE)
        return bool(gold.pairs) and self._compare("pair F1 on the gold file", gold, both, ("pair", "f1"), NOISE)

    def _against_links(self) -> bool:
        citations = [citation for citation, _ in self.evidence.held_out]
        links = {(str(citation.pmid), gene) for citation, genes in self.evidence.held_out for gene in genes}
        before, after = self._comparable(citations)
        gold = Labels(before.citations, pairs=links).only(before.citations)
        noise = max(NOISE, _FEW_ASSIGNMENTS / max(len(gold.pairs), 1))
        return bool(gold.pairs) and self._compare(
            "F1 on held-out gene2pubmed links", gold, [before, after], ("pair", "f1"), noise
        )

    def _against_curators(self) -> bool:
        curated = self.evidence.curated
        gold = as_gold(curated)
        both = [where_decided(curated, labels) for labels in self._predict(list(gold.citations.values()))]
        noise = max(NOISE, 1 / max(len(gold.pairs), 1))
        return self._compare("F1 on curators' held-out articles", gold, both, ("pair", "f1"), noise)

    def _compare(self, name: str, gold: Labels, both: Sequence[Labels], figure: tuple[str, str], noise: float) -> bool:
        """True if it rose by more than noise."""
        gold, catalog = self._renumbered(gold), self.candidate.catalog
        items, rate = figure
        before, after = (Comparison(gold, labels, catalog).figures()[items][rate] for labels in both)
        self.verdict.measures.append(Measure(name, len(gold.citations), before, after))
        if round(before - after, 4) > noise:
            self.verdict.faults.append(f"{name} fell from {before:.4f} to {after:.4f}")
        return bool(after - before > noise)

    def _compare_sample(self, *, may_jump: bool) -> None:
        before, after = self._comparable(self.evidence.sample)
        old, new = before.pairs, after.pairs
        self.verdict.measures.append(Measure("assignments in the sample", len(before.citations), len(old), len(new)))
        went, came = len(old - new), len(new - old)
        jump = JUMP if _learnt_files(self.earlier) == _learnt_files(self.candidate) else JUMP_OF_RETRAINED
        if max(went, came) > max(jump * len(old), _FEW_ASSIGNMENTS) and not may_jump:
            self.verdict.faults.append(f"the sample's {len(old)} assignments jumped: {went} went, {came} came")

    def _predict(self, citations: Sequence[Document]) -> list[Labels]:
        models = self.earlier, self.candidate
        return [self._renumbered(Predictions.of(m, citations, TagOptions()).labels(m.cutoff)) for m in models]

    def _renumbered(self, labels: Labels) -> Labels:
        """A retired gene as its successor, whichever model knows of that."""
        new, old = self.candidate.catalog, self.earlier.catalog
        return replace(labels, pairs={(a, new.successor(g) or old.successor(g) or g) for a, g in labels.pairs})

    def _comparable(self, citations: Sequence[Document]) -> tuple[Labels, Labels]:
        """Both models' labels, less the articles that are meant to differ: by a species or a name that one lacks."""
        before, after = self._predict(citations)
        came = self._by_own_name(after, self.candidate, self.earlier, new_genes=True)
        went = self._by_own_name(before, self.earlier, self.candidate, new_genes=False)
        articles = before.citations.keys() - {*came, *went}
        return before.only(articles), after.only(articles)

    def _by_own_name(self, labels: Labels, model: Model, other: Model, *, new_genes: bool) -> Iterator[str]:
        """The articles in which `model` links a name that `other` cannot know for that gene.

        A gene that `other` lacks counts if its whole species is lacking, or with `new_genes`.
        """
        for span, gene_ids in labels.spans.items():
            for gene in filter(None, map(model.catalog.get, gene_ids)):
                if known := other.catalog.get(gene.gene_id):
                    own = gene != known and name_key(labels.text(span)) in _keys(gene) - _keys(known)
                else:
                    own = new_genes or gene.tax_id not in self.species
                if own:
                    yield span[0]


def _learnt_files(model: Model) -> dict[str, Checksum]:
    learnt = "crf/", "confidence/", f"{TAUGHT_PART}/{ADAPTER.name}."
    return {name: file for name, file in model.manifest.files.items() if name.startswith(learnt)}


def _keys(gene: Gene) -> set[int]:
    return set(name_keys([gene.symbol, gene.name, *gene.synonyms, *gene.designations]).key.tolist())
