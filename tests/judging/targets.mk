.PHONY: fit-judge
fit-judge: install ## Refit the local judge's weights on the labelled sets in DATA
	.venv/bin/python -m benchmarks.calibration.fit $(or $(DATA),../shared/data)
