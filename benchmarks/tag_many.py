"""`tag_many` and a loop over `tag` against `tag_file`, in CPU seconds: python -m benchmarks.tag_many FILE [TYPES]

The texts are those of the file's first articles. So that each way tags the same words, `tag_file` reads them from
JSON Lines, its cheapest format, without MeSH headings.
"""

import json
import sys
import tempfile
from itertools import islice
from pathlib import Path
from statistics import median

import genewire
from benchmarks.tagging_speed import cpu_seconds_of
from genewire.formats.inputs import read_citations

ARTICLES = 4000
ONE_BY_ONE = 100
REPEATS = 3


def main(source, types="gene,family"):
    pairs = [(citation.title, citation.abstract) for citation in islice(read_citations(source), ARTICLES)]
    texts = [f"{title} {abstract}" for title, abstract in pairs]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "articles.jsonl")
        records = ({"pmid": n, "title": title, "abstract": abstract} for n, (title, abstract) in enumerate(pairs, 1))
        file.write_text("".join(json.dumps(record) + "\n" for record in records))
        ways = {
            "tag_file": (len(pairs), lambda: list(genewire.tag_file(file, types=types))),
            "tag_many, pairs": (len(pairs), lambda: genewire.tag_many(pairs, types=types)),
            "tag_many, texts": (len(texts), lambda: genewire.tag_many(texts, types=types)),
            "tag in a loop": (ONE_BY_ONE, lambda: [genewire.tag(text, types=types) for text in texts[:ONE_BY_ONE]]),
        }
        genewire.tag_many(pairs, types=types)  # loads the model and fills its caches
        rounds = [[cpu_seconds_of(action) / count for count, action in ways.values()] for _ in range(REPEATS)]
    seconds = list(map(median, zip(*rounds, strict=True)))
    for name, each in zip(ways, seconds, strict=True):
        print(f"{name:<16} {each * 1000:7.3f} CPU seconds for 1,000 articles, {each / seconds[0]:5.2f} times tag_file")


if __name__ == "__main__":
    main(*sys.argv[1:])
