import threading

import pytest
from mcp import Client

from citeproof_cli.agents.server import server
from citeproof_contracts.errors import CiteproofError, Code
from tests.support.waiting import WAIT_SECONDS

CALLS = {
    "check": {"claim": "It sails."},
    "ask": {"question": "Does it sail?"},
    "ground": {"sentence": "It sails.", "passages": ["It sails."]},
    "search": {"query": "ferry"},
}


@pytest.mark.parametrize("tool", CALLS)
async def test_a_slow_call_reports_progress_even_before_its_run_starts(tool, monkeypatch):
    monkeypatch.setattr("citeproof_cli.agents.server.PROGRESS_SECONDS", 0.01)
    reported, heard_thrice = [], threading.Event()

    def connect_slowly():
        heard_thrice.wait(WAIT_SECONDS)
        raise CiteproofError(Code.QUEUE_UNAVAILABLE, "the stack did not start")

    async def note(progress, total, message):
        reported.append(progress)
        if len(reported) == 3:
            heard_thrice.set()

    async with Client(server(connect_slowly)) as agent:
        result = await agent.call_tool(tool, CALLS[tool], progress_callback=note)
    assert 0 < reported[0] < reported[1] < reported[2]
    assert "queue_unavailable" in result.content[0].text
