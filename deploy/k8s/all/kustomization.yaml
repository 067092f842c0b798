# The whole system but for PostgreSQL and NATS.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - ingress.yaml
  - ../migration
  - ../services/admission
  - ../services/gather
  - ../services/verify
  - ../services/synthesize
  - ../services/publish
components: [../components/model-cache]
