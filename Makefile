# Everything runs from a private virtual environment, made on first use.
PYTHON ?= python3
GRADLE ?= gradle
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test check lint java-check slow-test bench clean

demo: $(VENV)/demo.ready
	$(BIN)/python hatch_build.py
	$(BIN)/python -m benchmarks.demo

test: $(VENV)/test.ready
	$(BIN)/python -m pytest

check: test lint java-check slow-test

lint: $(VENV)/test.ready $(VENV)/lint.ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

java-check:
	$(GRADLE) --no-daemon check

slow-test: $(VENV)/test.ready $(VENV)/slow.ready
	$(BIN)/python -m pytest -m slow

bench: $(VENV)/test.ready $(VENV)/bench.ready
	$(BIN)/python hatch_build.py
	$(BIN)/python -m pytest benchmarks $(ARGS)

clean:
	rm -rf $(VENV) build dist java/*/build redlib/jvm/*.jar

$(VENV)/base.ready: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --upgrade "pip>=25.1"
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/test.ready: $(VENV)/base.ready
	$(BIN)/python -m pip install --quiet --editable ".[hadoop,pdf,spark]" --group test
	touch $@

$(VENV)/%.ready: $(VENV)/base.ready
	$(BIN)/python -m pip install --quiet --group $*
	touch $@
