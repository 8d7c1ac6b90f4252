PYTHON ?= python3
BIN := .venv/bin
export DENO_NO_UPDATE_CHECK := 1

.PHONY: run test quick lint study benchmark lock

run: .venv/installed
	$(BIN)/python -m fuzzylib run config.yaml

test: .venv/installed
	$(BIN)/python -m pytest --numprocesses 2

quick: .venv/installed
	$(BIN)/python -m pytest --numprocesses 2 --quick

lint: .venv/installed
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable ".[lint]"
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy
	$(BIN)/deno lint
	$(BIN)/deno fmt --check
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/python -m snakemake --lint

study: .venv/installed
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable ".[study]"
	$(BIN)/python experiments/public_tables.py
	$(BIN)/python -m fuzzylib run experiments/study.yaml

benchmark: .venv/installed
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable ".[benchmark]"
	$(BIN)/python -m benchmarks $(ARGS)

lock: # needs uv
	uv pip compile pyproject.toml --extra test --universal --python-version 3.11 \
		--no-header --no-annotate --upgrade --output-file requirements.lock

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	$(BIN)/python -m compileall -q fuzzylib
	touch $@
