"""The route table as a Kubernetes Ingress, and as the compose file's nginx."""

from citeproof_contracts.routes import ROUTES

_INGRESS = """\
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
"""
_PATH = """\
          - path: {prefix}
            pathType: Prefix
            backend: {{service: {{name: citeproof-{service}, port: {{name: http}}}}}}
"""
_PROXY = """\
map $uri $service {{
{rules}}}

server {{
    listen 8080;
    # Docker's name server. Asking it again finds replicas that were added or replaced.
    resolver 127.0.0.11 valid=5s;
    # A query may be a search or a token.
    access_log off;
    error_log stderr crit;
    client_max_body_size 0;

    location / {{
        proxy_pass http://$service:8000;
        proxy_http_version 1.1;
        proxy_set_header Host $http_host;
        proxy_buffering off;
        proxy_request_buffering off;
        proxy_read_timeout 300s;
    }}
}}
"""


def ingress() -> str:
    return _INGRESS + "".join(_PATH.format(prefix=prefix, service=service) for prefix, service in ROUTES.items())


def proxy() -> str:
    """nginx takes the first pattern that matches, so the longest prefix comes first."""
    longest_first = sorted(ROUTES, key=len, reverse=True)
    return _PROXY.format(rules="".join(f"    ~^{p.rstrip('/')}(/|$) {ROUTES[p]};\n" for p in longest_first))
