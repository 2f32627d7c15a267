"""The self-checks travel in one folded cell, and a prompt's figures come from the same place."""

import re
import subprocess
import sys
from html import unescape

import pytest

from autograder.authoring.hidden_setup import with_figures
from autograder.authoring.leaks import check_for_markers
from autograder.authoring.library import library_zip
from autograder.authoring.load import load_assignment
from autograder.common.errors import CourseError
from autograder.model.course import Course
from autograder.workflows.build import build
from autograder.workflows.grade import grade
from tests.support.courses import hand_in, new_course
from tests.support.notebooks import Notebook, answer, blank, cell, solved, tagged
from tests.support.problem_sets import SETS

QUESTION = "Question('ill', 'positive', p=0.02, h=0.9, f=0.1)"
MACHINERY = re.compile(r"Question\(|\.asks\(|HIDDEN SETUP|\{\{")


def hidden(code):
    return f"### BEGIN HIDDEN SETUP\n{code}\n### END HIDDEN SETUP"


def loaded(folder, *cells):
    Notebook.of(*cells).save(Course(folder).source("hw") / "hw.ipynb")
    return load_assignment(Course(folder), "hw")


@pytest.mark.parametrize("name", SETS)
def test_a_student_sees_no_machinery_and_one_line_checks(name):
    for each in blank(name).cells:
        assert not MACHINERY.search(each["source"]), each["id"]
        tags = each["metadata"]["nbgrader"]
        if tags["grade"] and not tags["solution"]:
            assert re.fullmatch(r"\w+\.check\(globals\(\)\)\s*", each["source"])
    assert blank(name)["imports"]["metadata"]["jupyter"] == {"source_hidden": True}


@pytest.mark.parametrize(
    ("value", "mark", "written"),
    [
        ("0.07", "%", "7%"),
        ("0.9973", "%", "99.73%"),
        ("1e-7", "", "0.0000001"),
        ("1", "%", "100%"),
        ("40_000", "", "40,000"),
        ("-2.50", "", "-2.5"),
        ("'Tuesday'", "", "Tuesday"),
    ],
)
def test_a_figure_is_written_exactly(tmp_path, value, mark, written):
    prompt = cell(f"It is {{{{ x{mark} }}}}, and $e^{{{{x}}}}$ is LaTeX.", "markdown")
    first, *_ = loaded(tmp_path, prompt, cell(hidden(f"x = {value}"))).notebooks[0].cells
    assert first.released == f"It is {written}, and $e^{{{{x}}}}$ is LaTeX."


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([cell("{{ y }}", "markdown"), cell(hidden("y = 1 / 3"))], "sets y to a plain number"),
        ([cell(hidden("x = 1")), cell(hidden("x = 2"))], "x is set in more than one"),
        ([cell(f"%matplotlib inline\n{hidden('x = 1')}")], "cell 1: line 1 is not plain Python"),
        ([tagged("t", hidden("x = 1"), points=1)], "cannot stand in an answer or a test"),
        ([cell(hidden("x = 1").replace("END HIDDEN", "END HIDEN"))], "students would see"),
        ([cell(hidden("from reference.hw import KEY"))], "students would see `from reference"),
        ([cell(hidden("### BEGIN SOLUTION\nx = 1\n### END SOLUTION"))], "[Ss]olution|SOLUTION"),
    ],
)
def test_a_faulty_setup_is_refused(tmp_path, cells, words):
    with pytest.raises(CourseError, match=words):
        check_for_markers(loaded(tmp_path, *cells), {})


def set_with(folder, setup):
    setup = cell(f"from bayeslab.checks import Question\n{setup}")
    check = tagged("t", "assert y == 2 and question", points=1)
    Notebook.of(setup, answer("a", "y = 2"), check).save(Course(folder).source("hw") / "hw.ipynb")
    return Course(folder)


@pytest.mark.parametrize(
    ("setup", "words"),
    [
        (f"question = {QUESTION}.asks(x='evidense')", "cell 1: .*No quantity is called"),
        (hidden(f"question = {QUESTION}.asks(x='evidense')"), "cell imports: .*No quantity"),
        (hidden(f"question = {QUESTION}\nunscored = 1 / 0"), "every student's hidden set-up"),
    ],
    ids=["shown", "hidden", "in no test"],
)
def test_set_up_that_would_fail_for_students_is_not_released(tmp_path, setup, words):
    with pytest.raises(CourseError, match=words):
        build(set_with(tmp_path, setup))


def test_hidden_set_up_shows_no_final_value_in_grading(tmp_path):
    build(course := set_with(tmp_path, hidden(f"question = {QUESTION}\nquestion")))
    hand_in(course, "ada", Notebook.read(course.release("hw") / "hw.ipynb"), "hw")
    grade(course, "hw")
    assert Notebook.read(course.autograded("ada", "hw") / "hw.ipynb")["imports"]["outputs"] == []


def test_a_source_without_hidden_setup_is_left_alone(tmp_path):
    cells = cell("{{ x }}", "markdown"), cell("x = 1"), answer("a", "y = x")
    released = [each.released for each in loaded(tmp_path, *cells).notebooks[0].cells]
    assert released[:2] == ["{{ x }}", "x = 1"]


def test_a_shown_solution_has_figures_for_the_names_that_students_never_saw():
    assert (
        with_figures("y = len('é x') + x * (x - xs)", {"x": 2}) == "y = len('é x') + 2 * (2 - xs)"
    )


def test_one_edit_changes_prompt_check_and_test_and_each_copy_keeps_its_own(tmp_path):
    course = new_course(tmp_path / "course", keep=["ps1"])
    build(course)
    path = course.source("ps1") / "ps1.ipynb"
    source = Notebook.read(path)
    source.fill(winner_givens=source["winner_givens"]["source"].replace("0.30", "0.40")).save(path)
    build(course)
    new = Notebook.read(course.release("ps1") / "ps1.ipynb")
    assert "Spam makes up 40%" in new["winner_prompt"]["source"]

    (tmp_path / "bayeslab.zip").write_bytes(library_zip())
    for copy, prior in (blank(), 0.3), (new, 0.4):
        setup = f"{copy['find-bayeslab']['source']}\n{copy['imports']['source']}"
        check = f"p_spam_given_winner = {prior}\n{copy['test_winner']['source']}"
        only_the_zip = "import os; os.environ['NBGRADER_EXECUTION'] = 'validate'"
        command = [sys.executable, "-IS", "-c", f"{only_the_zip}\n{setup}\n{check}"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True)
        assert b"Base rate only" in done.stderr

    hand_in(course, "old", solved())
    hand_in(course, "new", new.fill(winner="p_winner = 0.106\np_spam_given_winner = 100 / 106"))
    before = grade(course, "ps1", jobs=1).standings[1]
    assert [line.score for line in before.lines if not line.exercise.written] == [3, None, 4, 5]
    standings = grade(course, "ps1", jobs=1, present_figures=False).standings
    assert [each.lines[1].score for each in standings] == [3, 3]
    for student, share in ("old", "30%"), ("new", "40%"):
        page = unescape((course.feedback(student, "ps1") / "ps1.html").read_text("utf-8"))
        assert f"Spam makes up {share}" in page
        assert not re.search(r"Question\(|unpack", page)
