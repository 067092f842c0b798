"""The OpenAI-compatible adapter on a real server. Its model is poor, which makes it a good test of the guard."""

import asyncio
import re

import pytest
from sqlalchemy import select

from citeproof_contracts.runs import PUBLISHED
from citeproof_models.calls import PromptTooLongError
from citeproof_models.model_settings import Task
from citeproof_models.tables import calls
from tests.providers.bench import City
from tests.providers.llama_cpp import llama_server, write_gguf

pytestmark = [pytest.mark.deployment, pytest.mark.timeout(1_800)]

CONTEXT_TOKENS = 1_024
FERRY = (
    "The Holm ferry carried 410,000 passengers in 2024. It sails from Holm to Varde twice a day. "
    "A return ticket costs 12 euros. The crossing takes 45 minutes."
)
DOCUMENTS = [{"id": "ferry", "title": "The Holm ferry", "text": FERRY}]


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    folder = tmp_path_factory.mktemp("llama")
    with llama_server(write_gguf(folder / "model.gguf"), folder / "server.log", CONTEXT_TOKENS) as environment:
        yield environment


async def test_the_same_question_gets_the_same_answer_in_the_schema(bench, llama):
    bench.set(llama)
    jobs = [await bench.job() for _ in range(8)]
    answers = await asyncio.gather(*(bench.ask(job, "Paris is the capital of France.", Task.LABEL) for job in jobs))
    assert {answer.city for answer in answers} == {"Paris"}
    (call,) = await bench.calls(jobs[0])
    assert (call.outcome, call.cost_usd, call.input_tokens > 0, call.output_tokens > 0) == ("replied", 0, True, True)


async def test_a_prompt_is_fitted_to_the_context_or_refused(bench, llama):
    bench.set(llama)
    job, filler = await bench.job(), "The bus runs on the hour and stops at the mill. " * 20
    with pytest.raises(PromptTooLongError):
        await bench.ask(job, filler * 10)
    ranked = {f"note {number}": filler for number in range(10)}
    await bench.gateway.structured(job, Task.EXTRACT, City, instructions="Name the city.", data={}, ranked=ranked)
    assert CONTEXT_TOKENS / 2 < (await bench.calls(job))[-1].input_tokens < CONTEXT_TOKENS


async def purposes_answered(resources):
    return {call.purpose for call in await resources.database.rows(select(calls).where(calls.c.outcome == "replied"))}


async def test_a_brief_shows_only_what_its_source_says(world, llama, resources):
    await world.start(llama)
    report = await world.run("brief", question="How many passengers did the Holm ferry carry?", documents=DOCUMENTS)
    assert report.status in PUBLISHED
    assert Task.WRITE in await purposes_answered(resources)
    claims = {claim.ref: claim for claim in report.claims}
    answer = next(section.sentences for section in report.sections if section.key == "answer")
    assert any("410,000" in sentence.text for section in report.sections for sentence in section.sentences)
    for sentence in answer:
        quotes = [evidence for ref in sentence.claim_refs for evidence in claims[ref].evidence]
        assert quotes
        assert all(FERRY[each.start : each.end] == each.quote for each in quotes)
        assert figures(sentence.text) <= figures(" ".join(each.quote for each in quotes))


def figures(text):
    return set(re.findall(r"\d+(?:,\d+)*", text))


@pytest.mark.parametrize(
    ("claim", "never"),
    [
        ("The Holm ferry carried 140,000 passengers in 2024.", {"SUPPORTED"}),
        ("The Holm ferry sails to Varde twice a day.", {"CONTRADICTED", "DISPUTED"}),
        ("The Holm ferry sails to Varde once a week.", {"SUPPORTED"}),
    ],
)
async def test_a_check_never_gets_the_opposite_verdict(world, llama, resources, claim, never):
    await world.start(llama)
    report = await world.check(claim=claim, documents=DOCUMENTS)
    assert report.status in PUBLISHED
    assert report.verdict not in never
    assert await purposes_answered(resources)
