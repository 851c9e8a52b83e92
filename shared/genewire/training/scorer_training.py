"""Trains the scorer: on annotated corpora for links and confidence, and on gene2pubmed's articles for the subject."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genewire.documents.annotations import CONFIDENCE_FLOOR
from genewire.lexicon.usage import Tally, Usage
from genewire.lexicon.vocabulary import Vocabulary
from genewire.linking.forest_plans import CONFIDENCE, LINK, SPECIES, SUBJECT
from genewire.linking.link_features import promise
from genewire.linking.linker import Links, in_the_running
from genewire.models.gene_tagger import GeneTagger
from genewire.numeric.features import rows_of
from genewire.numeric.pairs import pair_keys, unpair
from genewire.numeric.ragged import Array, among
from genewire.relevance.confidence_features import Pairs
from genewire.relevance.ep import Profiles
from genewire.relevance.scorer import Scorer, assign, subject_columns
from genewire.relevance.subject_features import LIKELY
from genewire.training.examples import flags, pmids
from genewire.training.forest_training import Judged, Lesson, best_threshold, cross_fit, fit_forest
from genewire.training.link_truth import LinkTruth
from genewire.training.prior_training import annotated_prior
from genewire.training.profile_training import Linked
from genewire.training.second_pass_training import Found
from genewire.training.usage_training import annotated_usage, tagged

_FEWEST_LINKED_ARTICLES = 200
_SLACK = 0.003
"""Annotated corpora have more genes than Medline, so of the cutoffs that do about equally well the highest is taken."""


class ScorerTraining(NamedTuple):
    arrays: dict[str, Array]
    cutoff: float
    quality: dict[str, float]


def _species_lesson(truth: LinkTruth) -> Lesson:
    """The orthologs of what is meant. Where that is outside the lexicon, the most promising meaning stands for it."""
    candidates = truth.candidates
    most_promising = candidates[promise] == candidates.by_name.own_max(candidates[promise])
    meant = candidates.by_meaning.own_max(truth.right) | (truth.outside & most_promising)
    return Lesson(truth.features, truth.right, truth.known & meant)


def _link_lesson(truth: LinkTruth, right_species: Array) -> Lesson:
    meanings = truth.candidates.by_meaning
    columns = rows_of(truth.features, meanings.argmax(right_species))
    return Lesson(columns, meanings.max(truth.right), meanings.max(truth.known) & ~meanings.max(truth.outside))


def _confidence_lesson(truth: LinkTruth, pairs: Pairs) -> Lesson:
    complete = flags(not example.partial for example in truth.examples)[pairs.article]
    right = among(pair_keys(pairs.article, pairs.gene_id), truth.pairs)
    known = complete & (right | pairs.of_link.max(truth.known[pairs.rows]))
    return Lesson(pairs.columns(CONFIDENCE.features), right, known)


def _judged(truth: LinkTruth, pairs: Pairs, confidence: Array, cutoff: float) -> Judged:
    """Which weak mentions are assigned depends on the cutoff."""
    assigned = assign(truth.findings, pairs, confidence * pairs.sound, CONFIDENCE_FLOOR, cutoff)
    counted, pmid = flags(example.counted for example in truth.examples), pmids(truth.examples)
    article, wanted = pairs.article[assigned.pair], unpair(truth.pairs)[0]
    right, kept = among(pair_keys(article, pairs.gene_id[assigned.pair]), truth.pairs), counted[article]
    return Judged(assigned.confidence[kept], right[kept], pmid[article[kept]], pmid[wanted[counted[wanted]]])


@dataclass(frozen=True)
class ScorerTrainer:
    tagger: GeneTagger
    vocabulary: Vocabulary
    profiles: Profiles
    linked: Tally
    """Names' use in gene2pubmed's articles."""
    prior: dict[str, Array]
    """From unlabelled articles."""
    seed: int = 0

    def train(self, found: Sequence[Found], articles: Sequence[Linked]) -> ScorerTraining:
        """The confidence part. `articles` must not be among the examples."""
        arrays, judged = self.forests(self.truths(found))
        cutoff = best_threshold(judged, _SLACK)
        arrays |= self._counted(found)
        if len(articles) >= _FEWEST_LINKED_ARTICLES:
            arrays |= self._subject_forest(arrays, cutoff, articles)
        return ScorerTraining(arrays, cutoff, judged(cutoff).rates(cutoff))

    def truths(self, found: Sequence[Found]) -> list[LinkTruth]:
        """Each fold's candidates, by the usage and priors of the other folds."""
        others = [self._counted([other for other in found if other is not fold]) for fold in found]
        return [
            LinkTruth(self.tagger.knowing(arrays), self.profiles, fold)
            for arrays, fold in zip(others, found, strict=True)
        ]

    def forests(
        self, truths: Sequence[LinkTruth], without: Collection[str] = ()
    ) -> tuple[dict[str, Array], Callable[[float], Judged]]:
        """The forests `without` some features, and their cross-validated assignments under any cutoff."""
        species_forest, species = cross_fit(SPECIES.without(without), list(map(_species_lesson, truths)), self.seed)
        link_forest, leads = cross_fit(LINK.without(without), list(map(_link_lesson, truths, species)), self.seed)
        pairs = []
        for truth, right_lead, right_species in zip(truths, leads, species, strict=True):
            links = Links(
                truth.candidates, truth.features, right_lead[truth.candidates.by_meaning.of_row], right_species
            )
            pairs.append(Pairs(links, in_the_running(links).nonzero()[0], self.tagger.lexicon))
        lessons = list(map(_confidence_lesson, truths, pairs))
        confidence_forest, confidences = cross_fit(CONFIDENCE.without(without), lessons, self.seed)

        def judged(cutoff: float) -> Judged:
            return Judged.joined([_judged(*fold, cutoff) for fold in zip(truths, pairs, confidences, strict=True)])

        return species_forest | link_forest | confidence_forest, judged

    def _counted(self, folds: Sequence[Found]) -> dict[str, Array]:
        examples, lexicon = [e for fold in folds for e in fold.examples if not e.excerpt], self.tagger.lexicon
        usage = Usage.build(annotated_usage(examples, lexicon), self.linked)
        return self.prior | annotated_prior(examples, lexicon, self.vocabulary) | usage

    def _subject_forest(self, arrays: dict[str, Array], cutoff: float, articles: Sequence[Linked]) -> dict[str, Array]:
        """Curators link an article to the genes that it is about, not to all that it names."""
        lexicon, lessons = self.tagger.lexicon, []
        scorer = Scorer(lexicon, self.profiles, arrays, cutoff)
        curated_species = lexicon.tax_id[np.isin(lexicon.gene_id, [gene for _, genes in articles for gene in genes])]
        for findings, linked in tagged(self.tagger.knowing(arrays), self.vocabulary, articles):
            pairs, assigned = scorer.assign(findings, scorer.judge(findings)[0])
            columns = subject_columns(findings, pairs, assigned, list(SUBJECT.features))
            right = among(pair_keys(pairs.article, pairs.gene_id)[assigned.pair], linked)
            known = (assigned.confidence >= LIKELY) & np.isin(pairs.tax_id[assigned.pair], curated_species)
            lessons.append(Lesson(columns, right, known))
        return fit_forest(SUBJECT, lessons, self.seed)
