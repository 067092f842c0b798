"""The door: plans, idempotency, budgets, uploads and schedules."""
