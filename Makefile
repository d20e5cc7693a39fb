# Each target builds the environment that it needs: only Python 3.11 or later and make are assumed.

PYTHON ?= python3
DEV := .venv/bin
DEMO := .venv-demo/bin
PEERS := .venv-peers/bin

# `make bench BENCHMARKS=guards` runs any other script in benchmarks/.
BENCHMARKS ?= kernels reading verifying interfaces explanations gallery

PARAPH_CORPORA ?= ../shared/corpora
SVC := $(addprefix $(PARAPH_CORPORA)/svc2004-,task1 task2 sample)
SHIPPED := src/paraph/methods/shipped

# The releases of these that support Python 3.11 have no wheels for 3.15, so there they go unpinned.
UNPINNED_LATER := contourpy|numpy|optype|scipy|torch

.PHONY: demo test lint methods model bench constraints programs

demo: .venv-demo/installed
	$(DEMO)/paraph demo

# A file's tests stay on one worker, so that they share its servers and its browser.
test: lint programs
	$(DEV)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/installed
	$(DEV)/ruff check
	$(DEV)/ruff format --check
	$(DEV)/mypy
	$(DEV)/lint-imports

bench: .venv/installed .venv-peers/installed
	@for name in $(BENCHMARKS); do \
		printf '\n## %s\n\n' $$name; $(DEV)/python benchmarks/$$name.py || exit; \
	done

# The papers' methods as shipped: their own settings with a calibration, and the tuned presets.
methods: .venv/installed
	for name in tolerance events; do \
		$(DEV)/paraph calibrate $(SVC) --method $$name --output $(SHIPPED)/$$name.json || exit; \
		$(DEV)/paraph tune $(SVC) --method $$name --output $(SHIPPED)/$$name-tuned.json || exit; \
	done

model: .venv/installed
	$(DEV)/paraph train $(SVC) --folds --output $(SHIPPED)/learned.json

programs:
	@sh .ci/programs

# For Python 3.11. A local version such as torch's +cpu is dropped, so that pins hold on any index.
constraints: .venv/installed
	$(DEV)/pip freeze --exclude-editable \
		| sed -E -e 's/\+.*//' -e '/^($(UNPINNED_LATER))[-=]/s/$$/; python_version < "3.15"/' \
		> constraints.txt

.venv-demo/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv-demo
	$(DEMO)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(DEV)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

.venv-peers/installed: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	$(PEERS)/pip install --quiet --requirement benchmarks/peers.txt
	touch $@
