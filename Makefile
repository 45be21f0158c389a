PYTHON ?= python3
BIN := .venv/bin

.PHONY: run venv test lint

run: .venv/.requirements
	$(BIN)/python manage.py serve --demo $(ARGS)

venv: .venv/.requirements .venv/.requirements-dev

test: venv
	$(BIN)/pytest $(ARGS)

lint: venv
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.%: %.txt | $(BIN)/python
	$(BIN)/python -m pip install --disable-pip-version-check -r $<
	touch $@
