"""Every text format that articles are written in, by name. Batches are encoded apart, so any process can do one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from genewire.documents.article import Article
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

OUTPUTS = {
    "pubtator": Output("text/plain", pubtator.write),
    "biocxml": Output("application/xml", bioc.write_xml, bioc.XML_HEADER, footer=bioc.XML_FOOTER),
    "biocjson": Output("application/json", bioc.write_json, bioc.JSON_HEADER, ",\n", "\n]}\n"),
    "jsonl": Output("application/jsonl", jsonl.write),
    "tsv": Output(_TSV, row_outputs.tsv, row_outputs.TSV_HEADER),
    "gene2pubmed": Output(_TSV, row_outputs.gene2pubmed, row_outputs.GENE2PUBMED_HEADER),
    "gene2pubtator3": Output(_TSV, row_outputs.gene2pubtator3),
}
