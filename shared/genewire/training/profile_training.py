"""Counts words into a background and one profile per gene. Word lists wait on disk, not in memory."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from genewire.documents.document import Document
from genewire.mentions.genetics_filter import is_genetics
from genewire.numeric.arrays import save_arrays
from genewire.numeric.hashing import HashTable, combine
from genewire.numeric.ragged import Array, Groups, members, offsets_from, offsets_of, positions
from genewire.relevance.ep import Profiles
from genewire.system.batching import batched
from genewire.text.word_sets import Words, article_words

MOST_GENES = 10
"""An article linked to more genes is a survey, and says little about each."""

_BATCH = 2000
_ARTICLES_AT_ONCE = 20_000

Linked = tuple[Document, Collection[int]]


class _Tally:
    """Counts of hashes, in sorted runs that are merged whenever one has caught up with the one before."""

    def __init__(self) -> None:
        self._runs: list[tuple[Array, Array]] = [(np.zeros(0, np.uint64), np.zeros(0, np.int32))]

    def add(self, hashes: Array, counts: Array | None = None) -> None:
        if counts is None:
            hashes, counts = np.unique(hashes, return_counts=True)
        self._runs.append((hashes, counts.astype(np.int32)))
        while len(self._runs) > 1 and 2 * len(self._runs[-1][0]) >= len(self._runs[-2][0]):
            self._merge()

    def _merge(self) -> None:
        hashes, counts = map(np.concatenate, zip(self._runs.pop(), self._runs.pop(), strict=True))
        groups = Groups(hashes)
        self._runs.append((hashes[groups.first], groups.sum(counts).astype(np.int32)))

    def total(self) -> tuple[Array, Array]:
        while len(self._runs) > 1:
            self._merge()
        return self._runs[0]

    def holds(self, hashes: Array) -> Array:
        return np.asarray(np.any([positions(run, hashes) >= 0 for run, _ in self._runs], axis=0))


class _Counter:
    def __init__(self, base: Profiles | None, spill: Path) -> None:
        self.base, self.spill = base, spill
        self.words, self.fingerprints, self.pmids, self.links = _Tally(), _Tally(), _Tally(), _Tally()
        self.years: Counter[int] = Counter(base.years if base else {})
        self.sizes: list[Array] = [np.zeros(0, np.int64)]
        self.pairs: list[Array] = [np.zeros((0, 2), np.int32)]
        self.spilled = 0
        spill.touch()
        if base:
            order = base.words.hashes.argsort()
            self.words.add(base.words.hashes[order], base.background[base.words["number"][order]])
            self.fingerprints.add(base.counted)
            self.pmids.add(base.counted_pmids.astype(np.uint64))
            self.links.add(base.links)

    def add(self, batch: list[Linked]) -> None:
        batch = [(citation, genes if len(genes) <= MOST_GENES else ()) for citation, genes in batch]
        batch = [(citation, genes) for citation, genes in batch if genes or is_genetics(citation)]
        words = article_words([citation.text for citation, _ in batch])
        pmids = np.array([citation.pmid if isinstance(citation.pmid, int) else 0 for citation, _ in batch], np.uint64)
        known = self.fingerprints.holds(words.fingerprints)
        fresh = np.zeros(len(batch), bool)
        fresh[Groups(words.fingerprints).first] = True
        fresh &= ~known & (
            (pmids == 0) | (~self.pmids.holds(pmids) & np.isin(np.arange(len(batch)), Groups(pmids).first))
        )
        self.words.add(words.hashes[members(words.offsets, fresh.nonzero()[0])[1]])
        self.fingerprints.add(words.fingerprints[fresh])
        self.pmids.add(pmids[fresh & (pmids > 0)])
        # An article that is already in the background, word for word, may still bring a new link.
        pairs = [(at, gene) for at in (fresh | known).nonzero()[0].tolist() for gene in batch[at][1]]
        self._link(batch, words, np.array(pairs, np.int64).reshape(-1, 2))

    def _link(self, batch: list[Linked], words: Words, pairs: Array) -> None:
        hashes = combine(words.fingerprints[pairs[:, 0]], pairs[:, 1])
        new = Groups(hashes).first
        new = new[~self.links.holds(hashes[new])]
        self.links.add(hashes[new])
        articles, numbers = np.unique(pairs[new, 0], return_inverse=True)
        with self.spill.open("ab") as file:
            words.hashes[members(words.offsets, articles)[1]].tofile(file)
        self.sizes.append(np.diff(words.offsets)[articles])
        self.pairs.append(np.stack((numbers + self.spilled, pairs[new, 1]), axis=1).astype(np.int32))
        self.spilled += len(articles)
        self.years.update(year for at in articles.tolist() if (year := batch[at][0].year))

    def profiles(self, table: HashTable) -> Iterator[tuple[int, int, Array, Array]]:
        """Each gene's ID, number of articles, word numbers and counts, in order of ID."""
        base, pairs, offsets = self.base, np.concatenate(self.pairs), offsets_from(np.concatenate(self.sizes))
        pairs = pairs[pairs[:, 1].argsort(kind="stable")]
        gene_ids = np.union1d(pairs[:, 1], base.gene_ids if base else np.zeros(0, np.int32))
        rows = offsets_of(gene_ids.searchsorted(pairs[:, 1]), len(gene_ids))
        inherited = positions(base.gene_ids, gene_ids) if base else np.full(len(gene_ids), -1)
        base_hashes = base.words.hashes[base.words["number"].argsort()] if base else np.zeros(0, np.uint64)
        with self.spill.open("rb", buffering=0) as file:

            def read(article: int) -> bytes:
                file.seek(8 * offsets[article])
                return file.read(8 * (offsets[article + 1] - offsets[article]))

            for at, gene_id in enumerate(gene_ids.tolist()):
                tally, articles = _Tally(), pairs[rows[at] : rows[at + 1], 0].tolist()
                size = len(articles)
                for start in range(0, size, _ARTICLES_AT_ONCE):
                    tally.add(
                        np.frombuffer(b"".join(map(read, articles[start : start + _ARTICLES_AT_ONCE])), np.uint64)
                    )
                if base and inherited[at] >= 0:
                    numbers, counts = base.profile(inherited[at])
                    tally.add(base_hashes[numbers], counts)
                    size += base.articles[inherited[at]]
                hashes, counts = tally.total()
                numbers = table.get("number", hashes)
                order = numbers.argsort()
                yield gene_id, size, numbers[order], counts[order]


def _mapped(path: Path) -> Array:
    return np.memmap(path, np.int32, "r") if path.stat().st_size else np.zeros(0, np.int32)


def build_profiles(folder: Path, articles: Iterable[Linked], base: Profiles | None = None) -> None:
    """Write `base` plus the articles that it has not counted. Those without genes count if they are about genetics."""
    folder.mkdir(parents=True)
    with TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        counter = _Counter(base, scratch / "words")
        for batch in batched(articles, _BATCH):
            counter.add(batch)
        hashes, background = counter.words.total()
        commonest = (-background).argsort(kind="stable")
        arrays = HashTable.arrays("words", hashes[commonest], number=np.arange(len(hashes), dtype=np.int32))
        genes = []
        with (scratch / "steps").open("wb") as steps, (scratch / "counts").open("wb") as counts_file:
            for gene_id, size, numbers, counts in counter.profiles(HashTable(arrays, "words")):
                steps.write(np.diff(numbers, prepend=0).astype(np.int32).data)
                counts_file.write(counts.data)
                genes.append((gene_id, size, len(numbers)))
        gene_ids, sizes, lengths = np.array(genes, np.int64).reshape(-1, 3).T
        arrays |= {
            "background": background[commonest],
            "counted": counter.fingerprints.total()[0],
            "counted_pmids": counter.pmids.total()[0].astype(np.int32),
            "links": counter.links.total()[0],
            "gene_ids": gene_ids.astype(np.int32),
            "articles": sizes,
            "years": np.array(sorted(counter.years.items()), np.int64).reshape(-1, 2),
            "offsets": offsets_from(lengths),
            "steps": _mapped(scratch / "steps"),
            "counts": _mapped(scratch / "counts"),
        }
        save_arrays(folder, arrays)
