"""Gives each mention its candidate genes, with all that the text and the lexicon say for and against each.

A form is one spelling in one article, so it has one sense there. A name is one gene's share of a form: "BRCA1/2" has
two. A candidate is a name and a gene.
"""

from dataclasses import dataclass

import numpy as np

from genewire.lexicon.families import family_members, member_shares
from genewire.lexicon.name_index import Kind, Lexicon
from genewire.lexicon.species import HUMAN, MOUSE, RAT
from genewire.lexicon.usage import Usage
from genewire.lexicon.variants import Variant, enumerated
from genewire.linking.senses import Senses, fit_of, look_up
from genewire.linking.species_features import article_columns, mention_columns
from genewire.mentions.organisms import OUTSIDE, Organisms
from genewire.mentions.reading import Reading
from genewire.mentions.spans import Spans, definitions_of
from genewire.numeric.hashing import combine
from genewire.numeric.ragged import Array, Groups, members, offsets_of, positions, take
from genewire.text.keys import HAS_DIGIT, HAS_LOWER, HAS_UPPER, INNER_UPPER

MOST_RIVALS = 5
_OFFICIAL = fit_of(Variant.EXACT, Kind.FULL_NAME)
_PREFIXES = {"h": HUMAN, "m": MOUSE, "r": RAT}

Columns = dict[str, Array]


@dataclass(frozen=True)
class Names:
    form: Array
    string: Array
    """A position in `strings`."""
    partner: Array
    """The position of the long form of a short form, or the reverse; or -1."""
    definition: Array
    """The abbreviation whose short form the name is, or -1."""
    strings: list[str]


def _names(reading: Reading, mentions: Spans, forms: Groups, *, split: bool) -> Names:
    found = reading.abbreviations
    short_of, long_of = (forms.max(definition) for definition in definitions_of(reading, mentions.first, mentions.last))
    defined = ((short_of >= 0) | (long_of >= 0)).nonzero()[0]
    is_short, definition = short_of[defined] >= 0, np.where(short_of >= 0, short_of, long_of)[defined]
    partners = reading.strings(
        np.where(is_short, found.long_first[definition], found.short_first[definition]),
        np.where(is_short, found.long_last[definition], found.short_last[definition]),
    )
    first, last = mentions.first[forms.first], mentions.last[forms.first]
    spellings = reading.strings(first, last)
    # NKX2-5 is a symbol, not a range. But ERK1/2 is always a list, and p-LEC is never PLEC.
    symbol = reading.lexicon.kind(reading.lexicon.names.find(reading.keys(first, last).key)) == Kind.SYMBOL
    parts = [
        enumerated(spelling) if split and (not listed or "/" in spelling or spelling.startswith("p-")) else (spelling,)
        for spelling, listed in zip(spellings, symbol.tolist(), strict=True)
    ]
    sizes = np.array([len(some) for some in parts], np.int64)
    numbers: dict[str, int] = {}
    string = np.array([numbers.setdefault(part, len(numbers)) for some in parts for part in some], np.int64)
    partner = np.full(len(forms), -1)
    partner[defined] = [numbers.setdefault(text, len(numbers)) for text in partners]
    form = np.arange(len(forms)).repeat(sizes)
    return Names(form, string, np.where(sizes == 1, partner, -1)[form], short_of[form], list(numbers))


def _lead_columns(names: Names, senses: Senses, lexicon: Lexicon, chosen: Array | None) -> Columns:
    """One row for each name and group of orthologs that it or its partner may mean; the likeliest few only."""
    offsets = offsets_of(senses.string, len(senses.key))
    (own_name, own), (partner_name, other) = members(offsets, names.string), members(offsets, names.partner)
    name, sense = np.concatenate((own_name, partner_name)), np.concatenate((own, other))
    is_own, lead = np.arange(len(name)) < len(own), lexicon.lead[senses.gene[sense]]
    leads = Groups(name << 32 | lead)
    fit, usage, human = senses.fit[sense], senses.usage[sense], lexicon.tax_id[senses.gene[sense]] == HUMAN
    name, lead = name[leads.first], lead[leads.first]
    columns = {
        "name": name,
        "lead": lead,
        "fit": leads.max(fit * is_own),
        "human fit": leads.max(fit * (is_own & human)),
        "partner's human fit": leads.max(fit * (~is_own & human)),
        "partner's fit": np.where(names.partner[name] >= 0, leads.max(fit * ~is_own), -1),
        "annotated": leads.max(usage[:, 0] * is_own),
        "linked": leads.max(usage[:, 1] * is_own),
        "partner's usage": leads.max(usage.sum(axis=1) * ~is_own),
        "fame": np.log2(1 + lexicon.citations[lead]),
    }
    promise = columns["fit"] + columns["partner's fit"] + columns["fame"] / 3
    promise += 3 * np.log1p(columns["annotated"] + columns["linked"])
    order = np.lexsort((-promise, lead != (-1 if chosen is None else lexicon.lead[chosen[name]]), name))
    kept = np.sort(order[np.arange(len(order)) - name.searchsorted(name) < MOST_RIVALS])
    return {key: values[kept] for key, values in (columns | {"promise": promise}).items()}


def _rivalry_columns(reading: Reading, leads: Columns, article: Array, seen: Array) -> Columns:
    leads = leads | reading.lexicon.descriptions.in_articles(reading.tokens, article, leads["lead"])
    rivals, support = Groups(leads["name"]), Groups(article << 32 | leads["lead"])
    closest = np.maximum(leads["fit"], leads["partner's fit"])
    return {
        **leads,
        "rivals": rivals.size()[rivals.of_row],
        **{
            f"{key} margin": leads[key] - rivals.rival(leads[key], 0)
            for key in ("fit", "partner's fit", "fame", "promise", "name's words", "all names' words")
        },
        "annotated share": (leads["annotated"] + 0.25) / (seen[:, 0] + 0.5),
        "linked share": (leads["linked"] + 0.25) / (seen[:, 1] + 1),
        "linked margin": (leads["linked"] + 1) / (rivals.rival(leads["linked"], 0) + 1),
        "other names' fit": support.rival(closest, 0),
        "other names": support.sum(closest >= Variant.REPHRASED)[support.of_row],
    }


def _doubt_columns(reading: Reading, names: Names, senses: Senses, leads: Columns) -> Columns:
    """A name is unsound for a lesser member of its family, and for a gene that its long form has nothing of.

    A member of the family counts only if the bare name may mean it too: IFN-β2 is IL6, but IFN-β never is.
    """
    lexicon, name, lead, found = reading.lexicon, leads["name"], leads["lead"], reading.abbreviations
    family = family_members(lexicon, senses.key, senses.numbered)
    family = family[positions(np.sort(senses.string << 32 | lexicon.lead[senses.gene]), family) >= 0]
    string, partner = names.string[name], names.partner[name]
    both = np.concatenate((string, np.where(partner >= 0, partner, string)))
    shares = member_shares(lexicon, family, both, np.concatenate((lead, lead))).reshape(2, -1)
    specific = np.maximum(leads["human fit"], leads["partner's human fit"]) >= _OFFICIAL
    specific |= (senses.numbered[both].reshape(2, -1) & (shares == 1)).any(axis=0)

    definition = names.definition[name]
    long_first, long_last = take(found.long_first, definition), take(found.long_last, definition)
    shared = lexicon.descriptions.overlaps(reading.tokens, long_first, long_last, lead)[1]
    shared[definition < 0] = -1
    # "Inflammatory cytokines (IL-6)" only looks like a definition.
    redefined = (shared == 0) & (leads["partner's fit"] == 0) & ~senses.numbered[string]
    return {
        "sound": (specific | (shares.min(axis=0) > 0.5)) & ~redefined,
        "long form's words": shared,
    }


def _prefixed_species(strings: list[str]) -> Array:
    """The taxon that a name such as hTERT announces, else 0."""
    return np.array([_PREFIXES.get(text[:1], 0) if text[1:2].isupper() else 0 for text in strings], np.int64)


def _allowed(lexicon: Lexicon, organisms: Organisms, tax_ids: tuple[int, ...]) -> Array:
    """(articles, species): those that an article points to, and human and mouse, which often go unnamed."""
    if tax_ids:
        return np.broadcast_to(np.isin(lexicon.species, tax_ids), (len(organisms.named), len(lexicon.species)))
    allowed: Array = (organisms.named + organisms.signs)[:, :OUTSIDE] > 0
    usual = (lexicon.species == HUMAN) | (lexicon.species == MOUSE)
    allowed |= (usual | (not usual.any())) & ~organisms.elsewhere[:, None]
    return allowed


def find_candidates(
    reading: Reading,
    organisms: Organisms,
    mentions: Spans,
    usage: Usage,
    tax_ids: tuple[int, ...],
    chosen: Array | None,
) -> tuple[Array, Columns]:
    """Each mention's form, and the candidates. Mentions with a `chosen` gene are sure to have it among theirs."""
    lexicon, tokens = reading.lexicon, reading.tokens
    in_article = tokens.text_of(mentions.first)
    spelling = combine(reading.keys(mentions.first, mentions.last).cased, mentions.last - mentions.first)
    alike = Groups(combine(in_article, spelling))
    forms = Groups(alike.first[alike.of_row])  # numbered in reading order, so that batching changes nothing
    names = _names(reading, mentions, forms, split=chosen is None)
    senses = look_up(names.strings, lexicon, usage)
    leads = _lead_columns(names, senses, lexicon, None if chosen is None else chosen[forms.first])
    string = names.string[leads["name"]]
    leads = _rivalry_columns(reading, leads, in_article[forms.first][names.form[leads["name"]]], senses.seen[string])
    leads |= _doubt_columns(reading, names, senses, leads)

    source, gene = lexicon.led_by(leads["lead"])
    form = names.form[leads["name"][source]]
    article, column = in_article[forms.first][form], lexicon.species.searchsorted(lexicon.tax_id[gene])
    kept = _allowed(lexicon, organisms, tax_ids)[article, column]
    if chosen is not None:
        kept |= gene == chosen[forms.first][form]
    source, gene, form, article, column = source[kept], gene[kept], form[kept], article[kept], column[kept]
    columns = {key: values[source] for key, values in leads.items()}
    string, tax_id = names.string[columns["name"]], lexicon.tax_id[gene]
    sense = positions(senses.string << 32 | senses.gene, string << 32 | gene)
    own_fit, same_case = take(senses.fit, sense), take(senses.same_case, sense)
    siblings, orthologs = Groups(source << 16 | column), Groups(source)
    if chosen is not None:
        columns["chosen"] = gene == chosen[forms.first][form]
    traits, prefixed, in_species = (
        senses.traits[string],
        _prefixed_species(names.strings)[string],
        Groups(article << 16 | column),
    )
    return forms.of_row, columns | {
        "article": article,
        "form": form,
        "gene": gene,
        "species": column,
        "key": senses.key[string],
        "own fit": own_fit,
        "own fit margin": own_fit - siblings.rival(own_fit, -1),
        "orthologs": orthologs.size()[orthologs.of_row],
        "same case": same_case,
        "ortholog's case": orthologs.rival(same_case, False),
        "species' case": (in_species.sum(same_case) / in_species.size())[in_species.of_row],
        "human": tax_id == HUMAN,
        "mouse": tax_id == MOUSE,
        "rat": tax_id == RAT,
        "prefix": np.where(prefixed == tax_id, 1, -np.sign(prefixed)),
        "numbered members": senses.members[string],
        "article's tokens": tokens.lengths(article),
        "coding": lexicon.coding[gene],
        "length": senses.length[string],
        "words": senses.words[string],
        "english": reading.english[tokens.word[mentions.last[forms.first] - 1]][form],
        "digit": traits & HAS_DIGIT > 0,
        "case": traits & (HAS_UPPER | INNER_UPPER | HAS_LOWER),
        "names in form": np.bincount(names.form, minlength=len(forms))[form],
        "mentions": forms.size()[form],
        "is a gene": forms.max(mentions.gene)[form],
        "mean is a gene": (forms.sum(mentions.gene) / forms.size())[form],
        "is a family": (forms.sum(mentions.family) / forms.size())[form],
        **article_columns(organisms, article, column, orthologs),
        **mention_columns(reading, organisms, mentions, forms, form, column),
    }
