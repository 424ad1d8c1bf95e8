PYTHON ?= python3
ARGS ?=
# One more than the cores, as many tests wait for a server. nproc would obey OMP_NUM_THREADS.
JOBS ?= $(shell expr $$(OMP_NUM_THREADS= nproc 2>/dev/null || sysctl -n hw.ncpu) + 1)
BIN := .venv/bin
PYTEST = $(BIN)/python -m pytest -n $(JOBS) --maxprocesses 8
# In a folder, djangofmt finds only the HTML.
TEMPLATES := templates $(wildcard templates/*/*.svg)
STATIC := acquisition/static hits/static
# Or Deno would ask the network for a newer version of itself.
export DENO_NO_UPDATE_CHECK := 1

.PHONY: run test test-slow lint format docs lock

run: .venv/.run  ## Serve the demo. Pass options as in: make run ARGS="--port 8080"
	$(BIN)/retold serve --demo $(ARGS)

test: .venv/.test  ## All but the tests that tests/slow.py lists
	$(PYTEST) -m "not slow" --dist worksteal $(ARGS)

test-slow: .venv/.test  ## The rest, dealt out one by one, longest first
	$(PYTEST) -m slow --dist loadgroup --no-loadscope-reorder $(ARGS)

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djangofmt --check $(TEMPLATES)
	$(BIN)/deno fmt --check $(STATIC)
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.lint  ## Lay out the Python, templates, CSS and JavaScript
	$(BIN)/ruff format .
	$(BIN)/djangofmt $(TEMPLATES)
	$(BIN)/deno fmt $(STATIC)

docs: .venv/.test  ## Rewrite the manual's tables of settings and export formats
	$(BIN)/python -m docs.tables

lock: .venv/.lint  ## Write requirements.txt from the ranges in pyproject.toml
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --custom-compile-command "make lock" \
		--output-file requirements.txt $(ARGS) pyproject.toml

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Retold needs Python 3.11 or later: set PYTHON.")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.txt --editable .
	@touch $@

.venv/.test .venv/.lint: .venv/.%: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.txt --editable ".[$*]"
	@touch $@
