apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../template]
components:
  - ../../components/http
  - ../../components/internet
  - ../../components/models
  - ../../components/providers
nameSuffix: -gather
labels:
  - pairs: {app.kubernetes.io/name: gather}
    includeSelectors: true
images:
  - {name: citeproof, newName: citeproof-gather, newTag: 0.1.0}
patches:
  - path: gather.yaml
