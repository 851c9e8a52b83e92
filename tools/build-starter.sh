#!/bin/sh
# Rebuilds the bundled starter model from the public data. Usage: tools/build-starter.sh DATA_FOLDER
set -eu

genes=$1/genes gold=$1/gold medline=$1/medline
GENEWIRE_HOME=$(mktemp -d)
export GENEWIRE_HOME
unset GENEWIRE_BROKER GENEWIRE_DB
trap 'rm -rf "$GENEWIRE_HOME"' EXIT

set --
for species in Homo_sapiens Mus_musculus.derived Rattus_norvegicus.derived Danio_rerio.derived \
    Drosophila_melanogaster.derived; do
    set -- "$@" --genes "$genes/$species.gene_info.gz"
done
for articles in updatefiles genetics abstracts.tsv.gz baseline; do
    set -- "$@" --articles "$medline/$articles" --unlabelled "$medline/$articles"
done
for corpus in nlm-gene gnormplus; do
    set -- "$@" --corpus "$gold/train/$corpus.pubtator" --linked-corpus "$gold/train/$corpus.pubtator"
done
for corpus in biored biored-dev; do
    set -- "$@" --other-corpus "$gold/train/$corpus.pubtator" --linked-corpus "$gold/train/$corpus.pubtator"
done

version=$(genewire train "$@" \
    --fresh genes --fresh profiles --processes 2 --no-activate \
    --exclude "$gold/test/pmids.txt" \
    --genes "$genes/hgnc_custom_download.tsv.gz" \
    --orthologs "$genes/gene_orthologs.derived.gz" \
    --gene2pubmed "$genes/gene2pubmed.human.gz" \
    --gene2accession "$genes/gene2accession.human.gz" \
    --english "$genes/american-english.txt" \
    --mesh "$genes/mesh_descriptors.tsv.gz" \
    --other-corpus "$gold/train/drugprot.pubtator.gz" \
    --other-corpus "$gold/train/bionlp-epi.pubtator.gz" \
    --partial-corpus "$gold/train/bc6pm.partial.pubtator.gz")

python -c 'import pathlib, sys; from genewire.models import starter; starter.pack(pathlib.Path(sys.argv[1]))' \
    "$GENEWIRE_HOME/models/$version"
