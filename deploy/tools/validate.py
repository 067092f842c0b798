"""`make validate-deploy`: validate the files in deploy/, or in a given folder, with the real tools."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from deploy.tools import DEPLOY, cluster, references
from deploy.tools.cluster import Cluster, ToolFailedError, run

# Warnings count as errors: Pod Security only warns about a Deployment whose pods it would reject.
_DRY_RUN = ("apply", "--server-side", "--dry-run=server", "--validate=strict", "--warnings-as-errors")


def _kustomization(api: Cluster, folder: Path) -> None:
    rendered = run("kubectl", "kustomize", folder)
    api.kubectl(*_DRY_RUN, "--namespace=citeproof", "--filename=-", stdin=rendered)
    if faults := references.dangling(list(yaml.safe_load_all(rendered))):
        raise ToolFailedError("\n".join(faults))


def _alerts(folder: Path) -> None:
    run("promtool", "check", "config", folder / "prometheus.yaml")
    run("promtool", "test", "rules", folder / "alerts_test.yaml")


def dashboard_queries(folder: Path) -> list[str]:
    boards = (json.loads(file.read_bytes()) for file in sorted(folder.glob("grafana/dashboards/*.json")))
    targets = (target for board in boards for panel in board["panels"] for target in panel["targets"])
    return [target["expr"].replace("$__rate_interval", "5m") for target in targets]


def _dashboards(folder: Path, scratch: Path) -> None:
    rules = [{"record": f"panel:{number}", "expr": query} for number, query in enumerate(dashboard_queries(folder))]
    (scratch / "panels.yaml").write_text(yaml.safe_dump({"groups": [{"name": "panels", "rules": rules}]}))
    run("promtool", "check", "rules", scratch / "panels.yaml")


def _compose(deploy: Path, scratch: Path) -> None:
    subprocess.run(["sh", deploy / "secrets.sh", scratch / "env"], check=True)
    options = "--file", deploy / "compose.yaml", "--env-file", scratch / "env", "--profile", "*"
    services = json.loads(run("docker-compose", *options, "config", "--format", "json"))["services"]
    for volume in (volume for service in services.values() for volume in service.get("volumes", ())):
        if volume["type"] == "bind" and not Path(volume["source"]).exists():
            raise ToolFailedError(f"there is no {volume['source']} to mount")


def prepare(api: Cluster, deploy: Path) -> None:
    """Create the namespace and the custom resource definitions that a dry run needs."""
    stand_in = Path(__file__).with_name("scaled-objects.yaml")
    api.kubectl("apply", "--server-side", "--filename", deploy / "k8s/all/namespace.yaml", "--filename", stand_in)
    api.kubectl("wait", "--for=condition=Established", "--filename", stand_in)


def checks(api: Cluster, deploy: Path, scratch: Path) -> Iterator[tuple[str, Callable[[], None]]]:
    for folder in (*sorted(deploy.glob("k8s/overlays/*")), *sorted(deploy.glob("k8s/services/*"))):
        yield str(folder.relative_to(deploy)), partial(_kustomization, api, folder)
    yield "alerts", partial(_alerts, deploy / "observability")
    yield "dashboards", partial(_dashboards, deploy / "observability", scratch)
    yield "compose", partial(_compose, deploy, scratch)


def main(deploy: Path) -> int:
    failed = 0
    with TemporaryDirectory() as scratch, cluster.started(Path(scratch)) as api:
        prepare(api, deploy)
        for name, check in checks(api, deploy, Path(scratch)):
            try:
                check()
                print(f"ok      {name}")
            except ToolFailedError as refusal:
                print(f"FAILED  {name}\n{refusal}")
                failed = 1
    return failed


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve() if sys.argv[1:] else DEPLOY))
