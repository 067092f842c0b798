"""Verifies the extracted claims of an `industry` run."""

from citeproof_verify.market import verify_extracted as verify

__all__ = ["verify"]
