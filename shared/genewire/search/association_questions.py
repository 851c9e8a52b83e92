"""The methods of `Index` that rank genes and concepts. Each imports its kernels when it is first called."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import Lock
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Engine

from genewire.documents.concepts import DEFAULT_TYPES, GENE, EntityType
from genewire.documents.results import first_of
from genewire.errors import GenewireError
from genewire.grounding.groundings import GeneList
from genewire.index.held_types import types_notice
from genewire.lexicon.species import Wanted
from genewire.models.model import Model
from genewire.models.type_taggers import type_names, types_named
from genewire.search.association_results import DEFAULT_PMIDS, ConceptRanking, Enrichment, GeneRanking, KnownGenes
from genewire.search.query import Query
from genewire.search.selection import DatedArticles, Selection
from genewire.text.wording import counted

if TYPE_CHECKING:
    from genewire.search.associations.association import Association
    from genewire.search.associations.digest_keeper import DigestKeeper
    from genewire.search.associations.literature import Literature

Listed = GeneList | os.PathLike[str] | Iterable[object]
"""Names or IDs, a pasted list, a data frame, the path of a file, or a list that has been read."""

NETWORK_TYPES = ("disease", "chemical", "variant")
_FILE_NAME = re.compile(r".*\.[a-z]{2,4}")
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

    def known(self, query: Query, *, listed: Listed | None = None, pmids: int | None = DEFAULT_PMIDS) -> KnownGenes:
        """Each of the query's genes, with its articles on the query's concepts or topic beside all of its articles.

        `listed` takes the place of the query's genes, and its names that are no gene's get a row too.
        """
        from genewire.search.associations.known_genes import known_genes

        if listed is not None:
            found = self._read(listed, query.species)
            query = replace(query, genes=found.gene_ids)
        elif query.genes is not None:
            found = self._read(query.genes, query.species)
        else:
            raise GenewireError("give the genes to ask about")
        selection = _undated(_with_subject(self._select(query)))
        with self._association(selection, [GENE], pooled=query.orthologs) as association:
            result = known_genes(association, found, pmids)
        if listed is not None:
            result.notes = [*found.problems(), *result.notes, *found.notes()]
        return result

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
            raise GenewireError("give types other than gene, such as disease; the network has the links between genes")
        with self._association(_undated(self._select(query)), kinds) as association:
            result = rank_concepts(association, _page(limit, offset), pmids)
            result.notes += _on_types(association.connection, kinds)
        return result

    def enrich(
        self,
        genes: Listed,
        *,
        species: Wanted = (),
        background: Listed | None = None,
        types: str | Iterable[str] = "disease,chemical",
        limit: int | None = 20,
    ) -> Enrichment:
        """The diseases and chemicals that more of these genes are named with than equally studied genes are.

        The background is by default all genes of the list's species that the index has an article on.
        Names that are no gene's are left out, and `notes` says so.
        """
        from genewire.search.associations.enrichment import enrich

        listed = self._read(genes, species)
        if not listed.gene_ids:
            raise GenewireError(_without_genes(listed, "list"))
        on_background, background_ids = [], None
        if background is not None:
            found = self._read(background, species)
            background_ids = [part.gene.gene_id for row in found.rows for part in row.parts or [row] if part.gene]
            if not background_ids:
                raise GenewireError(_without_genes(found, "background"))
            on_background = [f"In the background: {note}" for note in (*_unknown(found), *found.remarks)]
        literature, kinds = self._literature(), types_named(type_names(types))
        with self._engine.connect() as connection:
            try:
                result = enrich(connection, literature, listed.gene_ids, background_ids, kinds, _page(limit, 0).stop)
            except GenewireError as error:
                raise GenewireError(" ".join([str(error), *_unknown(listed)])) from None
            result.notes += _on_types(connection, kinds)
        species_notes = listed.species_left_out(self.model.grounder.taxa(species))
        result.notes = [*listed.problems(), *result.notes, *species_notes, *on_background, *listed.notes()]
        return result

    def _read(self, given: Listed, species: Wanted) -> GeneList:
        """A string is never taken for a path, since it may come from a request."""
        if isinstance(given, GeneList):
            return given
        grounder = self.model.grounder
        return grounder.read(given, species) if isinstance(given, os.PathLike) else grounder.resolve(given, species)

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
    def _association(
        self, selection: Selection, kinds: list[EntityType], *, pooled: bool = False
    ) -> Iterator["Association"]:
        from genewire.search.associations.association import Association

        literature = self._literature()
        with self._engine.connect() as connection:
            yield Association(connection, literature, selection, kinds, pooled=pooled)

    def _from_digest(self, connection: Connection, selection: Selection) -> DatedArticles | None:
        """For a search, which never waits for a digest."""
        literature = self._digests and self._digests.if_current(connection, self.model)
        if not literature or selection.min_confidence != literature.model.cutoff:
            return None
        from genewire.search.associations.listing import articles_of_groups

        return articles_of_groups(literature, selection)

    def _literature(self) -> "Literature":
        return self._keeper().current(self.model)

    def _keeper(self) -> "DigestKeeper":
        from genewire.search.associations.digest_keeper import DigestKeeper

        with _making_keeper:
            self._digests = self._digests or DigestKeeper(self._engine)
            return self._digests


def _on_types(connection: Connection, kinds: Iterable[EntityType]) -> list[str]:
    notice = types_notice(connection, [kind.name for kind in kinds])
    return [notice] if notice else []


def _unknown(found: GeneList) -> list[str]:
    names = [*found.unresolved, *found.dates]
    return [f"No gene was found for {counted(len(names), 'name')}{first_of(names)}."] if names else []


def _without_genes(found: GeneList, what: str) -> str:
    is_file_name = len(found.rows) == 1 and _FILE_NAME.fullmatch(found.rows[0].name)
    advice = " To read a file in Python, give a pathlib.Path." if is_file_name else ""
    return f"No gene was found in the {what}{first_of([*found.unresolved, *found.dates])}.{advice}"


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
