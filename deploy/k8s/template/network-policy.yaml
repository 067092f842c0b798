# Nothing comes in. Services never call each other, and port 8000 is not among those that they may reach.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: citeproof
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/part-of: citeproof}
  policyTypes: [Ingress, Egress]
  egress:
    # DNS, PostgreSQL, PgBouncer, NATS and OTLP, wherever they run.
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53}
        - {port: 5432}
        - {port: 6432}
        - {port: 4222}
        - {port: 4318}
