# For a service that reaches providers, pages or webhooks: public addresses, and none of the cluster's.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [network-policy.yaml]
