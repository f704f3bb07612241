PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test check constraints

demo: .venv/.base
	$(BIN)/meetscope demo

# Two workers fill two cores, and more threads in each would only wait for them.
test: .venv/.dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal

check: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# After upgrading every extra in .venv. A build's local tag, as in +cpu, is left off.
constraints:
	{ echo '# The versions that CI and make install. Written by `make constraints`.'; \
	  $(BIN)/python -m pip list --format freeze --exclude meetscope --exclude pip | sed 's/+.*//'; } > constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Some pinned versions have no build for older Macs, which take the latest that they have.
.venv/.base: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -r requirements.txt \
	  || $(BIN)/python -m pip install --quiet --prefer-binary -r requirements.txt
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[dev]'
	touch $@
