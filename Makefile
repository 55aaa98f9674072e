PYTHON ?= python3
BIN := .venv/bin

.PHONY: run pocket test test-slow test-lowest bench lint translations

run: .venv/.app
	$(BIN)/scorekeeper serve $(ARGS)

pocket: .venv/.app
	$(BIN)/scorekeeper pocket $(or $(ARGS),dist/pocket)

test: .venv/.dev
	$(BIN)/pytest -n 3 --dist worksteal -m "not slow" $(ARGS)

test-slow: .venv/.dev
	$(BIN)/pytest -n 2 --dist worksteal -m slow $(ARGS)

# With each dependency at the lowest version that pyproject.toml allows.
test-lowest: $(BIN)/python
	$(PYTHON) -m venv .venv/lowest
	sed -nE 's/^ +"([A-Za-z0-9_-]+)>=([0-9.]+),<.*/\1==\2/p' pyproject.toml >.venv/lowest/pins
	.venv/lowest/bin/pip install --quiet -c .venv/lowest/pins --editable '.[dev,postgres]'
	.venv/lowest/bin/pytest -n 2 -m "not slow" -k "not postgres and not junk" \
	  tests/sheets tests/store tests/web tests/host $(ARGS)

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ARGS)

lint: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

# Many desktops set LANGUAGE too, so it counts only on the command line.
translations: .venv/.app
	$(BIN)/python tools/translations.py $(if $(filter command line,$(origin LANGUAGE)),$(LANGUAGE))
	$(BIN)/python -m tools.keep_labels

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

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
