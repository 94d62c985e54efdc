# uv does the set-up, and finds or downloads the Python of .python-version. Any Python 3 can install uv itself.
PYTHON ?= python3
UV ?= $(or $(shell command -v uv),.uv/bin/uv)
BIN := .venv/bin
INSTALL := $(UV) pip install --quiet --python .venv
COMPILE := $(UV) pip compile pyproject.toml --quiet --universal --upgrade --no-annotate --custom-compile-command "make requirements"

.PHONY: run test sweep check bench browser install install-dev requirements

run: install
	$(BIN)/ml-lectern $(FLAGS)

test: install-dev browser
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist worksteal

# Every page with every table, and every control at both ends.
sweep: install-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist worksteal -m "" tests/views/test_every_page.py

bench: install-dev browser
	$(BIN)/python -m benchmarks.latency
	$(BIN)/python -m benchmarks.journey
	$(BIN)/python -m benchmarks.controls

check: install-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A Chromium on PATH, else Debian's when root, else Playwright's.
browser: install-dev
	@command -v chromium || command -v chromium-browser || command -v google-chrome \
	|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium; } \
	|| $(BIN)/playwright install chromium

install: .venv/requirements.done
	@$(INSTALL) --no-deps --editable .

install-dev: install .venv/requirements-dev.done

# Regenerate both requirements files from pyproject.toml.
requirements: | $(UV)
	$(COMPILE) --extra dev --output-file requirements-dev.txt
	$(COMPILE) --constraints requirements-dev.txt --output-file requirements.txt

.uv/bin/uv:
	$(PYTHON) -m pip install --quiet --target .uv uv || { $(PYTHON) -m venv .uv && .uv/bin/python -m pip install --quiet uv; }

.venv/python.done: .python-version | $(UV)
	$(UV) venv --quiet --clear .venv
	@touch $@

.venv/%.done: %.txt .venv/python.done
	$(INSTALL) --requirements $<
	@$(INSTALL) --requirements pyproject.toml --extra fast --constraints $< \
	|| echo "fastcluster could not be built. Hierarchical clustering will use SciPy, on at most 10,000 rows."
	@touch $@
