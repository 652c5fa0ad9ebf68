PYTHON ?= python3
VENV ?= .venv
LOWEST ?= build/lowest
BIN = $(VENV)/bin
PIP = $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo studio test lint lowest benchmark

demo: $(VENV)/base
	mkdir -p demo
	$(BIN)/ownhand learn examples/page.jpg -o demo/me.hand --force
	$(BIN)/ownhand write --file examples/letter.txt --hand demo/me.hand --paper a5 -o demo/letter.pdf
	@echo "Open demo/letter.pdf"

studio: $(VENV)/studio
	$(BIN)/ownhand studio

test: $(VENV)/dev
	$(BIN)/python -m pytest -q --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lowest: $(LOWEST)/installed
	$(LOWEST)/bin/python -m pytest -q tests/test_cookbook.py

benchmark: $(VENV)/dev
	$(BIN)/python benchmarks/run.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/base: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) -e .
	touch $@

$(VENV)/studio: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) -e ".[studio,heic]"
	touch $@

# rmscene pins an old `packaging` that the other tools cannot share, and works with the new one.
$(VENV)/dev: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) -e ".[dev]"
	$(PIP) --no-deps rmscene
	touch $@

# uv, unlike pip, can choose the lowest version of each dependency that pyproject.toml allows.
$(LOWEST)/installed: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python -m pip install --quiet uv
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct -e . "pytest>=9" "hypothesis>=6.100" "openpyxl>=3.1"
	touch $@
