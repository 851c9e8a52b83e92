# What every pod of the genewire image has in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 90
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      initContainers:
        - name: migrate
          image: genewire
          args: [migrate]
          envFrom: &settings
            - configMapRef: { name: settings }
          env: &env
            - { name: PGPASSWORD, valueFrom: { secretKeyRef: { name: genewire, key: postgres } } }
            - { name: REDIS_PASSWORD, valueFrom: { secretKeyRef: { name: genewire, key: redis } } }
            - { name: GENEWIRE_DB, value: "postgresql://genewire@postgres:5432/genewire" }
            - { name: GENEWIRE_BROKER, value: "redis://:$(REDIS_PASSWORD)@redis:6379/0" }
            - { name: GENEWIRE_METRICS, value: "0.0.0.0:9100" }
          securityContext: &unprivileged
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts: &home
            - { name: home, mountPath: /srv/genewire }
      containers:
        - name: genewire
          image: genewire
          envFrom: *settings
          env: *env
          securityContext: *unprivileged
          volumeMounts: *home
          startupProbe: { tcpSocket: { port: http }, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 60 }
          readinessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 5 }
          livenessProbe: { tcpSocket: { port: http }, periodSeconds: 20, timeoutSeconds: 5 }
      volumes:
        - name: home
          persistentVolumeClaim: { claimName: home }
