apiVersion: apps/v1
kind: Deployment
metadata:
  name: citeproof
spec:
  template:
    spec:
      containers:
        - name: service
          command: [citeproof-publish]
          resources:
            requests: {cpu: "250m", memory: 256Mi}
            limits: {memory: 1Gi}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: citeproof
spec:
  triggers:
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats.citeproof.svc:8222
        account: _services
        stream: CITEPROOF_WORK
        consumer: publish-stage-queued
        lagThreshold: "50"
    # Requests over HTTP make no lag.
    - type: cpu
      metricType: Utilization
      metadata: {value: "100"}
