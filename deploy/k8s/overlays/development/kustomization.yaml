# For one node, such as kind or minikube: it brings PostgreSQL and NATS, runs one replica of each service and needs no KEDA.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: citeproof
resources: [../../all, ../../backends]
configMapGenerator:
  - name: citeproof
    literals:
      - CITEPROOF_MODEL=local
      - CITEPROOF_DATABASE_SWITCH_ROLE=true
patches:
  - target: {kind: ScaledObject}
    patch: |
      $patch: delete
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: any}
  - target: {kind: PersistentVolumeClaim}
    patch: |
      - {op: replace, path: /spec/accessModes, value: [ReadWriteOnce]}
  - target: {kind: Deployment}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 100m}
  - target: {kind: Ingress}
    patch: |
      - {op: add, path: /spec/rules/0/host, value: localhost}
