"""Each example as a user runs it, through the five services with the local models."""

import os
from pathlib import Path

from citeproof_contracts.report import Report
from tests.market.shops import texts
from tests.support.command import SCRIPTS, Command

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_examples_run_and_the_swot_draws_on_the_other_two(new_citeproof):
    citeproof = new_citeproof()
    citeproof("up")
    home = citeproof.environment["CITEPROOF_HOME"]
    shell = Command("sh", EXAMPLE_HOME=home, PATH=f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")
    industry, xray, swot = (
        Report(**shell(EXAMPLES / kind / "run.sh", "--json").json) for kind in ("industry", "xray", "swot")
    )
    assert {industry.status, xray.status, swot.status} == {"published"}

    assert texts(industry, "summary")[0].startswith("Market size in 2025: sources disagree, giving EUR 1.2 billion")
    assert sorted(each.figure.value for each in industry.claims if "contested" in each.flags) == [
        12 * 10**8,
        19 * 10**8,
    ]
    assert (texts(industry, "gaps"), "France" in str(industry.sections)) == ([], False)

    assert [each.standing for each in xray.ratings] == ["ahead", "ahead", "ahead", "behind", "not assessed"]
    assert all(texts(xray, question) for question in ("positioning", "opinion", "moves"))
    assert "five stars" not in str(texts(xray, "opinion"))

    titles = {item.title: item.quadrant for item in swot.items}
    assert titles.items() >= {
        ("Rising revenue", "strengths"),
        ("Dead stock", "weaknesses"),
        ("Market growth", "opportunities"),
        ("Higher prices than Tallow & Finch", "threats"),
    }
    assert [each.tows for each in swot.strategies] == ["SO", "ST", "WO", "WT"]

    citeproof("items", "dismiss", swot.run_id, "W1", "--reason", "On order")
    assert "dismissed: On order" in citeproof("items", "list", swot.run_id).out
    proposal = citeproof("proposals", "add", swot.run_id, "W2", "--json").json
    assert "other than the one who requested" in citeproof("proposals", "approve", proposal["proposal_id"], code=2).err
    schedule = citeproof("schedules", "add", swot.run_id, "0 8 1 1 *", "--timezone", "Europe/Berlin", "--json").json
    assert schedule["run"]["input"]["orders"] == "latest"
    assert "01-01 08:00 CET" in citeproof("schedules", "list").out
