"""An upstream app: it asks for a check with an event, hears the outcome, and fetches the report.

export $(citeproof env)
python examples/upstream/app.py
"""

import asyncio
import json
import os
import uuid
from urllib.parse import urlsplit

import nats

from citeproof_client import Client

REQUEST = {
    "kind": "check",
    "input": {
        "claim": "The kettle holds 2 litres.",
        "documents": [{"id": "data-sheet", "text": "The kettle holds 1.5 litres. It boils in four minutes."}],
    },
}


async def main() -> None:
    url = os.environ["CITEPROOF_NATS_URL"]
    subjects = f"citeproof.v1.{urlsplit(url).username}.run"
    connection = await nats.connect(url)
    outcomes = await connection.subscribe(f"{subjects}.*")

    listing = f"listing-{uuid.uuid4()}"
    event = {
        "specversion": "1.0",
        "type": "citeproof.run.requested.v1",
        "source": "product-catalogue",
        "id": listing,  # Sending this event again would start nothing new.
        "correlationid": listing,
        "data": REQUEST,
    }
    # JetStream's acknowledgement says that the request is stored, even if citeproof is down.
    await connection.jetstream().publish(f"{subjects}.requested", json.dumps(event).encode())

    async for message in outcomes.messages:
        outcome, name = json.loads(message.data), message.subject.rpartition(".")[2]
        if outcome.get("correlationid") == listing and name != "requested":
            print(name, outcome["data"].get("stage") or outcome["data"].get("message") or "")
            if name not in ("accepted", "progressed"):
                break
    await connection.close()

    if name == "published":
        report = Client().report(outcome["data"]["run_id"])
        print(report.verdict, *(item.quote for claim in report.claims for item in claim.evidence))


asyncio.run(main())
