PYTHON ?= python3
BIN := .venv/bin
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses=auto --maxprocesses=4
READER := .venv/.reader-installed
DEVELOPER := .venv/.developer-installed
PYTORCH := .venv-pytorch
INSTALL := install --quiet --disable-pip-version-check
# As in: make book LANGUAGE=ja. In the environment that name is gettext's, and is not meant for us.
ifeq ($(origin LANGUAGE),command line)
IN_LANGUAGE := $(if $(LANGUAGE),--language $(LANGUAGE))
unexport LANGUAGE
endif

.PHONY: book notebooks pdf slides lab edit serve lint check chapter test bench pytorch tex-programs test-programs browsers
.NOTPARALLEL:
# Or each of the hundreds of kernels and builds would compile the same code.
unexport PYTHONDONTWRITEBYTECODE

book: $(READER)
	$(BIN)/likelihood-book site $(IN_LANGUAGE)

pdf slides: tex-programs $(READER)
	$(BIN)/likelihood-book $@ $(IN_LANGUAGE)

notebooks lab: $(READER)
	$(BIN)/likelihood-book $@ $(IN_LANGUAGE)

serve: $(READER)
	$(BIN)/likelihood-book serve $(IN_LANGUAGE) $(if $(ONLY),--only $(ONLY))

edit: $(READER)
	$(BIN)/likelihood-book lab --source

lint: test-programs $(DEVELOPER) node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	npm run check
	$(BIN)/python scripts/lint_japanese

check: lint
	$(PYTEST) -m "not heavy"

chapter: tex-programs test-programs browsers $(DEVELOPER) node_modules/.package-lock.json
	$(BIN)/pytest --only $(or $(ONLY),$(error Name the chapter, as in: make chapter ONLY=05))

# Compiling every module is most of pip's time, and the tests compile those that the book uses.
test: INSTALL += --no-compile
test: tex-programs browsers lint
	$(PYTEST)

bench: test-programs $(DEVELOPER)
	$(BIN)/python -m benchmarks

pytorch: $(PYTORCH)/.installed
	PYTHONPATH=src $(PYTORCH)/bin/python scripts/check_pytorch

tex-programs:
	@scripts/install-programs tex

test-programs:
	@scripts/install-programs test

browsers:
	@scripts/install-programs browsers

$(BIN)/pip:
	@scripts/install-programs python $(PYTHON)
	$(PYTHON) -m venv .venv

$(READER): requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip $(INSTALL) -r requirements.txt
	$(BIN)/pip $(INSTALL) --no-deps --editable .
	touch $@

$(DEVELOPER): requirements-dev.txt $(READER)
	$(BIN)/pip $(INSTALL) -r requirements-dev.txt
	touch $@

$(PYTORCH)/.installed: scripts/check_pytorch/requirements.txt requirements.txt
	@scripts/install-programs python $(PYTHON)
	$(PYTHON) -m venv $(PYTORCH)
	$(PYTORCH)/bin/pip $(INSTALL) -r $< -r requirements.txt
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci
