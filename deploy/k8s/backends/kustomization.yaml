# One PostgreSQL and one NATS, with no replicas and no backups: for development.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [postgres.yaml, nats.yaml, network-policy.yaml]
configMapGenerator:
  - name: nats
    files: [nats.conf, accounts.conf]
