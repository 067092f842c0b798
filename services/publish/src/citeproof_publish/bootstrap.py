"""Build the publish service: its stage, routes, subscriptions and periodic tasks."""

from functools import partial

from citeproof_contracts.runs import Stage
from citeproof_publish import reports, web
from citeproof_publish.exports import routes as export_routes
from citeproof_publish.publishing import publish
from citeproof_publish.webhooks import routes as webhook_routes
from citeproof_publish.webhooks.posting import Poster
from citeproof_publish.webhooks.queueing import Queue
from citeproof_publish.webhooks.sending import Sender
from citeproof_runtime import sessions
from citeproof_runtime.addresses import Addresses, AddressSettings, Reach
from citeproof_runtime.host import serve_alone
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import Chore, Service

NAME = "publish"
_HOUR = 3600


def build(resources: Resources, client: Poster | None = None) -> Service:
    database = resources.database
    client = client or Poster(Addresses(AddressSettings().intranet_hosts), Reach())
    sender = Sender(resources, client)
    queue = Queue(resources, sender.wake)
    return Service(
        NAME,
        stages={Stage.PUBLISH: partial(publish, database)},
        routers=[
            reports.routes(database),
            export_routes.routes(database),
            webhook_routes.routes(resources, client, queue),
            *web.routers(resources),
        ],
        subscriptions=queue.subscriptions(),
        chores=[
            Chore(0.05, sender.send_due),
            Chore(300, queue.recover),
            Chore(6 * _HOUR, queue.forget_old),
            Chore(6 * _HOUR, partial(sessions.forget_expired, database)),
        ],
        closers=[sender.close],
    )


def main() -> None:
    serve_alone(NAME, build)
