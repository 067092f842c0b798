.PHONY: bench bench-peers

# ONLY names some of the rows, as in `make bench-peers ONLY=pipeline`.
bench-peers: install
	@$(BIN)/python -m benchmarks.side_by_side $(ONLY)

bench: install
	@$(BIN)/python -m benchmarks.everything
