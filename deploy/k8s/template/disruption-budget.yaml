apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: citeproof
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/part-of: citeproof}
