# Each target first installs what it needs into .venv.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/installed
INSTALL ?= $(BIN)/python -m pip install
PYTEST = $(BIN)/python -m pytest -n auto --dist worksteal $(TESTS)
# With it set, each of the thousands of processes that the tests start would compile kmgen anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: test site lint docs benchmarks act wine

ifndef COVERAGE
test: $(INSTALLED)
	$(PYTEST)
else
# Also report branch coverage, subprocesses included. This needs Python 3.14.
RECORDINGS := $(abspath $(VENV))/recordings
test: $(INSTALLED)
	rm -rf "$(RECORDINGS)" && mkdir "$(RECORDINGS)"
	echo 'import os; "RECORD_COVERAGE_IN" in os.environ and __import__("tests.coverage_recorder")' \
		> "$$($(BIN)/python -c 'import site; print(site.getsitepackages()[0])')/record_coverage.pth"
	RECORD_COVERAGE_OF="$(CURDIR)/kmgen" RECORD_COVERAGE_IN="$(RECORDINGS)" $(PYTEST); status=$$?; \
		$(BIN)/python tests/coverage_replay.py "$(RECORDINGS)" && \
		$(BIN)/coverage report && rm -r "$(RECORDINGS)" && exit $$status
endif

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
		".[semantic,structure]" playwright pre-commit
	.tools/benchmarks/bin/python -m benchmarks "$(DATA)"

# The Action under act, and Windows Python under wine. Each script says what it needs.
act wine: $(INSTALLED)
	tests/platforms/$@.sh $(BIN)/python -m pytest $(TESTS)

$(INSTALLED): pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --quiet -r requirements-dev.txt -e .
	touch $@
