"""Build the publish service: its stage, routes, subscriptions and periodic tasks."""

from functools import partial

from citeproof_contracts.events import RunFailed, RunProgressed, RunPublished, StageQueued
from citeproof_contracts.runs import Stage
from citeproof_contracts.webhooks import WEBHOOK_EVENTS
from citeproof_publish import reports, sessions, signing_keys, tables, team, web
from citeproof_publish.exports import breakdown_routes, reviewed_routes
from citeproof_publish.exports import routes as export_routes
from citeproof_publish.removed_documents import apply_removals, apply_unrecorded_removals
from citeproof_publish.stage import VERSIONS, publish
from citeproof_publish.webhooks import routes as webhook_routes
from citeproof_publish.webhooks.client import WebhookClient
from citeproof_publish.webhooks.delivery_queue import DeliveryQueue
from citeproof_publish.webhooks.sender import WebhookSender
from citeproof_runtime.addresses import AddressChecker, AddressSettings, NetworkSettings
from citeproof_runtime.host import run_service
from citeproof_runtime.messaging.router import EventRouter
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import PeriodicTask, Service
from citeproof_runtime.stages.runner import StageRunner

NAME = "publish"
_HOUR = 3600


def build(resources: Resources, client: WebhookClient | None = None) -> Service:
    resources = resources.for_service(NAME)
    database = resources.database
    client = client or WebhookClient(AddressChecker(AddressSettings().intranet_hosts), NetworkSettings())
    sender = WebhookSender(resources, client)
    queue = DeliveryQueue(resources, sender.wake)
    runner = StageRunner(resources, {Stage.PUBLISH: partial(publish, database)}, VERSIONS, tables.reports)

    events = EventRouter(resources, NAME)
    events.add_subscriber(
        StageQueued, runner.handle, concurrency=resources.settings.concurrency, republish=runner.republish
    )
    for payload in WEBHOOK_EVENTS:
        events.add_subscriber(payload, queue.handler_for(payload), concurrency=16, group="webhooks")
    events.add_publishers(StageQueued, RunProgressed, RunPublished, RunFailed)

    return Service(
        NAME,
        events,
        routers=[
            reports.routes(database),
            export_routes.routes(database),
            breakdown_routes.routes(database),
            reviewed_routes.routes(database),
            webhook_routes.routes(resources, client, queue),
            signing_keys.routes(database),
            team.user_routes(database),
            team.key_routes(database),
            *web.routers(resources),
        ],
        periodic_tasks=[
            runner.lease_renewal,
            PeriodicTask(0.05, sender.send_due),
            PeriodicTask(5, partial(apply_removals, database)),
            PeriodicTask(_HOUR, partial(apply_unrecorded_removals, database)),
            PeriodicTask(300, queue.recover),
            PeriodicTask(6 * _HOUR, queue.delete_old),
            PeriodicTask(6 * _HOUR, partial(sessions.delete_expired, database)),
        ],
        closers=[sender.close],
    )


def main() -> None:
    run_service(NAME, build)
