apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: citeproof-migrate
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/part-of: citeproof, app.kubernetes.io/name: migrate}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53}, {port: 5432}, {port: 6432}]
