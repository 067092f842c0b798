# Each service logs in as its own database role, with the URL under its name in the Secret `citeproof-database`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment, name: citeproof-admission}
    patch: |
      - {op: test, path: /spec/template/spec/containers/0/env/0/name, value: CITEPROOF_DATABASE_URL}
      - op: replace
        path: /spec/template/spec/containers/0/env/0/valueFrom/secretKeyRef
        value: {name: citeproof-database, key: admission}
  - target: {kind: Deployment, name: citeproof-gather}
    patch: |
      - {op: test, path: /spec/template/spec/containers/0/env/0/name, value: CITEPROOF_DATABASE_URL}
      - op: replace
        path: /spec/template/spec/containers/0/env/0/valueFrom/secretKeyRef
        value: {name: citeproof-database, key: gather}
  - target: {kind: Deployment, name: citeproof-verify}
    patch: |
      - {op: test, path: /spec/template/spec/containers/0/env/0/name, value: CITEPROOF_DATABASE_URL}
      - op: replace
        path: /spec/template/spec/containers/0/env/0/valueFrom/secretKeyRef
        value: {name: citeproof-database, key: verify}
  - target: {kind: Deployment, name: citeproof-synthesize}
    patch: |
      - {op: test, path: /spec/template/spec/containers/0/env/0/name, value: CITEPROOF_DATABASE_URL}
      - op: replace
        path: /spec/template/spec/containers/0/env/0/valueFrom/secretKeyRef
        value: {name: citeproof-database, key: synthesize}
  - target: {kind: Deployment, name: citeproof-publish}
    patch: |
      - {op: test, path: /spec/template/spec/containers/0/env/0/name, value: CITEPROOF_DATABASE_URL}
      - op: replace
        path: /spec/template/spec/containers/0/env/0/valueFrom/secretKeyRef
        value: {name: citeproof-database, key: publish}
