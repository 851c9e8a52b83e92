"""A small random index, random queries, and their right answers by a few lines of plain Python."""

import random
import re
from collections import Counter
from datetime import date

import numpy as np
from sqlalchemy import update

from genewire import Index, Query
from genewire.index import schema
from genewire.index.database import open_index, writing
from genewire.index.rows import Row
from genewire.index.writes import write_rows
from genewire.settings import Settings
from tests.support.indexes import assignments_blob, citation_row

BRCA1, BRCA2, TP53, MOUSE_BRCA1, MOUSE_IL6, CFTR = 672, 675, 7157, 12189, 16193, 1080
TAX_IDS = {BRCA1: 9606, BRCA2: 9606, TP53: 9606, MOUSE_BRCA1: 10090, MOUSE_IL6: 10090, CFTR: 9606}
ORTHOLOGS = {BRCA1: [MOUSE_BRCA1], MOUSE_BRCA1: [BRCA1]}
WORDS = ["cancer", "cancers", "repair", "liver", "of", "a", "β"]
DAY = 86400


class Topic(str):
    """Text that also knows whether it `matches` a title and abstract, and whether a title `shows` its words."""

    def __new__(cls, text, matches, shows):
        made = super().__new__(cls, text)
        made.matches, made.shows = matches, shows
        return made


def phrase(*words):
    def has(text, words):
        return bool(re.search(" " + " ".join(words).replace("*", r"\w*") + " ", f" {text.lower()} "))

    return Topic(
        f'"{" ".join(words)}"' if len(words) > 1 else words[0],
        lambda *texts: any(has(text, words) for text in texts),
        lambda title: all(has(title, [word]) for word in words),
    )


def random_topic(pick, depth=2):
    if not depth or pick.random() < 0.35:
        return phrase(*pick.choices([*WORDS, "canc*", "absent"], k=pick.choice([1, 1, 2, 2, 3])))
    parts = [random_topic(pick, depth - 1) for _ in range(2)]
    if pick.random() < 0.25:
        return Topic(f"(NOT {parts[0]})", lambda *texts: not parts[0].matches(*texts), None)
    operator, combine = pick.choice([(" ", all), (" AND ", all), (" OR ", any)])
    wanted = [part for part in parts if part.shows]
    return Topic(
        f"({operator.join(parts)})",
        lambda *texts: combine(part.matches(*texts) for part in parts),
        (lambda title: combine(part.shows(title) for part in wanted)) if wanted else None,
    )


def random_queries(count, seed=1):
    pick = random.Random(seed)
    for _ in range(count):
        genes = pick.sample(list(TAX_IDS), pick.choice([0, 1, 1, 2, 3]))
        rare = {
            "all_genes": True,
            "orthologs": True,
            "min_confidence": pick.choice([0.1, 0.7, 0.701]),
            "year_from": 2020,
            "year_to": 2020,
            "reviews": pick.random() < 0.5,
            "retracted": pick.random() < 0.5,
            "mesh": "DNA repair",
            "since": date(1970, 1, pick.randrange(2, 7)),
        }
        yield Query(
            genes=genes or None,
            species=() if genes else pick.choice([(), (10090,)]),
            topic=pick.choice(["", random_topic(pick)]),
            order=pick.choice(["relevance", "relevance", "newest", "indexed"]),
            **{name: value for name, value in rare.items() if pick.random() < 0.15},
        )


class World:
    """An index, and what was put in it: by PMID, the citation's fields and each gene's (confidence, subject, day)."""

    def __init__(self, home, url):
        self.engine = open_index(Settings(home, url), create=True)
        self.index = Index(home, url)
        self.articles = {}
        self.rank = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.index.close()
        self.engine.dispose()

    def fill(self):
        pick = random.Random(0)
        articles = {}
        for pmid in range(1, 121):
            fields = {
                "title": " ".join(pick.choices(WORDS, k=3)).capitalize(),
                "abstract": " ".join(pick.choices(WORDS, k=pick.randrange(12))),
                "year": pick.choice([None, 2019, 2020, 2021]),
                "publication_types": pick.choice([(), (), ("Review",), ("Retracted Publication",)]),
                "mesh": pick.choice([(), ("Dna Repair",)]),
            }
            genes = {
                gene: (pick.choice([0.2, 0.45, 0.7, 0.9]), pick.choice([0.1, 0.5, 0.8]), pick.randrange(1, 6))
                for gene in pick.sample([gene for gene in TAX_IDS if gene != CFTR], pick.randrange(5))
            }
            articles[pmid] = fields, genes
        self.put(articles)
        self.backdate()
        return self

    def put(self, articles):
        """None deletes."""
        self.rank += 2
        rows = [
            self._row(pmid, *given) if given else Row(pmid, 1, self.rank, 1, 0, True)
            for pmid, given in articles.items()
        ]
        with writing(self.engine) as connection:
            write_rows(connection, rows)
        self.articles = {pmid: given for pmid, given in (self.articles | articles).items() if given}

    def _row(self, pmid, fields, genes):
        row = citation_row(pmid, dict.fromkeys(genes, 0), rank=self.rank, **fields)
        packed = [(0, gene, TAX_IDS[gene], 1, np.nan, *genes[gene][:2]) for gene in sorted(genes)]
        row.assignments = assignments_blob(packed)
        row.review = "Review" in fields.get("publication_types", ())
        return row

    def backdate(self):
        row = schema.assignments.c
        with writing(self.engine) as connection:
            for pmid, (_, genes) in self.articles.items():
                for gene, (*_, day) in genes.items():
                    same = (row.pmid == pmid, row.gene_id == gene)
                    connection.execute(update(schema.assignments).where(*same).values(first_indexed=day * DAY))

    def matches(self, query):
        """By PMID, in order: the genes that match."""
        groups = [{gene, *(ORTHOLOGS.get(gene, []) if query.orthologs else [])} for gene in query.genes or ()]
        wanted = set().union(*groups) or {g for g, tax in TAX_IDS.items() if tax in query.species or not query.species}
        cutoff = query.min_confidence or self.index.model.cutoff
        found = []
        for pmid, (fields, genes) in self.articles.items():
            own = {gene: values for gene, values in genes.items() if gene in wanted and values[0] >= cutoff}
            last, year = max((day for *_, day in own.values()), default=0), fields["year"] or 0
            if (
                own
                and (not query.all_genes or all(group & own.keys() for group in groups))
                and (query.year_from is None or year >= query.year_from)
                and (query.year_to is None or 0 < year <= query.year_to)
                and query.reviews in (None, "Review" in fields["publication_types"])
                and query.retracted in (None, "Retracted Publication" in fields["publication_types"])
                and (not query.topic or query.topic.matches(fields["title"], fields["abstract"]))
                and query.mesh.title() in ("", *fields["mesh"])
                and (query.since is None or last >= query.since.day - 1)
            ):
                bonus = 0.5 if query.topic and query.topic.shows and query.topic.shows(fields["title"]) else 0
                best = max((subject + bonus, confidence) for confidence, subject, _ in own.values())
                found.append(({"relevance": best, "newest": year, "indexed": last}[query.order], pmid, set(own)))
        return {pmid: genes for _, pmid, genes in sorted(found, reverse=True)}

    def rows(self, query):
        """The (PMID, gene ID) of an exported table, in order."""
        since = query.since.day - 1 if query.since else 0
        pairs = ((pmid, gene) for pmid, genes in self.matches(query).items() for gene in genes)
        return sorted((pmid, gene) for pmid, gene in pairs if self.articles[pmid][1][gene][-1] >= since)

    def years(self, pmids):
        return Counter(filter(None, (self.articles[pmid][0]["year"] for pmid in pmids)))

    def named_with(self, query, pmids):
        """(gene ID, articles) for the other genes of these articles, the commonest first."""
        asked = {g for gene in query.genes or () for g in (gene, *ORTHOLOGS.get(gene, []) * query.orthologs)}
        genes = self.matches(Query(min_confidence=query.min_confidence))
        counts = Counter(gene for pmid in pmids for gene in genes[pmid] - asked)
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
