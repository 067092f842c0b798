import subprocess
import sys

from tests.contracts.generated import ROOT


def test_the_upstream_app_gets_its_verdict_through_events(citeproof):
    app = [sys.executable, ROOT / "examples" / "upstream" / "app.py"]
    lines = subprocess.check_output(app, env={**citeproof.environment, **citeproof.variables}, text=True).splitlines()
    assert [line.split()[0] for line in (lines[0], lines[1], lines[-2])] == ["accepted", "progressed", "published"]
    assert lines[-1] == "CONTRADICTED The kettle holds 1.5 litres."
