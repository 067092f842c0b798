global:
  scrape_interval: 15s
  evaluation_interval: 30s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: collector
    # Keeps each service's own job and instance.
    honor_labels: true
    static_configs:
      - targets: ["collector:8889"]
