"""The HTTP application of one or more services."""

import warnings
from collections.abc import Awaitable, Callable, Sequence

from fastapi import FastAPI
from fastapi.responses import JSONResponse
from pydantic.warnings import UnsupportedFieldAttributeWarning
from starlette.types import Scope

from citeproof_contracts import VERSION
from citeproof_contracts.errors import Problem
from citeproof_runtime.http import problems
from citeproof_runtime.http.limits import PROBES, RequestLimits
from citeproof_runtime.http.site import SiteSettings
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import Service


def _is_probe(scope: Scope) -> bool:
    return scope["path"] in PROBES


# FastAPI silences this for each body that it wraps, but the contracts build their validators only when first used.
warnings.filterwarnings("ignore", category=UnsupportedFieldAttributeWarning)


def application(
    resources: Resources, services: Sequence[Service], faults: Callable[[], Awaitable[list[str]]]
) -> FastAPI:
    problem = {"description": "A problem", "content": {problems.MEDIA_TYPE: {"schema": Problem.model_json_schema()}}}
    app = FastAPI(
        title="citeproof",
        version=VERSION,
        docs_url=None,
        redoc_url=None,
        responses={"4XX": problem, "5XX": problem},
        # FastAPI's own spans and logs would hold each URL's query, which may be a search or a token.
        telemetry={"tracing": False, "logs": False, "auto_configure": False, "exclude": _is_probe},
    )
    # Every service with routes may read keys and sessions, so one's connections authenticate for all.
    serving = next((service for service in services if service.routers), services[0])
    app.state.database = resources.for_service(serving.name).database
    app.state.site = SiteSettings()
    app.add_middleware(RequestLimits)
    problems.install(app)
    for service in services:
        for router in service.routers:
            app.include_router(router)

    @app.get("/healthz", include_in_schema=False)
    async def alive() -> dict[str, str]:
        return {"version": VERSION}

    @app.get("/readyz", include_in_schema=False)
    async def ready() -> JSONResponse:
        found = await faults()
        return JSONResponse({"faults": found}, 503 if found else 200)

    return app
