"""Decide whether quotes answer a question, and which of them a brief shows."""
