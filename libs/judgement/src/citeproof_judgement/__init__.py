"""The pure rules that decide what may be shown: no I/O, model, clock or randomness."""

# Part of a run's idempotency key and of every report. Raise it whenever a rule can give another result.
RULES_VERSION = "2"
