"""Signed webhooks, as Standard Webhooks has them."""
