"""One module for each run kind. Its `verify` turns findings into a ledger of claims."""
