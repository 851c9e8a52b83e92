# Scales parse, tag and score by their backlogs. It needs KEDA, so it is applied by itself: see docs/deploy.md.
# A service gets one replica for each `threshold` of its jobs that wait or run. The largest sizes make thirty workers.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: parse, namespace: genewire }
spec:
  scaleTargetRef: { name: parse }
  minReplicaCount: 1
  maxReplicaCount: 7
  triggers:
    - type: prometheus
      metricType: AverageValue
      metadata:
        serverAddress: http://prometheus.genewire.svc:9090
        query: >-
          max(avg_over_time(genewire_queue_depth{stage="parse"}[1m]))
          + max(avg_over_time(genewire_tasks_running{stage="parse"}[1m]))
        threshold: "4" # files
        ignoreNullValues: "false" # a monitor that is down is no reason to scale in
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: tag, namespace: genewire }
spec:
  scaleTargetRef: { name: tag }
  minReplicaCount: 1
  maxReplicaCount: 12
  triggers:
    - type: prometheus
      metricType: AverageValue
      metadata:
        serverAddress: http://prometheus.genewire.svc:9090
        query: >-
          max(avg_over_time(genewire_queue_depth{stage="tag"}[1m]))
          + max(avg_over_time(genewire_tasks_running{stage="tag"}[1m]))
        threshold: "5" # batches
        ignoreNullValues: "false"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: score, namespace: genewire }
spec:
  scaleTargetRef: { name: score }
  minReplicaCount: 1
  maxReplicaCount: 11
  triggers:
    - type: prometheus
      metricType: AverageValue
      metadata:
        serverAddress: http://prometheus.genewire.svc:9090
        query: >-
          max(avg_over_time(genewire_queue_depth{stage="score"}[1m]))
          + max(avg_over_time(genewire_tasks_running{stage="score"}[1m]))
        threshold: "5" # batches
        ignoreNullValues: "false"
