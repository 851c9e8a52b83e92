import numpy as np
import pytest

from genewire.lexicon.fuzzy import MIN_SIMILARITY, NEAREST, FuzzyIndex
from genewire.lexicon.name_tables import NameTable, name_keys
from genewire.lexicon.variants import enumerated, variants
from genewire.text.tokens import tokenise


@pytest.mark.parametrize(
    "spellings",
    [
        ["IL4", "IL-4", "IL 4", "Il‑4", "il−4", "IL₄"],
        ["PKCA", "PKC-alpha", "PKCα", "PKC Alpha", "PKCalpha", "PKC-𝛼"],
        ["NFKB", "NF-κB", "NF-kappaB", "NF kappa B"],
        ["TGFB1", "TGF-β1", "TGF-ß1", "TGF beta 1"],
        ["IGF2", "IGF-II"],
        ["tumor necrosis factor", "Tumour necrosis factor"],
    ],
)
def test_spellings_of_a_name_share_a_key(spellings):
    assert len(set(name_keys(spellings).key.tolist())) == 1


def test_different_names_keep_different_keys():
    names = ["IL12", "IL-1-2", "Bcl-x", "BCL10", "PKCA", "PKCB"]
    assert len(set(name_keys(names).key.tolist())) == len(names)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PAX8-AS1 and PAX8.", ["PAX8-AS1", "PAX8"]),
        ("PKC alpha in a cell", ["PKC alpha"]),
        ("Tumor Necrosis Factor receptor", ["Tumor Necrosis Factor"]),
        ("the tumor. Necrosis factor", []),
        ("ATP, 6 mM", []),
        ("", []),
    ],
)
def test_the_longest_name_is_matched(text, expected):
    names = name_keys(["PAX8", "PAX8-AS1", "PKCA", "INA", "ATP6", "tumor necrosis factor"])
    tokens = tokenise([text])
    first, last, _ = NameTable(NameTable.build("names", names), "names").matches(tokens)
    assert [text[a:b] for a, b in zip(tokens.start[first], tokens.end[last - 1], strict=True)] == expected


def test_no_name_runs_from_one_text_into_the_next():
    table = NameTable(NameTable.build("names", name_keys(["cyclin D1"])), "names")
    assert not len(table.matches(tokenise(["A cyclin", "D1 cells"])).row)


@pytest.mark.parametrize(
    ("mention", "names"),
    [
        ("SMAD1/5/8", ["SMAD1", "SMAD5", "SMAD8"]),
        ("caspase-3, -8 and -9", ["caspase-3", "caspase-8", "caspase-9"]),
        ("IKKα/β", ["IKKα", "IKKβ"]),
        ("ROCK-I/II", ["ROCK-I", "ROCK-II"]),
        ("cyclin A and B", ["cyclin A", "cyclin B"]),
        ("CDKN2A/CDKN2B", ["CDKN2A", "CDKN2B"]),
        ("AKR1C1-AKR1C3", ["AKR1C1-AKR1C3", "AKR1C1", "AKR1C2", "AKR1C3"]),
        ("type I and III collagens", ["type I collagens", "type III collagens"]),
        ("ATM/ATR kinases", ["ATM kinases", "ATR kinases"]),
        ("claudins 1 and 4", ["claudin 1", "claudin 4"]),
        ("tuberous sclerosis 1 and 2", ["tuberous sclerosis 1", "tuberous sclerosis 2"]),
        ("F4/80", ["F4/80"]),
        ("p-p65", ["p65"]),
        (f"ATM/ATR {'a' * 150}1", [f"ATM/ATR {'a' * 150}1"]),  # a pattern that backtracks would never return
        ("sodium/iodide symporter", ["sodium/iodide symporter"]),
        ("phosphatase and tensin homolog", ["phosphatase and tensin homolog"]),
    ],
)
def test_enumerations_are_spelt_out(mention, names):
    assert list(enumerated(mention)) == names


@pytest.mark.parametrize(
    ("mention", "name"),
    [
        ("hsa-miR-155-5p", "MIR155"),
        ("microRNA-34a", "MIR34a"),
        ("let-7b", "MIRlet7b"),
        ("interleukin (IL)-6", "IL-6"),
        ("hMLH1", "MLH1"),
        ("BRAFV600E", "BRAF"),
        ("VEGF receptor 2", "VEGFR2"),
    ],
)
def test_variants_reach_the_listed_name(mention, name):
    assert name in variants(mention)


@pytest.mark.parametrize("rna", ["lnc-ISG20", "circFBXW7", "Circ-SHPRH"])
def test_an_rna_that_is_named_after_a_gene_has_no_variant(rna):
    assert list(variants(rna)) == [rna]


def test_fuzzy_search_ignores_order_and_filler():
    names = ["collagen type IV alpha 3 chain", "collagen type IV alpha 5 chain", "protein kinase C", "insulin receptor"]
    index = FuzzyIndex(FuzzyIndex.build(names, np.arange(4)))
    query, row, similarity = index.search(["alpha3 chain of type 4 collagen", "waiting times"])
    assert set(query) == {0}
    assert (row[0], similarity[0]) == (0, pytest.approx(1))


def test_fuzzy_search_finds_what_comparing_every_name_with_either_rare_word_does():
    random = np.random.default_rng(0)
    words = [f"{first}o{second}x" for first in "bcdfgjklmn" for second in "bcdfgjklmn"]
    shares = 1 / np.arange(1, len(words) + 1)
    names = [set(random.choice(words, random.integers(2, 7), False, shares / shares.sum())) for _ in range(900)]
    counts = {word: sum(word in name for name in names) for word in words}

    def weight(some):
        return sum(np.log(1 + len(names) / counts[word]) for word in some)

    queries = [name for name in names[:150] if len({counts[word] for word in name}) == len(name)]
    index = FuzzyIndex(FuzzyIndex.build(list(map(" ".join, names)), np.arange(len(names))))
    query, _, similarity = index.search(list(map(" ".join, queries)))
    for at, asked in enumerate(queries):
        rare = set(sorted(asked, key=counts.get)[:2])
        every = [2 * weight(asked & name) / (weight(asked) + weight(name)) for name in names if rare & name]
        nearest = sorted((dice for dice in every if dice > MIN_SIMILARITY), reverse=True)[:NEAREST]
        assert similarity[query == at].tolist() == pytest.approx(nearest)


@pytest.mark.parametrize(("query", "is_same"), [("sir2 kinase", True), ("sir 2\N{INCREMENT} kinase", False)])
def test_fuzzy_search_parts_a_number_from_letters_but_not_from_a_sign(query, is_same):
    names = ["sir 2 kinase", "sir 2 delta kinase", "other words"]
    _, _, similarity = FuzzyIndex(FuzzyIndex.build(names, np.arange(3))).search([query])
    assert (similarity.max(initial=0) == pytest.approx(1)) == is_same


def test_names_are_matched_alike_wherever_they_stand_in_a_long_text():
    table = NameTable(NameTable.build("names", name_keys(["cyclin D1 gene", "D1", "gene"])), "names")
    first, last, _ = table.matches(tokenise(["cyclin D1 gene, D1 " * 2000]))
    assert list(zip(first, last, strict=True)) == [
        pair for at in range(0, 10_000, 5) for pair in ((at, at + 3), (at + 4, at + 5))
    ]


@pytest.mark.parametrize(("hyphens", "matched"), [(18, True), (19, False), (300, False)])
def test_a_name_has_at_most_twenty_tokens(hyphens, matched):
    table = NameTable(NameTable.build("names", name_keys(["cyclin D1"])), "names")
    assert len(table.matches(tokenise([f"cyclin{'-' * hyphens}D1"])).row) == matched
