"""Each command on a small index and on a large one, as whole processes.

python -m benchmarks.commands [PATTERN]
"""

import argparse
import re
import shlex

from benchmarks.streams import MEDLINE, REAL, local, timed

SIZES = {"small": [MEDLINE / "updatefiles/medline16n0902.xml.gz"], "large": [*REAL["genetics"], *REAL["daily"]]}
LISTED_GENES, CURATED_PAIRS = 300, 2000
QUESTIONS = [
    "status",
    "search TP53",
    "search --disease cancer",
    "search TP53 --disease cancer --topic mutation",
    "genes --disease cancer",
    "genes --chemical cisplatin",
    "genes --topic mutation",
    "associated TP53",
    "known --list {genes} --disease cancer",
    "enrich --list {genes}",
    "ground --list {genes}",
    "curate queue",
    "changes --types all",
    *(
        f"export --types all --format {layout} -o {{folder}}/export"
        for layout in ("tsv", "parquet", "jsonl", "pubtator", "biocxml", "biocjson")
    ),
    "export --format associations -o {folder}/export",
    "export --format network -o {folder}/export",
]
"""Each is timed at its second use, when the digest has been made and the files are in memory."""
WRITES = [
    "curate import {pairs} --curator benchmark",
    "curate reject {pmid} {gene} --curator benchmark",
    "curate export --format pubtator -o {folder}/export",
    "run {full_texts}",
    "unload {full_texts}",
]
"""Each is timed once, in this order. The index is rescored last."""


def inputs(cluster):
    """What the commands' placeholders stand for."""
    _, *rows = cluster.command("export", "--format", "gene2pubmed").stdout.splitlines()
    pairs = [row.split("\t")[1:3] for row in rows]
    genes, curated = cluster.folder / "genes.txt", cluster.folder / "pairs.tsv"
    genes.write_text("\n".join(list(dict.fromkeys(gene for gene, _ in pairs))[:LISTED_GENES]))
    curated.write_text("\n".join(["gene_id\tpmid", *map("\t".join, pairs[:CURATED_PAIRS])]))
    gene, pmid = pairs[-1]
    full_texts = MEDLINE.parent / "fulltext/pmc.tar.gz"
    return {
        "folder": cluster.folder,
        "genes": genes,
        "pairs": curated,
        "gene": gene,
        "pmid": pmid,
        "full_texts": full_texts,
    }


def seconds(paths, wanted):
    with local() as cluster:
        cluster.command("tag", "-", "--types", "all", input="BRCA1")
        times = {"run": timed(cluster.command, "run", *paths)}
        values = inputs(cluster)
        for line in filter(wanted, [*QUESTIONS, *WRITES]):
            words = [word.format(**values) for word in shlex.split(line)]
            if line in QUESTIONS:
                cluster.command(*words)
            times[line] = timed(cluster.command, *words)
        if wanted("rescore"):
            cluster.publish_other_model()
            times["rescore"] = timed(cluster.command, "rescore")
        return times


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pattern", nargs="?", default="", help="time only the commands that match this")
    wanted = re.compile(parser.parse_args().pattern).search
    small, large = (seconds(paths, wanted) for paths in SIZES.values())
    print("| command | small index, s | large index, s | times `run` of the large index |\n|---|---|---|---|")
    for line in large:
        print(f"| `{line}` | {small[line]:.2f} | {large[line]:.2f} | {large[line] / large['run']:.2f} |")


if __name__ == "__main__":
    main()
