PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint messages screenshots

demo: .venv/.product
	$(BIN)/plausibly demo $(ARGS)

# The test processes share the cores, so each keeps its numerical libraries to one thread. Tests start the product
# dozens of times, which is slow without cached bytecode.
test: .venv/.tools
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 2 --dist worksteal $(ARGS)

lint: .venv/.tools
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

# Needs GNU gettext. The next `make demo` or `make test` compiles the catalogue.
messages: .venv/.tools
	$(BIN)/python manage.py makemessages --all --settings tests.settings

screenshots: .venv/.tools
	SCREENSHOT_DIR=docs/images $(BIN)/pytest tests/browser/test_team_study.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml constraints.txt $(wildcard reviewapp/locale/*/LC_MESSAGES/*.po) | $(BIN)/pip
	$(BIN)/pip install -c constraints.txt -e .
	touch $@

.venv/.tools: pyproject.toml constraints.txt $(wildcard reviewapp/locale/*/LC_MESSAGES/*.po) | $(BIN)/pip
	$(BIN)/pip install -c constraints.txt -e ".[dev]"
	touch $@ .venv/.product
