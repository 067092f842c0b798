apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [job.yaml, network-policy.yaml]
images:
  - {name: citeproof-admission, newTag: 0.1.0}
  - {name: citeproof-gather, newTag: 0.1.0}
  - {name: citeproof-verify, newTag: 0.1.0}
  - {name: citeproof-synthesize, newTag: 0.1.0}
  - {name: citeproof-publish, newTag: 0.1.0}
