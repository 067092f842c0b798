"""A draft's verdicts are shown as they are reached. The stages before publish are stand-ins that the test paces."""

import asyncio

import lxml.html

from citeproof_admission import bootstrap as admission
from citeproof_contracts.runs import Stage
from citeproof_contracts.stages import Ledger, Plan, Question
from citeproof_publish import bootstrap as publish
from tests.pages import samples
from tests.support.hosting import hosting
from tests.support.stub_stages import empty, stub_services
from tests.support.waiting import WAIT_SECONDS


async def test_a_sentence_has_its_verdict_once_all_its_parts_are_judged(resources):
    report, judged, seen = samples.memo(), asyncio.Event(), asyncio.Event()
    wrong, growth, dividends, *_ = (
        each.model_dump(include={"text", "start", "end"}) for each in report.sections[0].sentences
    )
    places = {"a": wrong, "b": growth, "c": dividends, "d": dividends}
    plan = Plan(
        questions=tuple(Question(ref=ref, **place) for ref, place in places.items()),
        reused=(report.claims[1].replace(ref="b"),),
    )

    async def stage(job):
        if job.stage is Stage.VERIFY:
            for ref in "ac":
                await job.save(job, ref, Ledger(claims=report.claims[:1]))
            judged.set()
            await seen.wait()
        return plan if job.stage is Stage.PLAN else await empty(job)

    async with hosting(resources, admission.build, publish.build, *stub_services(stage, "gather", "verify")) as http:
        request = {"kind": "check", "input": {"draft": samples.MEMO, "documents": [{"id": "a", "text": "Text."}]}}
        run_id = (await http.post("/v1/runs", json=request)).json()["run_id"]
        await asyncio.wait_for(judged.wait(), WAIT_SECONDS)
        page = lxml.html.fromstring((await http.get(f"http://127.0.0.1/runs/{run_id}")).text)
        seen.set()
    assert page.cssselect("#verdicts .tally strong")[0].text == "2 of 3 sentences judged"
    assert [each.get("class").split()[-1] for each in page.cssselect("#verdicts .sentence")] == [
        "contradicted",
        "supported",
    ]
