# Lets kustomize follow a Deployment's new name into its ScaledObject.
nameReference:
  - kind: Deployment
    fieldSpecs:
      - {kind: ScaledObject, path: spec/scaleTargetRef/name}
