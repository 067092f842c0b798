"""Each kind's way from findings to a ledger of claims."""
