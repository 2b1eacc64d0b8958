PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-live lint bench

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

demo: $(VENV)/.installed
	rm -rf build/demo
	$(BIN)/uac-git demo build/demo

test: $(VENV)/.installed
	$(BIN)/pytest -q -n auto --dist worksteal

test-live: $(VENV)/.installed
	$(BIN)/pytest -q -rs -m live

lint: $(VENV)/.installed
	$(BIN)/ruff check .
	$(BIN)/black --check --quiet .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-logo

bench: $(VENV)/.installed
	$(BIN)/python -m benchmarks.speed
