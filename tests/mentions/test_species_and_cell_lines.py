"""The rules that find species and cell lines, on small tables."""

import pytest

from genewire.documents.document import Document
from genewire.documents.labels import Label, Labelled
from genewire.lexicon.cell_line_sources import read_cell_lines
from genewire.lexicon.listed_concepts import ListedConcepts
from genewire.lexicon.listed_types import CELL_LINE, SPECIES_TYPE, cell_line_id, taxon_id
from genewire.lexicon.mesh_tables import read_mesh
from genewire.lexicon.name_tables import NameTable
from genewire.lexicon.taxonomy import Claim, add_common_species, add_mesh, add_short_names, read_taxonomy
from genewire.lexicon.vocabulary import Descriptor, Vocabulary
from genewire.mentions.cell_line_mentions import find_cell_lines
from genewire.mentions.false_genes import without_false_genes
from genewire.mentions.listed_mentions import TABLE, annotated
from genewire.mentions.reading import Reading
from genewire.mentions.species_mentions import find_species
from genewire.training.cell_line_training import cell_line_arrays
from genewire.training.species_training import add_annotated, species_arrays
from tests.support.toy_lexicon import ENGLISH, lexicon, read, spans_of, vocabulary
from tests.support.toy_taxa import CELLOSAURUS, MESH, NAMES_DMP, NODES_DMP, written


class Tagger:
    def __init__(self, arrays, kind, as_id, find):
        self.table, self.listed, self.find = NameTable(arrays, TABLE), ListedConcepts(arrays, kind, as_id), find

    def annotations(self, *texts):
        reading = Reading([Document(1, text) for text in texts], vocabulary())
        return annotated(reading, self.find(reading, self.table), self.listed, None)

    def __call__(self, text):
        """Each mention, with the end of its ID."""
        found = self.annotations(text)
        ids = {mention: found.concepts[number].id.partition(":")[2] for mention, number in found.links.tolist()}
        return [(text[start:end], ids.get(at)) for at, (_, start, end, *_) in enumerate(found.mentions.tolist())]


@pytest.fixture(scope="module")
def species(tmp_path_factory):
    folder = tmp_path_factory.mktemp("species")
    taxa = read_taxonomy(written(folder, "names.dmp", NAMES_DMP), written(folder, "nodes.dmp", NODES_DMP))
    corpus = [Labelled(Document(1, "Two patients"), (Label(4, 12, "patients", "OrganismTaxon", "9606"),))]
    corpus += [Labelled(Document(2, "Two men"), (Label(4, 7, "men", "OrganismTaxon", "9606"),))]
    corpus += [Labelled(Document(pmid, "Rice and Smith")) for pmid in range(3, 9)]
    add_mesh(taxa, read_mesh(written(folder, "mesh.tsv", MESH)))
    add_common_species(taxa)
    add_annotated(taxa, corpus, Claim.ANNOTATED)
    add_short_names(taxa.values())
    return Tagger(species_arrays(list(taxa.values()), [corpus], vocabulary()), SPECIES_TYPE, taxon_id, find_species)


@pytest.fixture(scope="module")
def lines(tmp_path_factory):
    listed = read_cell_lines([written(tmp_path_factory.mktemp("lines"), "cellosaurus.obo", CELLOSAURUS)])
    articles = Reading([Document(pmid, "We grew HeLa and BV2 cells.") for pmid in range(3)], vocabulary())
    return Tagger(
        cell_line_arrays(list(listed.values()), ["CHO"], [articles]), CELL_LINE, cell_line_id, find_cell_lines
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PATIENTS AND METHODS: Mice", [("PATIENTS", "9606"), ("Mice", "10090")]),
        ("The human's cat", [("human", "9606"), ("cat", "9685")]),
        ("CAT activity in MEN", []),
        ("These data permit it.", []),
        ("Rice found it.", []),
        ("Staphylococcus grew.", []),
        ("S. aureus and SARS-CoV-2", [("S. aureus", "1280"), ("SARS-CoV-2", "2697049")]),
        ("Human respiratory syncytial virus", [("Human respiratory syncytial virus", "11250")]),
        ("B. tabaci fed.", []),
        ("B. tabaci (Bemisia tabaci), not T. tabaci", [("B. tabaci", "7038"), ("Bemisia tabaci", "7038")]),
        ("Bemisia tabaci (BT) fed. BT died.", [("Bemisia tabaci", "7038"), ("BT", "7038"), ("BT", "7038")]),
        ("HRSV spread.", [("HRSV", "11250")]),
        ("High resolution stereo video (HRSV) helps. HRSV is new.", []),
        ("", []),
    ],
)
def test_species(species, text, expected):
    assert species(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In HeLa and MDA-MB-231, it rose.", [("HeLa", "0030"), ("MDA-MB-231", "0062")]),
        ("HK2 rose.", []),
        ("HK-2 cells died, and HK2 rose in HK-2.", [("HK-2", "0302"), ("HK-2", "0302")]),
        ("It held in PC9 lung cancer cells (PC = -9).", [("PC9", "B260")]),
        ("HEL cells", [("HEL", "0001")]),
        ("Hen egg lysozyme (HEL) and HEL cells", []),
        ("CHO cells, and BV2", [("CHO", None), ("BV2", None)]),
        ("Of TNF-treated QX-71 and ZR9 cells, QX-71 grew.", [("QX-71", None), ("ZR9", None), ("QX-71", None)]),
        ("Two cell lines (QX71, HeLa S3) grew.", [("QX71", None), ("HeLa S3", "0058")]),
        ("Th17 cells, CD34 cells, M2 macrophages and IL6-treated cells", []),
        ("cells", []),
    ],
)
def test_cell_lines(lines, text, expected):
    assert lines(text) == expected


def test_one_article_tells_nothing_of_the_next(species, lines):
    assert species.annotations("Bemisia tabaci", "B. tabaci").mentions["article"].tolist() == [0]
    assert lines.annotations("QX71 and PC9 cells", "QX71 and PC9", "cells").mentions["article"].tolist() == [0, 0]


def test_an_assignment_counts_its_mentions_and_a_title_makes_a_subject(species):
    reading = read("Mice", "Two patients had mice.")
    found = annotated(reading, find_species(reading, species.table), species.listed, None)
    by_name = {found.concepts[row["concept"]].name: row for row in found.assignments}
    assert (by_name["Mus musculus"]["mentions"], by_name["Homo sapiens"]["mentions"]) == (2, 1)
    assert by_name["Mus musculus"]["subject"] > 0.5 > by_name["Homo sapiens"]["subject"]


@pytest.mark.parametrize(
    ("text", "claimed", "kept"),
    [
        ("IL6 rose in PC9 cells, and fell in PC9.", ["IL6", "PC9"], ["IL6"]),
        ("HK2 rose.", ["HK2"], ["HK2"]),
        ("In MDA-MB-231, AR rose.", ["MDA", "AR"], ["AR"]),
        ("PAX8 Y329fs, rs693 and S100P", ["PAX8", "Y329fs", "rs693", "S100P"], ["PAX8", "S100P"]),
        ("CAT rose with TAT-->TAG in codon GAT.", ["CAT", "TAT", "GAT"], ["CAT"]),
    ],
)
def test_the_genes_give_up_plain_cell_lines_and_variants(lines, text, claimed, kept):
    reading = read(text)
    spans = without_false_genes(reading, reading.listed(lexicon()), spans_of(reading, *claimed), lines.table)
    assert reading.strings(spans.first, spans.last) == kept


@pytest.mark.parametrize(
    ("text", "claimed", "probability", "kept"),
    [
        ("Wegener granulomatosis (WG) raises IL6.", ["Wegener granulomatosis", "WG", "IL6"], 0.7, ["IL6"]),
        ("Wegener granulomatosis (WG) and the WG gene", ["WG"], 0.7, ["WG"]),
        ("Wegener granulomatosis (WG) and mutations in WG", ["WG"], 0.7, ["WG"]),
        ("Wegener granulomatosis (WG) binds.", ["WG"], 0.95, ["WG"]),
        ("Sphingosine 1-phosphate (S1P) rose.", ["S1P"], 0.7, []),
        ("Site-1 protease (S1P) rose.", ["S1P"], 0.7, ["S1P"]),
    ],
)
def test_the_genes_give_up_what_is_defined_as_a_disease_or_a_chemical(text, claimed, probability, kept):
    terms = [Descriptor(["Wegener Granulomatosis"], ["C08"], []), Descriptor(["Phosphate"], ["D01"], [])]
    reading = Reading([Document(1, text)], Vocabulary(Vocabulary.build(ENGLISH, terms)))
    spans = spans_of(reading, *claimed)
    spans = without_false_genes(reading, reading.listed(lexicon()), spans._replace(own=spans.own * probability), None)
    assert reading.strings(spans.first, spans.last) == kept
