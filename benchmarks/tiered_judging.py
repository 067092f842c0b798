"""The priced cost of checks with tiered judging, beside sending every label to the strong model.

Usage: python -m benchmarks.tiered_judging FOLDER [CLAIMS]. FOLDER has `corpus.jsonl` and `claims.jsonl`.

Retrieval and the local judge are real. The hosted models are the fake server, which answers with the set's gold labels
and counts four characters a token. The share of cases that the cheap model calls close is unknown, so it is varied.
"""

import asyncio
import json
import os
import sys
import tempfile
from contextlib import ExitStack
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from citeproof_cli.services import SERVICES
from citeproof_contracts.runs import Stage
from citeproof_models.model_settings import Task
from citeproof_models.tiers import TieredJudge, is_final_local_label
from citeproof_runtime.resources import Resources
from tests.fakes.answers import prompt_data
from tests.fakes.anthropic import FakeAnthropic, prompt_of, schema_of, text_reply
from tests.providers.bench import Bench
from tests.support import backends, environment
from tests.support.hosting import hosting

CLOSE_SHARES = (0, 0.1, 0.25, 0.5, 1)


def hashed(text):
    return int(sha256(text.encode()).hexdigest(), 16)


def gold(claim, premise):
    stated = (e["label"] for e in claim["evidence"] if any(sentence[:60] in premise for sentence in e["sentences"]))
    return next(stated, "NEUTRAL")


async def record_judge_requests(resources, corpus, claims):
    """Return, for each claim, what its check sent to the hosted tiers: `(statement, premise, local label)`."""
    heard = []

    async def record(self, job, statement, premise, local):
        heard[-1].append((statement, premise, local))
        return local

    builds = [import_module(f"citeproof_{name}.bootstrap").build for name in SERVICES]
    async with hosting(resources, *builds) as http:
        added = await http.post("/v1/uploads?name=corpus.jsonl&collection=default", content=corpus)
        while not (await http.get(f"/v1/readings/{added.json()['upload_id']}?wait=30")).json()["added"]:
            pass
        with patch.object(TieredJudge, "label", record):
            for claim in claims:
                heard.append([])
                run = await http.post("/v1/runs", json={"kind": "check", "input": {"claim": claim["claim"]}})
                while (await http.get(f"/v1/runs/{run.json()['run_id']}?wait=30")).json()["finished_at"] is None:
                    pass
    return heard


async def mean_check_cost(bench, claude, claims, heard, close_share):
    """Return the mean metered cost of a check. If `close_share` is None, every label goes to the strong model."""
    await bench.new_tenant(monthly_usd=10_000)
    tiers, total = TieredJudge(bench.database, bench.gateway), 0
    for claim, hearings in zip(claims, heard, strict=True):

        def respond(body, claim=claim):
            passage = prompt_data(prompt_of(body))["passage"]
            close = hashed(claim["id"] + passage) % 100 < 100 * (close_share or 0)
            return schema_of(body) and text_reply({"stance": gold(claim, passage), "close": close})

        claude.respond, job = respond, await bench.job(stage=Stage.VERIFY)
        for statement, premise, local in hearings:
            if close_share is None:
                await tiers.reading(job, Task.REVIEW, statement, premise)
            else:
                await tiers.label(job, statement, premise, local)
        total += await bench.cost(job)
        await bench.change(job, finished_at=bench.resources.clock())
    return total / len(claims)


async def measure(backend, claude, folder, count):
    rows = [json.loads(line) for line in (folder / "claims.jsonl").read_text().splitlines()]
    claims = sorted((row for row in rows if hashed(row["id"]) % 3 == 0), key=lambda row: hashed(row["id"]))[:count]
    heard = await record_judge_requests(
        Resources.of(backend.settings()), (folder / "corpus.jsonl").read_bytes(), claims
    )
    splitting = claude.bill / len(claims)
    labels = [(local, gold(c, premise)) for c, each in zip(claims, heard, strict=True) for _, premise, local in each]
    sure = [local.stance == stance for local, stance in labels if local and is_final_local_label(local)]
    print(
        f"{len(claims)} checks, {len(labels)} labels; {len(sure)} settled locally, {sum(sure)} of those as gold has it"
    )
    bench = Bench(Resources.of(backend.settings()), None)
    strong = splitting + await mean_check_cost(bench, claude, claims, heard, None)
    print(f"every label to the strong model: ${strong:.5f} a check")
    for share in CLOSE_SHARES:
        tiered = splitting + await mean_check_cost(bench, claude, claims, heard, share)
        print(f"tiered, {share:.0%} called close: ${tiered:.5f} a check, {1 - tiered / strong:.0%} less")
    await bench.close()


def main(folder, count=60):
    environment.isolate()
    with ExitStack() as stack:
        scratch, claude = Path(stack.enter_context(tempfile.TemporaryDirectory())), stack.enter_context(FakeAnthropic())
        os.environ |= {**claude.environment, "CITEPROOF_EMBEDDINGS": "false"}
        postgres = backends.start_postgres(scratch / "postgres", fsync="off")
        stack.callback(postgres.stop)
        backend = backends.Backend.start(postgres.url, scratch / "nats")
        stack.callback(backend.nats.stop)
        asyncio.run(measure(backend, claude, Path(folder), int(count)))


if __name__ == "__main__":
    main(*sys.argv[1:])
