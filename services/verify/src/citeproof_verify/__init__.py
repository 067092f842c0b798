"""Labels, rules and the claim ledger."""
