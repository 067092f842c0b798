.PHONY: test-live

# The providers' contract tests against the real services. Those that need a key run if it is set, and spend cents.
test-live: install
	$(BIN)/pytest -q -rs -m live tests/providers
