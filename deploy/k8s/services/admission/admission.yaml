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
            # Room for two of the largest store exports at once.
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
        stream: CITEPROOF_REQUESTS
        consumer: admission-run-requested
        lagThreshold: "50"
    # Requests over HTTP make no lag.
    - type: cpu
      metricType: Utilization
      metadata: {value: "100"}
