PYTHON ?= python3
BIN := .venv/bin
# Tests and benchmarks start many processes, and each would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test lint format lock schemas

install: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	test -x $(BIN)/uv || $(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit("citeproof needs Python 3.11 to 3.14. Name one, as in: make PYTHON=python3.14")'
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/pip install --quiet uv; }
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --require-hashes -r requirements.txt
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --no-sources --editable .
	$(BIN)/python -m compileall -q libs services cli
	touch $@

demo: install
	PATH="$(CURDIR)/$(BIN):$$PATH" sh examples/demo.sh

test: install
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: install
	$(BIN)/ruff check --quiet --fix-only .
	$(BIN)/ruff format --quiet .

# After changing a dependency in a member's pyproject.toml and in the root's.
lock:
	$(BIN)/uv export --quiet --no-emit-workspace --no-header --no-annotate --output-file requirements.txt

# After adding to a contract or a route.
schemas: install
	$(BIN)/python -m tests.contracts.generated

include $(wildcard */targets.mk tests/*/targets.mk)
