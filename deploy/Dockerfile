FROM python:3.11-slim-bookworm

# Kernels compiled for a generic processor are valid on every host that runs the image.
ENV PATH=/opt/genewire/bin:$PATH \
    GENEWIRE_HOME=/srv/genewire \
    GENEWIRE_CACHE=/var/cache/genewire \
    NUMBA_CPU_NAME=generic

# LightGBM, which training uses, needs OpenMP.
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 && rm -r /var/lib/apt/lists

RUN useradd --uid 10001 genewire && install -d -o genewire /srv/genewire /var/cache/genewire /passwords

COPY pyproject.toml README.md NOTICE requirements.lock /usr/src/genewire/
COPY shared /usr/src/genewire/shared
COPY services /usr/src/genewire/services
RUN python -m venv /opt/genewire \
    && /opt/genewire/bin/pip install --no-cache-dir --constraint /usr/src/genewire/requirements.lock /usr/src/genewire

USER 10001
WORKDIR /srv/genewire
# Using genewire once unpacks the starter model and compiles the kernels.
RUN export GENEWIRE_HOME="$(mktemp -d)" \
    && printf '1|t|Human BRCA1 and BRCA2 mutations in breast cancer\n1|a|\n' > "$GENEWIRE_HOME/one.pubtator" \
    && genewire run "$GENEWIRE_HOME/one.pubtator" \
    && genewire genes --disease "breast cancer" \
    && genewire enrich BRCA1 BRCA2 \
    && rm -r "$GENEWIRE_HOME"

ENTRYPOINT ["genewire"]
