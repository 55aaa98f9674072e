PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test bench lint translations

run: .venv/.app
	$(BIN)/scorekeeper serve $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Many desktops set LANGUAGE too, so it counts only on the command line.
translations: .venv/.app
	$(BIN)/python tools/translations.py $(if $(filter command line,$(origin LANGUAGE)),$(LANGUAGE))

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev,postgres]'
	touch $@ .venv/.app

.venv/.bench: .venv/.dev
	$(BIN)/pip install --quiet --editable '.[bench]'
	touch $@
