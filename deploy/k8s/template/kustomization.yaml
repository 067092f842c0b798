# What every service is made of. A folder under services/ gives it a name, an image and its resources.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, disruption-budget.yaml, network-policy.yaml, scaled-object.yaml]
configurations: [references.yaml]
