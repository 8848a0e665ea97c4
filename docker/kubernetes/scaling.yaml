# Needs the Prometheus Operator and KEDA.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: kiln
spec:
  selector:
    matchLabels: {app: kiln-daemon}
  endpoints:
    - port: http
      scheme: https
      interval: 15s
      authorization:
        credentials: {name: kiln-tokens, key: metrics}
      tlsConfig:
        serverName: kiln
        ca:
          secret: {name: kiln-tls, key: ca.crt}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: kiln-worker
spec:
  scaleTargetRef: {name: kiln-worker}
  minReplicaCount: 0
  maxReplicaCount: 50
  pollingInterval: 15
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring:9090
        # Every daemon reports the whole farm, hence max. Running tasks count, so that busy workers stay.
        query: max(kiln_queue_depth{needs="any"}) + (max(kiln_queue_depth{needs="software"}) or vector(0)) + max(kiln_running_tasks)
        # Tasks for each worker: its two slots, twice over.
        threshold: "4"
        # Missing metrics are then an error, which leaves the workers as they are, and not an idle farm.
        ignoreNullValues: "false"
