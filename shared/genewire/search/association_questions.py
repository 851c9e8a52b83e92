"""The methods of `Index` that rank genes and concepts. Each imports its kernels when it is first called."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import TYPE_CHECKING

from sqlalchemy import Engine

from genewire.documents.concepts import DEFAULT_TYPES, GENE, EntityType
from genewire.errors import GenewireError
from genewire.grounding.groundings import GeneList
from genewire.lexicon.species import Wanted
from genewire.models.model import Model
from genewire.models.type_taggers import type_names, types_named
from genewire.search.association_results import DEFAULT_PMIDS, ConceptRanking, Enrichment, GeneRanking, KnownGenes
from genewire.search.query import Query, Selection
from genewire.text.wording import counted

if TYPE_CHECKING:
    from genewire.search.associations.digest_keeper import DigestKeeper, Literature
    from genewire.search.associations.rankings import Association

NETWORK_TYPES = ("disease", "chemical", "variant")
_making_keeper = Lock()


class AssociationQuestions(ABC):
    _engine: Engine
    _digests: "DigestKeeper | None" = None

    @property
    @abstractmethod
    def model(self) -> Model: ...

    @abstractmethod
    def _select(self, asked: Query | str | int, **changed: object) -> Selection: ...

    def genes(
        self,
        query: Query,
        *,
        limit: int | None = 20,
        offset: int = 0,
        pmids: int | None = DEFAULT_PMIDS,
        first_year_from: int | None = None,
    ) -> GeneRanking:
        """The genes that go with the query's concepts or topic, best first: any, or those of its genes or species.

        Its `since` keeps the genes all of whose articles with it are new. `pmids` is how many each row lists:
        None for all, and 0 for none and no sentence.
        """
        from genewire.search.associations.rankings import rank_genes

        with self._association(_with_subject(self._select(query)), [GENE]) as association:
            return rank_genes(association, _page(limit, offset), pmids, first_year_from)

    def known(self, query: Query, *, pmids: int | None = DEFAULT_PMIDS) -> KnownGenes:
        """Each of the query's genes, with its articles on the query's concepts or topic beside all of its articles."""
        from genewire.search.associations.rankings import known_genes

        selection = _undated(_with_subject(self._select(query)))
        if query.genes is None:
            raise GenewireError("give the genes to ask about")
        with self._association(selection, [GENE]) as association:
            return known_genes(association, pmids)

    def associated(
        self,
        query: Query | str | int,
        types: str | Iterable[str] = NETWORK_TYPES,
        *,
        limit: int | None = 20,
        offset: int = 0,
        pmids: int | None = DEFAULT_PMIDS,
    ) -> ConceptRanking:
        """The concepts that go with a gene or with a query's articles: `limit` of each type, best first."""
        from genewire.search.associations.rankings import rank_concepts

        if GENE in (kinds := types_named(type_names(types))):
            raise GenewireError("give types other than gene, such as disease, chemical or variant")
        with self._association(_undated(self._select(query)), kinds) as association:
            return rank_concepts(association, _page(limit, offset), pmids)

    def enrich(
        self,
        genes: Iterable[str | int],
        *,
        species: Wanted = (),
        background: GeneList | Iterable[object] | None = None,
        types: str | Iterable[str] = "disease,chemical",
        limit: int | None = 20,
    ) -> Enrichment:
        """The diseases and chemicals that more of these genes are named with than equally studied genes are.

        The background is by default all genes of the list's species that the index has an article on.
        """
        from genewire.search.associations.enrichment import enrich

        grounder = self.model.grounder
        taxa = grounder.taxa(species)
        selection = self._select(Query(genes=genes, species=taxa))  # type: ignore[arg-type]
        notes, background_ids = list(selection.notes), None
        if background is not None:
            found = background if isinstance(background, GeneList) else grounder.resolve(background, taxa)
            background_ids = [part.gene.gene_id for row in found.rows for part in row.parts or [row] if part.gene]
            notes += found.remarks
            if unknown := [*found.unresolved, *found.dates]:
                notes.append(f"No gene was found for {counted(len(unknown), 'name')} of the background.")
        gene_ids, kinds = [group[0] for group in selection.groups], types_named(type_names(types))
        literature = self._literature()
        with self._engine.connect() as connection:
            result = enrich(connection, literature, gene_ids, background_ids, kinds, _page(limit, 0).stop)
        result.notes[:0] = notes
        return result

    def prepare_associations(self, wait: float | None = None) -> bool:
        """Whether the digest behind these methods is up to date within `wait` seconds. The work goes on if not."""
        return self._keeper().prepare(self.model, wait)

    def _scored_edges(self, selection: Selection, kinds: list[EntityType]) -> Iterator[bytes]:
        from genewire.search.associations.edges import scored_edges

        literature = self._literature()
        kinds = types_named(NETWORK_TYPES) if set(kinds) == set(DEFAULT_TYPES) else kinds
        with self._engine.connect() as connection:
            yield from scored_edges(connection, literature, selection, kinds)

    @contextmanager
    def _association(self, selection: Selection, kinds: list[EntityType]) -> Iterator["Association"]:
        from genewire.search.associations.rankings import Association

        literature = self._literature()
        with self._engine.connect() as connection:
            yield Association(connection, literature, selection, kinds)

    def _literature(self) -> "Literature":
        return self._keeper().current(self.model)

    def _keeper(self) -> "DigestKeeper":
        from genewire.search.associations.digest_keeper import DigestKeeper

        with _making_keeper:
            self._digests = self._digests or DigestKeeper(self._engine)
            return self._digests


def _with_subject(selection: Selection) -> Selection:
    if not (selection.concept_groups or selection.topic or selection.headings):
        raise GenewireError("give a disease, a chemical or another concept, or a topic, for the genes to go with")
    return selection


def _undated(selection: Selection) -> Selection:
    if selection.since is not None:
        raise GenewireError("`since` goes only with a ranking of genes; here, filter by the year of publication")
    return selection


def _page(limit: int | None, offset: int) -> slice:
    if offset < 0 or (limit or 0) < 0:
        raise GenewireError("the limit and the offset cannot be negative")
    return slice(offset, None if limit is None else offset + limit)
