apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../template]
components:
  - ../../components/http
  - ../../components/providers
nameSuffix: -admission
labels:
  - pairs: {app.kubernetes.io/name: admission}
    includeSelectors: true
images:
  - {name: citeproof, newName: citeproof-admission, newTag: 0.1.0}
patches:
  - path: admission.yaml
