apiVersion: apps/v1
kind: StatefulSet
metadata: { name: prometheus }
spec:
  serviceName: prometheus
  selector: { matchLabels: { app: prometheus } }
  template:
    metadata: { labels: { app: prometheus } }
    spec:
      securityContext: { runAsUser: 65534, fsGroup: 65534 }
      containers:
        - name: prometheus
          image: prom/prometheus:v3.5.0
          args:
            - --config.file=/etc/prometheus/prometheus.yml
            - --storage.tsdb.path=/prometheus
            - --storage.tsdb.retention.time=90d
            - --storage.tsdb.retention.size=2GB
          readinessProbe: { httpGet: { path: /-/ready, port: 9090 } }
          livenessProbe: { httpGet: { path: /-/healthy, port: 9090 }, initialDelaySeconds: 60 }
          resources: { requests: { cpu: 50m, memory: 128Mi } }
          volumeMounts:
            - { name: config, mountPath: /etc/prometheus }
            - { name: data, mountPath: /prometheus }
      volumes:
        - { name: config, configMap: { name: prometheus } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 3Gi } } }
---
apiVersion: v1
kind: Service
metadata: { name: prometheus }
spec: { selector: { app: prometheus }, ports: [{ port: 9090 }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: alertmanager }
spec:
  selector: { matchLabels: { app: alertmanager } }
  template:
    metadata: { labels: { app: alertmanager } }
    spec:
      containers:
        - name: alertmanager
          image: prom/alertmanager:v0.28.1
          command: [sh, /etc/prometheus/alertmanager.sh, --storage.path=/alertmanager]
          env:
            - name: GENEWIRE_ALERT_WEBHOOK
              valueFrom: { secretKeyRef: { name: genewire, key: webhook, optional: true } }
          readinessProbe: { httpGet: { path: /-/ready, port: 9093 } }
          livenessProbe: { httpGet: { path: /-/healthy, port: 9093 }, initialDelaySeconds: 30 }
          resources: { requests: { cpu: 10m, memory: 64Mi } }
          volumeMounts: [{ name: config, mountPath: /etc/prometheus }]
      volumes:
        - { name: config, configMap: { name: prometheus } }
---
apiVersion: v1
kind: Service
metadata: { name: alertmanager }
spec: { selector: { app: alertmanager }, ports: [{ port: 9093 }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: grafana }
spec:
  selector: { matchLabels: { app: grafana } }
  template:
    metadata: { labels: { app: grafana } }
    spec:
      containers:
        - name: grafana
          image: grafana/grafana:11.6.16
          envFrom:
            - configMapRef: { name: grafana }
          env:
            - { name: GF_SECURITY_ADMIN_PASSWORD, valueFrom: { secretKeyRef: { name: genewire, key: grafana } } }
          readinessProbe: { httpGet: { path: /api/health, port: 3000 } }
          livenessProbe: { httpGet: { path: /api/health, port: 3000 }, initialDelaySeconds: 120 }
          resources: { requests: { cpu: 100m, memory: 512Mi } }
          volumeMounts:
            - { name: datasources, mountPath: /etc/grafana/provisioning/datasources }
            - { name: dashboards, mountPath: /etc/grafana/provisioning/dashboards }
      volumes:
        - { name: datasources, configMap: { name: grafana-datasources } }
        - { name: dashboards, configMap: { name: grafana-dashboards } }
---
apiVersion: v1
kind: Service
metadata: { name: grafana }
spec: { selector: { app: grafana }, ports: [{ port: 3000 }] }
