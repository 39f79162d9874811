PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: sim demo test lint pictures bench soak

sim: $(VENV)/.play
	$(BIN)/shutbox sim

demo: $(VENV)/.play
	$(BIN)/shutbox demo

test: $(VENV)/.develop
	$(BIN)/pytest -n auto

lint: $(VENV)/.develop
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pictures: $(VENV)/.develop
	$(BIN)/python -m scripts.gallery
	$(BIN)/python -m scripts.screenshots

bench: $(VENV)/.develop
	$(BIN)/python -m scripts.bench_flip
	$(BIN)/python -m scripts.bench_solver

soak: $(VENV)/.develop
	$(BIN)/python -m scripts.kills
	$(BIN)/python -m scripts.soak

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "shutbox needs Python 3.11 or later. Name one: make PYTHON=python3.11 $(MAKECMDGOALS)"; exit 2; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.play: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.develop: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[test,lint]'
	@touch $@ $(VENV)/.play
