PYTHON ?= python3
ifeq ($(OS),Windows_NT)
BIN := .venv/Scripts
else
BIN := .venv/bin
endif
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test test-install lint lint-python lint-sql

demo: .venv/core-installed
	$(BIN)/afqi demo

test: .venv/all-installed
	$(BIN)/pytest --numprocesses auto --dist loadfile

test-install: .venv/all-installed
	$(BIN)/pytest -m install

lint: lint-python lint-sql

lint-python: .venv/all-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-sql: .venv/all-installed
	$(BIN)/sqlfluff lint sql

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/core-installed: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) .
	@echo > $@

.venv/all-installed: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) ".[dev,encoder,vectors,explain,database,postgres,ray]"
	@echo > $@
