import pytest

from genewire.documents.document import Document
from genewire.mentions.reading import Reading
from tests.support.toy_lexicon import vocabulary


def read(*texts):
    return Reading([Document(1, text) for text in texts], vocabulary())


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("We measured the left ventricular mass (LVM) twice.", [("LVM", "left ventricular mass")]),
        ("Loss of NOS3 (nitric oxide synthase 3) was rare.", [("NOS3", "nitric oxide synthase 3")]),
        ("Serum tumour necrosis factor-α (TNF-α; 4 pg) rose.", [("TNF-α", "tumour necrosis factor-α")]),
        ("It rose in the older group (P < 0.05) and (in part) fell (2019).", []),
        ("A big. Mass index (BMI).", []),
    ],
)
def test_definitions_are_found_in_both_orders(text, pairs):
    reading = read(text)
    found = reading.abbreviations
    short, long = (
        reading.strings(found.short_first, found.short_last),
        reading.strings(found.long_first, found.long_last),
    )
    assert list(zip(short, long, strict=True)) == pairs


def test_a_definition_holds_throughout_its_own_article_only():
    reading = read("AR rose. Aortic regurgitation (AR) and AR again.", "AR is a receptor.")
    assert reading.tokens.text_of(reading.abbreviations.use_first).tolist() == [0, 0, 0]
