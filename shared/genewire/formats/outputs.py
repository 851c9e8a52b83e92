"""Every text format that articles are written in, by name. Batches are encoded apart, so any process can do one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from genewire.documents.article import Article
from genewire.documents.concepts import DEFAULT_TYPES, GENE, EntityType
from genewire.errors import GenewireError
from genewire.formats import bioc, jsonl, pubtator, row_outputs


@dataclass(frozen=True)
class Output:
    media_type: str
    article: Callable[[Article], str]
    header: str = ""
    separator: str = ""
    footer: str = ""

    def encode(self, articles: Sequence[Article]) -> bytes:
        return self.separator.join(map(self.article, articles)).encode(errors="replace")

    def join(self, encoded: Iterable[bytes]) -> Iterator[bytes]:
        """A whole file from encoded batches. Nothing comes before the first, so an early error leaves no output."""
        started = False
        for batch in filter(None, encoded):
            yield (self.separator if started else self.header).encode() + batch
            started = True
        yield (self.footer if started else self.header + self.footer).encode()

    def write(self, batches: Iterable[Sequence[Article]]) -> Iterator[bytes]:
        return self.join(map(self.encode, batches))


_TSV = "text/tab-separated-values"


def refuse_empty(output: str, types: Sequence[EntityType]) -> None:
    """Raises if the format can hold none of the types."""
    if output in ("gene2pubmed", "network") and GENE not in types:
        raise GenewireError(f"the format {output} holds only genes, which are not among the types asked for")


def outputs_for(types: Sequence[EntityType], curated: bool = False) -> dict[str, Output]:
    """The writers of articles that hold these types, and that may be `curated`."""
    header = "\t".join(row_outputs.columns(types, curated)) + "\n"
    return {
        "pubtator": Output("text/plain", partial(pubtator.write, types)),
        "biocxml": Output("application/xml", partial(bioc.write_xml, types), bioc.XML_HEADER, footer=bioc.XML_FOOTER),
        "biocjson": Output("application/json", partial(bioc.write_json, types), bioc.JSON_HEADER, ",\n", "\n]}\n"),
        "jsonl": Output("application/jsonl", jsonl.write),
        "tsv": Output(_TSV, partial(row_outputs.tsv, types, curated), header),
        "gene2pubmed": Output(_TSV, row_outputs.gene2pubmed, row_outputs.GENE2PUBMED_HEADER),
        "gene2pubtator3": Output(_TSV, partial(row_outputs.gene2pubtator3, types)),
    }


OUTPUTS = outputs_for(DEFAULT_TYPES)
