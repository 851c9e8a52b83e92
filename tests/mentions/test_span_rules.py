import numpy as np
import pytest

from genewire.mentions.dictionary_tagger import called_genes, dictionary_mentions
from genewire.mentions.member_lists import over_member_lists
from genewire.mentions.organisms import find_organisms
from genewire.mentions.spans import Spans, without_overlaps
from genewire.mentions.widening import identifier_end, list_end, rna_name_start, widened
from tests.support.toy_lexicon import lexicon, read, spans_of


@pytest.mark.parametrize(
    ("text", "name", "whole"),
    [
        ("ERK1/2 rose", "ERK1", "ERK1/2"),
        ("TIMP-1, -2 and -3 rose", "TIMP-1", "TIMP-1, -2 and -3"),
        ("IKKα/β rose", "IKKα", "IKKα/β"),
        ("GSK-3β/β-catenin", "GSK-3β", "GSK-3β"),
        ("TP53/2024 data", "TP53", "TP53"),
        ("MYC/2 rose", "MYC", "MYC"),
        ("CD4 and 8 others", "CD4", "CD4"),
    ],
)
def test_a_span_takes_in_the_rest_of_its_list(text, name, whole):
    assert text[: list_end(text, 0, len(name))] == whole


@pytest.mark.parametrize(
    ("text", "name", "whole"),
    [
        ("ERK1 and 2 are active.", "ERK1", "ERK1 and 2"),
        ("We studied ERK 1, 2.", "ERK", "ERK 1, 2"),
        ("mitogen-activated protein kinases 1 and 3", "mitogen-activated protein kinases", ""),
        ("ERK1 and 7 are active.", "ERK1", "ERK1"),
        ("ERK1 and 2 others rose.", "ERK1", "ERK1"),
        ("ERK1, 2.5 times.", "ERK1", "ERK1"),
    ],
)
def test_a_loose_list_is_taken_in_if_every_member_is_a_gene(text, name, whole):
    reading = read(text)
    spans = over_member_lists(reading, lexicon(), spans_of(reading, name))
    assert reading.strings(spans.first, spans.last) == [whole or text]


def test_a_list_that_opens_with_a_familys_name_is_of_genes():
    reading = read("ERK 1 and 2.")
    family = spans_of(reading, "ERK")._replace(own=np.array([0.25]), kindred=np.array([0.5]))
    spans = over_member_lists(reading, lexicon(), family)
    assert (spans.own.tolist(), spans.kindred.tolist()) == ([0.75], [0])


@pytest.mark.parametrize(
    ("name", "whole"),
    [
        ("ERK1", "ERK1 /2"),
        ("TIMP-1", "TIMP-1, -2"),
        ("TIMP-1", "TIMP-1 or \N{EN DASH}2"),
        ("TIMP-1", "TIMP-1, and -2"),
        ("S1PR1", "S1PR1-5"),
        ("S1PR1", "S1PR1 to -5"),
        ("ISG20", "LINC-ISG20"),
        ("hsa", "hsa_circ_0000520"),
    ],
)
@pytest.mark.parametrize("sentence", ["{}", "We saw {} rise."])
def test_every_kind_of_joint_is_noticed(sentence, name, whole):
    reading = read(sentence.format(whole))
    spans = widened(reading, reading.listed(lexicon()), spans_of(reading, name))
    assert reading.strings(spans.first, spans.last) == [whole]


def test_an_rna_that_is_called_after_a_gene_keeps_its_prefix():
    assert rna_name_start("The lnc-ISG20", 8) == 4
    assert rna_name_start("lnc-ISG20", 4) == 0
    assert rna_name_start("zinc-ISG20", 5) == 5


def test_an_identifier_is_whole():
    assert identifier_end("hsa_circ_0000520 rose", 3) == len("hsa_circ_0000520")
    assert identifier_end("hsa_ rose", 3) == 3


@pytest.mark.parametrize("part", ["PAX8", "AS1"])
def test_an_official_symbol_in_two_parts_is_one_name(part):
    reading = read("The PAX8-AS1 rose.")
    spans = widened(reading, reading.listed(lexicon()), spans_of(reading, part))
    assert reading.strings(spans.first, spans.last) == ["PAX8-AS1"]


def test_where_spans_overlap_the_likeliest_stays():
    spans = Spans(np.array([4, 0, 1]), np.array([5, 2, 3]), np.array([0.2, 0.5, 0.4]), np.array([0, 0, 0.3]))
    assert without_overlaps(spans).first.tolist() == [1, 4]


@pytest.mark.parametrize(("species", "uses"), [("Drosophila", ["white", "white"]), ("mice", [])])
def test_a_name_that_is_called_a_gene_of_a_named_species_is_one_throughout(species, uses):
    reading = read(f"The white gene of {species}.", "Loss of white.")
    assert reading.strings(*called_genes(reading, reading.listed(lexicon()))) == uses


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("IL6 rose in rats.", {"IL6": 9}),
        ("IL6 rose in humans and mice.", {"IL6": 4}),
        ("Patients met. MET rose.", {"MET": 7}),
        ("The white gene.", {"white": 10}),
        ("The Qzx7 gene, and Qzx8.", {"Qzx7": None}),
    ],
)
def test_the_dictionary_taggers_rules(text, found):
    reading = read(text)
    first, last, genes = dictionary_mentions(reading, reading.listed(lexicon()), find_organisms(reading, lexicon()))
    ids = [lexicon().gene_id[gene] if gene >= 0 else None for gene in genes]
    assert dict(zip(reading.strings(first, last), ids, strict=True)) == found


def test_an_english_word_in_capitals_is_no_organism():
    assert len(find_organisms(read("PIG-A in a pig."), lexicon()).first) == 1
