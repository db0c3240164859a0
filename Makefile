PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test check bench

setup: .venv/ready

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

# A real shop to test against. Django and its friends stay out of Shopfolk's own environment.
.venv-oscar: tests/oscar/requirements.txt
	$(PYTHON) -m venv $@
	$@/bin/pip install --quiet --requirement $< || { rm -r $@; exit 1; }
	touch $@

demo: setup
	$(BIN)/shopfolk demo

test: setup .venv-oscar
	$(BIN)/pytest

check: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[bench]"
	$(BIN)/shopfolk bench
