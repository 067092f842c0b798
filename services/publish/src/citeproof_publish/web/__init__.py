"""The web page. It is rendered here, and changes things only through the public API, which the browser calls."""

from fastapi import APIRouter

from citeproof_publish.web import approvals, assets, documents, home, market, runs, sign_in, team
from citeproof_runtime.resources import Resources


def routers(resources: Resources) -> list[APIRouter]:
    database = resources.database
    return [
        home.routes(resources),
        *(routes(database) for routes in (runs.routes, documents.routes, approvals.routes, sign_in.routes)),
        sign_in.api_routes(database),
        market.routes(database),
        team.routes(database),
        assets.routes(),
    ]
