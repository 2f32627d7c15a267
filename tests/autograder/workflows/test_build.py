"""`build` releases only what it has verified, and names the cell when it cannot."""

import re
import zipfile

import pytest
from nbgrader.apps import NbGraderAPI
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder.common.errors import CourseError
from autograder.common.files import files_in, write_zip
from autograder.model.course import Course
from autograder.workflows.build import build
from autograder.workflows.nbgrader_hooks import connect
from tests.support.courses import new_course, run
from tests.support.notebooks import ROOT, Notebook, answer, cell, hidden, tagged

SOLUTION = "posterior = 0.25 * 0.8 / (0.25 * 0.8 + 0.75 * 0.1)"
CHECK = "assert abs(posterior - 8 / 11) < 1e-9"
ANSWER, TEST = answer("a", SOLUTION), hidden("t", CHECK)
TO_TYPE = f"Type this:\n```python\n{SOLUTION}\n```"
LONG = f"a = 1\nb = 2\nc = 3\n{SOLUTION}"
STEP = """from autograder.model.results import Score, StepResult
Score(StepResult('P', 2 * (posterior > 0), 2))"""

FAULTS = {
    "wrong_model": ([answer("a", "posterior = 1"), TEST], "cell t: the model solution fails"),
    "broken_model": (
        [answer("a", "posterior = 1 / 0"), TEST],
        "cell a: line 2 raises ZeroDivisionError",
    ),
    "wrong_points": ([ANSWER, hidden("t", "1.0 if posterior else 0", 2)], "cell t: .* worth 2"),
    "points_left_at_zero": ([ANSWER, hidden("t", STEP, 0)], "cell t: .* worth 0"),
    "blank_passes": ([ANSWER, hidden("t", "assert True")], "cell t: a blank notebook scores 1"),
    "misspelt_delimiter": (
        [ANSWER, tagged("t", "# begin hidden test\nassert posterior", points=1)],
        "cell t: students would see",
    ),
    "both_delimiters_mistyped": (
        [
            ANSWER,
            tagged("t", "## BEGN HIDEN TESTS\nassert posterior\n## Hidden tests: stop", points=1),
        ],
        "cell t: students would see `## BEGN",
    ),
    "unclosed": (
        [tagged("a", "### BEGIN SOLUTION", solution=True), TEST],
        "cell a: no end solution.* one END line",
    ),
    "untagged_solution": ([cell(ANSWER["source"]), TEST], "cell 1: Solution region.* Set the cell"),
    "solution_in_prose": (
        [cell(f"Hint: `{SOLUTION}`", "markdown"), ANSWER, TEST],
        "cell a: its sol",
    ),
    "solution_shown_too_early": (
        [cell(TO_TYPE, "markdown"), cell("x = 1"), ANSWER, TEST],
        "cell a: its sol.*shown",
    ),
    "long_solution_shown": (
        [cell(f"```\n{LONG}\n```", "markdown"), answer("a", LONG), TEST],
        "cell a: its sol.*shown",
    ),
    "hidden_test_shown": (
        [ANSWER, cell(f"```\n{CHECK}\n```", "markdown"), TEST],
        "cell t: its hidden test",
    ),
    "own_reference_in_view": (
        [cell("import math, reference.hw"), ANSWER, TEST],
        "cell 1: students would see `import reference.hw`",
    ),
    "reference_in_view": ([cell("import autograder.reference"), ANSWER, TEST], "cell 1: students"),
    "same_id_twice": ([ANSWER, ANSWER, TEST], "Duplicate grade id: a. Correct the cell"),
    "magic_in_test": ([ANSWER, hidden("t", "%time assert posterior")], "cell t: .* magics"),
    "opaque_comparison": (
        [
            answer("a", "class One:\n    __eq__ = lambda _, x: x == 1\none = One()"),
            hidden("t", "assert one == 1"),
        ],
        "cell t: .* cannot run isolated: it compares a student's One object",
    ),
    "subclassing": (
        [answer("a", "class One: pass"), hidden("t", "class Two(One): pass\nassert Two()")],
        "cell t: .* cannot run isolated",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_and_nothing_is_released(tmp_path, fault):
    cells, message = FAULTS[fault]
    course = Course(tmp_path)
    Notebook.of(*cells).save(course.source("hw") / "hw.ipynb")
    with pytest.raises(CourseError, match=f"(?s)source/hw/hw.ipynb.*{message}"):
        build(course)
    assert not (tmp_path / "release").exists()


@pytest.mark.parametrize("fault", ["misspelt_delimiter", "solution_in_prose"])
def test_formgraders_generate_button_makes_the_same_checks(tmp_path, monkeypatch, fault):
    for command in (GenerateAssignment, Autograde, GenerateFeedback):
        monkeypatch.setattr(command, "start", command.start)  # so that the hooks are undone
    cells, message = FAULTS[fault]
    Notebook.of(*cells).save(Course(tmp_path).source("hw") / "hw.ipynb")
    connect(config := Config(), tmp_path)
    outcome = NbGraderAPI(CourseDirectory(config=config), config=config).generate_assignment("hw")
    assert not outcome["success"]
    assert re.search(message, outcome["log"])
    assert not (tmp_path / "release").exists()


def test_generating_one_assignment_renews_the_zip_and_spares_an_unfinished_one(tmp_path):
    course = Course(tmp_path)
    Notebook.of(ANSWER, TEST).save(course.source("hw") / "hw.ipynb")
    Notebook.of(cell("# begin solution\nx = 1")).save(course.source("draft") / "draft.ipynb")
    (tmp_path / "course.toml").write_text('[handout]\nassignments = ["hw"]')
    write_zip(course.students_zip, [("hw/old.ipynb", b"")])
    build(course, ["hw"])
    with zipfile.ZipFile(course.students_zip) as archive:
        assert [name for name in archive.namelist() if ".ipynb" in name] == ["hw/hw.ipynb"]
    assert not course.release("draft").exists()


def test_a_solution_in_a_file_beside_the_notebook_is_a_leak(tmp_path):
    course = Course(tmp_path)
    Notebook.of(cell("# See notes.py"), ANSWER, TEST).save(course.source("hw") / "hw.ipynb")
    (course.source("hw") / "notes.py").write_text(SOLUTION)
    with pytest.raises(CourseError, match=r"cell a: its solution is also in hw/notes\.py"):
        build(course)


def test_a_copy_of_the_reference_beside_the_notebook_is_a_leak(tmp_path):
    course = new_course(tmp_path, keep=[])
    Notebook.of(cell("# See spare.py"), ANSWER, TEST).save(course.source("hw") / "hw.ipynb")
    (course.reference / "example.py").write_text("def solve(x): return 2 * x + 1")
    (course.source("hw") / "spare.py").symlink_to(course.reference / "example.py")
    with pytest.raises(CourseError, match=r"hw/spare\.py holds a copy of reference/example\.py"):
        build(course)


def test_a_question_may_show_the_line_to_type(tmp_path):
    course = Course(tmp_path)
    Notebook.of(cell(TO_TYPE, "markdown"), ANSWER, TEST).save(course.source("hw") / "hw.ipynb")
    assert "cell a: the question shows the solution" in str(build(course).notes)


def test_a_notebook_in_a_subfolder_is_named(tmp_path):
    course = Course(tmp_path)
    Notebook.of(ANSWER, TEST).save(course.source("hw") / "part2" / "more.ipynb")
    with pytest.raises(CourseError, match=r"Put source/hw/part2/more\.ipynb directly in"):
        build(course)
    Notebook.of(ANSWER, TEST).save(course.source("hw") / "hw.ipynb")
    assert "Left out, and not graded: source/hw/part2/more.ipynb" in str(build(course).notes)


@pytest.mark.parametrize("schema", [{}, {"schema_version": 1}, {"schema_version": 2}])
def test_a_notebook_from_an_older_nbgrader_is_built_and_left_as_it_is(tmp_path, schema):
    course, old = Course(tmp_path), Notebook.of(cell("x = 1"), ANSWER, TEST)
    old.cells[0]["metadata"]["nbgrader"] = dict.fromkeys(["grade", "locked", "solution"], False)
    for each in old.cells:
        tags = each["metadata"]["nbgrader"]
        each["metadata"]["nbgrader"] = {
            key: tags[key] for key in tags if key not in ("task", "schema_version")
        } | schema
    old.tag("t", points=2 if schema else "2").save(course.source("hw") / "hw.ipynb")
    assert build(course).assignments[0].max_score == 2
    assert (course.source("hw") / "hw.ipynb").read_bytes() == bytes(old)


def test_a_spare_copy_of_a_notebook_is_not_taken_for_a_second_one(tmp_path):
    course = Course(tmp_path)
    for name in ("hw", "hw-Copy1"):
        Notebook.of(ANSWER, TEST).save(course.source("hw") / f"{name}.ipynb")
    with pytest.raises(CourseError, match=r"hw-Copy1\.ipynb is mostly a copy of hw\.ipynb"):
        build(course)


def test_sharing_some_lines_with_what_students_see_is_no_leak(tmp_path):
    course = Course(tmp_path)
    example, shown = "values = [0.25, 0.5, 0.125, 0.125]", "assert abs(total - sum(values)) < 1e-9"
    cells = [cell(example), answer("a", f"{example}\ntotal = 1"), tagged("v", shown, points=1)]
    Notebook.of(*cells, hidden("t", f"{shown}\nassert total")).save(
        course.source("hw") / "hw.ipynb"
    )
    assert "hw/hw.ipynb" in build(course).zips[course.handout("hw")]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("built"))
    (course.release("ps1") / "stale.txt").touch()
    assert "score 100%" in run(course, "build").stdout
    return course


def test_the_committed_release_is_what_build_makes(built):
    def notebooks(root):
        return {n: c for n, c in files_in(root / "release").items() if n.endswith(".ipynb")}

    assert notebooks(built.root) == notebooks(ROOT), "run `bayes-course build` and commit release/"
    assert not (built.release("ps1") / "stale.txt").exists()


def test_the_students_zip_has_all_that_they_need_and_no_more(built):
    with zipfile.ZipFile(built.root / "release/students.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert {"README.md", "requirements.txt", "01_bayes_theorem.ipynb"} <= files.keys()
    assert {"bayeslab/__init__.py", "ps5/ps5.ipynb", "ps5/bayeslab/__init__.py"} <= files.keys()
    secrets = (b"BEGIN SOLUTION", b"HIDDEN TESTS", b"autograder.", b"Rubric")
    assert not [name for name, content in files.items() if any(s in content for s in secrets)]
