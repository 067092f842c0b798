"""The citeproof command and the local stack."""
