.PHONY: bench bench-peers fit-judge fit-briefs fit-opinions

# ONLY names some of the rows, as in `make bench-peers ONLY=pipeline` or `make bench ONLY=restart`.
bench-peers: install
	@$(BIN)/python -m benchmarks.side_by_side $(ONLY)

bench: install
	@$(if $(ONLY),,$(BIN)/python -m benchmarks.everything)
	@$(BIN)/python -m benchmarks.growth $(ONLY)

DATA ?= ../shared/data

fit-judge: install
	$(BIN)/python -m benchmarks.calibration.fit $(DATA)

fit-briefs: install
	$(BIN)/python -m benchmarks.calibration.briefs $(DATA)/squad2

# DESKS names folders with a `gold.jsonl`, on which the new weights are measured.
fit-opinions: install
	$(BIN)/python -m benchmarks.calibration.opinions $(DESKS)
