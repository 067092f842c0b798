apiVersion: v1
kind: Service
metadata:
  name: citeproof
spec:
  selector: {app.kubernetes.io/part-of: citeproof}
  ports:
    - {name: http, port: 80, targetPort: http}
