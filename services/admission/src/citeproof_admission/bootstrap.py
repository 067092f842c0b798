"""Build the admission service: its routes, subscriptions and periodic tasks."""

from functools import partial

from citeproof_admission import inboxes, requests, sweeps, uploads
from citeproof_admission.admitting import Door
from citeproof_admission.exports.storing import purge_superseded
from citeproof_admission.routes import decisions as decision_routes
from citeproof_admission.routes import exports as export_routes
from citeproof_admission.routes import progress as progress_routes
from citeproof_admission.routes import runs as run_routes
from citeproof_admission.routes import schedules as schedule_routes
from citeproof_admission.routes import uploads as upload_routes
from citeproof_admission.routes import usage as usage_routes
from citeproof_admission.schedules import Scheduler
from citeproof_admission.watching import Watchers
from citeproof_contracts.events import TenantErased, UploadRead
from citeproof_runtime import backlog, metrics, telemetry
from citeproof_runtime.host import serve_alone
from citeproof_runtime.messaging.subscriptions import on
from citeproof_runtime.model_setup import ModelChoice
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import Chore, Service

NAME = "admission"
_HOUR = 3600


def build(resources: Resources) -> Service:
    database = resources.database
    admission = Door(resources, ModelChoice(), lambda: resources.broker.connection.is_connected)
    watcher = Watchers(resources.broker)
    sampling = Chore(metrics.SAMPLE_SECONDS, partial(backlog.sample, database))
    return Service(
        NAME,
        routers=[
            run_routes.routes(resources, admission, watcher),
            progress_routes.routes(resources, watcher),
            upload_routes.routes(resources.outbox),
            usage_routes.routes(resources),
            export_routes.routes(resources),
            decision_routes.routes(resources),
            schedule_routes.routes(resources, admission),
        ],
        subscriptions=[
            requests.subscription(admission, resources.outbox),
            on(NAME, UploadRead, partial(uploads.forget_content, database)),
            on(NAME, TenantErased, partial(inboxes.erase, resources)),
        ],
        chores=[
            Chore(resources.settings.lease_seconds, Scheduler(resources, admission).tick),
            Chore(6 * _HOUR, partial(purge_superseded, resources)),
            *([sampling] if telemetry.exports("METRICS") else []),
            Chore(resources.settings.lease_seconds, partial(inboxes.provision, resources)),
            Chore(60, partial(sweeps.fail_stuck, resources)),
            Chore(6 * _HOUR, partial(sweeps.purge_working_papers, resources)),
            Chore(6 * _HOUR, partial(uploads.forget_unread, database)),
        ],
    )


def main() -> None:
    serve_alone(NAME, build)
