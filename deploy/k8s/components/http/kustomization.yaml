# For a service that answers requests from the ingress.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [service.yaml, network-policy.yaml]
