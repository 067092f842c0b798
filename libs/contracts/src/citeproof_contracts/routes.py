"""Which service answers which paths. An ingress, and anything else in front of the services, is made from this."""

ROUTES = {
    "/v1/runs": "admission",
    "/v1/uploads": "admission",
    "/v1/usage": "admission",
    "/v1/exports": "admission",
    "/v1/proposals": "admission",
    "/v1/schedules": "admission",
    "/v1/collections": "gather",
    "/v1/documents": "gather",
    "/v1/readings": "gather",
    "/v1/search": "gather",
    "/": "publish",
}


def service_for(path: str) -> str:
    """Return the service for a path, by the longest prefix of whole segments, as an ingress matches."""
    return ROUTES[max((p for p in ROUTES if f"{path}/".startswith(f"{p.rstrip('/')}/")), key=len)]
