"""No graded function is defined in the chapters or the library.

Graded numbers are looked for in tests/autograder/reference/test_prose.py.
"""

import re

from tests.support.chapters import CHAPTERS, COURSE


def functions_defined_in(paths):
    return {name for path in paths for name in re.findall(r"def (\w+)\(", path.read_text("utf-8"))}


def test_no_graded_function_is_handed_out():
    graded = functions_defined_in((COURSE.parent / "source").glob("ps*/ps*.ipynb"))
    assert "posterior_if_absent" in graded
    assert not graded & functions_defined_in([*CHAPTERS, *COURSE.rglob("*.py")])
