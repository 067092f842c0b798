apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../template]
components:
  - ../../components/http
  - ../../components/internet
nameSuffix: -publish
labels:
  - pairs: {app.kubernetes.io/name: publish}
    includeSelectors: true
images:
  - {name: citeproof, newName: citeproof-publish, newTag: 0.1.0}
patches:
  - path: publish.yaml
  - target: {kind: Deployment}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/envFrom/-
        value:
          secretRef: {name: citeproof-sign-on, optional: true}
