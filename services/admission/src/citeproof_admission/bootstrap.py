"""Build the admission service: its routes, subscriptions and periodic tasks."""

from functools import partial

from citeproof_admission import backlog, outcome_consumers, run_deletion, sweeps, upload_bodies, uploads
from citeproof_admission.admission import Admission
from citeproof_admission.exports.storage import purge_superseded
from citeproof_admission.request_events import RequestEvents
from citeproof_admission.routes import decisions as decision_routes
from citeproof_admission.routes import exports as export_routes
from citeproof_admission.routes import progress as progress_routes
from citeproof_admission.routes import rechecks as recheck_routes
from citeproof_admission.routes import runs as run_routes
from citeproof_admission.routes import schedules as schedule_routes
from citeproof_admission.routes import uploads as upload_routes
from citeproof_admission.routes import usage as usage_routes
from citeproof_admission.run_watcher import RunWatcher
from citeproof_admission.schedules import Scheduler, follow_renamed_collection
from citeproof_contracts.events import (
    CollectionRenamed,
    ItemDecided,
    ProposalCreated,
    ProposalDecided,
    RunAccepted,
    RunCancelled,
    RunFailed,
    RunRejected,
    RunRequested,
    StageQueued,
    TenantErased,
    UploadRead,
    UploadReceived,
    UploadsDeleted,
)
from citeproof_models.model_settings import ModelSettings
from citeproof_runtime import metrics, telemetry
from citeproof_runtime.host import run_service
from citeproof_runtime.messaging.router import EventRouter
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import PeriodicTask, Service

NAME = "admission"
_HOUR = 3600


def build(resources: Resources) -> Service:
    resources = resources.for_service(NAME)
    database = resources.database
    admission = Admission(resources, ModelSettings(), lambda: resources.broker.connection.is_connected)
    watcher = RunWatcher(resources.broker)
    sampling = PeriodicTask(metrics.SAMPLE_SECONDS, partial(backlog.update_gauges, database))
    requests = RequestEvents(admission, resources.outbox)
    export_readers = export_routes.ExportReaders()

    events = EventRouter(resources, NAME)
    events.add_subscriber(RunRequested, requests.admit, decoder=requests.decode, concurrency=64)
    events.add_subscriber(UploadRead, partial(uploads.clear_content, database))
    events.add_subscriber(CollectionRenamed, partial(follow_renamed_collection, database))
    events.add_subscriber(TenantErased, partial(outcome_consumers.erase, resources))
    events.add_publishers(StageQueued, UploadReceived, UploadsDeleted)
    events.add_publishers(
        RunAccepted, RunRejected, RunFailed, RunCancelled, ItemDecided, ProposalCreated, ProposalDecided
    )

    return Service(
        NAME,
        events,
        routers=[
            run_routes.routes(resources, admission, watcher),
            run_routes.ending_routes(resources),
            recheck_routes.routes(database, admission),
            progress_routes.routes(resources, watcher),
            upload_routes.routes(resources, admission.storage),
            upload_routes.batch_routes(resources, admission.storage),
            usage_routes.routes(resources),
            export_routes.routes(resources, admission.storage, export_readers),
            decision_routes.routes(resources),
            schedule_routes.routes(resources, admission),
        ],
        periodic_tasks=[
            PeriodicTask(resources.settings.lease_seconds, Scheduler(resources, admission).tick),
            PeriodicTask(6 * _HOUR, partial(purge_superseded, resources)),
            *([sampling] if telemetry.is_exporting("METRICS") else []),
            PeriodicTask(resources.settings.lease_seconds, partial(outcome_consumers.provision, resources)),
            PeriodicTask(resources.settings.lease_seconds / 3, partial(uploads.republish_unread, resources)),
            PeriodicTask(60, partial(sweeps.fail_stuck, resources)),
            PeriodicTask(_HOUR, partial(run_deletion.delete_expired, resources)),
            PeriodicTask(6 * _HOUR, partial(sweeps.purge_stage_results, resources)),
            PeriodicTask(6 * _HOUR, partial(uploads.delete_unread, database)),
            PeriodicTask(6 * _HOUR, partial(upload_bodies.delete_abandoned, database)),
        ],
        closers=[export_readers.close],
    )


def main() -> None:
    run_service(NAME, build)
