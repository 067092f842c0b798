import pytest

from citeproof_contracts.evidence import Label, Stance
from citeproof_contracts.runs import Stage
from citeproof_gather.claim_splitter import parts_cover_claim, split_claim
from citeproof_models.model_settings import Task
from citeproof_models.tiers import TieredJudge
from citeproof_runtime.failures import SoftError
from tests.fakes.anthropic import text_reply

CHEAP, STRONG = "claude-haiku-5-5", "claude-opus-5-6"


def reads(stance, close=False):
    return text_reply({"stance": stance, "close": close})


def local(stance, score):
    return Label(stance=stance, judge="local", score=score)


async def label(bench, given=None):
    job = await bench.job(stage=Stage.VERIFY)
    return await TieredJudge(bench.database, bench.gateway).label(job, "It sails.", "The ferry sails.", given)


@pytest.mark.parametrize(
    ("given", "replies", "stance", "judge"),
    [
        (local("NEUTRAL", 0.97), [], "NEUTRAL", "local"),
        (local("NEUTRAL", 0.6), [reads("Supports")], "SUPPORTS", CHEAP),
        (local("SUPPORTS", 0.99), [reads("NEUTRAL")], "NEUTRAL", CHEAP),
        (None, [reads("CONTRADICTS")], "CONTRADICTS", CHEAP),
        (local("SUPPORTS", 0.6), [reads("SUPPORTS", close=True), reads("NEUTRAL")], "NEUTRAL", STRONG),
        (local("SUPPORTS", 0.6), [reads("CONTRADICTS"), reads("SUPPORTS")], "SUPPORTS", STRONG),
        (local("SUPPORTS", 0.6), [text_reply("yes"), reads("SUPPORTS")], "SUPPORTS", STRONG),
    ],
)
async def test_the_cheapest_judge_that_is_sure_decides(bench, claude, given, replies, stance, judge):
    claude.script(*replies)
    found = await label(bench, given)
    assert (found.stance, found.judge, len(claude.requests)) == (Stance(stance), judge, len(replies))


async def test_an_unreadable_reply_is_no_label(bench, claude):
    claude.respond = lambda body: reads("MAYBE")
    with pytest.raises(SoftError, match="malformed"):
        await label(bench, local("NEUTRAL", 0.6))


async def test_labels_are_cached_for_one_tenant_alone(bench, claude):
    assert await label(bench) == await label(bench)
    assert len(claude.requests) == 1
    await bench.new_tenant()
    await label(bench)
    assert len(claude.requests) == 2


async def test_tiers_cut_the_cost_by_two_thirds_even_if_half_the_hosted_labels_are_close(bench, claude):
    tiers, tiered, strong = TieredJudge(bench.database, bench.gateway), await bench.job(), await bench.job()
    claude.respond = lambda body: reads("SUPPORTS", close="perhaps" in str(body))
    passages = {
        "It rains.": "NEUTRAL",
        "It is red.": "NEUTRAL",
        "It sails.": "SUPPORTS",
        "It perhaps sails.": "SUPPORTS",
    }
    for passage, stance in passages.items():
        await tiers.label(tiered, "The ferry sails.", passage, local(stance, 0.95))
        await tiers.reading(strong, Task.REVIEW, "The barge sails.", passage)
    assert 0 < await bench.cost(tiered) < await bench.cost(strong) / 3


CLAIM = "Norvik, founded in 1998, does not sell about 40 boats a year."


@pytest.mark.parametrize(
    ("parts", "accepted"),
    [
        (["Norvik was founded in 1998.", "Norvik does not sell about 40 boats a year."], True),
        (["Norvik was founded in 1998.", "Norvik sells boats."], False),
        (["Norvik was founded in 1998.", "Norvik does sell about 40 boats a year."], False),
        (["Norvik was founded in 1998.", "Norvik does not sell 40 boats a year."], False),
        (["Norvik was founded in 1999.", "Norvik does not sell about 40 boats a year."], False),
        (["Norvik was founded in 1998.", "Boats do not sell about 40 Norvik a year."], False),
        (["Norvik was founded in 1998.", CLAIM, "See https://invented.example"], False),
    ],
)
def test_parts_must_say_all_of_the_claim_and_nothing_else(parts, accepted):
    assert parts_cover_claim(CLAIM, parts) is accepted


async def test_a_model_splits_only_what_may_be_compound_and_can_be_parted(bench, claude):
    parts = ["Norvik was founded in 1998.", "Norvik does not sell about 40 boats a year."]
    claude.script(text_reply({"parts": parts}))
    job = await bench.job()
    assert await split_claim(job, bench.gateway, CLAIM, [CLAIM]) == parts
    for whole in (
        "Norvik sells boats.",
        "Sales fell, because prices rose.",
        "Norvik and Halden sold 40 boats in total.",
    ):
        assert await split_claim(job, bench.gateway, whole, [whole]) == [whole]
    assert len(claude.requests) == 1
