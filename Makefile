# Each target builds the environment that it needs: only Python 3.11 or later and make are assumed.

PYTHON ?= python3
DEV := .venv/bin
DEMO := .venv-demo/bin

.PHONY: demo test lint bench constraints

demo: .venv-demo/installed
	$(DEMO)/paraph demo

test: lint
	$(DEV)/pytest

lint: .venv/installed
	$(DEV)/ruff check
	$(DEV)/ruff format --check
	$(DEV)/mypy
	$(DEV)/lint-imports

constraints: .venv/installed
	$(DEV)/pip freeze --exclude-editable | sed 's/+.*//' > constraints.txt

.venv-demo/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv-demo
	$(DEMO)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(DEV)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
