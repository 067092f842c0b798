"""Builds the gather service."""

import citeproof_documents
from citeproof_contracts.events import (
    CollectionRenamed,
    RunFailed,
    RunProgressed,
    StageQueued,
    TenantErased,
    TenantEvent,
    UploadRead,
    UploadReceived,
    UploadsDeleted,
)
from citeproof_contracts.runs import Versions
from citeproof_gather.dependencies import Dependencies
from citeproof_gather.embedding_worker import EmbeddingWorker
from citeproof_gather.kinds import STAGES_BY_KIND
from citeproof_gather.library import retention
from citeproof_gather.library.catalog import Catalog
from citeproof_gather.library.library import Library
from citeproof_gather.library.original_routes import original_routes
from citeproof_gather.library.revisions import Revisions
from citeproof_gather.library.routes import collection_routes, document_routes, member_routes, reading_routes
from citeproof_gather.library.settings import EmbeddingSettings
from citeproof_gather.market.ranks import RankLookup
from citeproof_gather.rank_gauges import update_rank_gauges
from citeproof_gather.web import Web
from citeproof_judgement import RULES_VERSION
from citeproof_models import journal
from citeproof_models.gateway import Gateway
from citeproof_models.local.catalog import fingerprint
from citeproof_models.local.loader import model_faults
from citeproof_runtime import metrics, telemetry
from citeproof_runtime.host import run_service
from citeproof_runtime.messaging.router import EventRouter
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import PeriodicTask, Service
from citeproof_runtime.stages.kinds import by_kind
from citeproof_runtime.stages.runner import StageRunner

NAME = "gather"
_UPLOADS_AT_ONCE = 32
_HOUR = 3_600


def build(resources: Resources) -> Service:
    resources = resources.for_service(NAME)
    database, settings = resources.database, EmbeddingSettings()
    gateway = Gateway(resources)
    web = Web(resources, gateway)
    library = Library(resources, web.page, settings)
    catalog, intake = Catalog(resources, settings), library.intake
    dependencies = Dependencies(resources, library, gateway, web, RankLookup(resources, gateway))
    versions = Versions(rules=int(RULES_VERSION), local_models=fingerprint())
    runner = StageRunner(resources, by_kind(STAGES_BY_KIND, dependencies), versions)

    async def drop_erased_indexes(event: TenantEvent[TenantErased]) -> None:
        """Delete the search indexes of an erased tenant."""
        await library.forget()

    async def delete_own_sources(event: TenantEvent[UploadsDeleted]) -> None:
        """Delete the documents that deleted runs had brought."""
        await retention.delete_own_sources(database, event.data.upload_ids)
        await library.forget()

    events = EventRouter(resources, NAME)
    events.add_subscriber(
        StageQueued, runner.handle, concurrency=resources.settings.concurrency, republish=runner.republish
    )
    events.add_subscriber(UploadReceived, intake.handle, concurrency=_UPLOADS_AT_ONCE)
    events.add_subscriber(UploadsDeleted, delete_own_sources)
    events.add_subscriber(TenantErased, drop_erased_indexes)
    events.add_publishers(StageQueued, RunProgressed, RunFailed, UploadRead, CollectionRenamed)

    periodic_tasks = [
        runner.lease_renewal,
        PeriodicTask(_HOUR, dependencies.ranks.purge),
        PeriodicTask(10, lambda: retention.sweep(database)),
        PeriodicTask(60, library.forget),
        PeriodicTask(10, library.indexes.wipe_removed),
        PeriodicTask(_HOUR, lambda: retention.purge(database, resources.clock())),
        # In case the broker lost an event.
        PeriodicTask(_HOUR, lambda: retention.delete_own_sources(database)),
        PeriodicTask(_HOUR, lambda: journal.purge(database, resources.clock())),
        PeriodicTask(_HOUR, web.purge),
    ]
    if telemetry.is_exporting("METRICS"):
        periodic_tasks.append(PeriodicTask(metrics.SAMPLE_SECONDS, lambda: update_rank_gauges(database)))
    if settings.embeddings:
        periodic_tasks.append(PeriodicTask(0, EmbeddingWorker(database, library).catch_up))
    return Service(
        NAME,
        events,
        routers=[
            reading_routes(database, library),
            document_routes(database, library, catalog),
            collection_routes(catalog),
            member_routes(library, catalog, Revisions(database, library)),
            original_routes(database),
        ],
        periodic_tasks=periodic_tasks,
        checks=[model_faults],
        closers=[dependencies.ranks.close, web.close, gateway.close, citeproof_documents.close, library.indexes.close],
    )


def main() -> None:
    run_service(NAME, build)
