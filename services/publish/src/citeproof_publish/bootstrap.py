"""Build the publish service: its stage, routes, subscriptions and periodic tasks."""

from functools import partial

from citeproof_contracts.runs import Stage
from citeproof_publish import reports, sessions, tables, web
from citeproof_publish.exports import reviewed_routes
from citeproof_publish.exports import routes as export_routes
from citeproof_publish.stage import publish
from citeproof_publish.webhooks import routes as webhook_routes
from citeproof_publish.webhooks.client import WebhookClient
from citeproof_publish.webhooks.delivery_queue import DeliveryQueue
from citeproof_publish.webhooks.sender import WebhookSender
from citeproof_runtime.addresses import AddressChecker, AddressSettings, NetworkSettings
from citeproof_runtime.host import run_service
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import PeriodicTask, Service

NAME = "publish"
_HOUR = 3600


def build(resources: Resources, client: WebhookClient | None = None) -> Service:
    resources = resources.for_service(NAME)
    database = resources.database
    client = client or WebhookClient(AddressChecker(AddressSettings().intranet_hosts), NetworkSettings())
    sender = WebhookSender(resources, client)
    queue = DeliveryQueue(resources, sender.wake)
    return Service(
        NAME,
        stages={Stage.PUBLISH: partial(publish, database)},
        routers=[
            reports.routes(database),
            export_routes.routes(database),
            reviewed_routes.routes(database),
            webhook_routes.routes(resources, client, queue),
            *web.routers(resources),
        ],
        subscriptions=queue.subscriptions(),
        periodic_tasks=[
            PeriodicTask(0.05, sender.send_due),
            PeriodicTask(300, queue.recover),
            PeriodicTask(6 * _HOUR, queue.delete_old),
            PeriodicTask(6 * _HOUR, partial(sessions.delete_expired, database)),
        ],
        reports=tables.reports,
        closers=[sender.close],
    )


def main() -> None:
    run_service(NAME, build)
