apiVersion: apps/v1
kind: StatefulSet
metadata: { name: redis }
spec:
  serviceName: redis
  selector: { matchLabels: { app: redis } }
  template:
    metadata: { labels: { app: redis } }
    spec:
      securityContext: { runAsUser: 999, runAsGroup: 999, fsGroup: 999 }
      containers:
        - name: redis
          image: redis:7
          args: [--appendonly, "yes", --maxmemory, 256mb, --maxmemory-policy, noeviction, --requirepass, $(REDISCLI_AUTH)]
          env:
            - { name: REDISCLI_AUTH, valueFrom: { secretKeyRef: { name: genewire, key: redis } } }
          readinessProbe: { exec: { command: [sh, -c, redis-cli ping | grep -q PONG] }, timeoutSeconds: 5 }
          livenessProbe: { tcpSocket: { port: 6379 }, initialDelaySeconds: 30 }
          resources: { requests: { cpu: 50m, memory: 64Mi } }
          volumeMounts: [{ name: data, mountPath: /data }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: v1
kind: Service
metadata: { name: redis }
spec: { selector: { app: redis }, ports: [{ port: 6379 }] }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: postgres }
spec:
  serviceName: postgres
  selector: { matchLabels: { app: postgres } }
  template:
    metadata: { labels: { app: postgres } }
    spec:
      terminationGracePeriodSeconds: 90
      securityContext: { runAsUser: 999, runAsGroup: 999, fsGroup: 999, fsGroupChangePolicy: OnRootMismatch }
      containers:
        - name: postgres
          image: postgres:17
          args: [postgres, -c, shared_buffers=512MB, -c, max_wal_size=4GB, -c, max_connections=200]
          env:
            - { name: POSTGRES_USER, value: genewire }
            - { name: POSTGRES_PASSWORD, valueFrom: { secretKeyRef: { name: genewire, key: postgres } } }
            - { name: PGDATA, value: /var/lib/postgresql/data/index }
          readinessProbe: { exec: { command: [pg_isready, -h, 127.0.0.1, -U, genewire] }, timeoutSeconds: 5 }
          resources: { requests: { cpu: "1", memory: 1Gi } }
          volumeMounts:
            - { name: data, mountPath: /var/lib/postgresql/data }
            - { name: shm, mountPath: /dev/shm }
      volumes:
        - { name: shm, emptyDir: { medium: Memory, sizeLimit: 256Mi } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 50Gi } } }
---
apiVersion: v1
kind: Service
metadata: { name: postgres }
spec: { selector: { app: postgres }, ports: [{ port: 5432 }] }
