"""The ways in which particular OpenAI-compatible servers differ."""

import asyncio
import json
import time
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citeproof_models.answers import PromptPassage
from citeproof_models.calls import PromptTooLongError
from citeproof_models.hosted.openai_replies import json_in
from citeproof_models.model_settings import Task
from citeproof_runtime.failures import SoftError, TerminalError
from tests.fakes.model_server import Failure
from tests.fakes.openai import (
    MODEL,
    FakeAzureGpt5,
    FakeOllama,
    FakeOpenRouter,
    FakeVllm,
    FakeWithoutSchemas,
    prompt_tokens,
    text_reply,
)
from tests.providers.bench import City

PARIS = City(city="Paris", country="France")
FERRY = "The Holm ferry carried 410,000 passengers in 2024."
FILLER = "The bus to the old town runs on the hour and stops at the mill. "


@pytest.fixture
def serve(bench, on_loopback):
    def start(kind, **attributes):
        fake = on_loopback(kind())
        vars(fake).update(attributes)
        bench.set(fake.environment)
        return fake

    return start


async def test_a_label_is_not_sampled(bench, compatible):
    await bench.ask(await bench.job(), task=Task.LABEL)
    assert compatible.requests[0]["temperature"] == 0


async def test_what_gpt_5_refuses_is_learned_once_and_costs_nothing(bench, serve):
    azure, job = serve(FakeAzureGpt5), await bench.job()
    await asyncio.gather(*(bench.ask(job, f"text {number}") for number in range(4)))
    sent = len(azure.requests)
    await bench.ask(job, "one more")
    assert len(azure.requests) == sent + 1
    assert azure.requests[-1]["max_completion_tokens"] > 0
    assert [call.outcome for call in await bench.calls(job)] == ["replied"] * 5
    assert await bench.cost(job) == azure.bill


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
async def test_a_base_url_keeps_its_query(bench, serve, ending):
    azure = serve(FakeAzureGpt5)
    bench.set({"OPENAI_BASE_URL": azure.url + azure.base_path + ending + azure.query})
    azure.script(text_reply(PARIS.model_dump()))
    assert await bench.ask(await bench.job()) == PARIS


@pytest.mark.parametrize(("formats", "sent"), [(("json_object",), {"type": "json_object"}), ((), None)])
@pytest.mark.parametrize("status", [400, 422, 500])
async def test_a_server_that_refuses_schemas_is_asked_in_the_prompt(bench, serve, formats, sent, status):
    server = serve(FakeWithoutSchemas, formats=formats, status=status)
    assert await bench.ask(await bench.job()) == City(city="text", country="text")
    assert server.requests[-1].get("response_format") == sent


async def test_a_refusal_that_no_change_cures_is_terminal(bench, compatible):
    compatible.respond = lambda body: Failure(400, message="temperature, response_format or something else is wrong")
    with pytest.raises(TerminalError, match="something else"):
        await bench.ask(await bench.job())
    assert len(compatible.requests) == 4


@pytest.mark.parametrize(
    "message",
    [
        {"content": "", "reasoning_content": PARIS.model_dump_json()},
        {"content": None, "reasoning": PARIS.model_dump_json()},
        {"content": f'Perhaps {{"city": "Lyon", "country": "France"}}?\n</think>\n\n{PARIS.model_dump_json()}'},
        {"content": PARIS.model_dump_json(), "reasoning_content": '{"city": "Lyon", "country": "France"}'},
        {"content": [{"type": "thinking", "thinking": []}, {"type": "text", "text": PARIS.model_dump_json()}]},
    ],
)
async def test_the_answer_is_found_beside_the_reasoning(bench, compatible, message):
    compatible.script({"choices": [{"message": message, "finish_reason": "stop"}]})
    assert await bench.ask(await bench.job()) == PARIS


@pytest.mark.parametrize(
    "message",
    [
        {"content": "", "reasoning_content": f"Perhaps {PARIS.model_dump_json()}, but no."},
        {"content": f"<think>Perhaps {PARIS.model_dump_json()}, but no."},
    ],
)
async def test_a_draft_in_the_reasoning_is_no_answer(bench, compatible, message):
    compatible.script({"choices": [{"message": message, "finish_reason": "stop"}]})
    with pytest.raises(SoftError, match="malformed"):
        await bench.ask(await bench.job())


@given(
    st.lists(st.sampled_from(["</think>", "<think>", "```", "{", "}", '"', "a "])).map("".join),
    st.sampled_from(["{}", "<think>{{x}}</think>{}", "{{x}}</think>\n```json\n{}\n```"]),
)
def test_no_quoted_text_is_taken_for_wrapping(quote, wrapping):
    answer = json.dumps({"quote": quote})
    assert json_in(wrapping.format(answer)) == answer


@pytest.mark.parametrize(("tokens_kept", "repeats"), [(2_050, 260), (2_050, 2_000), (4_096, 260), (3_000, 400)])
async def test_an_answer_to_a_cut_prompt_is_never_used(bench, serve, tokens_kept, repeats):
    ollama = serve(FakeOllama, tokens_kept=tokens_kept)
    with pytest.raises(PromptTooLongError):
        await bench.ask(job := await bench.job(), FILLER * repeats)
    assert await bench.cost(job) == ollama.bill


@pytest.mark.parametrize("text", [FILLER * 240, "Revenue\t1,204.50\t(310.25)\n" * 50, "渡轮每天开往老城。" * 200])
async def test_a_long_prompt_that_fits_is_answered(bench, serve, text):
    serve(FakeOllama).script(text_reply(PARIS.model_dump()))
    assert await bench.ask(await bench.job(), text) == PARIS


@pytest.mark.parametrize("kind", [FakeOllama, FakeVllm])
async def test_the_last_passages_are_left_out_until_the_prompt_fits(bench, serve, kind):
    server = serve(kind)
    passages = [PromptPassage(text=FERRY), *[PromptPassage(text=FILLER * 30)] * 11]
    answer = await bench.gateway.cited(
        await bench.job(), instructions="Say.", question="How many ferry passengers?", passages=passages, max_tokens=200
    )
    assert answer.blocks[0].citations[0].cited_text == FERRY
    assert prompt_tokens(server.requests[-1]) <= server.context_tokens
    assert 0 < answer.passages_left_out == 12 - server.requests[-1]["messages"][1]["content"].count('"passage ') < 11


async def test_a_small_context_gets_no_room_for_reasoning(bench, serve):
    serve(FakeVllm).script(text_reply(PARIS.model_dump()))
    assert await bench.ask(await bench.job()) == PARIS


async def test_a_reply_that_ran_out_of_context_is_asked_for_with_fewer_passages(bench, compatible):
    compatible.script(text_reply('{"sentences": [', "length"))
    passages = [PromptPassage(text=FERRY), PromptPassage(text=FILLER)]
    answer = await bench.gateway.cited(await bench.job(), instructions="Say.", question="Ferry?", passages=passages)
    assert (answer.text, answer.passages_left_out) == (FERRY, 1)


async def test_waiting_in_a_busy_servers_queue_is_no_time_out(bench, serve):
    ollama = serve(FakeOllama, seconds_per_request=0.25)
    bench.set({"CITEPROOF_MODEL_TIMEOUT_SECONDS": 0.8})
    job = await bench.job()
    await asyncio.gather(*(bench.ask(job, f"text {number}") for number in range(8)))
    assert [call.outcome for call in await bench.calls(job)] == ["replied"] * 8
    assert len(ollama.requests) == 8


async def test_a_silent_server_still_times_out(bench, compatible):
    compatible.respond = lambda body: time.sleep(0.5)
    bench.set({"CITEPROOF_MODEL_TIMEOUT_SECONDS": 0.05})
    with pytest.raises(SoftError, match="no whole reply"):
        await bench.ask(await bench.job())


@pytest.mark.parametrize(
    "failure",
    [
        Failure(400, message="The response was filtered due to the prompt.", code="content_filter"),
        Failure(403, message='This model requires moderation. Your input was flagged for "violence".'),
        Failure(400, message="Invalid prompt: flagged as potentially violating our usage policy: temperature"),
    ],
)
async def test_a_filtered_text_fails_only_its_own_call(bench, compatible, failure):
    compatible.script(failure)
    with pytest.raises(SoftError, match="content filter"):
        await bench.ask(job := await bench.job())
    await bench.ask(job, "Another text")
    assert [call.outcome for call in await bench.calls(job)] == ["refused", "replied"]
    assert compatible.requests[-1]["temperature"] == 0


async def test_an_error_inside_a_200_is_free_and_tried_again(bench, serve):
    router = serve(FakeOpenRouter)
    router.script(Failure(502, message="Provider returned error"), Failure(429), text_reply(PARIS.model_dump()))
    assert await bench.ask(job := await bench.job()) == PARIS
    assert await bench.cost(job) == router.bill


async def test_an_error_inside_a_choice_is_tried_again(bench, compatible):
    broken = {"message": {"content": '{"ci'}, "finish_reason": "error", "error": {"code": 502, "message": "Gone"}}
    compatible.script({"choices": [broken]}, text_reply(PARIS.model_dump()))
    assert await bench.ask(await bench.job()) == PARIS


@pytest.mark.parametrize(
    ("usage", "cost"),
    [
        ({"prompt_tokens_details": {"cached_tokens": 80}}, "0.000068"),
        ({"prompt_tokens_details": None, "cost": None}, "0.00014"),
        ({"cost": 0.00031, "cost_details": {"upstream_inference_cost": 0.00031}}, "0.00031"),
        ({"cost": 0.0001, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.002}}, "0.0021"),
        ({"cost": 0}, "0"),
        ({"cost": -1}, "0.00014"),
    ],
)
async def test_cached_tokens_and_a_stated_cost_are_counted(bench, compatible, usage, cost):
    bench.set({"CITEPROOF_MODEL_PRICES": json.dumps({MODEL: {"input": 1, "output": 4, "cache_read": 0.1}})})
    compatible.script(
        text_reply(PARIS.model_dump()) | {"usage": {"prompt_tokens": 100, "completion_tokens": 10, **usage}}
    )
    await bench.ask(job := await bench.job())
    assert await bench.cost(job) == Decimal(cost)


async def test_a_request_too_large_for_the_rate_limit_is_sent_once(bench, compatible):
    compatible.script(Failure(429, message="Request too large for gpt on tokens per min: Limit 30000, Requested 45000"))
    with pytest.raises(SoftError, match="too long for the account's rate limit"):
        await bench.ask(await bench.job())
    assert len(compatible.requests) == 1
