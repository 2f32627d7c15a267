"""Planning with a model solution, and running the planned tests on other answers."""

import tomllib

import pytest

from autograder.common.errors import CourseError
from autograder.execution.planning import Planner
from autograder.execution.tasks import Job
from autograder.execution.testing import run_test
from autograder.model.assignment import Assignment, SourceCell, SourceNotebook
from autograder.model.course import Course


def given(code):
    return SourceCell("", "code", code, code, code, {})


def answer(code):
    return SourceCell("", "code", code, "", "", {"solution": True, "grade_id": "a"})


def check(code, name="t"):
    return SourceCell("", "code", code, "", code, {"grade": True, "grade_id": name, "points": 2})


@pytest.fixture
def plan(new_session, tmp_path):
    def plan(*cells, unisolated="[]"):
        (tmp_path / "source/hw").mkdir(parents=True, exist_ok=True)
        (tmp_path / "source/hw/hw.ipynb").touch()
        (tmp_path / "course.toml").write_text(f"[unisolated]\nhw = {unisolated}")
        notebook = SourceNotebook("hw", {}, cells)
        job = Job(Course(tmp_path), Assignment("hw", "", "", "", (notebook,), ()))
        with new_session() as session:
            return Planner(notebook, session, job).plan()

    return plan


@pytest.fixture
def attempt(plan, new_session):
    """Each test's score and run, when the student's cells are `theirs`, by their index."""

    def attempt(cells, theirs, seconds=30, **settings):
        planned, found = plan(*cells, **settings), []
        with new_session(seconds=seconds) as session:
            for index, cell in enumerate(cells):
                if test := planned.tests.get(index):
                    found.append(((run := run_test(session, test)).score(test), run))
                else:
                    session.run(theirs.get(index, cell.source))
                    for code in planned.trusted.get(index, ()):
                        exec(code, session.namespace)
        return found

    return attempt


def test_a_working_variable_is_not_asked_for_because_the_set_up_has_its_word(plan):
    def asked(released):
        code = "rates = half = cracked = x = y = 1"
        cell = SourceCell("", "code", code, released, "", {"solution": True, "grade_id": "a"})
        setup = given("asks = dict(x='cracked', rates=2)\ndef whole(): return 2 * half")
        return plan(setup, cell, check("assert asks and y and whole()")).asked[1]

    assert asked("# Define x.") == {"x", "y", "half"}
    assert "x" in asked("")


def test_steps_that_give_points_are_refused_in_a_cell_worth_nothing(plan):
    code = "from autograder.model.results import Score, StepResult\nScore(StepResult('P', x, 2))"
    worthless = SourceCell(
        "", "code", code, "", code, {"grade": True, "grade_id": "t", "points": 0}
    )
    with pytest.raises(CourseError, match="gives the model solution 2, but the cell is worth 0"):
        plan(answer("x = 2"), worthless)


def scores(found):
    return [score for score, _ in found]


def test_a_given_is_the_judges_and_an_answer_the_students(plan, attempt):
    cells = given("top = 3"), answer("x = top"), check("assert x == top")
    assert plan(*cells).tests[2].fetch == ["x"]
    assert scores(attempt(cells, {1: "x = 3"})) == [2]
    assert scores(attempt(cells, {1: "x = top = 0"})) == [0]


@pytest.mark.parametrize(
    "test", ["assert f() == 1", "try: f()\nexcept Exception: pass", "assert x == 1"]
)
def test_a_module_that_is_missed_during_a_test_is_named(attempt, test):
    cells = answer("x = 1\ndef f(): return 1"), check(test)
    ((_, run),) = attempt(cells, {0: "from not_here import x, g\ndef f(): return g()"})
    assert run.module == "not_here"


def test_a_helper_that_a_test_puts_back_is_the_students_own_again(attempt):
    cells = (
        given("def clip(x, top=3): return min(x, top)"),
        answer("def step(x): return clip(x + 1)"),
        check("keep = clip\ndel clip\ntry: step(5)\nexcept NameError: pass\nclip = keep"),
        answer("y = 3"),
        check("assert y == 3", "u"),
    )
    theirs = {0: "def clip(x, top=3, low=0): return min(x, top)", 3: "y = clip(step(7), low=1)"}
    assert scores(attempt(cells, theirs)) == [2, 2]


def test_a_later_cell_may_call_a_function_that_a_test_left_but_not_for_ever(attempt):
    left = "def count(n, start=0):\n    for _ in range(n): start += 1\n    return start"
    cells = given("count = None"), check(left), answer("y = 3"), check("assert y == 3", "u")
    assert scores(attempt(cells, {2: "y = count(3)"})) == [2, 2]
    assert scores(attempt(cells, {2: "count(10**9); y = 3"}, seconds=0.3)) == [2, 0]


BELL = "class Bell:\n    def ring(self): return 'ding'"
PLOT = "import matplotlib.pyplot as plt\ndef draw(): plt.xlabel('day')"
NEED_THE_WORKER = {
    "current_axes": (PLOT, "day", "draw()\nassert plt.gca().get_xlabel() == 'day'"),
    "method_source": (
        BELL,
        "ding",
        "import inspect\nassert 'ding' in inspect.getsource(Bell().ring)",
    ),
    "subclass": (BELL, "ding", "class Big(Bell): pass\nassert Big().ring() == 'ding'"),
    "patches_a_class": (
        BELL,
        "ring",
        "from unittest.mock import patch\n"
        "with patch.object(Bell, 'ring', return_value=1): assert Bell().ring() == 1",
    ),
    "stderr": (
        "import sys\ndef cry(): print('ouch', file=sys.stderr)",
        "ouch",
        "import contextlib, io\nwith contextlib.redirect_stderr(io.StringIO()) as out: cry()\n"
        "assert out.getvalue() == 'ouch\\n'",
    ),
    "written_module": (
        "%%writefile made.py\nmade_name = 1",
        "made_name",
        "from made import made_name",
    ),
    "await": ("async def f(): return 'one'", "one", "assert await f() == 'one'"),
    "part_credit": (PLOT, "day", "draw()\n2 * (plt.gca().get_xlabel() == 'day')"),
    "magic": ("x = 'one'", "one", "y = %time x\nassert y == 'one'"),
}


@pytest.mark.parametrize("kind", NEED_THE_WORKER)
def test_a_test_that_needs_the_worker_runs_there_once_it_is_listed(plan, attempt, kind):
    right, word, test = NEED_THE_WORKER[kind]
    cells = answer(right), check(test)
    with pytest.raises(CourseError, match=r'(?s)cell t: .*cannot run isolated.*hw = \["t"\].*fake'):
        plan(*cells)
    assert scores(attempt(cells, {}, unisolated='["t"]')) == [2]
    assert scores(attempt(cells, {0: right.replace(word, "x")}, unisolated='["t"]')) == [0]


def test_one_line_lists_all_that_need_it_and_keeps_those_listed(plan):
    tests = [check("class Big(Bell): pass\nBig()", name) for name in "tuv"]
    with pytest.raises(CourseError) as refusal:
        plan(answer(BELL), *tests, check("assert Bell().ring()", "sound"), unisolated='["u"]')
    setting = str(refusal.value).split("\n\n")[1]
    assert tomllib.loads(setting) == {"unisolated": {"hw": ["u", "t", "v"]}}


def test_a_wrong_model_is_not_told_to_list_its_test_and_only_all_does_without_one(plan, attempt):
    cells = answer("x = 0"), check("assert x == 1")
    for listed in ("[]", '["t"]'):
        with pytest.raises(CourseError, match="Correct the solution") as refusal:
            plan(*cells, unisolated=listed)
        assert '["t"]' not in str(refusal.value)
    assert scores(attempt(cells, {0: "x = 1"}, unisolated='"all"')) == [2]


@pytest.mark.parametrize("unisolated", ["[]", '["t"]'])
@pytest.mark.parametrize(
    ("model", "result", "score", "waits"),
    [
        *[("2", each, 0, False) for each in ("None", "False", "float('nan')", "-1", "0", "1 / 0")],
        *[("2", each, 0.5, False) for each in ("0.5", "np.float64(0.5)")],
        *[("2", each, 0, True) for each in ("'2'", "True", "2.001")],
        *[("True", each, 0, False) for each in ("None", "np.False_", "0")],
        ("True", "np.True_", 2, False),
        ("True", "1", 0, True),
        ("None", "'done'", 2, False),
        *[("None", each, 2, True) for each in ("False", "0.5")],
        ("[1]", "None", 2, True),
    ],
)
def test_a_final_value_counts_as_the_models_did(
    plan, new_session, unisolated, model, result, score, waits
):
    test = plan(answer(f"def f(): return {model}"), check("f()"), unisolated=unisolated).tests[1]
    with new_session() as session:
        session.run(f"import numpy as np\ndef f(): return {result}")
        run = run_test(session, test)
    assert (run.score(test), bool(run.doubt(test))) == (score, waits)


def test_error_output_in_a_listed_test_waits(plan, new_session):
    test = plan(answer("def f(): pass"), check("f()"), unisolated='["t"]').tests[1]
    with new_session() as session:
        session.run("import warnings\ndef f(): warnings.warn('hm')")
        run = run_test(session, test)
    assert (run.score(test), "warning" in run.doubt(test)) == (0, True)


def test_listed_and_isolated_tests_use_each_others_imports(attempt):
    cells = (
        answer("x = 1.5"),
        check("from math import floor\nassert floor(x) == 1"),
        check("from math import ceil\nassert floor(x) + 1 == ceil(x)", "listed"),
        check("assert ceil(x) == 2", "last"),
    )
    assert scores(attempt(cells, {}, unisolated='["listed"]')) == [2, 2, 2]


@pytest.mark.parametrize("unisolated", ["[]", '"all"'])
def test_data_outside_the_folder_gets_the_remedy(plan, private, unisolated):
    (private / "n.txt").write_text("6")
    for path in (private / "n.txt", "../no/such/n.txt"):
        with pytest.raises(CourseError, match="Copy the data into source/hw/"):
            plan(answer(f"n = open('{path}').read()"), check("assert n"), unisolated=unisolated)
