import json
import os
import subprocess
import zipfile
from pathlib import Path

import pytest

from citeproof_cli.stack import programs
from citeproof_cli.stack.home import Home
from citeproof_client import CiteproofError, Client
from citeproof_runtime.schema import installed_schemas
from tests.support.waiting import until

SECRET = "The cellar at Skarn holds 71 silver spoons."


def tenant(citeproof, name, *options):
    citeproof("admin", "tenants", "add", name, *options)
    return Client(citeproof.variables["CITEPROOF_URL"], citeproof("admin", "keys", "add", name, "ann").out.strip())


def refusal(call, *arguments):
    with pytest.raises(CiteproofError) as refused:
        call(*arguments)
    return refused.value.code


def test_a_tenants_plan_limits_and_keys_are_the_operators_to_change(citeproof):
    client = tenant(citeproof, "small", "--plan", "basic")
    assert refusal(client.start, "industry", {"topic": "Ferries"}) == "plan_feature_required"
    citeproof("admin", "tenants", "set", "small", "--monthly-usd", "7.50", "--monthly-runs", "none")
    assert (str(client.usage().max_usd), client.usage().max_runs) == ("7.5", None)
    assert "monthly_usd" in citeproof("admin", "tenants", "set", "small", "--monthly-usd", "lots", code=2).err
    citeproof("admin", "keys", "revoke", "small", "ann")
    assert refusal(client.usage) == "unauthenticated"


def test_the_kill_switch_refuses_every_run(citeproof):
    citeproof("admin", "research", "off")
    try:
        assert refusal(citeproof.client.ground, "It rains.", ["It rains."]) == "research_disabled"
    finally:
        citeproof("admin", "research", "on")


def test_a_tenant_is_exported_whole_and_erased_without_a_trace(citeproof, tmp_path):
    client = tenant(citeproof, "leaving")
    (tmp_path / "vault.md").write_text(SECRET)
    client.add(tmp_path / "vault.md")
    run_id = client.check(SECRET).run_id
    kept = citeproof.client.ground("It rains.", ["It rains."]).run_id

    citeproof("admin", "tenants", "export", "leaving", "--output", tmp_path / "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        tables = {n: [json.loads(line) for line in archive.read(n).splitlines()] for n in archive.namelist()}
    assert [row["run_id"] for row in tables["reports.jsonl"]] == [run_id]
    assert [row["text"] for row in tables["documents.jsonl"]] == [SECRET]
    assert "sha256" not in tables["api_keys.jsonl"][0]

    citeproof("admin", "tenants", "erase", "leaving", code=2)
    citeproof("admin", "tenants", "erase", "leaving", "--yes")
    url = Home(Path(citeproof.environment["CITEPROOF_HOME"])).state().database_url
    dump = [programs.postgres_folder(None, print) / "pg_dump", "--data-only", url]
    until(
        lambda: (
            not any(word in subprocess.check_output(dump, text=True) for word in ("leaving", "silver spoons", run_id))
        )
    )
    assert citeproof.client.report(kept).verdict == "SUPPORTED"


def test_no_table_can_outlive_its_tenant():
    def cascades(table):
        links = (link for link in table.foreign_key_constraints if link.ondelete == "CASCADE")
        return table.name == "tenants" or any(cascades(link.referred_table) for link in links)

    tables = (table for schema in installed_schemas() for table in schema.metadata.tables.values())
    assert {table.name for table in tables if not cascades(table)} == {
        "outbox",
        "plans",
        "switches",
        "rank_accounts",
        "search_requests",
        "signing_keys",
        "stage_versions",
    }


def test_nats_accepts_the_printed_accounts(citeproof, tmp_path):
    (tmp_path / "nats.conf").write_text(configuration := citeproof("admin", "nats-config").out)
    passwords = {word[1:]: "secret" for word in configuration.split() if word.startswith("$NATS_")}
    assert "NATS_PASSWORD_local" in passwords
    checking = [programs.nats_server(print), "-t", "--config", tmp_path / "nats.conf"]
    subprocess.run(checking, env={**os.environ, **passwords}, check=True)
