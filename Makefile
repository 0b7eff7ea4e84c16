PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
DRY_RUN := $(BIN)/python -m pip install --quiet --constraint constraints.txt . --dry-run \
	--ignore-installed --only-binary :all: --target $(VENV)/unused

.PHONY: run test test-browsers check bench browser wheels

run: $(VENV)/.installed
	@exec $(BIN)/tableside serve $(ARGS)

test: $(VENV)/.installed-dev browser
	$(BIN)/pytest -q --numprocesses 3 --dist loadfile --no-loadscope-reorder $(ARGS)

# Firefox and WebKit. docs/web-client.md says what to install.
test-browsers: $(VENV)/.installed-browsers
	$(BIN)/pytest -q -rsfE tests/browsers $(ARGS)

check: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.installed
	$(BIN)/python -m bench $(if $(QUICK),--quick) $(ARGS)

# Asks the package index whether Linux (x86-64, Arm) and Apple silicon can install with no compiler.
wheels: $(VENV)/.installed
	$(DRY_RUN) --platform manylinux2014_x86_64 --platform manylinux_2_28_x86_64
	$(DRY_RUN) --platform manylinux2014_aarch64 --platform manylinux_2_28_aarch64
	$(DRY_RUN) --platform macosx_14_0_arm64

browser: $(VENV)/.installed-dev
	@[ -n "$$TABLESIDE_BROWSER" ] || command -v chromium || command -v chromium-browser \
		|| command -v google-chrome || $(BIN)/playwright install chromium \
		|| echo "No browser could be installed. Put Chromium on PATH to run the browser tests."

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tableside needs Python 3.11 or later. Name one with: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[dev]'
	@touch $@ $(VENV)/.installed

$(VENV)/.installed-browsers: $(VENV)/.installed-dev
	$(INSTALL) '.[dev,browsers]'
	@touch $@
