PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable

.PHONY: setup demo test check bench

setup: .venv/ready

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

.venv/dev: .venv/ready
	$(INSTALL) ".[dev]"
	touch $@

# A real shop to test against. Django stays out of Shopfolk's own environment.
.venv-oscar: tests/oscar/requirements.txt
	$(PYTHON) -m venv $@
	$@/bin/pip install --quiet --requirement $< || { rm -r $@; exit 1; }
	touch $@

# The peer to measure against. 0.71.3 asks for two theme packages that it runs without,
# so it goes on top of an older release's dependencies.
.venv-peer:
	$(PYTHON) -m venv $@
	$@/bin/pip install --quiet changedetection.io==0.60.10 && \
	$@/bin/pip install --quiet authlib defusedxml mcp-types meteorjson apprise==2.3.0 \
		'inscriptis>=2.7.7,<2.7.8' 'jsonpath-ng~=1.16.0' && \
	$@/bin/pip install --quiet --no-deps changedetection.io==0.71.3 'selenium~=4.52.0' \
		|| { rm -r $@; exit 1; }

demo: setup
	$(BIN)/shopfolk demo

test: .venv/dev .venv-oscar
	$(BIN)/pytest --numprocesses 2 --dist loadfile

check: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup .venv-peer
	$(INSTALL) ".[bench]"
	$(BIN)/shopfolk bench
