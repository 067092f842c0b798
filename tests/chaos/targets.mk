.PHONY: chaos

RUNS ?= 1000
SEED ?= 1

chaos: install
	CITEPROOF_TEST_CHAOS_RUNS=$(RUNS) CITEPROOF_TEST_CHAOS_SEED=$(SEED) $(BIN)/pytest -q -s tests/chaos
