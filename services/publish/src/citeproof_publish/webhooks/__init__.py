"""Signed webhooks, following the Standard Webhooks specification."""
