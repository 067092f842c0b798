"""`industry`: the extracted claims."""

from citeproof_verify.market import verify_extracted as verify

__all__ = ["verify"]
