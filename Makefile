PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
IS_NEW := 'import sys; sys.exit(sys.version_info < (3, 15) and "Python 3.15 or later is needed: name one with make PYTHON=...")'

# Without cached bytecode, every process that grading starts would compile its libraries anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo lab quick test lint chapters benchmark pyodide constraints

demo: $(READY)
	$(BIN)/bayes-course demo

lab: $(READY)
	$(BIN)/bayes-course lab

# Direct tests of each stage, for a check in seconds.
QUICK := $(addprefix tests/autograder/,common model repair/test_repairer.py scoring/test_choices.py \
	scoring/test_true_reasons.py sandbox/test_wire.py test_stored_courses.py reports/test_publish.py \
	$(addprefix execution/test_,planning.py session.py workspace.py) \
	$(addprefix lms/test_,deadlines.py download.py sheet.py versions.py)) \
	$(wildcard tests/bayeslab/test_*.py) tests/course/prose

quick: $(READY)
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile $(QUICK)

test: pyodide
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The chapters carry their outputs. Run this after changing one, or an explorer.
chapters: $(READY)
	BAYESLAB_STORING=1 $(BIN)/jupyter nbconvert --execute --inplace course/*.ipynb \
		--ExecutePreprocessor.record_timing=False --ExecutePreprocessor.store_widget_state=False

benchmark: pyodide
	$(BIN)/python -m benchmarks

# A local copy of Python for the browser, for the site's tests. It is fetched once, with npm and pip.
pyodide: $(READY)
	$(BIN)/python -m tests.support.pyodide_copy

# Records the installed versions as the tested ones. An Intel Mac needs older releases of three.
constraints:
	$(BIN)/pip list --format freeze --exclude-editable --exclude pip --exclude setuptools | sed -E \
		"s/^(argon2-cffi-bindings|cryptography|nbconvert)==.*/&; sys_platform != 'darwin' or platform_machine != 'x86_64'/" \
		> constraints.txt

# An environment of an older Python is made anew.
$(READY): pyproject.toml constraints.txt
	@$(BIN)/python -c $(IS_NEW) 2>/dev/null || { $(PYTHON) -c $(IS_NEW) && $(PYTHON) -m venv --clear .venv; }
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
