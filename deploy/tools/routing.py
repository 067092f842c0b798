"""The route table as a Kubernetes Ingress, and as nginx in front of the compose file or of plain processes."""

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
    {listen}
    # A query may be a search or a token.
    access_log off;
    error_log stderr crit;
    client_max_body_size 0;

    location / {{
        proxy_pass http://{upstream};
        proxy_http_version 1.1;
        proxy_set_header Host $http_host;
        proxy_buffering off;
        proxy_request_buffering off;
        proxy_read_timeout 300s;
    }}
}}
"""
_IN_COMPOSE = """\
listen 8080;
    # Docker's name server. Asking it again finds replicas that were added or replaced.
    resolver 127.0.0.11 valid=5s;"""
_PORTS = {"admission": 8001, "gather": 8002, "publish": 8005}


def ingress() -> str:
    return _INGRESS + "".join(_PATH.format(prefix=prefix, service=service) for prefix, service in ROUTES.items())


def proxy() -> str:
    return _nginx(listen=_IN_COMPOSE, upstream="$service:8000")


def processes_proxy() -> str:
    upstreams = "".join(f"upstream {name} {{ server 127.0.0.1:{port}; }}\n" for name, port in _PORTS.items())
    site = _nginx(listen="listen 127.0.0.1:8000;", upstream="$service")
    return f"# Add a `server` for each further replica.\n{upstreams}\n{site}"


def _nginx(**blanks: str) -> str:
    """nginx takes the first pattern that matches, so the longest prefix comes first."""
    longest_first = sorted(ROUTES, key=len, reverse=True)
    rules = "".join(f"    ~^{p.rstrip('/')}(/|$) {ROUTES[p]};\n" for p in longest_first)
    return _PROXY.format(rules=rules, **blanks)
