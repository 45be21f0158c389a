PYTHON ?= python3
BIN := .venv/bin
FORMAT_CSS := $(BIN)/css-beautify --indent-size 2 --end-with-newline --space-around-combinator

.PHONY: run venv test test-slow format lint

run: .venv/.requirements
	$(BIN)/python manage.py serve --demo $(ARGS)

venv: .venv/.requirements .venv/.requirements-dev

test: venv
	$(BIN)/pytest -m "not slow" $(ARGS)

test-slow: venv
	$(BIN)/pytest -m slow $(ARGS)

format: venv
	$(BIN)/ruff format .
	for sheet in static/*/*.css; do $(FORMAT_CSS) --replace $$sheet; done
	$(BIN)/djlint templates --reformat --quiet --warn

lint: venv
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint templates --check --lint
	for sheet in static/*/*.css; do $(FORMAT_CSS) $$sheet | diff -u $$sheet - || exit 1; done
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.%: %.txt | $(BIN)/python
	$(BIN)/python -m pip install --disable-pip-version-check -r $<
	touch $@
