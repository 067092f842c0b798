# Each alert has an entry of its name in docs/observability.md, and a case in alerts_test.yaml.
# A counter's series begins with its first event, which increase() cannot see: hence each `unless ... offset`.
groups:
  - name: citeproof-service
    rules:
      - alert: CiteproofServiceDown
        expr: |
          sum by (service) (citeproof_ready) == 0
          or absent(citeproof_ready{service="admission"})
          or absent(citeproof_ready{service="gather"})
          or absent(citeproof_ready{service="verify"})
          or absent(citeproof_ready{service="synthesize"})
          or absent(citeproof_ready{service="publish"})
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: No replica of {{ $labels.service }} is ready
          runbook: docs/observability.md#citeproofservicedown

      - alert: CiteproofQueueIsOld
        expr: max by (queue) (citeproof_queue_age_seconds{queue!="outbox"}) > 300
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Work has waited over five minutes for {{ $labels.queue }}
          runbook: docs/observability.md#citeproofqueueisold

      - alert: CiteproofOutboxIsStuck
        expr: max(citeproof_queue_age_seconds{queue="outbox"}) > 60
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: Stored events are not reaching the broker
          runbook: docs/observability.md#citeproofoutboxisstuck

      - alert: CiteproofRunsAreFailing
        expr: |
          sum(increase(citeproof_runs_total{status="failed"}[15m])) >= 3
          and sum(rate(citeproof_runs_total{status="failed"}[15m])) / sum(rate(citeproof_runs_total[15m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 5% of runs fail
          runbook: docs/observability.md#citeproofrunsarefailing

      - alert: CiteproofCannotAdmit
        expr: |
          sum by (outcome) (
            rate(citeproof_requests_total{outcome=~"research_not_configured|queue_unavailable"}[5m])
          ) > 0
        for: 6m
        labels: {severity: critical}
        annotations:
          summary: Requests are refused with {{ $labels.outcome }}
          runbook: docs/observability.md#citeproofcannotadmit

      - alert: CiteproofHttpErrors
        expr: |
          sum by (job) (rate(http_server_request_duration_seconds_count{job=~"citeproof.*", http_response_status_code=~"5.."}[10m]))
          / sum by (job) (rate(http_server_request_duration_seconds_count{job=~"citeproof.*"}[10m])) > 0.02
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 2% of requests to {{ $labels.job }} get a server error
          runbook: docs/observability.md#citeproofhttperrors

      - alert: CiteproofManyRetries
        expr: |
          sum by (stage) (rate(citeproof_retries_total[15m]))
          / sum by (stage) (rate(citeproof_stage_duration_seconds_count[15m])) > 0.2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over 20% of attempts at {{ $labels.stage }} are retried
          runbook: docs/observability.md#citeproofmanyretries

      - alert: CiteproofDeadLetters
        expr: max by (service) (citeproof_dead_letters) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} gave up on a message"
          runbook: docs/observability.md#citeproofdeadletters

  - name: citeproof-research
    rules:
      - alert: CiteproofReportWithheld
        expr: |
          count(
            increase(citeproof_runs_total{code="report_withheld"}[30m]) > 0
            or citeproof_runs_total{code="report_withheld"} unless citeproof_runs_total{code="report_withheld"} offset 30m
          )
        labels: {severity: warning}
        annotations:
          summary: A report failed the last check before publication
          runbook: docs/observability.md#citeproofreportwithheld

      - alert: CiteproofGuardRemovesMost
        expr: |
          sum by (kind) (increase(citeproof_sentences_removed_total{kind!="ground"}[1h])) >= 20
          and sum by (kind) (rate(citeproof_sentences_removed_total[1h])) > sum by (kind) (rate(citeproof_sentences_kept_total[1h]))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The guard removes most sentences of {{ $labels.kind }} reports
          runbook: docs/observability.md#citeproofguardremovesmost

      - alert: CiteproofSpendIsHigh
        expr: sum(increase(citeproof_spend_total[1h])) > 50
        labels: {severity: warning}
        annotations:
          summary: Over $50 was spent in the last hour
          runbook: docs/observability.md#citeproofspendishigh

      - alert: CiteproofProviderErrors
        expr: |
          sum by (gen_ai_provider_name) (rate(citeproof_paid_calls_total{citeproof_outcome!="replied"}[15m]))
          / sum by (gen_ai_provider_name) (rate(citeproof_paid_calls_total[15m])) > 0.2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over 20% of calls to {{ $labels.gen_ai_provider_name }} get no reply
          runbook: docs/observability.md#citeproofprovidererrors

      - alert: CiteproofProviderOutOfMoney
        expr: |
          count by (gen_ai_provider_name) (
            increase(citeproof_paid_calls_total{citeproof_outcome="out_of_money"}[15m]) > 0
            or citeproof_paid_calls_total{citeproof_outcome="out_of_money"}
              unless citeproof_paid_calls_total{citeproof_outcome="out_of_money"} offset 15m
          )
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.gen_ai_provider_name }} says that the money is gone"
          runbook: docs/observability.md#citeproofprovideroutofmoney

      - alert: CiteproofRankAccountLow
        expr: |
          min by (provider) (citeproof_provider_balance) < 5
          or max by (provider) (citeproof_provider_breaker_open) == 1
        labels: {severity: warning}
        annotations:
          summary: The account at {{ $labels.provider }} is low or refused
          runbook: docs/observability.md#citeproofrankaccountlow
