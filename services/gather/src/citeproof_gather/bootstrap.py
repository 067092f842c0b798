"""Builds the gather service."""

from citeproof_contracts.events import TenantErased, UploadReceived
from citeproof_contracts.runs import Stage
from citeproof_gather import reading
from citeproof_gather.library import retention
from citeproof_gather.library.catalog import Catalog
from citeproof_gather.library.library import Library
from citeproof_gather.library.routes import collection_routes, document_routes
from citeproof_gather.library.settings import SearchSettings
from citeproof_gather.market.ranks import Ranks
from citeproof_gather.search.embedding import Embedder
from citeproof_gather.tools import Tools
from citeproof_gather.web import Web
from citeproof_models import journal
from citeproof_models.gateway import Gateway
from citeproof_runtime.host import serve_alone
from citeproof_runtime.messaging.subscriptions import on
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import Chore, Service
from citeproof_runtime.stages.kinds import by_kind

NAME = "gather"
_UPLOADS_AT_ONCE = 32
_HOUR = 3_600


def build(resources: Resources) -> Service:
    database, settings = resources.database, SearchSettings()
    gateway = Gateway(resources)
    web = Web(resources, gateway)
    library = Library(resources, web.page, settings)
    catalog, intake = Catalog(database, settings), library.intake
    dependencies = Tools(resources, library, gateway, web, Ranks(resources, gateway))
    chores = [
        Chore(_HOUR, dependencies.ranks.purge),
        Chore(10, lambda: retention.sweep(database)),
        Chore(60, library.forget),
        Chore(_HOUR, lambda: retention.purge(database, resources.clock())),
        Chore(_HOUR, lambda: journal.purge(database, resources.clock())),
        Chore(_HOUR, web.purge),
    ]
    if settings.embeddings:
        chores.append(Chore(0, Embedder(database, library).catch_up))
    return Service(
        NAME,
        stages=by_kind("citeproof_gather.kinds", dependencies, *(stage for stage in Stage if stage.service == NAME)),
        routers=[document_routes(library, catalog), collection_routes(library, catalog)],
        subscriptions=[
            on(NAME, UploadReceived, intake.handle, concurrency=_UPLOADS_AT_ONCE, republish=intake.republish),
            on(NAME, TenantErased, lambda *_: library.forget()),
        ],
        chores=chores,
        closers=[dependencies.ranks.close, web.close, gateway.close, reading.close],
    )


def main() -> None:
    serve_alone(NAME, build)
