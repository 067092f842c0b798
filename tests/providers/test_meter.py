import asyncio
from datetime import timedelta
from decimal import Decimal

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from sqlalchemy import func

from citeproof_contracts.runs import Depth, Stage
from citeproof_models import journal
from citeproof_models.call_limits import CALL_LIMITS, CallLimits
from citeproof_models.meter import Call, LimitError, Reply, TokenUsage
from citeproof_runtime.failures import SupersededError, TerminalError
from tests.fakes.openai import FakeOpenAI


async def pay(bench, job, request, usd="0.1", *, estimate=None, searches=0, during=None):
    async def send():
        if during:
            await during()
        return Reply(f"reply to {request}", Decimal(usd), TokenUsage(searches=searches))

    call = Call("shop", "rank", request, Decimal(estimate or usd), searches)
    return await bench.gateway.meter.paid(job, call, send)


async def pay_many(bench, job, count=30, **details):
    tried = (pay(bench, job, (job.stage, number), **details) for number in range(count))
    results = await asyncio.gather(*tried, return_exceptions=True)
    assert all(isinstance(result, Reply | LimitError) for result in results)
    return sum(isinstance(result, Reply) for result in results), {str(r) for r in results if isinstance(r, LimitError)}


async def test_a_call_is_charged_its_estimate_before_it_is_sent_and_its_price_after(bench):
    job, seen = await bench.job(), []

    async def look():
        seen.append(await bench.cost(job))

    await pay(bench, job, "a", "0.1", estimate="0.7", during=look)
    assert [*seen, await bench.cost(job)] == [Decimal("0.7"), Decimal("0.1")]


async def test_one_request_is_paid_for_once_by_racing_callers_and_by_the_next_worker(bench):
    job = await bench.job()
    replies = await asyncio.gather(*(pay(bench, job, "same") for _ in range(10)))
    replies.append(await pay(bench, await bench.taken_over(job), "same"))
    assert ({reply.body for reply in replies}, await bench.cost(job)) == ({"reply to same"}, Decimal("0.1"))


async def test_a_worker_that_lost_its_lease_or_its_run_cannot_spend(bench):
    overtaken, cancelled = await bench.job(), await bench.job()
    await bench.taken_over(overtaken)
    await bench.change(cancelled, finished_at=func.now())
    for job in (overtaken, cancelled):
        with pytest.raises(SupersededError):
            await pay(bench, job, "a")
        assert not await bench.calls(job)


async def test_a_reply_that_arrives_after_its_caller_left_is_kept(bench):
    job, sent, answer = await bench.job(), asyncio.Event(), asyncio.Event()

    async def slowly():
        sent.set()
        await answer.wait()

    caller = asyncio.create_task(pay(bench, job, "a", during=slowly))
    await sent.wait()
    caller.cancel()
    heir = await bench.taken_over(job)
    answer.set()
    await pay(bench, heir, "a")
    assert [call.outcome for call in await bench.calls(job)] == ["replied"]


async def test_gathering_stops_at_one_and_a_half_times_the_estimate_and_writing_is_still_paid_for(bench):
    job = await bench.job(estimate=1)
    assert await pay_many(bench, job) == (15, {"the run has reached its budget"})
    await pay(bench, await bench.taken_over(job, Stage.SYNTHESIZE), "write", "0.25")


async def test_the_tenants_cap_stops_it_sooner_and_spares_other_runs_reservations(bench):
    await bench.new_tenant(monthly_usd=3)
    job, _ = await bench.job(estimate=1), await bench.job(estimate=2)
    assert await pay_many(bench, job) == (7, {"the monthly budget has no room left"})
    assert (await pay_many(bench, await bench.taken_over(job, Stage.SYNTHESIZE)))[0] == 3


async def test_high_estimates_of_calls_in_flight_refuse_nothing_that_fits(bench):
    assert await pay_many(bench, await bench.job(estimate=1), 12, usd="0.01", estimate="0.7") == (12, set())


async def test_depth_bounds_calls_and_searches_even_when_they_are_free(bench, monkeypatch):
    monkeypatch.setitem(CALL_LIMITS, Depth.QUICK, CallLimits(calls=20, searches=4))
    assert (await pay_many(bench, await bench.job(depth="quick"), usd="0"))[0] == 10
    assert (await pay_many(bench, await bench.job(depth="quick"), usd="0", searches=1))[0] == 4


async def test_a_run_keeps_its_models_when_the_settings_change(bench, claude):
    job = await bench.job()
    bench.set({"CITEPROOF_MODEL_NAME": "claude-opus-5-6"})
    await bench.ask(job)
    assert claude.requests[0]["model"] == "claude-sonnet-5-6"


@pytest.mark.parametrize("first", ["claude", "compatible"])
async def test_a_run_never_resumes_on_another_provider(bench, request, first):
    request.getfixturevalue(first)
    job = await bench.job()
    with FakeOpenAI() as other:
        bench.set(other.environment)
        with pytest.raises(TerminalError, match="no longer uses"):
            await bench.ask(job)
    assert not other.requests


async def test_old_replies_are_purged_and_their_cost_stays(bench):
    await pay(bench, job := await bench.job(), "a")
    await journal.purge(bench.database, bench.resources.clock() + timedelta(days=181))
    assert [(call.reply, call.cost_usd) for call in await bench.calls(job)] == [(None, Decimal("0.1"))]


async def test_a_calls_span_has_its_model_and_tokens_and_no_text(bench, claude, monkeypatch):
    provider, spans = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(spans))
    monkeypatch.setattr("citeproof_runtime.telemetry._tracer", provider.get_tracer("test"))
    await bench.ask(await bench.job(), "A private question")
    (span,) = spans.get_finished_spans()
    assert (span.name, span.attributes["gen_ai.usage.input_tokens"]) == ("chat claude-sonnet-5-6", claude.prompt_tokens)
    assert "private" not in span.to_json()
