"""The files that are generated from the contracts and routes. Run this to write them; it refuses a breaking change."""

import json
import re
import sys
import warnings
from pathlib import Path

from faststream.specification import AsyncAPI
from pydantic import SecretStr

from citeproof_cli.services import SERVICES, import_bootstrap
from citeproof_contracts import VERSION, schemas
from citeproof_contracts.events import CONTENT_TYPE
from citeproof_runtime.host import Host
from citeproof_runtime.resources import Resources
from citeproof_runtime.settings import Settings
from tests.contracts.compatibility import breaks

ROOT = Path(__file__).parents[2]
SCHEMAS = "libs/contracts/schemas"
PARAMETERS = {
    "tenant": "The tenant's id. NATS permissions tie it to the client's credentials.",
    "service": "The service that is to read the event.",
}


def unconnected():
    """Return resources with dummy URLs, which is enough to build the routes."""
    return Resources.of(Settings(database_url=SecretStr("postgresql://"), broker_url=SecretStr("nats://127.0.0.1")))


def openapi():
    return Host(unconnected(), [import_bootstrap(service).build for service in SERVICES]).app.openapi()


def asyncapi():
    """Return the AsyncAPI document that FastStream makes of the five services' subscribers and publishers."""
    resources = unconnected()
    Host(resources, [import_bootstrap(service).build for service in SERVICES])
    description = (
        "Structured CloudEvents on NATS. Delivery is at least once; a repeat has the same id. "
        "Tenants use the subjects under `citeproof.v1`; the others are between the services."
    )
    with warnings.catch_warnings():
        # Several services publish the same event, on the same channel.
        warnings.filterwarnings("ignore", "Overwrite channel")
        made = AsyncAPI(resources.broker, title="citeproof", version=VERSION, description=description)
        document = made.to_specification().to_jsonable()
    # FastStream describes no parameters, and the server would be the dummy.
    del document["servers"]
    for channel in document["channels"].values():
        del channel["servers"]
        channel["parameters"] = {
            name: {"description": PARAMETERS[name]} for name in re.findall("{(.+?)}", channel["address"])
        }
    return {**document, "defaultContentType": CONTENT_TYPE}


def every_route(services=SERVICES):
    """Return each route's method and path, including the web pages."""
    routers = (router for service in services for router in import_bootstrap(service).build(unconnected()).routers)
    return [(method, route.path) for router in routers for route in router.routes for method in route.methods]


def documents():
    return {
        **{f"{SCHEMAS}/{name}.json": schema for name, schema in schemas.json_schemas().items()},
        "docs/asyncapi.json": asyncapi(),
        "docs/openapi.json": openapi(),
    }


def breaking_changes():
    current = schemas.json_schemas()
    return [
        f"{pinned.stem}: {fault}"
        for pinned in sorted((ROOT / SCHEMAS).glob("*.json"))
        for fault in breaks(json.loads(pinned.read_text()), current.get(pinned.stem, {}))
    ]


if __name__ == "__main__":
    if faults := breaking_changes():
        sys.exit("\n".join(["These changes need a new version of their contract:", *faults]))
    (ROOT / SCHEMAS).mkdir(exist_ok=True)
    for name, document in documents().items():
        (ROOT / name).write_text(json.dumps(document, indent=1, ensure_ascii=False) + "\n")
