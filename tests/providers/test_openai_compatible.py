import pytest

from citeproof_models.answers import PromptPassage
from citeproof_models.calls import OutOfMoneyError
from citeproof_runtime.failures import SoftError, TerminalError
from tests.fakes.model_server import Failure
from tests.fakes.openai import text_reply
from tests.providers.bench import City

PARIS = City(city="Paris", country="France")


async def test_ollamas_recorded_reply_is_read(bench, compatible, wire):
    compatible.script(wire("ollama/chat_json_schema"))
    job = await bench.job()
    assert await bench.ask(job) == PARIS
    assert await bench.cost(job) == compatible.bill > 0


async def test_a_server_of_ones_own_is_free_unless_it_is_given_a_price(bench, compatible):
    bench.set({"CITEPROOF_MODEL_PRICES": ""})
    await bench.ask(job := await bench.job(estimate=0))
    assert [call.cost_usd for call in await bench.calls(job)] == [0]


async def test_reasoning_and_a_code_fence_around_the_json_are_passed_over(bench, compatible):
    compatible.script(text_reply(f"<think>Hm, {{}}.</think>\n```json\n{PARIS.model_dump_json()}\n```"))
    assert await bench.ask(await bench.job()) == PARIS


async def test_its_quotes_become_citations_only_where_they_stand(bench, compatible):
    given = [(410_000, "It sails."), (7, "A "), (1, "It sinks."), (1, "A ")]
    sentence = {"text": "The ferry sails.", "quotes": [{"passage": number, "quote": quote} for number, quote in given]}
    compatible.script(text_reply({"sentences": [sentence, sentence]}))
    passages = [PromptPassage(text="A bus."), PromptPassage(text="A ferry. It sails.")]
    answer = await bench.gateway.cited(await bench.job(), instructions="Say.", question="Ferry?", passages=passages)
    assert [(cited.passage, cited.start, cited.end) for cited in answer.blocks[0].citations] == [(1, 9, 18), (1, 0, 1)]
    assert answer.text == "The ferry sails."


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (text_reply('{"city": "Par', "length"), SoftError),
        ({"choices": []}, SoftError),
        (Failure(400, message="maximum context length exceeded"), SoftError),
        (Failure(429, code="insufficient_quota"), OutOfMoneyError),
        (Failure(404), TerminalError),
    ],
)
async def test_failures_that_no_retry_helps(bench, compatible, reply, error):
    compatible.script(reply)
    with pytest.raises(error):
        await bench.ask(await bench.job())
    assert len(compatible.requests) == 1


async def test_a_reply_with_no_usage_is_charged_its_estimate(bench, compatible):
    compatible.script({**text_reply(PARIS.model_dump()), "usage": None})
    await bench.ask(job := await bench.job())
    assert await bench.cost(job) == (await bench.calls(job))[0].estimate_usd > compatible.bill
