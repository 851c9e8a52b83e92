PYTHON ?= python3
BIN := .venv/bin
SAMPLE := examples/sample.xml
GENE ?= BRCA1
DATA ?= ../shared/data
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4
# pip does this for any install but an editable one. Where Python may not write bytecode, each command would compile again.
BYTE_COMPILE := $(BIN)/python -m compileall -q shared services

.PHONY: demo install check test lint tools starter lock

# Indexes FILE and searches it. Without FILE, an invented sample goes into an index of its own.
demo: install
ifdef FILE
	$(BIN)/genewire run "$(patsubst ~/%,$(HOME)/%,$(FILE))"
	$(BIN)/genewire search "$(GENE)"
else
	GENEWIRE_HOME=genewire-demo GENEWIRE_DB= $(BIN)/genewire run $(SAMPLE)
	GENEWIRE_HOME=genewire-demo GENEWIRE_DB= $(BIN)/genewire search "$(GENE)"
endif

install: .venv/installed

# The quick part of `test`: no server, no training and no public data.
check: lint
	$(PYTEST) -m "not server and not slow" $(ARGS)

test: lint tools
	$(PYTEST) --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The servers and other programs that the tests run.
tools: .venv/installed-dev
	$(BIN)/python -m tests.support.install

# Rebuilds the starter model from the public data in DATA.
starter: install
	$(BIN)/python tools/build_starter.py "$(DATA)"

lock: $(BIN)/pip
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make lock" --quiet --output-file requirements.lock

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("genewire needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint requirements.lock --editable .
	$(BYTE_COMPILE)
	@touch $@

.venv/installed-dev: pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[dev]'
	$(BYTE_COMPILE)
	@touch .venv/installed $@
