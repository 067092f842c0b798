"""The admission service: plans, idempotency, budgets, uploads and schedules."""
