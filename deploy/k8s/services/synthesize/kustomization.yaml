apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../template]
components:
  - ../../components/internet
  - ../../components/models
  - ../../components/providers
nameSuffix: -synthesize
labels:
  - pairs: {app.kubernetes.io/name: synthesize}
    includeSelectors: true
images:
  - {name: citeproof, newName: citeproof-synthesize, newTag: 0.1.0}
patches:
  - path: synthesize.yaml
