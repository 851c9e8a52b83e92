# `docker compose up -d` starts everything. docs/deploy.md lists the settings, which go in .env.
name: genewire

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

x-timing: &timing
  interval: 10s
  timeout: 5s
  retries: 6
  start_period: 60s

x-genewire: &genewire
  <<: *service
  image: genewire
  pull_policy: never
  init: true
  entrypoint:
    - sh
    - -c
    - >-
      PGPASSWORD=$$(cat /passwords/postgres)
      GENEWIRE_BROKER=redis://:$$(cat /passwords/redis)@redis:6379/0
      exec genewire "$$@"
    - genewire
  environment:
    GENEWIRE_DB: postgresql://genewire@postgres:5432/genewire
    GENEWIRE_METRICS: 0.0.0.0:9100
    GENEWIRE_SOURCE: ${GENEWIRE_SOURCE:-}
    GENEWIRE_BASELINE: ${GENEWIRE_BASELINE:-}
    GENEWIRE_FULL_TEXT: ${GENEWIRE_FULL_TEXT:-}
    GENEWIRE_FULL_TEXT_SOURCE: ${GENEWIRE_FULL_TEXT_SOURCE:-}
    GENEWIRE_FULL_TEXT_SPECIES: ${GENEWIRE_FULL_TEXT_SPECIES:-}
    GENEWIRE_FULL_TEXT_GENES: ${GENEWIRE_FULL_TEXT_GENES:-}
    GENEWIRE_NON_COMMERCIAL: ${GENEWIRE_NON_COMMERCIAL:-}
    GENEWIRE_MAX_BACKLOG: ${GENEWIRE_MAX_BACKLOG:-}
    GENEWIRE_LEARN_DAYS: ${GENEWIRE_LEARN_DAYS:-}
    GENEWIRE_LEARN_FILES: ${GENEWIRE_LEARN_FILES:-}
    GENEWIRE_LEARN_SELF_TRAINING: ${GENEWIRE_LEARN_SELF_TRAINING:-}
    GENEWIRE_LEARN_GOLD: ${GENEWIRE_LEARN_GOLD:-}
    GENEWIRE_LEARN_GENE2PUBMED: ${GENEWIRE_LEARN_GENE2PUBMED:-}
    # The proxies whose X-Forwarded-Proto `web` believes. Even one on this host arrives from Docker's network.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.0/8,10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,100.64.0.0/10,::1,fc00::/7}
  volumes: ["home:/srv/genewire", "passwords:/passwords:ro"]
  stop_grace_period: 90s
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  healthcheck:
    <<: *timing
    test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:9100/healthz')"]

x-after-passwords: &after-passwords
  passwords: { condition: service_completed_successfully }

services:
  # Builds the image, and draws each password the first time.
  passwords:
    <<: *service
    image: genewire
    pull_policy: never
    build: { context: ., dockerfile: deploy/Dockerfile }
    restart: "no"
    entrypoint: [sh, -ec]
    command:
      - |
        for name in postgres redis grafana; do
          [ -s /passwords/$$name ] || python -c 'import secrets; print(secrets.token_hex(24))' > /passwords/$$name
        done
    volumes: ["passwords:/passwords"]

  redis:
    <<: *service
    image: redis:7
    user: redis
    entrypoint: [sh, -c, 'exec redis-server "$$@" --requirepass "$$(cat /passwords/redis)"', redis-server]
    command: [--appendonly, "yes", --maxmemory, 256mb, --maxmemory-policy, noeviction]
    volumes: ["redis:/data", "passwords:/passwords:ro"]
    depends_on: *after-passwords
    healthcheck:
      <<: *timing
      test: [CMD-SHELL, 'REDISCLI_AUTH=$$(cat /passwords/redis) redis-cli -p 6379 ping | grep -q PONG']

  postgres:
    <<: *service
    image: postgres:17
    command: [postgres, -c, shared_buffers=512MB, -c, max_wal_size=4GB, -c, max_connections=200]
    environment:
      POSTGRES_USER: genewire
      POSTGRES_PASSWORD_FILE: /passwords/postgres
    shm_size: 256mb
    volumes: ["postgres:/var/lib/postgresql/data", "passwords:/passwords:ro"]
    stop_grace_period: 90s
    depends_on: *after-passwords
    healthcheck:
      <<: *timing
      # Over TCP, because the server that first sets up the database listens on a socket only.
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, genewire]

  migrate:
    <<: *genewire
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck: { disable: true }

  feed:
    <<: *genewire
    command: [follow]

  parse:
    <<: *genewire
    command: [worker, parse]

  tag:
    <<: *genewire
    command: [worker, tag]

  score:
    <<: *genewire
    command: [worker, score]

  train:
    <<: *genewire
    command: [worker, train]

  monitor:
    <<: *genewire
    command: [monitor]

  web:
    <<: *genewire
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:${GENEWIRE_WEB_PORT:-8000}:8000"]
    healthcheck:
      <<: *timing
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]

  # For `docker compose run --rm cli status` and any other command.
  cli:
    <<: *genewire
    profiles: [cli]
    restart: "no"
    healthcheck: { disable: true }

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=90d
      - --storage.tsdb.retention.size=2GB
    volumes: ["./deploy/prometheus:/etc/prometheus:ro,z", "prometheus:/prometheus"]
    healthcheck:
      <<: *timing
      test: [CMD, wget, -qO-, "http://127.0.0.1:9090/-/ready"]

  alertmanager:
    <<: *service
    image: prom/alertmanager:v0.28.1
    entrypoint: [sh, /etc/prometheus/alertmanager.sh]
    command: [--storage.path=/alertmanager]
    environment:
      GENEWIRE_ALERT_WEBHOOK: ${GENEWIRE_ALERT_WEBHOOK:-}
    volumes: ["./deploy/prometheus:/etc/prometheus:ro,z", "alertmanager:/alertmanager"]
    healthcheck:
      <<: *timing
      test: [CMD, wget, -qO-, "http://127.0.0.1:9093/-/ready"]

  grafana:
    <<: *service
    image: grafana/grafana:11.6.16
    env_file: deploy/grafana/settings.env
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /passwords/grafana
    ports: ["127.0.0.1:${GENEWIRE_GRAFANA_PORT:-3000}:3000"]
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro,z
      - grafana:/var/lib/grafana
      - passwords:/passwords:ro
    depends_on: *after-passwords
    healthcheck:
      <<: *timing
      test: [CMD, wget, -qO-, "http://127.0.0.1:3000/api/health"]

volumes:
  home:
  passwords:
  redis:
  postgres:
  prometheus:
  alertmanager:
  grafana:
