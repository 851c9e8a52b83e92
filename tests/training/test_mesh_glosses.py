from genewire.documents.document import Document
from genewire.lexicon.vocabulary import Descriptor, Vocabulary
from genewire.training.mesh_glosses import glossed_uses
from tests.support.mesh import small_tables


def test_short_forms_and_trade_names_are_learnt_from_their_explanations(tmp_path):
    texts = [
        *["Atopic dermatitis (AtD) and metformin (Sugarex), in cobalt (Methods) and biguanides (Classex)."] * 2,
        "Only one article has kidney neoplasms (KN), cobalt (Supplierco) and Markex® (metformin).",
    ]
    vocabulary = Vocabulary(Vocabulary.build(["methods"], [Descriptor(["Anemia"], ["C15"], [])]))
    articles = [Document(pmid, text) for pmid, text in enumerate(texts)]
    uses = glossed_uses(articles, small_tables(tmp_path), vocabulary)
    assert [{use.name for use in some} for some in uses] == [{"AtD", "Sugarex"}, {"AtD", "Sugarex"}, {"Markex"}]
