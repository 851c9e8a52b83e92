"""The proteins of a virus that the article names. The corpora hardly know them, and several are English words."""

from genewire.lexicon.species import VIRUSES
from genewire.mentions.cue_words import CueWords
from genewire.mentions.reading import Listed, Reading
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, among, distinct, members
from genewire.text.keys import HAS_LOWER, HAS_UPPER

_PRODUCTS = CueWords("protein proteins glycoprotein gene genes antigen mutation mutations")
_BRACKETED_LETTER = 3
"""The tokens of the "(S)" in "spike (S) protein"."""


def viral_proteins(reading: Reading, listed: Listed) -> tuple[Array, Array]:
    """An English word, such as "spike", needs a cue: a capital, the virus's name before it, or "protein" after it."""
    (lexicon, _, found), tokens, organisms = listed, reading.tokens, reading.organisms
    taxon = reading.vocabulary.organisms["tax_id"][organisms.row]
    (virus,) = among(taxon, VIRUSES).nonzero()
    if not len(virus):
        return virus, virus
    host_article = tokens.text_of(organisms.first[virus])
    _, doubtful = members(found.first.searchsorted(tokens.offsets), distinct(host_article))
    article = tokens.text_of(found.first[doubtful])
    source, entry = lexicon.entries(found.row[doubtful])
    owners = pair_keys(article[source], lexicon.tax_id[lexicon.entry_gene[entry]])
    owned = distinct(source[among(owners, pair_keys(host_article, taxon[virus]))])
    article, first, last = article[owned], found.first[doubtful[owned]], found.last[doubtful[owned]]

    following = last + _BRACKETED_LETTER * (tokens.characters[tokens.start.take(last, mode="clip")] == ord("("))
    is_within = following < tokens.offsets[article + 1]
    is_product = is_within & _PRODUCTS.are_at(tokens, following)
    is_english = reading.english[tokens.word[first]] & (last == first + 1)
    has_capital = tokens.keys.traits[tokens.word[first]] & HAS_UPPER > 0
    is_in_sentence = tokens.keys.traits[tokens.word[first - 1]] & (HAS_UPPER | HAS_LOWER) == HAS_LOWER
    is_in_abstract = reading.locate(first, last)[1] > reading.title_ends[article] + 1
    is_proper = has_capital & is_in_sentence & is_in_abstract
    follows_its_virus = among(first, organisms.last[virus]) & (first > tokens.offsets[article])
    is_viral = ~is_english | is_product | is_proper | follows_its_virus
    return first[is_viral], last[is_viral]
