# Expects PostgreSQL, NATS, KEDA, a collector and the Secrets that docs/operations.md lists.
# Copy this folder, and put your own names wherever it says example.com.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: citeproof
resources: [../../all]
# Without this, all five services use the one database URL in the Secret `citeproof`.
components: [../../components/database-users]
images:
  - {name: citeproof-admission, newName: registry.example.com/citeproof-admission, newTag: 0.1.0}
  - {name: citeproof-gather, newName: registry.example.com/citeproof-gather, newTag: 0.1.0}
  - {name: citeproof-verify, newName: registry.example.com/citeproof-verify, newTag: 0.1.0}
  - {name: citeproof-synthesize, newName: registry.example.com/citeproof-synthesize, newTag: 0.1.0}
  - {name: citeproof-publish, newName: registry.example.com/citeproof-publish, newTag: 0.1.0}
configMapGenerator:
  - name: citeproof
    literals:
      - CITEPROOF_MODEL=local
      - CITEPROOF_BROKER_REPLICAS=3
      - CITEPROOF_PUBLIC_URL=https://citeproof.example.com
      - OTEL_EXPORTER_OTLP_ENDPOINT=http://collector.example.com:4318
      - OTEL_METRIC_EXPORT_INTERVAL=15000
      # Where KEDA reads the consumers' lag. In a cluster it must reach this port on every node: name a headless Service.
      - NATS_MONITORING_ENDPOINT=nats-headless.example.com:8222
patches:
  - target: {kind: Ingress}
    patch: |
      - {op: replace, path: /spec/ingressClassName, value: nginx}
      - {op: add, path: /spec/rules/0/host, value: citeproof.example.com}
      - op: add
        path: /spec/tls
        value: [{hosts: [citeproof.example.com], secretName: citeproof-tls}]
replacements:
  - source: {kind: ConfigMap, name: citeproof, fieldPath: data.NATS_MONITORING_ENDPOINT}
    targets:
      - select: {kind: ScaledObject}
        fieldPaths: ["spec.triggers.[type=nats-jetstream].metadata.natsServerMonitoringEndpoint"]
