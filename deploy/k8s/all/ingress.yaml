# Written by `make deploy-files`.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: citeproof
  # Whatever the controller, it must stream bodies of any size both ways. These say so to those built on nginx.
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: "0"
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "300"
spec:
  ingressClassName: nginx
  rules:
    - http:
        paths:
          - path: /v1/runs
            pathType: Prefix
            backend: {service: {name: citeproof-admission, port: {name: http}}}
          - path: /v1/uploads
            pathType: Prefix
            backend: {service: {name: citeproof-admission, port: {name: http}}}
          - path: /v1/usage
            pathType: Prefix
            backend: {service: {name: citeproof-admission, port: {name: http}}}
          - path: /v1/exports
            pathType: Prefix
            backend: {service: {name: citeproof-admission, port: {name: http}}}
          - path: /v1/proposals
            pathType: Prefix
            backend: {service: {name: citeproof-admission, port: {name: http}}}
          - path: /v1/schedules
            pathType: Prefix
            backend: {service: {name: citeproof-admission, port: {name: http}}}
          - path: /v1/collections
            pathType: Prefix
            backend: {service: {name: citeproof-gather, port: {name: http}}}
          - path: /v1/documents
            pathType: Prefix
            backend: {service: {name: citeproof-gather, port: {name: http}}}
          - path: /v1/readings
            pathType: Prefix
            backend: {service: {name: citeproof-gather, port: {name: http}}}
          - path: /v1/search
            pathType: Prefix
            backend: {service: {name: citeproof-gather, port: {name: http}}}
          - path: /
            pathType: Prefix
            backend: {service: {name: citeproof-publish, port: {name: http}}}
