"""An upstream app, with nothing but its tenant's NATS credentials."""

import json
import uuid

import nats

from tests.support.waiting import WAIT_SECONDS

GROUND = {"kind": "ground", "input": {"sentence": "The ferry runs daily.", "passages": ["The ferry runs daily."]}}


def requested(**attributes):
    event = {"specversion": "1.0", "id": uuid.uuid4().hex, "source": "shop", "type": "citeproof.run.requested.v1"}
    return {**event, "data": GROUND, **attributes}


class Upstream:
    def __init__(self, backend, tenant):
        self._url, self._tenant = backend.nats_url(tenant), tenant

    async def __aenter__(self):
        self.connection = await nats.connect(self._url)
        self._outcomes = await self.connection.subscribe(f"citeproof.v1.{self._tenant}.>")
        await self.connection.flush()
        return self

    async def __aexit__(self, *_):
        await self.connection.close()

    async def send(self, event):
        await self.connection.jetstream().publish(
            f"citeproof.v1.{self._tenant}.run.requested", json.dumps(event).encode()
        )

    async def next(self, *names):
        """The next outcome; with `names`, the next of those, such as "run.published"."""
        while True:
            message = await self._outcomes.next_msg(WAIT_SECONDS)
            name = message.subject.split(".", 3)[3]
            if name in names or (not names and name != "run.requested"):
                return json.loads(message.data)
