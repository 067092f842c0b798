apiVersion: apps/v1
kind: Deployment
metadata:
  name: citeproof
spec:
  template:
    spec:
      containers:
        - name: service
          command: [citeproof-admission]
          resources:
            requests: {cpu: "250m", memory: 256Mi}
            # The service, and the two child processes that read store exports, each at its own limit.
            limits: {memory: 3584Mi}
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
        stream: CITEPROOF_REQUESTS
        consumer: admission-run-requested
        lagThreshold: "50"
    # Requests over HTTP make no lag.
    - type: cpu
      metricType: Utilization
      metadata: {value: "100"}
