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
    newTag: 0.2.0

patches:
  - path: kubernetes/pod.yaml
    target: { kind: Deployment, labelSelector: image=genewire }

configMapGenerator:
  - name: settings
    literals:
      - GENEWIRE_SOURCE=
      - GENEWIRE_BASELINE=
  - name: prometheus
    files: [prometheus/prometheus.yml, prometheus/alerts.yml, prometheus/alertmanager.sh]
  - name: grafana
    envs: [grafana/settings.env]
  - name: grafana-datasources
    files: [grafana/provisioning/datasources/prometheus.yml]
  - name: grafana-dashboards
    files: [grafana/provisioning/dashboards/genewire.yml, grafana/provisioning/dashboards/genewire.json]
