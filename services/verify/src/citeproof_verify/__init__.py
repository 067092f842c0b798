"""The verify service: labels evidence, applies the rules and builds the claim ledger."""
