apiVersion: apps/v1
kind: Deployment
metadata:
  name: citeproof
spec:
  template:
    spec:
      containers:
        - name: service
          command: [citeproof-synthesize]
          resources:
            requests: {cpu: "250m", memory: 1Gi}
            limits: {memory: 2Gi}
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
        consumer: synthesize-stage-queued
        lagThreshold: "12"
