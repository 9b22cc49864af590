# A thin front for CMake. Only demo, test, fuzz, bench, lint and format install packages.
BUILD ?= build
PREFIX ?= /usr/local
FUZZ_SECONDS ?= 300
JOBS ?= $(shell nproc)
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
export TEST_MPIS ?= $(abspath $(BUILD))/mpis

VENV := $(abspath $(BUILD))/venv
TEST_OPTIONS := -DWEIR_WERROR=ON -DWEIR_TESTS=ON -DWEIR_PYTEST=$(VENV)/bin/pytest
MAKEFLAGS += --no-print-directory

# $(call build,FOLDER,OPTIONS). When CMake fails, any missing packages are named.
define build
@cmake -S . -B $1 --log-level=WARNING $2 || \
    { scripts/require-packages --check packages/build.txt; exit 1; }
@MAKEFLAGS=--no-print-directory cmake --build $1 --parallel $(JOBS)
endef

.PHONY: all install demo test fuzz bench lint format docs clean lint-packages test-packages
.NOTPARALLEL:

all:
	$(call build,$(BUILD))

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"

demo:
	@scripts/require-packages packages/build.txt packages/demo.txt
	$(call build,$(BUILD))
	@scripts/demo $(BUILD)

test: test-packages lint
	@scripts/get-mpis "$(TEST_MPIS)"
	$(call build,$(BUILD)/sanitize,$(TEST_OPTIONS) -DWEIR_SANITIZE=ON)
	@scripts/run-tests $(BUILD)/strict $(BUILD)/sanitize

fuzz: test-packages $(VENV)/ready
	$(call build,$(BUILD)/strict,$(TEST_OPTIONS))
	FUZZ_SECONDS=$(FUZZ_SECONDS) TEST_BUILD=$(BUILD)/strict $(VENV)/bin/pytest -s tests/test_fuzz.py

bench: test-packages $(VENV)/ready
	$(call build,$(BUILD)/strict,$(TEST_OPTIONS))
	@set -f; $(VENV)/bin/python -B -m bench --build $(BUILD)/strict $(BENCH)

lint: $(VENV)/ready
	$(call build,$(BUILD)/strict,$(TEST_OPTIONS))
	scripts/lint check $(VENV) $(BUILD)/strict

format: $(VENV)/ready
	scripts/lint format $(VENV)

docs:
	$(PYTHON) -B -m gen.docs

clean:
	rm -rf "$(BUILD)"

lint-packages:
	@scripts/require-packages packages/build.txt packages/lint.txt

test-packages:
	@scripts/require-packages packages/build.txt packages/lint.txt packages/test.txt

$(VENV)/ready: packages/python.txt | lint-packages
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	@touch $@
