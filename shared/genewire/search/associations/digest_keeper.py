"""Keeps a digest in step with its index, by the index's changes, and a large one in the cache between processes."""

import logging
import shutil
import tempfile
from contextlib import suppress
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from threading import Lock, Thread
from typing import TYPE_CHECKING

import numpy as np
from sqlalchemy import Connection, Engine, select, union

from genewire.documents.concepts import GENE, EntityType, type_codes
from genewire.errors import GenewireError
from genewire.grounding.concept_groundings import gene_of_variant
from genewire.index import cursors, stored_concepts
from genewire.index.assignments import GENES, OTHERS
from genewire.index.schema import totals
from genewire.lexicon.mesh_types import CHEMICAL, DISEASE
from genewire.models.entity_types.sequence_variants import VARIANT
from genewire.models.model import Model
from genewire.numeric.arrays import Arrays, load_arrays, save_arrays
from genewire.numeric.ragged import Array, positions, take
from genewire.search.associations.digest import Digest, read_all, read_some
from genewire.system.cache import cache_dir

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ENRICHED_TYPES = (DISEASE, CHEMICAL)
_NOT_READ = -1
_LAYOUT = 2
"""A change to what a `Digest` holds needs a new number."""
WORTH_SAVING = 5000
"""Articles. Fewer are read again in well under a second."""
_DAMAGED = (OSError, ValueError, TypeError, EOFError, KeyError)
"""What reading arrays raises if some are missing or cut short."""

_log = logging.getLogger(__name__)


class Literature:
    """A digest as of one change, with what many questions need of it."""

    def __init__(self, digest: Digest, cursor: int, model: Model, folder: Path | None = None) -> None:
        """`folder` is where the digest is saved, if it is."""
        self.digest, self.cursor, self.model, self._folder = digest, cursor, model, folder
        self._variant_genes = np.full(len(digest.numbers), _NOT_READ, np.int32)

    def find(self, numbers: object) -> Array:
        """The concept with each number, or -1."""
        return positions(self.digest.numbers, np.array(numbers, np.int64))

    def flags(self, numbers: object) -> Array:
        """For each concept, whether it has one of these numbers."""
        flagged, found = np.zeros(len(self.digest.numbers), bool), self.find(numbers)
        flagged[found[found >= 0]] = True
        return flagged

    def of_types(self, *kinds: EntityType) -> Array:
        return np.isin(self._type_codes, [kind.code for kind in kinds])

    def totals(self, min_confidence: float = 0) -> Array:
        """Each concept's number of articles."""
        digest = self.digest
        if min_confidence <= self.model.cutoff:
            return np.diff(digest.holder_starts)
        confident = digest.confidence >= np.float32(min_confidence)
        return np.bincount(digest.concept[confident], minlength=len(digest.numbers))

    @cached_property
    def abstract_totals(self) -> Array:
        """Each concept's number of articles that name it in the title or the abstract."""
        digest = self.digest
        totals: Array = self.totals() - np.bincount(digest.concept[digest.body_only], minlength=len(digest.numbers))
        return totals

    def variant_genes(self, connection: Connection, concepts: Array) -> Array:
        """The ID of the gene of which each concept is a variant. 0 for another type, an rs number or m.3243A>G."""
        is_variant = self._type_codes[concepts] == VARIANT.code
        unread = concepts[is_variant & (self._variant_genes[concepts] == _NOT_READ)]
        if numbers := self.digest.numbers[unread].tolist():
            named = stored_concepts.by_number(connection, numbers)
            gene_ids = np.array([gene_of_variant(named[number].id) or 0 for number in numbers], np.int32)
            self._variant_genes[unread] = self.model.catalog.current_ids(gene_ids)
        return np.where(is_variant, self._variant_genes[concepts], 0)

    @cached_property
    def _type_codes(self) -> Array:
        return type_codes(self.digest.numbers)

    @cached_property
    def tax_ids(self) -> Array:
        """Of each concept; 0 for any but a gene of the model."""
        catalog = self.model.catalog
        return take(catalog.tax_ids, positions(catalog.gene_ids, self.digest.numbers))

    @cached_property
    def links(self) -> "csr_array":
        """Genes by concepts: whether a title and abstract name both, for the ENRICHED_TYPES. Saved with the digest."""
        from scipy.sparse import csr_array

        if not self._folder:
            return self._linked()
        folder = self._folder / "links"
        with suppress(*_DAMAGED):
            saved = load_arrays(folder)
            shape = np.count_nonzero(self.of_types(GENE)), len(self.digest.numbers)
            return csr_array((saved["data"], saved["indices"], saved["indptr"]), shape)
        links = self._linked()
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):  # another process has saved them, or has replaced the digest
            _save_whole(folder, {"data": links.data, "indices": links.indices, "indptr": links.indptr})
        return links

    def _linked(self) -> "csr_array":
        from scipy.sparse import csr_array

        digest, genes = self.digest, np.count_nonzero(self.of_types(GENE))  # genes have the lowest numbers
        concepts, articles = len(digest.numbers), len(digest.pmids)
        end = digest.holder_starts[genes]
        of_genes = np.ones(end, bool), digest.holders[:end], digest.holder_starts[: genes + 1]
        holders = csr_array(of_genes, (genes, articles))
        if len(in_body := digest.body_only.nonzero()[0]):
            in_body = in_body[digest.concept[in_body] < genes]
            places = digest.concept[in_body], digest.starts.searchsorted(in_body, "right") - 1
            holders = holders > csr_array((np.ones(len(in_body), bool), places), (genes, articles))
        of_articles = self.of_types(*ENRICHED_TYPES)[digest.concept] & ~digest.body_only, digest.concept, digest.starts
        return holders @ csr_array(of_articles, (articles, concepts))


class DigestKeeper:
    """Threads may share it."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._lock = engine, Lock()
        self._held: Literature | None = None
        self._worker: Thread | None = None

    def prepare(self, model: Model, wait: float | None) -> bool:
        """Whether `current` has become quick within so many seconds. Only the caller who starts the work waits."""
        held = self._held
        with self._engine.connect() as connection:
            if held and held.model is model and held.cursor == _latest_cursor(connection):
                return True
        if wait is None:
            return bool(self.current(model))
        if self._worker and self._worker.is_alive():
            return False
        worker = self._worker = Thread(target=self._try_current, args=[model], daemon=True)
        worker.start()
        worker.join(wait)
        return not worker.is_alive()

    def _try_current(self, model: Model) -> None:
        with suppress(GenewireError):  # whoever asks next is told
            self.current(model)

    def current(self, model: Model) -> Literature:
        with self._lock, self._engine.connect() as connection:
            # Read first: a change that comes while the articles are read is then only read twice.
            cursor = _latest_cursor(connection)
            held = self._held if self._held and self._held.model is model else None
            if not held or held.cursor != cursor:
                held = self._saved(model) or held
            if not held or held.cursor != cursor:
                held = Literature(_brought_up_to_date(connection, model, held), cursor, model)
                self._save(held)
                mapped = self._saved(model)  # which processes share, and the system can drop from memory
                held = mapped if mapped and mapped.cursor == cursor else held
            self._held = held
            return held

    @cached_property
    def _folder(self) -> Path:
        url = self._engine.url
        place = str(Path(str(url.database)).resolve()) if self._engine.name == "sqlite" else url.render_as_string()
        return cache_dir() / "digests" / _short_hash(place)

    def _saved(self, model: Model) -> Literature | None:
        """Another process may be replacing it just now, and a crash may have cut it short."""
        for folder in self._folder.glob(f"{_edition(model)}-*"):
            with suppress(*_DAMAGED):
                return Literature(Digest(**load_arrays(folder)), int(folder.name.partition("-")[2]), model, folder)
        return None

    def _save(self, held: Literature) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        if len(held.digest.pmids) < WORTH_SAVING:
            return
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            _save_whole(self._folder / f"{_edition(held.model)}-{held.cursor}", held.digest._asdict())
        except OSError as error:
            _log.warning("the digest of the index is not saved, and the next process will make it again: %s", error)


def _save_whole(folder: Path, arrays: Arrays) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as scratch:
        partial = Path(scratch, "arrays")
        save_arrays(partial, arrays)
        partial.rename(folder)


def _latest_cursor(connection: Connection) -> int:
    change = connection.execute(select(totals.c.last_change)).scalar_one()
    return cursors.cursor_at(change, cursors.latest_run(connection))


def _brought_up_to_date(connection: Connection, model: Model, earlier: Literature | None) -> Digest:
    if earlier:
        with suppress(cursors.CursorError):  # the index was restored or made anew
            seen = cursors.change_at(connection, earlier.cursor)
            changed = union(*(select(table.c.pmid + 0).where(table.c.change > seen) for table in (*GENES, *OTHERS)))
            pmids = np.sort(np.fromiter(connection.scalars(changed), np.int64))
            return Digest.of([earlier.digest.without(pmids), *read_some(connection, model, pmids)])
    return Digest.of(list(read_all(connection, model)))


def _edition(model: Model) -> str:
    """The model gives the cutoff and the genes' current IDs."""
    return _short_hash(f"{model.version} {model.cutoff} {_LAYOUT}")


def _short_hash(text: str) -> str:
    return blake2b(text.encode(errors="surrogateescape"), digest_size=8).hexdigest()
