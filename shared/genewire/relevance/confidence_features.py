"""What the confidence forest knows of each pair: an article and a gene that is still in the running there."""

from collections.abc import Iterable

from genewire.lexicon.name_index import Lexicon
from genewire.linking import link_features
from genewire.linking.forest_plans import CONFIDENCE, SUBJECT
from genewire.linking.linker import Links
from genewire.numeric.features import LOWERS, RAISES, Columns, FeatureSet
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, Floats, Groups, Integers, Rows


class Pairs:
    """One row per pair, by article and gene."""

    def __init__(self, links: Links, rows: Rows, lexicon: Lexicon) -> None:
        candidates = links.candidates
        self.links, self.rows = links, rows
        """`rows` are the candidates in the running; the next two have a row for each."""
        self.of_link = Groups(pair_keys(candidates.article[rows], candidates.gene[rows]))
        self.link_probability: Floats = links.probability[rows]
        self.best: Rows = rows[self.of_link.argmax(self.link_probability)]
        """Each pair's likeliest candidate."""
        self.best_link: Floats = links.probability[self.best]
        self.article: Rows = candidates.article[self.best]
        self.gene_id: Integers = lexicon.gene_id[candidates.gene[self.best]]
        self.tax_id: Integers = lexicon.tax_id[candidates.gene[self.best]]
        self.by_meaning: Floats = candidates.by_meaning.sum(links.probability)
        self.other_genes: Floats = Groups(self.article).own_sum(self.best_link) - self.best_link
        self.is_strong: Flags = self.link_probability * 2 >= self.best_link[self.of_link.of_row]
        """For each link, whether it is at least half as likely as its pair's best."""
        self.own_columns = PAIR_FEATURES.columns(self)

    @property
    def sound(self) -> Array:
        """Whether a strong link is one that no rule withholds."""
        return self.of_link.sum(self.links.candidates.sound[self.rows] & self.is_strong) > 0

    def columns(self, names: Iterable[str]) -> Columns:
        """Of these features: the pairs' own, and otherwise their best candidates'."""
        own, of_candidates = self.own_columns, self.links.features
        return {name: own[name] if name in own else of_candidates[name][self.best] for name in names}


PAIR_FEATURES = FeatureSet[Pairs]()
feature = PAIR_FEATURES.declare


@feature(CONFIDENCE)
def right_lead(pairs: Pairs) -> Array:
    return pairs.links.right_lead[pairs.best]


@feature(CONFIDENCE)
def right_species(pairs: Pairs) -> Array:
    return pairs.links.right_species[pairs.best]


@feature(CONFIDENCE, direction=RAISES)
def best_link(pairs: Pairs) -> Array:
    return pairs.best_link


@feature(CONFIDENCE, direction=RAISES)
def all_links(pairs: Pairs) -> Array:
    return pairs.of_link.sum(pairs.link_probability)


@feature(CONFIDENCE, SUBJECT)
def names(pairs: Pairs) -> Array:
    return pairs.of_link.size()


@feature(CONFIDENCE)
def mentions(pairs: Pairs) -> Array:
    return pairs.of_link.sum(pairs.links.candidates[link_features.mentions][pairs.rows])


@feature(CONFIDENCE)
def with_orthologs(pairs: Pairs) -> Array:
    return pairs.by_meaning[pairs.links.candidates.by_meaning.of_row[pairs.best]]


@feature(CONFIDENCE)
def ortholog(pairs: Pairs) -> Array:
    return pairs.links.candidates.by_meaning.rival(pairs.links.probability, 0)[pairs.best]


@feature(CONFIDENCE, direction=LOWERS)
def rival(pairs: Pairs) -> Array:
    candidates = pairs.links.candidates
    return candidates.rival_meanings.rival(pairs.by_meaning, 0)[candidates.by_meaning.of_row[pairs.best]]


@feature(CONFIDENCE)
def other_genes(pairs: Pairs) -> Array:
    return pairs.other_genes.round(3)


@feature(CONFIDENCE)
def other_genes_species(pairs: Pairs) -> Array:
    """The smoothed share of the article's other genes that are of this one's species."""
    alike = Groups(pair_keys(pairs.article, pairs.tax_id)).own_sum(pairs.best_link) - pairs.best_link
    return ((alike + 0.1) / (pairs.other_genes + 0.2)).round(3)
