# promtool test rules alerts_test.yaml. Each case has a time when its alert is quiet and one when it fires.
rule_files: [alerts.yaml]

tests:
  # One service is unready, one is gone, and one has a second replica that is ready.
  - interval: 1m
    input_series:
      - {series: 'citeproof_ready{service="admission"}', values: 1x10}
      - {series: 'citeproof_ready{service="gather", instance="a"}', values: 0x10}
      - {series: 'citeproof_ready{service="gather", instance="b"}', values: 1x10}
      - {series: 'citeproof_ready{service="verify"}', values: 0x10}
      - {series: 'citeproof_ready{service="publish"}', values: 1x10}
    alert_rule_test:
      - {alertname: CiteproofServiceDown, eval_time: 2m}
      - alertname: CiteproofServiceDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, service: verify}
            exp_annotations:
              summary: No replica of verify is ready
              runbook: docs/observability.md#citeproofservicedown
          - exp_labels: {severity: critical, service: synthesize}
            exp_annotations:
              summary: No replica of synthesize is ready
              runbook: docs/observability.md#citeproofservicedown

  # One queue stands still while another moves.
  - interval: 1m
    input_series:
      - {series: 'citeproof_queue_age_seconds{queue="verify"}', values: 0+60x20}
      - {series: 'citeproof_queue_age_seconds{queue="gather"}', values: 20x20}
    alert_rule_test:
      - {alertname: CiteproofQueueIsOld, eval_time: 8m}
      - alertname: CiteproofQueueIsOld
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, queue: verify}
            exp_annotations:
              summary: Work has waited over five minutes for verify
              runbook: docs/observability.md#citeproofqueueisold

  # The outbox stands still.
  - interval: 1m
    input_series:
      - {series: 'citeproof_queue_age_seconds{queue="outbox"}', values: 0+60x10}
    alert_rule_test:
      - {alertname: CiteproofOutboxIsStuck, eval_time: 3m}
      - alertname: CiteproofOutboxIsStuck
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Stored events are not reaching the broker
              runbook: docs/observability.md#citeproofoutboxisstuck

  # Failures rise from one run in a hundred to one in three.
  - interval: 1m
    input_series:
      - {series: 'citeproof_runs_total{status="published"}', values: 0+100x40}
      - {series: 'citeproof_runs_total{status="failed"}', values: 0+1x20 70+50x19}
    alert_rule_test:
      - {alertname: CiteproofRunsAreFailing, eval_time: 20m}
      - alertname: CiteproofRunsAreFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Over 5% of runs fail
              runbook: docs/observability.md#citeproofrunsarefailing

  # A tenant's own limits are no alert, but a missing key is.
  - interval: 1m
    input_series:
      - {series: 'citeproof_requests_total{outcome="monthly_budget_exhausted"}', values: 0+5x30}
      - {series: 'citeproof_requests_total{outcome="research_not_configured"}', values: 0x15 1+1x14}
    alert_rule_test:
      - {alertname: CiteproofCannotAdmit, eval_time: 15m}
      - alertname: CiteproofCannotAdmit
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical, outcome: research_not_configured}
            exp_annotations:
              summary: Requests are refused with research_not_configured
              runbook: docs/observability.md#citeproofcannotadmit

  # Client errors are no alert, but server errors are.
  - interval: 1m
    input_series:
      - {series: 'http_server_request_duration_seconds_count{job="citeproof-publish", http_response_status_code="404"}', values: 0+10x40}
      - {series: 'http_server_request_duration_seconds_count{job="citeproof-publish", http_response_status_code="500"}', values: 0x20 5+5x19}
    alert_rule_test:
      - {alertname: CiteproofHttpErrors, eval_time: 20m}
      - alertname: CiteproofHttpErrors
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, job: citeproof-publish}
            exp_annotations:
              summary: Over 2% of requests to citeproof-publish get a server error
              runbook: docs/observability.md#citeproofhttperrors

  # A stage starts to need second attempts.
  - interval: 1m
    input_series:
      - {series: 'citeproof_stage_duration_seconds_count{stage="gather"}', values: 0+10x60}
      - {series: 'citeproof_retries_total{stage="gather"}', values: 0+1x30 35+5x29}
    alert_rule_test:
      - {alertname: CiteproofManyRetries, eval_time: 30m}
      - alertname: CiteproofManyRetries
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning, stage: gather}
            exp_annotations:
              summary: Over 20% of attempts at gather are retried
              runbook: docs/observability.md#citeproofmanyretries

  # A message is buried.
  - interval: 1m
    input_series:
      - {series: 'citeproof_dead_letters{service="admission"}', values: 0x5}
      - {series: 'citeproof_dead_letters{service="verify"}', values: _ _ _ 1 1 1}
    alert_rule_test:
      - {alertname: CiteproofDeadLetters, eval_time: 2m}
      - alertname: CiteproofDeadLetters
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: warning, service: verify}
            exp_annotations:
              summary: verify gave up on a message
              runbook: docs/observability.md#citeproofdeadletters

  # The very first one is seen, and the alert ends by itself.
  - interval: 1m
    input_series:
      - {series: 'citeproof_runs_total{code="report_withheld"}', values: _x5 1x60}
    alert_rule_test:
      - {alertname: CiteproofReportWithheld, eval_time: 50m}
      - alertname: CiteproofReportWithheld
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A report failed the last check before publication
              runbook: docs/observability.md#citeproofreportwithheld

  # Removing is what `ground` is for, so only the briefs count.
  - interval: 1m
    input_series:
      - {series: 'citeproof_sentences_removed_total{kind="ground"}', values: 0+9x150}
      - {series: 'citeproof_sentences_kept_total{kind="ground"}', values: 0+1x150}
      - {series: 'citeproof_sentences_removed_total{kind="brief"}', values: 0+1x70 90+20x79}
      - {series: 'citeproof_sentences_kept_total{kind="brief"}', values: 0+5x150}
    alert_rule_test:
      - {alertname: CiteproofGuardRemovesMost, eval_time: 70m}
      - alertname: CiteproofGuardRemovesMost
        eval_time: 150m
        exp_alerts:
          - exp_labels: {severity: warning, kind: brief}
            exp_annotations:
              summary: The guard removes most sentences of brief reports
              runbook: docs/observability.md#citeproofguardremovesmost

  # Spending jumps.
  - interval: 1m
    input_series:
      - {series: 'citeproof_spend_total', values: 0+0.1x60 10+4x29}
    alert_rule_test:
      - {alertname: CiteproofSpendIsHigh, eval_time: 60m}
      - alertname: CiteproofSpendIsHigh
        eval_time: 90m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Over $50 was spent in the last hour
              runbook: docs/observability.md#citeproofspendishigh

  # A provider starts to throttle.
  - interval: 1m
    input_series:
      - {series: 'citeproof_paid_calls_total{citeproof_outcome="replied", gen_ai_provider_name="anthropic"}', values: 0+10x60}
      - {series: 'citeproof_paid_calls_total{citeproof_outcome="refused", gen_ai_provider_name="anthropic"}', values: 0+1x30 39+9x29}
    alert_rule_test:
      - {alertname: CiteproofProviderErrors, eval_time: 30m}
      - alertname: CiteproofProviderErrors
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning, gen_ai_provider_name: anthropic}
            exp_annotations:
              summary: Over 20% of calls to anthropic get no reply
              runbook: docs/observability.md#citeproofprovidererrors

  # The very first refusal is seen, and the alert ends by itself.
  - interval: 1m
    input_series:
      - {series: 'citeproof_paid_calls_total{citeproof_outcome="out_of_money", gen_ai_provider_name="anthropic"}', values: _x5 1x40}
    alert_rule_test:
      - {alertname: CiteproofProviderOutOfMoney, eval_time: 30m}
      - alertname: CiteproofProviderOutOfMoney
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical, gen_ai_provider_name: anthropic}
            exp_annotations:
              summary: anthropic says that the money is gone
              runbook: docs/observability.md#citeproofprovideroutofmoney

  # The balance runs down.
  - interval: 1m
    input_series:
      - {series: 'citeproof_provider_balance{provider="dataforseo"}', values: 20-2x10}
      - {series: 'citeproof_provider_breaker_open{provider="dataforseo"}', values: 0x10}
    alert_rule_test:
      - {alertname: CiteproofRankAccountLow, eval_time: 5m}
      - alertname: CiteproofRankAccountLow
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: warning, provider: dataforseo}
            exp_annotations:
              summary: The account at dataforseo is low or refused
              runbook: docs/observability.md#citeproofrankaccountlow
