"""`make deploy-files`. A test fails while any of these files is out of date."""

import json

from citeproof_contracts.nats_accounts import SERVICES, configuration, password_variable
from deploy.tools import ROOT, dashboards, routing, settings_page

_NOTICE = "Written by `make deploy-files`."


def files() -> dict[str, str]:
    accounts = configuration(password_variable(SERVICES), {})
    return {
        "docs/configuration.md": f"<!-- {_NOTICE} -->\n{settings_page.page()}",
        "deploy/k8s/all/ingress.yaml": f"# {_NOTICE}\n{routing.ingress()}",
        "deploy/compose/proxy.conf": f"# {_NOTICE}\n{routing.proxy()}",
        "deploy/processes/proxy.conf": f"# {_NOTICE}\n{routing.processes_proxy()}",
        "deploy/k8s/backends/accounts.conf": f"# {_NOTICE} `citeproof admin nats-config` adds the tenants.\n{accounts}",
        **{
            f"deploy/observability/grafana/dashboards/{board['uid']}.json": json.dumps(board, indent=1) + "\n"
            for board in dashboards.dashboards()
        },
    }


if __name__ == "__main__":
    for name, text in files().items():
        (ROOT / name).write_text(text, encoding="utf-8")
