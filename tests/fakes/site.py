"""A web site on loopback."""

from html import escape

from tests.fakes.server import Server


class FakeSite(Server):
    """`routes` maps a path to `(status, headers, body)`, or to a function of the request that gives those."""

    def __init__(self, host="127.0.0.1", tls=None):
        super().__init__(host, tls)
        self.routes, self.requests = {}, []

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def serve(self, path, body, content_type="text/plain; charset=utf-8", status=200, **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        self.routes[path] = status, {"content-type": content_type, **named}, body
        return self.url + path

    def article(self, path, title, *paragraphs, published=None):
        dated = f'<meta property="article:published_time" content="{published}">' if published else ""
        text = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
        page = f"<html><head><title>{escape(title)}</title>{dated}</head><body><article>{text}</article></body></html>"
        return self.serve(path, page, "text/html; charset=utf-8")

    def redirect(self, path, location):
        return self.serve(path, "", status=302, location=location)

    def handle(self, request):
        self.requests.append(request)
        route = self.routes.get(request.path, (404, {"content-type": "text/plain"}, "Not found"))
        return route(request) if callable(route) else route
