PYTHON ?= python3
BIN := .venv/bin

.PHONY: reports inferred shipped test test-all bench lab setup lock

reports: setup
	CLUSTERBOOK_HOME=docs/deepseek-v3 $(BIN)/clusterbook build --out reports/deepseek-v3
	$(BIN)/clusterbook build

# Needed after a change to a model or a range that Meta's figures depend on. It takes about 17 minutes.
inferred: setup
	$(BIN)/clusterbook infer prometheus --by meta --leave-out --out params/prometheus-inferred.yaml

# Needed after a change to a notebook. It lists ours, which are the only ones that `build --changed` may keep.
shipped:
	sha256sum notebooks/*.ipynb lib/clusterbook/pages/*.ipynb > lib/clusterbook/pages/shipped.sha256

test: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/pytest -n auto --dist loadgroup -m "not slow"

# The slow tests: the full build, other scenarios, long simulations and searches, JupyterLab, Dask, the manual and installing.
test-all: test
	$(BIN)/pytest -n auto --dist loadgroup -m slow

bench: setup
	$(BIN)/pytest tests/benchmarks

lab: setup
	$(BIN)/clusterbook lab

setup: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	touch $@

# Pins pyproject.toml anew. Add UPGRADE=--upgrade to move to the newest versions.
lock: setup
	echo '-e .[dask,dev]' | $(BIN)/uv pip compile - $(UPGRADE) --quiet --universal --python-version 3.11 \
		--no-annotate --custom-compile-command 'make lock' --output-file requirements.txt
