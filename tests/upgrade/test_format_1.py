"""What release 0.1.0 stored opens whole."""

import os
import subprocess
import sys

import psycopg
import pytest

from citeproof_runtime.migrations import migrate
from tests.support.backends import SEARCH_PATH, new_database
from tests.support.waiting import until
from tests.upgrade import release

COLUMNS = """
SELECT table_name, array_agg(column_name::text) FROM information_schema.columns
WHERE table_schema = 'public' GROUP BY table_name
"""
WAITING = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
# The migration restarts the runs that are unfinished, and marks the old schema as left.
UNCHANGED = {
    "runs": "finished_at IS NOT NULL",
    "steps": "run_id IN (SELECT id FROM runs WHERE finished_at IS NOT NULL)",
    "alembic_version": "false",
}


def query(url, statement):
    with psycopg.connect(url, options=SEARCH_PATH) as connection:
        return connection.execute(statement).fetchall()


def contents(url, columns, conditions):
    """Return each table's rows, as text, in these columns."""
    rows = 'SELECT ROW("{}")::text FROM {} WHERE {} ORDER BY 1'
    return {
        table: query(url, rows.format('", "'.join(names), table, conditions.get(table, "true")))
        for table, names in columns.items()
    }


def test_a_killed_migration_changes_nothing_and_the_next_keeps_every_row(postgres_url):
    url = new_database(postgres_url, template="template0")
    release.restore(url)
    query(url, "UPDATE runs SET collection_id = 'market' WHERE kind = 'industry' RETURNING id")
    columns = dict(query(url, COLUMNS))
    # A decision's `basis` is converted. The other tests show that the decision still applies.
    unconverted = {**columns, "decisions": [name for name in columns["decisions"] if name != "basis"]}
    whole, kept = contents(url, columns, {}), contents(url, unconverted, UNCHANGED)
    assert all(whole[table] for table in ("embeddings", "exports", "decisions", "webhook_deliveries", "catalogues"))

    with psycopg.connect(url) as reader:
        # Publish's tables move last, so the migration waits here with all the others already moved.
        reader.execute("SELECT FROM webhooks")
        job = [sys.executable, "-m", "citeproof_runtime.migrations"]
        with subprocess.Popen(job, env={**os.environ, "CITEPROOF_DATABASE_URL": url}) as migration:
            until(lambda: query(url, WAITING))
            migration.kill()
    assert dict(query(url, COLUMNS)).keys() == columns.keys()
    assert contents(url, columns, {}) == whole

    migrate(url)
    assert contents(url, unconverted, UNCHANGED) == kept
    assert query(url, "SELECT DISTINCT role FROM users") == [("admin",)]
    # An old SWOT becomes private with the collection behind a market report that it may have quoted.
    assert query(url, "SELECT inherited_collections FROM runs WHERE kind = 'swot'") == [(["market"],)]


def test_the_local_stack_opens_a_stored_home_whole(new_citeproof, tmp_path):
    home = release.new_home(tmp_path / "home")
    with release.database_of(home) as url:
        made = release.restore(url)
    release.assert_opens_whole(new_citeproof(CITEPROOF_HOME=home.path), home, made, release.STORED / "bundle.zip")


@pytest.mark.deployment
@pytest.mark.timeout(1800)
def test_the_local_stack_opens_a_home_that_the_release_has_just_made(new_citeproof, tmp_path, tmp_path_factory):
    if subprocess.run(["git", "-C", release.ROOT, "cat-file", "-e", release.COMMIT], check=False).returncode:
        pytest.skip("needs the git history")
    installed, home = release.install(tmp_path_factory.mktemp("release")), release.new_home(tmp_path / "home")
    made = release.fill(installed, home, tmp_path / "bundle.zip")
    old = new_citeproof(program=installed / ".venv/bin/citeproof", CITEPROOF_HOME=home.path, PYTHONPATH="")
    citeproof = new_citeproof(CITEPROOF_HOME=home.path)
    release.assert_opens_whole(citeproof, home, made, tmp_path / "bundle.zip")

    citeproof("down")
    assert "revision" in old("up", code=3).err

    # A stack that the release left running is replaced by the first command that needs today's tables.
    elsewhere = {"CITEPROOF_HOME": str(tmp_path / "running")}
    old("up", env=elsewhere)
    assert "local" in new_citeproof(**elsewhere)("admin", "tenants", "list").out
