# Needs only Python 3.11 or later. Without uv on the PATH, it is fetched into .uv/.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.uv/bin/uv)
RUN := "$(UV)" run --frozen
FETCHED_UV := $(filter .uv/bin/uv,$(UV))

.PHONY: demo test test-install lint

demo: $(FETCHED_UV)
	$(RUN) --no-dev jmars demo $(ARGS)

test: $(FETCHED_UV)
	$(RUN) pytest --numprocesses=auto --maxprocesses=4 --dist=loadgroup $(ARGS)

# Slow: installs the wheel and the last commit afresh, and runs the demo from each.
test-install: $(FETCHED_UV)
	$(RUN) pytest -m install $(ARGS)

lint: $(FETCHED_UV)
	"$(UV)" lock --check
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(RUN) lint-imports

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/python -m pip install --quiet --disable-pip-version-check uv
