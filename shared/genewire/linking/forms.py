"""From mentions to the names that are looked up.

A form is one spelling in one article, so it has one sense there. A name is one concept's share of a form: "BRCA1/2"
has two.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.variants import enumerated
from genewire.mentions.reading import Reading
from genewire.mentions.spans import Spans
from genewire.numeric.hashing import combine
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Groups, Hashes, Integers, Rows


class Forms:
    """One row per form, in reading order, so that batching changes nothing."""

    def __init__(self, reading: Reading, spans: Spans, stand_ins: Sequence[str] = ()) -> None:
        """`stand_ins` has for each span any name that is to be looked up in place of its own."""
        article, keys = reading.tokens.text_of(spans.first), reading.keys(spans.first, spans.last)
        self.spans = spans
        self.mentions = Groups.of_hashes(combine(keys.cased, pair_keys(article, spans.last - spans.first)))
        """Groups the rows of `spans` by form."""
        opening = self.mentions.first
        self.uses: Integers = self.mentions.size()
        self.article: Rows = article[opening]
        self.key: Hashes = keys.key[opening]
        self.cased: Hashes = keys.cased[opening]
        self.first: Rows = spans.first[opening]
        self.last: Rows = spans.last[opening]
        """The tokens `first:last` are the form's first mention."""
        self.spellings = reading.strings(self.first, self.last)
        if stand_ins:
            self.spellings = [stand_ins[at] or own for at, own in zip(opening.tolist(), self.spellings, strict=True)]

    def __len__(self) -> int:
        return len(self.mentions)


class Names(NamedTuple):
    """One row per name."""

    form: Rows
    string: Rows
    """A position in `texts`."""
    partner: Rows
    """That of the long form of a short form, or the reverse."""
    definition: Rows
    """The abbreviation whose short form the name is."""
    texts: list[str]


def names_in(spelling: str, *, is_symbol: bool) -> tuple[str, ...]:
    """An official symbol is one name: NKX2-5 is no range. But ERK1/2 is always a list, and p-LEC is never PLEC."""
    if is_symbol and "/" not in spelling and not spelling.startswith("p-"):
        return (spelling,)
    return enumerated(spelling)


def _partners(reading: Reading, forms: Forms, short_of: Rows) -> dict[int, str]:
    """By form: the long form of each short form, and the short form of each long form."""
    found = reading.abbreviations
    if not len(found.long_first):
        return {}
    long_of = forms.mentions.max(found.with_long_form(forms.spans.last))
    (paired,) = (np.maximum(short_of, long_of) >= 0).nonzero()
    if not len(paired):
        return {}
    short_of, long_of = short_of[paired], long_of[paired]
    is_short = short_of >= 0
    first = np.where(is_short, found.long_first[short_of], found.short_first[long_of])
    last = np.where(is_short, found.long_last[short_of], found.short_last[long_of])
    return dict(zip(paired.tolist(), reading.strings(first, last), strict=True))


def find_names(
    reading: Reading, lexicon: Lexicon, forms: Forms, long_forms: Mapping[int, str], *, lists: bool
) -> Names:
    """Unless `lists`, each form is one name. A list has no partner.

    A short form that its article does not define has its customary long form, if that is in `long_forms`.
    """
    short_of = forms.mentions.max(reading.abbreviations.with_short_form(forms.spans.first, forms.spans.last))
    customary = {form: long_forms[key] for form, key in enumerate(forms.cased.tolist()) if key in long_forms}
    partners = customary | _partners(reading, forms, short_of)
    symbols = lexicon.is_symbol(lexicon.names.find(forms.key)).tolist()
    numbers: dict[str, int] = {}
    rows: list[int] = []
    for form, spelling in enumerate(forms.spellings):
        names = names_in(spelling, is_symbol=symbols[form]) if lists else (spelling,)
        partner = numbers.setdefault(partners[form], len(numbers)) if form in partners and len(names) == 1 else -1
        for name in names:
            rows += form, numbers.setdefault(name, len(numbers)), partner
    of_form, string, of_partner = np.array(rows, np.int64).reshape(-1, 3).T.copy()
    return Names(of_form, string, of_partner, short_of[of_form], list(numbers))
