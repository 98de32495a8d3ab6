# Each target first installs what it needs into .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
# With it set, each of the thousands of processes that the tests start would compile kmgen anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: test site lint docs benchmarks

test: $(INSTALLED)
	$(BIN)/python -m pytest -n auto --dist worksteal

site: $(INSTALLED)
	$(BIN)/kmgen build

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deptry kmgen
	$(BIN)/kmgen check
	$(BIN)/kmgen sync --check

docs: $(INSTALLED)
	$(BIN)/python -m docs.generate

# In a plain install, as a user has it: the development tools would slow the bare Python too.
benchmarks:
	$(PYTHON) -m venv --clear .tools/benchmarks
	.tools/benchmarks/bin/pip install --quiet -c requirements-dev.txt \
		".[semantic]" playwright pre-commit
	.tools/benchmarks/bin/python -m benchmarks "$(DATA)"

$(INSTALLED): pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt -e .
	touch $@
