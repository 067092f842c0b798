apiVersion: 1
providers:
  - name: citeproof
    folder: citeproof
    type: file
    options: {path: /etc/grafana/dashboards}
