"""The examples in the docs are the files in `examples/python`, and they run."""

import asyncio
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pypdfium2
import pytest
from mcp import Client

from citeproof_cli.agents.server import server
from citeproof_cli.stack.servers import free_port
from citeproof_client import Client as Citeproof
from tests.fakes.site import FakeSite
from tests.pages.samples import HOSTILE
from tests.support.command import SCRIPTS
from tests.support.waiting import WAIT_SECONDS, eventually, until

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples/python"
VESSELS = "The company operates 14 vessels."


@pytest.fixture
def run(tmp_path):
    shutil.copy(EXAMPLES / "ferries.md", tmp_path)

    def printed(example, command):
        environment = command.environment | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
        return subprocess.check_output([sys.executable, EXAMPLES / example], env=environment, cwd=tmp_path, text=True)

    return printed


def agent_of(command):
    return Client(server(lambda: Citeproof(*map(command.environment.get, ("CITEPROOF_URL", "CITEPROOF_API_KEY")))))


def test_the_docs_show_exactly_the_example_files():
    docs = "".join((ROOT / "docs" / f"{name}.md").read_text() for name in ("python", "webhooks", "exports", "web"))
    assert set(re.findall(r"```python\n(.*?)```", docs, re.S)) == {path.read_text() for path in EXAMPLES.glob("*.py")}


def test_three_lines_check_a_claim_on_the_local_stack(run, citeproof):
    assert len([line for line in (EXAMPLES / "check_claim.py").read_text().splitlines() if line]) == 3
    assert run("check_claim.py", citeproof) == "SUPPORTED\n"


def test_a_brief_is_read_and_exported_on_a_deployment(run, ann, tmp_path):
    assert "Passenger numbers rose because" in run("ask_and_export.py", ann)
    assert "Why did passenger" in pypdfium2.PdfDocument(tmp_path / "brief.pdf")[0].get_textpage().get_text_range()


def test_the_guard_is_used_on_ones_own_sentences(run, ann):
    printed = run("guard_your_own.py", ann).splitlines()
    assert printed == ["SUPPORTED []", "INSUFFICIENT_EVIDENCE ['figure_not_in_quote']", "invalid_input"]


def test_the_official_mcp_client_talks_to_the_command(run, citeproof):
    assert run("mcp_client.py", citeproof) == "SUPPORTED\n"


async def test_an_agent_can_check_ask_ground_and_search_and_is_told_why_not(ann):
    reading = {"documents": [{"id": "fleet", "text": f"{VESSELS} Tickets are sold aboard."}]}
    async with agent_of(ann) as agent:

        async def call(tool, **arguments):
            return (await agent.call_tool(tool, arguments)).structured_content

        assert {tool.name for tool in (await agent.list_tools()).tools} == {"check", "ask", "ground", "search"}
        checked = await call("check", claim="The company operates 41 vessels.", **reading)
        asked = await call("ask", question="How many vessels does the company operate?", **reading)
        grounded = await call("ground", sentence="The company operates 41 vessels.", passages=[VESSELS])
        found = await call("search", query="vessels", **reading)
        refused = await agent.call_tool("check", {})
    assert (checked["verdict"], checked["claims"][0]["evidence"][0]["quote"]) == ("CONTRADICTED", VESSELS)
    assert (asked["answered"], asked["sentences"][0]["text"]) == (True, VESSELS)
    assert grounded["removed"] == ["figure_not_in_quote: a figure is not in the quotes"]
    assert found["hits"][0]["external_id"] == "fleet"
    assert refused.is_error
    assert "give either `claim` or `draft`" in refused.content[0].text


async def test_a_cancelled_call_cancels_its_run(ann):
    released = threading.Event()
    with FakeSite() as site:
        site.routes["/slow"] = lambda _: (released.wait(WAIT_SECONDS), (404, {}, ""))[1]
        async with agent_of(ann) as agent:
            call = asyncio.create_task(agent.call_tool("check", {"claim": VESSELS, "urls": [f"{site.url}/slow"]}))
            await eventually(lambda: "/slow" in site.paths)
            call.cancel()
            await eventually(lambda: next(ann.client.runs()).status == "cancelled")
        released.set()


def test_the_receiver_verifies_a_real_runs_webhook(ann):
    port = free_port()
    webhook = ann("webhooks", "add", f"http://127.0.0.1:{port}/", "--event", "run.published", "--json").json
    environment = os.environ | {"PORT": str(port), "WEBHOOK_SECRET": webhook["secret"]}
    with subprocess.Popen(
        [sys.executable, EXAMPLES / "webhook_receiver.py"], env=environment, stdout=subprocess.PIPE, text=True
    ) as receiver:
        try:
            until(lambda: listening(port))
            run_id = ann.client.ground("Tickets are sold aboard.", ["Tickets are sold aboard."]).run_id
            assert re.match(f"citeproof.run.published.v1 .*{run_id}.*SUPPORTED", receiver.stdout.readline())
            until(lambda: ann.client.deliveries(webhook["webhook_id"])[0].status == "delivered")
            assert "HTTP 204" in ann("webhooks", "deliveries", webhook["webhook_id"]).out
        finally:
            receiver.kill()
            ann.client.remove_webhook(webhook["webhook_id"])


def listening(port):
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", port))


def test_export_prints_text_and_writes_a_bundle_that_audit_passes(ann, tmp_path):
    run_id = ann.client.check(f"{VESSELS} {HOSTILE}", documents=[{"id": "x", "title": HOSTILE, "text": VESSELS}]).run_id
    printed = ann("export", run_id).out + ann("show", run_id).out
    assert printed.startswith(f"# {VESSELS}")
    assert not re.search("[\x1b\x07\x9b\u202e]", printed)
    run_id = ann.client.ground(VESSELS, [VESSELS]).run_id
    written = ann("export", run_id, "--format", "bundle", "--with-documents", "--json", cwd=tmp_path).json["path"]
    assert ann("audit", written, "--json", cwd=tmp_path).json["documents"] == 1
    assert "only a bundle" in ann("export", run_id, "--output", tmp_path / "a.pdf", "--with-documents", code=2).err
