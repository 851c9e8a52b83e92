# `kubectl apply -k deploy`, once the image and the secret exist: see docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: genewire

resources:
  - kubernetes/genewire.yaml
  - kubernetes/stores.yaml
  - kubernetes/monitoring.yaml

images:
  - name: genewire
    newName: registry.example.org/genewire
    newTag: 0.3.0

patches:
  - path: kubernetes/pod.yaml
    target: { kind: Deployment, labelSelector: image=genewire }

configMapGenerator:
  - name: settings
    literals:
      - GENEWIRE_SOURCE=
      - GENEWIRE_BASELINE=
      - GENEWIRE_FULL_TEXT=
      # Enough to keep the most workers of kubernetes/autoscaling.yaml busy.
      - GENEWIRE_MAX_BACKLOG=200
      # The proxies whose X-Forwarded-Proto `web` believes.
      - FORWARDED_ALLOW_IPS=127.0.0.0/8,10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,100.64.0.0/10,::1,fc00::/7
  - name: prometheus
    files: [prometheus/prometheus.yml, prometheus/alerts.yml, prometheus/alertmanager.sh]
  - name: grafana
    envs: [grafana/settings.env]
  - name: grafana-datasources
    files: [grafana/provisioning/datasources/prometheus.yml]
  - name: grafana-dashboards
    files: [grafana/provisioning/dashboards/genewire.yml, grafana/provisioning/dashboards/genewire.json]
