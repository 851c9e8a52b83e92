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
RUN python -c "from genewire.models import stages; from genewire.formats import inputs; \
from genewire.models.current_model import current_model; \
from genewire.search.associations.digest import Digest; \
inputs.warm_up(); stages.warm_up(current_model()); Digest.of([])"

ENTRYPOINT ["genewire"]
