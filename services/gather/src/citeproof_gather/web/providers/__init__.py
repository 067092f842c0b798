"""One adapter for each search provider. All pass the contract tests in tests/providers."""
