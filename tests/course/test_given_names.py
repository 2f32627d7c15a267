"""A student's `from math import *` changes none of the figures that a set gives them."""

import symtable

import nbformat
import pytest

from tests.support.notebooks import ROOT
from tests.support.problem_sets import SETS


@pytest.mark.parametrize("name", SETS)
def test_no_star_import_replaces_a_given(name):
    cells = nbformat.read(ROOT / f"release/{name}/{name}.ipynb", 4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    symbols = symtable.symtable(code, name, "exec").get_symbols()
    given = {symbol.get_name() for symbol in symbols if symbol.is_assigned()}
    imported = {}
    for module in ("math", "numpy", "random", "statistics"):
        exec(f"from {module} import *", imported)
    assert given
    assert not given & imported.keys()
