"""The Grafana dashboards, as a table of panels."""

from typing import Any, NamedTuple


class Panel(NamedTuple):
    """`queries` maps each legend to its PromQL."""

    title: str
    unit: str
    queries: dict[str, str]


def _rate(metric: str, by: str, per: int = 60) -> str:
    return f"{per} * sum by ({by}) (rate({metric}[$__rate_interval]))"


def _quantile(share: float, histogram: str, by: str, where: str = "") -> str:
    return f"histogram_quantile({share}, sum by (le, {by}) (rate({histogram}_bucket{where}[$__rate_interval])))"


_HTTP = "http_server_request_duration_seconds"
_OURS = '{job=~"citeproof.*"}'

_SERVICE = (
    Panel("Ready replicas", "short", {"{{service}}": "sum by (service) (citeproof_ready)"}),
    Panel("Requests for a run, a minute", "short", {"{{outcome}}": _rate("citeproof_requests_total", "outcome")}),
    Panel("Runs ended, a minute", "short", {"{{status}} {{code}}": _rate("citeproof_runs_total", "status, code")}),
    Panel(
        "From admission to report",
        "s",
        {
            "{{kind}} median": _quantile(0.5, "citeproof_run_duration_seconds", "kind"),
            "{{kind}} p95": _quantile(0.95, "citeproof_run_duration_seconds", "kind"),
        },
    ),
    Panel("Waiting", "short", {"{{queue}}": "max by (queue) (citeproof_queue_length)"}),
    Panel("Longest wait", "s", {"{{queue}}": "max by (queue) (citeproof_queue_age_seconds)"}),
    Panel("Stage time, p95", "s", {"{{stage}}": _quantile(0.95, "citeproof_stage_duration_seconds", "stage")}),
    Panel("Stages in hand", "short", {"{{stage}}": _rate("citeproof_stage_duration_seconds_sum", "stage", per=1)}),
    Panel(
        "Retries, a minute",
        "short",
        {"{{stage}} {{error_type}}": _rate("citeproof_retries_total", "stage, error_type")},
    ),
    Panel("Dead letters", "short", {"{{service}}": "max by (service) (citeproof_dead_letters)"}),
    Panel(
        "HTTP responses, a minute",
        "short",
        {"{{job}} {{http_response_status_code}}": _rate(f"{_HTTP}_count{_OURS}", "job, http_response_status_code")},
    ),
    Panel("HTTP time, p95", "s", {"{{http_route}}": _quantile(0.95, _HTTP, "http_route", _OURS)}),
)

_RESEARCH = (
    Panel("Verdicts, a minute", "short", {"{{kind}} {{verdict}}": _rate("citeproof_verdicts_total", "kind, verdict")}),
    Panel("Runs by kind, a minute", "short", {"{{kind}} {{status}}": _rate("citeproof_runs_total", "kind, status")}),
    Panel(
        "Cited sentences kept and removed, a minute",
        "short",
        {
            "{{kind}} kept": _rate("citeproof_sentences_kept_total", "kind"),
            "{{kind}} removed": _rate("citeproof_sentences_removed_total", "kind"),
        },
    ),
    Panel("Why sentences go, a minute", "short", {"{{reason}}": _rate("citeproof_sentences_removed_total", "reason")}),
    Panel(
        "Spend, an hour",
        "currencyUSD",
        {
            "{{gen_ai_provider_name}} {{citeproof_purpose}}": _rate(
                "citeproof_spend_total", "gen_ai_provider_name, citeproof_purpose", per=3600
            )
        },
    ),
    Panel(
        "Tokens, a minute",
        "short",
        {
            "{{gen_ai_request_model}} {{gen_ai_token_type}}": _rate(
                "citeproof_tokens_total", "gen_ai_request_model, gen_ai_token_type"
            )
        },
    ),
    Panel(
        "Paid calls, a minute",
        "short",
        {
            "{{gen_ai_provider_name}} {{citeproof_outcome}}": _rate(
                "citeproof_paid_calls_total", "gen_ai_provider_name, citeproof_outcome"
            )
        },
    ),
    Panel("Account balance", "currencyUSD", {"{{provider}}": "min by (provider) (citeproof_provider_balance)"}),
)

_WIDTH, _HEIGHT = 12, 8


def _panel(index: int, panel: Panel) -> dict[str, Any]:
    return {
        "id": index + 1,
        "type": "timeseries",
        "title": panel.title,
        "datasource": {"type": "prometheus", "uid": "${source}"},
        "gridPos": {"x": index % 2 * _WIDTH, "y": index // 2 * _HEIGHT, "w": _WIDTH, "h": _HEIGHT},
        "fieldConfig": {"defaults": {"unit": panel.unit, "min": 0}, "overrides": []},
        "targets": [
            {"refId": chr(ord("A") + number), "expr": query, "legendFormat": legend}
            for number, (legend, query) in enumerate(panel.queries.items())
        ],
    }


def dashboards() -> list[dict[str, Any]]:
    return [
        {
            "uid": f"citeproof-{name}",
            "title": f"citeproof: {name}",
            "tags": ["citeproof"],
            "schemaVersion": 39,
            "refresh": "30s",
            "time": {"from": "now-3h", "to": "now"},
            "templating": {"list": [{"name": "source", "type": "datasource", "query": "prometheus"}]},
            "panels": [_panel(index, panel) for index, panel in enumerate(panels)],
        }
        for name, panels in (("service", _SERVICE), ("research", _RESEARCH))
    ]
