PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmark

demo: .venv/installed
	$(BIN)/edgemark discover examples/study/sub-*.tsv --signal bold --out results
	$(BIN)/edgemark compare results/result.json examples/study/truth.csv

test: .venv/installed
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/pip install --quiet --editable ".[lint]"
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[test]"
	touch $@
