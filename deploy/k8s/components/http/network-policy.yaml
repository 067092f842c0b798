apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ingress-to-citeproof
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/part-of: citeproof}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {citeproof-ingress: "true"}
      ports:
        - {port: 8000}
