import numpy as np
import pytest

from genewire.lexicon.families import Families
from genewire.lexicon.gene import Gene
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.name_tables import name_keys
from genewire.text.tokens import tokenise

GENES = [
    Gene(1, 9606, "ZORP1", "retinal zorping kinase", "protein-coding", ("ZK1",), ("wombat factor",)),
    Gene(2, 9606, "ZORP2", "hepatic zorping kinase", "protein-coding", ("ZK2",)),
    Gene(3, 9606, "ZK11", "numbat channel", "protein-coding"),
]


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon(Lexicon.build(GENES, np.zeros((0, 2), np.int32), np.array([29, 9, 99])))


def test_an_article_is_compared_with_the_words_of_each_genes_names(lexicon):
    tokens = tokenise(["A kinase of the retinal rods.", "A wombat."])
    overlaps = lexicon.descriptions.in_articles(tokens, np.array([0, 0, 0, 1]), np.array([0, 1, 2, 0]))
    rare, shared = np.log(5 / 3), np.log(5 / 4)
    name = 1 + rare + 2 * shared
    assert overlaps.full_name == pytest.approx([(rare + shared) / name, shared / name, 0, 0])
    assert overlaps.any_name == pytest.approx([rare + shared, shared, 0, rare])


def test_a_stem_is_shared_among_its_members_by_their_citations(lexicon):
    families = Families.of(lexicon, name_keys(["ZK", "ZK1"]).key, np.array([False, True]))
    name, gene = np.array([(0, 0), (0, 1), (0, 2), (1, 2)]).T
    assert (families.members >= 0).sum(axis=1).tolist() == [2, 0]  # ZK11 is no member of ZK1
    assert families.shares(name, gene).tolist() == [0.75, 0.25, 1, 1]


def test_a_gene_that_is_a_member_twice_counts_once():
    genes = [Gene(1, 9606, "ZK1", synonyms=("ZKA",)), Gene(2, 9606, "ZK2")]
    lexicon = Lexicon(Lexicon.build(genes, np.zeros((0, 2), np.int32), np.array([29, 9])))
    families = Families.of(lexicon, name_keys(["ZK"]).key, np.array([False]))
    assert families.shares(np.array([0, 0]), np.array([0, 1])).tolist() == [0.75, 0.25]


def test_an_articles_words_never_count_for_a_later_one(lexicon):
    texts = ["A wombat.", *["Nothing."] * 600]
    articles = np.arange(len(texts))
    overlaps = lexicon.descriptions.in_articles(tokenise(texts), articles, np.zeros_like(articles))
    assert overlaps.any_name.nonzero()[0].tolist() == [0]
