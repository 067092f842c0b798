apiVersion: apps/v1
kind: Deployment
metadata:
  name: citeproof
spec:
  template:
    spec:
      containers:
        - name: service
          command: [citeproof-verify]
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 2Gi}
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
        consumer: verify-stage-queued
        lagThreshold: "8"
