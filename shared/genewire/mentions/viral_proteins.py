"""The proteins of a virus that the article names. The corpora hardly know them, and several are English words."""

from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.species import VIRUSES
from genewire.mentions.reading import Listed, Reading
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, among, distinct
from genewire.text.keys import HAS_LOWER, HAS_UPPER

_PRODUCTS = name_keys(["protein", "proteins", "glycoprotein", "gene", "genes", "antigen", "mutation", "mutations"]).key
_BRACKETED_LETTER = 3
"""The tokens of the "(S)" in "spike (S) protein"."""


def viral_proteins(reading: Reading, listed: Listed) -> tuple[Array, Array]:
    """An English word, such as "spike", needs a cue: a capital, the virus's name before it, or "protein" after it."""
    (lexicon, _, found), tokens, organisms = listed, reading.tokens, reading.organisms
    taxon = reading.vocabulary.organisms["tax_id"][organisms.row]
    is_virus = among(taxon, VIRUSES)
    host_article, article = tokens.text_of(organisms.first[is_virus]), tokens.text_of(found.first)
    (doubtful,) = among(article, host_article).nonzero()
    source, entry = lexicon.entries(found.row[doubtful])
    owners = pair_keys(article[doubtful[source]], lexicon.tax_id[lexicon.entry_gene[entry]])
    match = distinct(doubtful[source[among(owners, pair_keys(host_article, taxon[is_virus]))]])
    first, last = found.first[match], found.last[match]

    following = last + _BRACKETED_LETTER * (tokens.characters[tokens.start.take(last, mode="clip")] == ord("("))
    is_within = following < tokens.offsets[article[match] + 1]
    is_product = is_within & among(tokens.keys.key[tokens.word.take(following, mode="clip")], _PRODUCTS)
    is_english = reading.english[tokens.word[first]] & (last == first + 1)
    has_capital = tokens.keys.traits[tokens.word[first]] & HAS_UPPER > 0
    is_in_sentence = tokens.keys.traits[tokens.word[first - 1]] & (HAS_UPPER | HAS_LOWER) == HAS_LOWER
    is_in_abstract = reading.locate(first, last)[1] > reading.title_ends[article[match]] + 1
    is_proper = has_capital & is_in_sentence & is_in_abstract
    follows_its_virus = among(first, organisms.last[is_virus]) & (first > tokens.offsets[article[match]])
    is_viral = ~is_english | is_product | is_proper | follows_its_virus
    return first[is_viral], last[is_viral]
