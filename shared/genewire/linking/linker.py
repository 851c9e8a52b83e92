"""How likely each name is to mean each of its candidates, and which of them stay in the running."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from genewire.lexicon.name_index import Lexicon
from genewire.linking.candidates import Columns
from genewire.models.gene_tagger import Candidates
from genewire.numeric.forests import Forest
from genewire.numeric.ragged import Array, Groups
from genewire.relevance.ep import Profiles

IDENTIFIERS = ("article", "form", "name", "lead", "gene", "species", "key", "ep", "chosen", "sound")
"""The columns that no forest sees."""

_UNKNOWN_LIFT = -9.0
_WEAKEST_LINK, _STRONG_LINK = 0.02, 0.25
FORMAT_1_COLUMNS = (
    *("is a family", "fit", "promise margin", "fame", "lift", "linked share", "annotated share", "numbered members"),
    *("human", "species' share", "species' prior", "outside share", "article's tokens"),
)
"""The confidence forests of format 1 read these of a gene's best candidate. Later ones do better without."""
_KEPT = ("article", "gene", "ep", "is a gene", "right lead", "right species", *FORMAT_1_COLUMNS)


def link_columns(candidates: Candidates, lexicon: Lexicon, profiles: Profiles) -> Columns:
    """Adds EP. A gene is judged by its human ortholog's profile unless its own is the larger."""
    columns = candidates.columns
    genes = lexicon.gene_id[np.concatenate((columns["gene"], columns["lead"]))]
    article = np.concatenate((columns["article"], columns["article"]))
    ep, lift, articles = (values.reshape(2, -1) for values in profiles.relevance(candidates.words, article, genes))
    best = np.where(articles[0] > articles[1], lift[0], lift[1])
    best[np.isnan(best)] = _UNKNOWN_LIFT
    leads = by_lead(columns)
    rival = Groups(columns["name"][leads.first]).rival(leads.max(best), _UNKNOWN_LIFT)[leads.of_row]
    return columns | {"ep": ep[0], "lift": best, "rival's lift": rival, "lift margin": best - rival}


def by_lead(columns: Columns) -> Groups:
    """The candidates of one name that are orthologs."""
    return Groups(columns["name"] << 32 | columns["lead"])


class Linker:
    """One forest says whether a name means a group of orthologs, and another which species' gene it then means.

    A model of format 1 has a single forest for both.
    """

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._species = Forest(arrays, "species") if "species.leaf" in arrays else None
        self._link = Forest(arrays, "link")

    def judged(self, columns: Columns) -> Columns:
        """Adds the two probabilities. The first is judged on the likeliest ortholog's row."""
        if self._species is None:
            lead = self._link.probability(columns)
            return columns | {"right lead": lead, "right species": np.ones_like(lead)}
        species, leads = self._species.probability(columns), by_lead(columns)
        lead = self._link.probability(columns, leads.argmax(species))[leads.of_row]
        return columns | {"right lead": lead, "right species": species}


def link_probabilities(columns: Columns) -> Array:
    probability: Array = columns["right lead"] * columns["right species"]
    return probability


@dataclass(frozen=True)
class Links:
    """The candidates that are still in the running, and the (article, gene) pairs that they make."""

    rows: Array
    probability: Array
    pairs: Groups
    columns: Columns
    """One row per pair."""


def choose_links(columns: Columns) -> Links:
    """A name keeps its likeliest gene, that gene's orthologs, and any other likely one: CD8 may be two genes."""
    name, lead, probability = columns["name"], columns["lead"], link_probabilities(columns)
    names, leads = Groups(name), by_lead(columns)
    top = names.argmax(probability)[names.of_row]
    in_running = (lead == lead[top]) & (columns["own fit margin"] >= 0) | (np.arange(len(top)) == top)
    in_running |= probability >= _STRONG_LINK
    rows = columns.get("chosen", in_running & (probability >= _WEAKEST_LINK)).nonzero()[0]
    of_lead = leads.sum(probability)
    rival_lead = Groups(name[leads.first]).rival(of_lead, 0)[leads.of_row][rows]
    ortholog, of_lead = leads.rival(probability, 0)[rows], of_lead[leads.of_row][rows]
    article, probability = columns["article"][rows], probability[rows]
    pairs = Groups(article << 32 | columns["gene"][rows])
    best = pairs.argmax(probability)
    highest, articles = probability[best], Groups(article[best])
    species = Groups(article[best] << 32 | columns["species"][rows][best])
    others = articles.sum(highest)[articles.of_row] - highest
    return Links(rows, probability, pairs, {
        **{key: columns[key][rows[best]] for key in _KEPT},
        "best link": highest,
        "sound": pairs.max(columns["sound"][rows] * (probability * 2 >= highest[pairs.of_row])),
        "all links": pairs.sum(probability),
        "names": pairs.size(),
        "mentions": pairs.sum(columns["mentions"][rows]),
        "with orthologs": of_lead[best],
        "ortholog": ortholog[best],
        "rival": rival_lead[best],
        "other genes": others.round(3),
        "other genes' species": ((species.sum(highest)[species.of_row] - highest + 0.1) / (others + 0.2)).round(3),
    })  # fmt: skip
