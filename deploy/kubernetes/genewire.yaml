# pod.yaml adds the image, the settings, the volume and the probes. docs/deploy.md gives the measured memory.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: home }
spec:
  accessModes: [ReadWriteMany]
  resources: { requests: { storage: 20Gi } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: feed, labels: { image: genewire } }
spec:
  strategy: { type: Recreate } # only one feed may run
  selector: { matchLabels: { app: feed } }
  template:
    metadata: { labels: { app: feed } }
    spec:
      containers:
        - name: genewire
          args: [follow]
          ports: [{ name: http, containerPort: 9100 }]
          resources: { requests: { cpu: 100m, memory: 192Mi } }
---
apiVersion: v1
kind: Service
metadata: { name: feed }
spec: { clusterIP: None, selector: { app: feed }, ports: [{ port: 9100 }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: parse, labels: { image: genewire } }
spec:
  selector: { matchLabels: { app: parse } }
  template:
    metadata: { labels: { app: parse } }
    spec:
      containers:
        - name: genewire
          args: [worker, parse]
          ports: [{ name: http, containerPort: 9100 }]
          resources: { requests: { cpu: "1", memory: 384Mi } }
---
apiVersion: v1
kind: Service
metadata: { name: parse }
spec: { clusterIP: None, selector: { app: parse }, ports: [{ port: 9100 }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: tag, labels: { image: genewire } }
spec:
  selector: { matchLabels: { app: tag } }
  template:
    metadata: { labels: { app: tag } }
    spec:
      containers:
        - name: genewire
          args: [worker, tag]
          ports: [{ name: http, containerPort: 9100 }]
          resources: { requests: { cpu: "1", memory: 768Mi } }
---
apiVersion: v1
kind: Service
metadata: { name: tag }
spec: { clusterIP: None, selector: { app: tag }, ports: [{ port: 9100 }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: score, labels: { image: genewire } }
spec:
  selector: { matchLabels: { app: score } }
  template:
    metadata: { labels: { app: score } }
    spec:
      containers:
        - name: genewire
          args: [worker, score]
          ports: [{ name: http, containerPort: 9100 }]
          resources: { requests: { cpu: "1", memory: 640Mi } }
---
apiVersion: v1
kind: Service
metadata: { name: score }
spec: { clusterIP: None, selector: { app: score }, ports: [{ port: 9100 }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: train, labels: { image: genewire } }
spec:
  selector: { matchLabels: { app: train } }
  template:
    metadata: { labels: { app: train } }
    spec:
      containers:
        - name: genewire
          args: [worker, train]
          ports: [{ name: http, containerPort: 9100 }]
          resources: { requests: { cpu: "1", memory: 2Gi } }
---
apiVersion: v1
kind: Service
metadata: { name: train }
spec: { clusterIP: None, selector: { app: train }, ports: [{ port: 9100 }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: monitor, labels: { image: genewire } }
spec:
  selector: { matchLabels: { app: monitor } }
  template:
    metadata: { labels: { app: monitor } }
    spec:
      containers:
        - name: genewire
          args: [monitor]
          ports: [{ name: http, containerPort: 9100 }]
          resources: { requests: { cpu: 50m, memory: 128Mi } }
---
apiVersion: v1
kind: Service
metadata: { name: monitor }
spec: { clusterIP: None, selector: { app: monitor }, ports: [{ port: 9100 }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, labels: { image: genewire } }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - name: genewire
          args: [serve, --host, 0.0.0.0, --port, "8000"]
          ports: [{ name: http, containerPort: 8000 }]
          resources: { requests: { cpu: 250m, memory: 1536Mi } }
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec: { selector: { app: web }, ports: [{ port: 8000 }] }
