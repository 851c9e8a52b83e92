"""Makes families of FamPlex's terms, and judges each of their names by the lexicon and the annotated corpora."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from genewire.documents.concepts import FAMILY, GENE
from genewire.documents.labels import Labelled
from genewire.formats.obo import Stanza, identifiers, synonyms
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.families import Families
from genewire.lexicon.famplex import Family, FamilyName, name_words
from genewire.lexicon.name_index import Kind, Lexicon
from genewire.lexicon.name_tables import name_key, name_keys
from genewire.lexicon.species import HUMAN
from genewire.lexicon.variants import enumerated
from genewire.linking.family_linker import SPELLINGS, cased_keys
from genewire.numeric.hashing import HashTable
from genewire.numeric.ragged import Array

_ROOT, _SYMBOL = "FPLX:root", "HGNC:"
_MOST_CITATIONS, _MOST_USES, _FEWEST_USES = 0.75, 0.9, 3
_PRIOR_USES = 2
"""How many abstracts the citations count for, in a name's trust."""
_LIKELY_MEMBER, _CUSTOMARY_USES = 0.5, 5
_TOO_SHORT = 2
"""A name of so few characters, such as SP, is trusted only as far as the corpora bear it out."""
_SPELT_OUT = re.compile("[a-z]{6}")
_COLLECTIVE = re.compile("(?:[^s]s|family)$")
_BETWEEN_NUMBERS = re.compile(r"(?<=[A-Z]\d)_(?=\d)")
_QUALIFIER = re.compile(r" (?:family|complex)$")
_MEMBERS_ENDING = re.compile(r"[ ,-]+(?:type )?(?:\d+|alpha|beta|gamma|delta|[A-Z])$")
_SINGULAR = ("p-{}", "phospho-{}", "phosphorylated {}", "{} protein", "{} gene", "{} kinase")
_PLURAL = ("{}s", "{} family", "{} proteins", "{} genes", "{} kinases", "{} complex", "{} isoforms")

Use = frozenset[int]
"""The leads that one abstract links a name to; none if it calls the name a family's."""


def _title(term: Stanza) -> str:
    """SMAD2/3 for SMAD2_3, and "Histone H3" for Histone_H3."""
    return _BETWEEN_NUMBERS.sub("/", term["name"][0]).replace("_", " ")


class FamilyTrainer:
    """A gene is known here by its position in the lexicon."""

    def __init__(self, terms: Iterable[Stanza], lexicon: Lexicon, catalog: Catalog, corpus: Iterable[Labelled]) -> None:
        self._terms = {term["id"][0]: term for term in terms if term["id"][0] != _ROOT}
        self._lexicon, self._catalog = lexicon, catalog
        self._uses = self._uses_by_key(corpus)
        self._below = {term_id: self._descendants(term_id) for term_id in self._terms}
        self._members = {term_id: self._genes(below) for term_id, below in self._below.items()}

    def _uses_by_key(self, corpus: Iterable[Labelled]) -> dict[int, dict[object, Use]]:
        """By name and then by PMID, so that an abstract counts once, as the first corpus that has it says."""
        labels = [
            (document.citation.pmid, label)
            for document in corpus
            for label in document.labels
            if FAMILY.is_called(label.type) or (GENE.is_called(label.type) and label.gene_ids)
        ]
        uses: dict[int, dict[object, Use]] = defaultdict(dict)
        for (pmid, label), key in zip(labels, name_keys([one.text for _, one in labels]).key.tolist(), strict=True):
            genes = map(self._catalog.position, () if FAMILY.is_called(label.type) else label.gene_ids)
            uses[key].setdefault(pmid, frozenset(self._lexicon.lead.item(at) for at in genes if at is not None))
        return uses

    def _descendants(self, term_id: str) -> set[str]:
        term = self._terms[term_id]
        children = {*identifiers(term, "inverse_is_a"), *identifiers(term, "has_part")}
        return children.union(*(self._descendants(child) for child in children if child in self._terms))

    def _genes(self, descendants: Iterable[str]) -> list[int]:
        """The most cited first. FamPlex gives symbols, of which some have since become synonyms."""
        found = set()
        for symbol in (one.removeprefix(_SYMBOL) for one in descendants if one.startswith(_SYMBOL)):
            human = [gene for gene in self._catalog.named(symbol) if gene.tax_id == HUMAN]
            genes = [gene for gene in human if gene.symbol == symbol] or (human if len(human) == 1 else [])
            found |= {int(self._lexicon.gene_id.searchsorted(gene.gene_id)) for gene in genes}
        return sorted(found, key=lambda gene: (-self._citations([gene]), gene))

    def _citations(self, genes: Iterable[int]) -> int:
        return sum(self._lexicon.citations.item(gene) + 1 for gene in genes)

    def _listed(self, name: str) -> dict[int, int]:
        """The human genes that have a name, with what it is to each."""
        lexicon = self._lexicon
        rows = lexicon.names.find(name_keys([name]).key)
        entries = lexicon.entries(rows[rows >= 0])[1]
        entries = entries[lexicon.tax_id[lexicon.entry_gene[entries]] == HUMAN]
        genes, kinds = lexicon.entry_gene[entries].tolist(), lexicon.entry_kind[entries].tolist()
        return dict(sorted(zip(genes, kinds, strict=True)))

    def _stem_of(self, name: str) -> set[int]:
        """The genes that have the name plus a suffix."""
        found = Families.of(self._lexicon, name_keys([name]).key, np.array([name[-1].isdigit()]))
        return set(found.members[found.members >= 0].tolist())

    def _names(self) -> dict[str, list[str]]:
        """By family. A key has one family: by its title, else by a synonym, else by what its members' names share."""
        titles = [(term_id, _title(term)) for term_id, term in self._terms.items()]
        bare = [(term_id, _QUALIFIER.sub("", title)) for term_id, title in titles]
        others = [(term_id, name) for term_id, term in self._terms.items() for name, _ in synonyms(term)]
        narrowest_first = sorted(self._terms, key=lambda term_id: len(self._members[term_id]))
        shared = [(term_id, stem) for term_id in narrowest_first for stem in self._shared_stems(term_id)]
        # A list, such as ERK1/2, names each of its genes.
        lists = {name_key(name) for _, name in (*titles, *others) if len(enumerated(name)) > 1}
        by_key: dict[int, tuple[str, str]] = {}
        for term_id, name in (*titles, *bare, *others, *shared):
            if (key := name_key(name)) not in lists:
                by_key.setdefault(key, (term_id, name))
        names = defaultdict(list)
        for term_id, name in by_key.values():
            names[term_id].append(name)
        return names

    def _shared_stems(self, term_id: str) -> Iterator[str]:
        """As "superoxide dismutase" is of most SODs' full names, if no gene outside the family has that stem."""
        members = self._members[term_id]
        stems = Counter(_MEMBERS_ENDING.sub("", self._catalog.at(gene).name) for gene in members)
        for stem, count in stems.items():
            if stem and count > max(1, len(members) / 2) and self._stem_of(stem) <= set(members):
                yield stem

    def _owner(self, name: str, members: Sequence[int], uses: Sequence[Use]) -> str:
        """The symbol of any gene whose own name this is. `uses` are those of all the family's names."""
        if _COLLECTIVE.search(name):
            return ""
        listed = self._listed(name)
        if official := [gene for gene, kind in listed.items() if kind >= Kind.FULL_NAME]:
            return self._catalog.at(official[0]).symbol
        if not members or self._citations(members[:1]) < _MOST_CITATIONS * self._citations(members):
            return ""
        by_usage = len(uses) >= _FEWEST_USES and uses.count(frozenset(members[:1])) >= _MOST_USES * len(uses)
        by_listing = members[0] in listed and (listed.keys() | self._stem_of(name)).isdisjoint(members[1:])
        return self._catalog.at(members[0]).symbol if by_usage or by_listing else ""

    def _trust(self, name: str, members: Sequence[int], kin: Collection[int]) -> float:
        """The share of its uses that mean the family's kin, from a prior of their share of its genes' citations."""
        others = (self._listed(name).keys() | self._stem_of(name)) - set(kin)
        if len(name) <= _TOO_SHORT:
            prior = 0.0
        elif _SPELT_OUT.search(name) or not others:
            prior = 1.0
        else:
            prior = self._citations(members) / self._citations([*members, *others])
        uses = self._uses.get(name_key(name), {}).values()
        agreeing = sum(not use or not members or not use.isdisjoint(kin) for use in uses)
        return round((agreeing + _PRIOR_USES * prior) / (len(uses) + _PRIOR_USES), 3)

    def _stand_in(self, term_id: str, uses: Sequence[Use]) -> str:
        """The member that the corpora link most, or else the most cited, if that link is likely or customary.

        Citations alone do not make a part stand for its complex.
        """
        if not (members := self._members[term_id]):
            return ""
        linked = Counter(gene for use in uses for gene in use)
        best = max(members, key=linked.__getitem__)
        prior = 0 if self._terms[term_id]["has_part"] else self._citations([best]) / self._citations(members)
        share = (linked[best] + _PRIOR_USES * prior) / (len(uses) + _PRIOR_USES)
        return self._catalog.at(best).symbol if share > _LIKELY_MEMBER or linked[best] >= _CUSTOMARY_USES else ""

    def _family(self, term_id: str, texts: Sequence[str]) -> Family:
        members = self._members[term_id]
        above = [other for other, below in self._below.items() if term_id in below]
        kin = set(members).union(*(self._members[other] for other in above))
        uses = [use for text in texts for use in self._uses.get(name_key(text), {}).values()]
        names = [FamilyName(text, self._trust(text, members, kin), self._owner(text, members, uses)) for text in texts]
        genes = [self._catalog.at(gene) for gene in members]
        described = [*texts, *(name for gene in genes for name in (gene.name, *gene.designations))]
        return Family(
            term_id,
            _title(self._terms[term_id]),
            tuple(names),
            members=tuple(gene.gene_id for gene in genes),
            below=tuple(sorted(self._below[term_id] & self._terms.keys())),
            stand_in=self._stand_in(term_id, uses),
            words=frozenset(word for name in described for word in name_words(name)),
        )

    def families(self) -> list[Family]:
        names = self._names()
        return [self._family(term_id, names[term_id]) for term_id in self._terms]

    def spellings(self, families: Sequence[Family]) -> dict[str, Array]:
        """The table that the tagger looks spans up in: the names, and their plurals and other forms."""
        named = [(at, name) for at, family in enumerate(families) for name in family.names]
        rows: dict[int, tuple[int, float, bool]] = {}
        for form in ("{}", *_SINGULAR, *_PLURAL):
            texts = [form.format(name.text) for _, name in named]
            keys = name_keys(texts)
            listed = self._lexicon.names.find(keys.key) >= 0
            # Only letter case tells p-ERK from PERK, and cathepsins from cathepsin S.
            by_case = listed & [text.startswith("p-") or text.endswith("s") for text in texts]
            hashes = np.where(by_case, cased_keys(keys), keys.key).tolist()
            for (at, name), text, hashed, may_be_another in zip(named, texts, hashes, listed & ~by_case, strict=True):
                if form == "{}" or not may_be_another or self._listed(text).keys() <= {*self._members[families[at].id]}:
                    rows.setdefault(hashed, (at, name.trust, bool(name.owner) and form not in _PLURAL))
        family, trust, owned = map(np.array, zip(*rows.values(), strict=True))
        columns: dict[str, Array] = {"family": family, "trust": trust.astype(np.float32), "owned": owned}
        return HashTable.arrays(SPELLINGS, np.array(list(rows), np.uint64), **columns)
