"""Cells in a confined worker."""

from pathlib import Path

import pytest

from tests.support.notebooks import Notebook, cell

HARMLESS = {
    "plain": "import not_here\nx = 1",
    "colab": "from google.colab import files, drive\nx = 1",
    "several": "import not_here as nh, math, nor_here.deep; x = math.floor(1.5)",
    "one_name_of_two": "from math import nothing, floor\nx = floor(1.5)",
    "submodule": "import os.nothing\nx = len(os.sep)",
    "star": "from not_here import *\nx = 1",
    "in_a_function": "def f():\n    import not_here\n    return 1\nx = f()",
    "in_a_class": "class C:\n    import not_here\n    x = 1\nx = C.x",
    "under_a_cell_magic": "%%time\nimport not_here\nx = 1",
    "in_an_unrelated_try": "try:\n    import not_here\n    x = 1\nexcept KeyError: pass",
    "fallback": "try:\n    import not_here\n    x = 2\nexcept ImportError:\n    x = 1",
    "among_several": "try: import not_here; x = 2\nexcept (OSError, ModuleNotFoundError): x = 1",
    "bare_fallback": "try: import not_here; x = 2\nexcept: import nor_here; x = 1",
    "suppressed": "from contextlib import suppress\nx = 1\n"
    "with suppress(ImportError): import not_here; x = 2",
    "future": "from __future__ import annotations\nx: Unknown = 1",
    "timed_statement": "%time x = 1",
    "timed_value": "x = %time 3 - 2",
    "timed_in_a_function": "def f(n):\n    y = %time n - 1\n    return y\nx = f(2)",
}
USES = {
    "import not_here as nh\nnh.plot()": "not_here",
    "from not_here import f\nf()": "not_here",
    "from not_here import K\n2 * K": "not_here",
    "from not_here import Base\nclass Mine(Base): pass": "not_here",
    "import not_here.deep\nnot_here.deep.x = 1": "not_here",
    "from os.nothing import f\nprint(f)": "os.nothing",
}


@pytest.mark.parametrize("kind", HARMLESS)
def test_the_cell_runs_to_its_end(session, kind):
    assert session.run(HARMLESS[kind]).error is None
    assert session.run("x").value == 1


@pytest.mark.parametrize("code", USES)
def test_using_a_failed_import_names_the_module_at_the_line_of_use(session, code):
    error = session.run(code).error
    assert (error.kind, error.module, error.line) == ("ModuleNotFoundError", USES[code], 2)
    assert USES[code] in error.message


def test_only_an_error_that_a_missing_module_causes_names_one(session):
    assert session.run("import not_here\nundefined").error.module == ""
    assert session.run("from math import nothing\nnothing()").error.module == ""
    assert session.run("raise ModuleNotFoundError(name='x; echo')").error.module == ""
    assert session.run("from not_here import *\nplot()").error.module == "not_here"
    optional = "try: import nor_here\nexcept ImportError: raise ImportError('Install it')"
    assert session.run(optional).error.module == "nor_here"


def test_run_loads_a_second_notebook(new_session):
    helpers = bytes(Notebook.of(cell("import not_here\ndef one(): return 1")))
    with new_session({Path("helpers.ipynb"): helpers}) as session:
        assert session.run("%run helpers.ipynb\none()").value == 1


def test_pandas_and_scipy_work(session):
    run = session.run(
        "import pandas as pd\nfrom scipy import integrate, stats\n"
        "pd.DataFrame({'k': ['a', 'a'], 'n': [1, 2]}).to_csv('t.csv')\n"
        "total = pd.read_csv('t.csv').groupby('k').n.sum()['a']\n"
        "area = integrate.quad(stats.beta(2, 3).pdf, 0, 1)[0]\n"
        "float(round(total + stats.binom.pmf(1, 2, 0.5) + area, 6))"
    )
    assert (run.error, run.lost, run.value) == (None, "", 4.5)


def test_a_new_worker_replays_the_cells_that_did_no_harm(session):
    session.run("x = 1")
    assert session.run("x = 2; import os; os._exit(0)").lost == "made Python exit"
    assert session.run("x").value == 1
