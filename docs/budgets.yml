# Prometheus rules for a daily budget. Replace the example amounts, which are in the currency of your rates.
groups:
  - name: dialtap-budgets
    rules:
      # Repeat this rule for each project with a budget of its own.
      - record: project:dialtap_daily_budget
        expr: vector(250)
        labels: {project: search}
      - record: project:dialtap_cost:increase1d
        expr: sum by (project) (increase(dial_analytics_spend_cost_micros_total[1d])) / 1e6
      # Any other project has 100.
      - alert: DialTapOverBudget
        expr: >-
          project:dialtap_cost:increase1d > on (project) project:dialtap_daily_budget
          or (project:dialtap_cost:increase1d > 100 unless on (project) project:dialtap_daily_budget)
        labels: {severity: warning}
        annotations: {summary: 'The project {{ $labels.project }} has spent {{ $value | printf "%.2f" }} in 24 hours'}
