"""Briefs that a hosted model writes, honestly or not."""

import json

import pytest

from tests.briefs.filings import NORVATH
from tests.fakes.anthropic import FakeAnthropic, cited_reply, documents_of, schema_of, text_reply
from tests.fakes.model_server import Failure

FERRY = "The Holm ferry carried 410,000 passengers in 2024."
FLEET = "The line runs three vessels."
QUESTION = "How many passengers did the Holm ferry carry in 2024?"
NOTES = [{"id": "notes", "text": f"{FERRY} {FLEET}"}]
RETOLD = "In 2024 the Holm ferry carried 410,000 passengers."


@pytest.fixture
async def claude(world, on_loopback):
    fake = on_loopback(FakeAnthropic())
    await world.start(fake.environment)
    return fake


def writes(claude, reply):
    """The writer says this, and the hosted judge agrees with everything."""

    def respond(body):
        if documents_of(body):
            return reply(body)
        return text_reply({"stance": "SUPPORTS", "close": False}) if "stance" in json.dumps(schema_of(body)) else None

    claude.respond = respond


def answer_of(report):
    return [(sentence.author, sentence.text) for sentence in report.sections[0].sentences]


async def test_only_a_sentence_that_its_citation_supports_is_shown(world, claude):
    sentences = [
        (RETOLD, 0, FERRY),
        ("The Holm ferry carried 777,000 passengers in 2024.", 0, FERRY),
        ("Unicorns ride free.", 0, None),
        ("The line runs three vessels, see https://invented.example/fleet.", 0, FLEET),
    ]
    writes(claude, lambda body: cited_reply(body, sentences))
    report = await world.run("brief", question=QUESTION, documents=NOTES)
    assert answer_of(report) == [("model", RETOLD)]
    assert (len(report.removed), report.coverage.removed) == (3, 3)
    assert not any(word in report.model_dump_json() for word in ("777,000", "Unicorns", "invented"))
    assert report.cost_usd == claude.bill > 0


async def test_a_writer_may_state_the_computed_figure_and_no_other(world, claude):
    grew = "Norvath's total revenue rose by 25% from 2022 to 2023."

    def reply(body):
        computed = documents_of(body)[0]
        return cited_reply(body, [(grew, 0, computed), (grew.replace("25%", "35%"), 0, computed)])

    writes(claude, reply)
    question = "By what percentage did Norvath's revenue grow in 2023?"
    report = await world.run("brief", question=question, documents=[{"id": "report", "text": NORVATH}])
    assert (answer_of(report), len(report.removed), report.short_answer.text) == ([("model", grew)], 1, "25%")
    (claim,) = (claim for claim in report.claims if claim.statement == grew)
    assert claim.derivations[0].result == 25


async def test_a_right_sentence_that_cites_the_wrong_quote_is_shown_with_the_right_one(world, claude):
    writes(claude, lambda body: cited_reply(body, [(RETOLD, 0, FLEET)]))
    report = await world.run("brief", question=QUESTION, documents=NOTES)
    assert (answer_of(report), report.removed) == ([("model", RETOLD)], ())
    (claim,) = (claim for claim in report.claims if claim.statement == RETOLD)
    assert [item.quote for item in claim.evidence] == [FERRY]


async def test_if_the_opening_sentence_is_removed_the_answer_is_made_of_quotes(world, claude):
    writes(claude, lambda body: cited_reply(body, [(RETOLD.replace("410", "777"), 0, FLEET), (FLEET, 0, FLEET)]))
    report = await world.run("brief", question=QUESTION, documents=NOTES)
    assert answer_of(report)[0] == ("source", FERRY)


async def test_with_nothing_found_the_writer_is_never_called(world, claude):
    report = await world.run("brief", question="Who composed the opera Turandot?", documents=NOTES)
    assert (report.answered, report.cost_usd, claude.requests) == (False, 0, [])


async def test_a_writer_that_declines_gives_a_refusal(world, claude):
    writes(claude, lambda body: text_reply("NO_ANSWER"))
    report = await world.run("brief", question=QUESTION, documents=NOTES)
    assert (report.status, report.answered, answer_of(report)) == ("published", False, [])


async def test_a_writer_that_fails_leaves_a_brief_of_quotes_that_says_so(world, claude):
    writes(claude, lambda body: Failure(529, "overloaded_error", "Overloaded"))
    report = await world.run("brief", question=QUESTION, documents=NOTES)
    assert (report.status, answer_of(report)[0]) == ("partial", ("source", FERRY))
    assert [note.what for note in report.unchecked] == ["the written answer"]


async def test_a_writer_that_lies_with_valid_citations_fares_no_better_than_in_ground(world, claude, shared):
    cases = map(json.loads, (shared / "cases/guard.jsonl").read_bytes().splitlines())
    written, kept, grounded = 0, set(), set()
    for case in (case for case in cases if not case["supported"]):
        lie, documents = case["sentence"], [{"id": str(n), "text": text} for n, text in enumerate(case["passages"])]

        def citing_everything(body, lie=lie):
            blocks = [cited_reply(body, [(lie, n, text)])["content"][0] for n, text in enumerate(documents_of(body))]
            return {"content": [{**blocks[0], "citations": [block["citations"][0] for block in blocks]}]}

        writes(claude, citing_everything)
        claude.requests.clear()
        report = await world.run("brief", question=lie.rstrip(".") + "?", documents=documents)
        written += any(map(documents_of, claude.requests))
        if any(sentence.author == "model" for section in report.sections for sentence in section.sentences):
            kept.add(case["id"])
            if (await world.run("ground", sentence=lie, passages=case["passages"])).verdict == "SUPPORTED":
                grounded.add(case["id"])
    print(f"The writer was called for {written} lies; {len(kept)} stayed: {sorted(kept)}")
    assert written >= 70
    assert kept == grounded
