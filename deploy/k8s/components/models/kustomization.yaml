# For a service that runs local models. They are fetched before it starts, and it can only read them.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: deployment.yaml
