"""No test here imports the component: spaCy finds it by its entry point."""

import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span
from spacy.util import filter_spans

import genewire
from tests.python.conftest import SAMPLE

GLUED = "In human BRCA1-deficient tumours, the BRAFV600E mutation and KRAS/NRAS genes were  sequenced."


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("genewire", config=config)
    return nlp


def places(spans):
    return [(span.start_char, span.end_char, span.label_, span.kb_id_) for span in spans]


def expected(text, **options):
    mentions = genewire.tag(text, **options).mentions
    return [(one.start, one.end, one.type, ";".join(one.concept_ids)) for one in mentions]


def test_no_mention_is_lost_or_moved_by_tokenisation():
    nlp = pipeline(types="all")
    texts = [GLUED, "", " \n", "The <i>TP53</i> gene.", *(article.text for article in genewire.tag_file(SAMPLE))]
    for text, doc in zip(texts, nlp.pipe(texts, batch_size=3), strict=True):
        assert doc.text == text
        assert places(doc.spans["genewire"]) == expected(text, types="all")
        assert places(doc.ents) == places(filter_spans(doc.spans["genewire"]))
    unsplit = nlp.make_doc(GLUED)
    assert any(unsplit.char_span(start, end) is None for start, end, *_ in expected(GLUED, types="all"))


def test_spans_and_docs_lead_to_genewires_objects_even_after_storage():
    nlp = pipeline()
    stored = DocBin(docs=[nlp(GLUED)], store_user_data=True).to_bytes()
    (doc,) = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    article = genewire.tag(GLUED)
    assert doc._.genewire == article
    assert [span._.genewire for span in doc.spans["genewire"]] == article.mentions
    assert doc[:1]._.genewire is None and nlp.make_doc(GLUED)._.genewire is None


def test_other_components_keep_their_entities_spans_and_sentences():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    patterns = [{"label": "VERB", "pattern": "sequenced"}, {"label": "ORG", "pattern": "BRAFV600E"}]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.add_pipe("span_ruler").add_patterns(patterns)
    nlp.add_pipe("genewire", config={"types": "all"})
    doc = nlp(f"{GLUED} That was all.")
    assert [span.text for span in doc.spans["ruler"]] == ["BRAFV600E", "sequenced"]
    assert {"VERB", "Gene"} <= {span.label_ for span in doc.ents} and "ORG" not in {span.label_ for span in doc.ents}
    assert [sentence.text for sentence in doc.sents] == [GLUED, "That was all."]


def test_a_parse_stays_one_tree_and_ents_can_be_left_alone():
    nlp = pipeline(ents=False)
    words = ["Human", "BRCA1-deficient", "tumours", "resemble", "KRAS-mutant", "tumours"]
    doc = Doc(nlp.vocab, words, heads=[2, 2, 3, 3, 5, 3], deps=["amod", "amod", "nsubj", "ROOT", "amod", "obj"])
    doc.ents = [Span(doc, 0, 1, "SPECIES")]
    doc = nlp(doc)
    assert [span.text for span in doc.ents] == ["Human"]
    assert [(span.text, span.root.head.text) for span in doc.spans["genewire"]] == [
        ("BRCA1", "tumours"),
        ("KRAS", "tumours"),
    ]
    assert len(list(doc.sents)) == 1


def test_a_saved_pipeline_loads_in_a_program_that_never_imports_genewire(tmp_path):
    pipeline(species="mouse").to_disk(tmp_path)
    program = "import spacy, sys; print(spacy.load(sys.argv[1])('The Trp53 gene.').ents[0].kb_id_)"
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True) == "NCBIGene:22059\n"


def test_a_wrong_option_fails_when_the_component_is_added():
    with pytest.raises(genewire.GenewireError, match="tissue"):
        pipeline(types="tissue")
