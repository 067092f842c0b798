apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../template]
components:
  - ../../components/internet
  - ../../components/models
  - ../../components/providers
nameSuffix: -verify
labels:
  - pairs: {app.kubernetes.io/name: verify}
    includeSelectors: true
images:
  - {name: citeproof, newName: citeproof-verify, newTag: 0.1.0}
patches:
  - path: verify.yaml
