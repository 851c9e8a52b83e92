from genewire.lexicon.stray_names import StrayNames

STRAY = StrayNames(
    {
        **{f"SPG{number}": f"spastic paraplegia {number}, autosomal dominant" for number in (4, 6, 10)},
        "hemiplegia": "alternating hemiplegia of childhood",
        "hypoplasia": "X-linked adrenal hypoplasia congenita",
    }
)


def test_a_subtype_does_not_keep_the_name_of_its_class():
    assert STRAY.is_general("SPG10", "autosomal dominant spastic paraplegia")
    assert not STRAY.is_general("SPG10", "spastic paraplegia type 10")
    assert not STRAY.is_general("SPG4", "Strumpell disease")


def test_a_disease_does_not_keep_the_name_of_another_with_its_initials():
    assert STRAY.only_shares_initials("hemiplegia", "congenital adrenal hypoplasia")
    assert not STRAY.only_shares_initials("hemiplegia", "childhood alternating hemiplegia")
