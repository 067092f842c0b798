apiVersion: apps/v1
kind: Deployment
metadata:
  name: citeproof
spec:
  template:
    spec:
      containers:
        - name: service
          command: [citeproof-gather]
          resources:
            requests: {cpu: "1", memory: 1Gi}
            # Three files are parsed at once, and each reader may take 2 GB.
            limits: {memory: 8Gi}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: citeproof
spec:
  maxReplicaCount: 20
  triggers:
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats.citeproof.svc:8222
        account: _services
        stream: CITEPROOF_WORK
        consumer: gather-stage-queued
        lagThreshold: "12"
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: nats.citeproof.svc:8222
        account: _services
        stream: CITEPROOF_WORK
        consumer: gather-upload-received
        lagThreshold: "32"
